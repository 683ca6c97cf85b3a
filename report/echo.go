package report

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// longestEcho is where a line is broken, so that an endless one takes no memory.
const longestEcho = 16 << 10

// Echo prints one stream of a gate's output in whole lines of plain text, each
// behind the gate's name.
type Echo struct {
	out     io.Writer
	prefix  string
	pending []byte
}

// Echo returns an Echo that writes where p does.
func (p Printer) Echo(gate string) *Echo {
	return &Echo{out: p.Out, prefix: p.paint(cyan, plain.Line(gate)) + p.paint(dim, " |") + " "}
}

// Add takes the next piece of output.
func (e *Echo) Add(data []byte) {
	for len(data) > 0 {
		piece := data[:min(len(data), longestEcho-len(e.pending))]
		e.pending, data = append(e.pending, piece...), data[len(piece):]
		if last := bytes.LastIndexByte(piece, '\n'); last >= 0 {
			e.print(len(e.pending) - len(piece) + last + 1)
		} else if len(e.pending) == longestEcho {
			end := longestEcho - 1
			for end > longestEcho-utf8.UTFMax && !utf8.RuneStart(e.pending[end]) {
				end--
			}
			e.print(end)
		}
	}
}

// Flush prints a last line that has no end.
func (e *Echo) Flush() { e.print(len(e.pending)) }

func (e *Echo) print(end int) {
	var text []byte
	for line := range strings.Lines(plain.Text(string(e.pending[:end]))) {
		text = append(text, e.prefix...)
		text = append(text, strings.TrimSuffix(line, "\n")...)
		text = append(text, '\n')
	}
	if len(text) > 0 {
		_, _ = e.out.Write(text)
	}
	e.pending = append(e.pending[:0], e.pending[end:]...)
}
