package parsers

import "strings"

const prettierUnformatted = "not formatted: run prettier --write"

// prettierTool reads "prettier --check".
func prettierTool() tool {
	return tool{
		name:   "prettier",
		starts: []string{"[warn] ", "[error] "},
		lines:  func(s *sink) lineReader { return &prettierReader{sink: s} },
	}
}

type prettierReader struct {
	*sink
	// rejection gathers the lines of an error in the config.
	rejection excerpt
}

func (r *prettierReader) line(text string) claim {
	message, isError := strings.CutPrefix(text, "[error] ")
	if !r.rejection.empty() && isError {
		r.rejection.add(message)
		return hold
	}
	r.flush()
	if isError {
		return r.readError(message)
	}
	file, found := strings.CutPrefix(text, "[warn] ")
	if !found || strings.HasSuffix(file, ".") || !strings.Contains(lastWord(file), ".") {
		return pass
	}
	// Any logger may print "[warn]", but hardly with only a file of the project.
	r.record(candidate{Finding: Finding{File: file, Message: prettierUnformatted}, needsFile: true})
	return watch
}

func (r *prettierReader) readError(message string) claim {
	if hasAnyPrefix(message, "Invalid configuration for file ", "No files matching the pattern were found: ", "No parser could be inferred for file ") ||
		strings.HasPrefix(message, "Invalid ") && strings.Contains(message, " value. Expected ") ||
		strings.HasPrefix(message, "Cannot find package ") && strings.HasSuffix(message, "noop.js") {
		r.rejection.add(message)
		return hold
	}
	at, reason, found := cutSyntaxPosition(message)
	if !found {
		return pass
	}
	r.record(candidate{Finding: at.finding(reason), needsFile: true})
	return take
}

func (r *prettierReader) flush() {
	if r.rejection.empty() {
		return
	}
	f := Finding{Message: r.rejection.String()}
	if _, rest, named := strings.Cut(f.Message, ` Error in `); named {
		file, _, _ := strings.Cut(rest, "\n")
		f.File = strings.Trim(file, `":`)
	}
	r.blame(Setup, f)
	r.rejection.reset()
}

// cutSyntaxPosition reads "file: message (1:2)", as Prettier and Babel print it.
func cutSyntaxPosition(text string) (at place, message string, found bool) {
	file, rest, _ := strings.Cut(text, ": ")
	open := strings.LastIndex(rest, " (")
	if open < 0 || !strings.HasSuffix(rest, ")") {
		return place{}, "", false
	}
	at, found = parsePlace(file + ":" + rest[open+2:len(rest)-1])
	return at, rest[:open], found
}
