package parsers

import "strings"

// pyTraceback gathers a Python traceback, line by line. Of chained exceptions
// it keeps the last, and of a group the first member.
type pyTraceback struct {
	frames  stack
	message excerpt
	// innermost is the last frame, even if it is a library's.
	innermost place
	// indent is that of the frames. Source is indented further, the exception less.
	indent   int
	traced   bool
	property hypothesisReport
}

// add reads the next line.
func (t *pyTraceback) add(line string) {
	body := unindent(line)
	// An exception group draws a margin.
	if rest, inGroup := strings.CutPrefix(body, "| "); inGroup {
		line, body = rest, unindent(rest)
	}
	indent := len(line) - len(body)
	at, isFrame := parsePyFrame(body)
	switch {
	case strings.HasSuffix(body, pyTracebackHeader):
		*t = pyTraceback{}
	case isFrame:
		t.frames.addInner(at)
		t.innermost, t.indent, t.traced = at, indent, true
		t.message.reset()
	case !t.traced || t.message.empty() && indent >= t.indent || t.property.read(body):
	case hasWords(body) && !strings.HasPrefix(body, "+-"):
		t.message.add(line)
	}
}

// finding describes the exception after prefix. Report it with t.frames.
func (t *pyTraceback) finding(prefix string) Finding {
	return t.property.attach(Finding{Message: prefix + t.message.String()})
}

const pyTracebackHeader = "Traceback (most recent call last):"

// parsePyFrame reads `File "app.py", line 3, in main`.
func parsePyFrame(body string) (at place, found bool) {
	rest, found := strings.CutPrefix(body, `File "`)
	if !found {
		return at, false
	}
	at.file, rest, _ = strings.Cut(rest, `", line `)
	at.line, _, found = cutNumber(rest)
	return at, found
}
