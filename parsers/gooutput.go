package parsers

import (
	"path/filepath"
	"strings"
)

// goTrace gathers the frames of a Go panic or race report, innermost first.
type goTrace struct {
	frames stack
	// traced is set by any frame, the runtime's too.
	traced bool
}

// add reports whether line is a frame's place, as in "\t/src/a.go:12 +0x1d".
func (t *goTrace) add(line string) bool {
	body := unindent(line)
	if !strings.Contains(body, ".go:") || len(body) == len(line) {
		return false
	}
	body, _, _ = strings.Cut(body, " +0x")
	body, _, _ = strings.Cut(body, " fp=0x")
	at, found := parsePlace(body)
	t.traced = t.traced || found
	// The runtime's frames would fill the stack before a timeout's last goroutine.
	if found && !containsAny(at.file, "/src/runtime/", "/src/testing/", "/pkg/mod/", "/vendor/", "_testmain.go") {
		t.frames = t.frames.withGoFile(at)
	}
	return found
}

// goTestLog gathers what one Go test logged. t.Log and t.Error print alike, so
// the failure is taken to be the first entry that reads like one, else the last.
type goTestLog struct {
	at      place
	message excerpt
	// trace is testify's, whose paths are absolute.
	trace stack
	// settled is set once an entry reads like a failure, and closed at the entry after it.
	settled, closed bool
	// indent is that of the entry; its further lines are indented more.
	indent int
	// entries are the first few, for when the source shows that the wrong one was taken.
	entries []goTestEntry
	// gathering is set while the last of entries may have further lines.
	gathering bool
}

// maxGoEntries bounds the entries that are remembered of one test.
const maxGoEntries = 16

type goTestEntry struct {
	at      place
	message excerpt
}

// add reports whether line is an entry or a further line of one.
func (l *goTestLog) add(line string) bool {
	body := unindent(line)
	indent := len(line) - len(body)
	if l.at.file != "" && indent > l.indent {
		if l.gathering {
			l.entries[len(l.entries)-1].message.add(body)
		}
		if !l.closed {
			l.addDetail(body)
		}
		return true
	}
	at, message, found := cutGoPlace(body)
	if !found {
		return false
	}
	if l.gathering = len(l.entries) < maxGoEntries; l.gathering {
		entry := goTestEntry{at: place{clonePath(at.file), at.line, at.column}}
		entry.message.add(message)
		l.entries = append(l.entries, entry)
	}
	if l.closed = l.settled; !l.closed {
		l.at, l.indent = at, indent
		l.message.reset()
		l.addDetail(message)
	}
	return true
}

func (l *goTestLog) addDetail(text string) {
	l.settled = l.settled || containsAny(text, "want", "xpected", "got ", "got:", "mismatch", "Error Trace:")
	if frame, ok := strings.CutPrefix(text, "Error Trace:"); ok || len(l.trace) > 0 && l.message.empty() {
		if at, found := parsePlace(unindent(frame)); found {
			l.trace.addOuter(at)
			return
		}
	}
	if len(l.trace) > 0 {
		if strings.HasPrefix(text, "Test: ") {
			return
		}
		text = unindent(strings.TrimPrefix(text, "Error: "))
	}
	l.message.add(text)
}

// cutGoPlace reads "file.go:line: message", with or without a column.
func cutGoPlace(s string) (at place, message string, found bool) {
	i := strings.Index(s, ".go:")
	if i <= 0 || strings.Contains(s[:i], ": ") {
		return at, s, false
	}
	at, message, found = placeAt(s, i+len(".go"))
	return at, message, found && strings.HasSuffix(strings.TrimRight(s[:len(s)-len(message)], " \t"), ":")
}

// withGoFile adds where a file may be. One that is named by its import path, as
// with -trimpath, is at some end of that path, whose beginning is the module's name.
func (s stack) withGoFile(at place) stack {
	if hasAnyPrefix(at.file, "runtime/", "testing/") || isLibrary(at.file) {
		return s
	}
	s.addOuter(at)
	if filepath.IsAbs(at.file) || strings.Contains(at.file, "@v") {
		return s
	}
	for len(s) < maxFrames && strings.Contains(at.file, "/") {
		_, at.file, _ = strings.Cut(at.file, "/")
		s.addOuter(at)
	}
	return s
}

// goPackageFiles lists where a file that a test of that package logged may be.
func goPackageFiles(importPath string, at place) stack {
	if importPath != "" && !strings.ContainsAny(at.file, `/\`) {
		at.file = importPath + "/" + at.file
	}
	return stack{}.withGoFile(at)
}
