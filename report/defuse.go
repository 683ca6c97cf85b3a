package report

import (
	"bytes"
	"unicode/utf8"
)

// Defuser rewrites a stream so that GitHub's runner finds no workflow command in
// it: "::" at the start of a line becomes ": :", and "##[" anywhere "## [".
//
// A pair of stop-commands would not do: the runner reads stdout and stderr in no
// fixed order, and the pair would spoil output that a script captures.
type Defuser struct {
	midLine, leadingColon bool
	hashes                int
}

// Append adds the next piece of the stream to dst.
func (d *Defuser) Append(dst, piece []byte) []byte {
	for _, c := range piece {
		if c == ':' && d.leadingColon || c == '[' && d.hashes >= 2 {
			dst = append(dst, ' ')
		}
		dst = append(dst, c)
		if d.hashes++; c != '#' {
			d.hashes = 0
		}
		d.leadingColon = c == ':' && !d.midLine
		// The runner trims Unicode's white space, so only visible ASCII surely begins a line.
		d.midLine = c != '\n' && c != '\r' && (d.midLine || c > ' ' && c < utf8.RuneSelf)
	}
	return dst
}

// DefuseJSON returns JSON of the same value that holds no workflow command.
// "##[" can only be in a string, and no line of JSON starts with "::".
func DefuseJSON(data []byte) []byte {
	if !bytes.Contains(data, []byte("##[")) {
		return data
	}
	return bytes.ReplaceAll(data, []byte("##["), []byte(`##\u005b`))
}
