package parsers

import (
	"slices"
	"strings"
)

// maxPath is the longest path that is taken for one, as on Linux.
const maxPath = 4096

// place is a position in a file, whose path is as the tool printed it.
type place struct {
	file         string
	line, column int
}

// finding returns a Finding at p.
func (p place) finding(message string) Finding {
	return Finding{File: p.file, Line: p.line, Column: p.column, Message: message}
}

// cutPlace reads the "file:line" or "file:line:column" that begins s. rest is
// what follows, less a colon and spaces. The file may hold spaces and a drive.
func cutPlace(s string) (p place, rest string, found bool) {
	for from := 0; from < len(s); {
		colon := strings.IndexByte(s[from:], ':')
		if colon < 0 {
			break
		}
		from += colon + 1
		if p, rest, found = placeAt(s, from-1); found {
			return p, rest, true
		}
	}
	return place{}, s, false
}

// placeAt is cutPlace for a file that ends at the given colon.
func placeAt(s string, colon int) (p place, rest string, found bool) {
	p.file = s[:colon]
	if p.line, rest, found = cutNumber(s[colon+1:]); !found || colon == 0 {
		return place{}, s, false
	}
	if after, ok := strings.CutPrefix(rest, ":"); ok {
		p.column, rest, _ = cutNumber(after)
	}
	return p, unindent(strings.TrimPrefix(rest, ":")), true
}

// parsePlace reads a text that ends with ":line" or ":line:column"; all before is the file.
func parsePlace(s string) (p place, found bool) {
	if p.file, p.line, found = cutLastNumber(s); !found {
		return place{}, false
	}
	if file, line, ok := cutLastNumber(p.file); ok {
		p = place{file, line, p.line}
	}
	return p, p.file != ""
}

func cutLastNumber(s string) (before string, n int, found bool) {
	colon := strings.LastIndexByte(s, ':')
	n, rest, found := cutNumber(s[colon+1:])
	if colon < 0 || !found || rest != "" {
		return s, 0, false
	}
	return s[:colon], n, true
}

// parseParenPlace reads a text that is all "file(line)" or "file(line,column)".
func parseParenPlace(s string) (p place, found bool) {
	open := strings.LastIndexByte(s, '(')
	line, rest, found := cutNumber(s[open+1:])
	column, rest, _ := cutNumber(strings.TrimPrefix(rest, ","))
	if open <= 0 || !found || rest != ")" {
		return place{}, false
	}
	return place{s[:open], line, column}, true
}

// maxFrames bounds a stack. It leaves room for a runtime's frames before the user's.
const maxFrames = 32

// stack holds the frames of a trace that may be the user's, innermost first.
type stack []place

// addOuter adds a frame of a trace that is printed innermost first, as most are.
func (s *stack) addOuter(p place) {
	if len(*s) < maxFrames && !isLibrary(p.file) {
		*s = append(*s, p)
	}
}

// addInner adds a frame of a trace that is printed outermost first, as Python's is.
func (s *stack) addInner(p place) {
	if !isLibrary(p.file) {
		*s = slices.Insert((*s)[:min(len(*s), maxFrames-1)], 0, p)
	}
}

// isLibrary reports whether a printed path is a runtime's or an installed dependency's.
func isLibrary(file string) bool {
	if hasAnyPrefix(file, "node:", "bun:", "<", "/rustc/") || file == "native" {
		return true
	}
	for part := range strings.FieldsFuncSeq(file, func(r rune) bool { return r == '/' || r == '\\' }) {
		if isLibraryDir(part) {
			return true
		}
	}
	return false
}

func isLibraryDir(name string) bool {
	switch name {
	case "node_modules", "site-packages", "dist-packages", ".venv", ".yarn", ".cargo", ".rustup":
		return true
	}
	return false
}
