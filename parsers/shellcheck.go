package parsers

import (
	"strconv"
	"strings"
)

// shellCheckTool reads ShellCheck's formats tty, gcc, json and json1.
func shellCheckTool() tool {
	return tool{
		name:     "shellcheck",
		starts:   []string{"In ", "Usage: shellcheck ", "Unknown format ", "Unknown shell: "},
		contains: []string{" [SC", ": openBinaryFile: "},
		lines:    func(s *sink) lineReader { return &shellCheckReader{sink: s} },
		shapes:   []shape{{"[]", "endColumn"}, {"comments[]", "endColumn"}},
		objects:  func(s *sink) objectReader { return &shellCheckReader{sink: s} },
	}
}

type shellCheckReader struct {
	*sink
	// at is the line that the format tty quotes; quoted is set once it has gone by.
	at     place
	quoted bool
}

func (r *shellCheckReader) line(text string) claim {
	if r.at.file != "" {
		if !r.quoted {
			r.quoted = true
			return watch
		}
		if r.readCaret(text) {
			return hold
		}
		r.at = place{}
	}
	if where, ok := strings.CutPrefix(text, "In "); ok {
		if i := strings.LastIndex(where, " line "); i > 0 {
			if n, rest, _ := cutNumber(where[i+len(" line "):]); rest == ":" {
				r.at, r.quoted = place{file: where[:i], line: n}, false
				return watch
			}
		}
	}
	if at, rest, ok := cutPlace(text); ok && at.column > 0 {
		level, message, _ := strings.Cut(rest, ": ")
		if i := strings.LastIndex(message, " [SC"); i >= 0 && strings.HasSuffix(message, "]") {
			r.report(at, level, message[i+len(" ["):len(message)-1], message[:i])
			return take
		}
	}
	if strings.HasPrefix(text, "Usage: shellcheck ") && r.before(2) != "" {
		r.blame(Setup, Finding{Message: r.before(2)})
	} else if strings.Contains(text, ": openBinaryFile: ") || strings.HasPrefix(text, "Unknown shell: ") {
		r.blame(Setup, Finding{Message: text})
	} else if text == "Supported formats:" {
		r.blame(Setup, Finding{Message: r.before(1)})
	} else if strings.HasPrefix(text, "Unknown format ") {
		return watch
	}
	return pass
}

// readCaret reads "^--^ SC2034 (warning): message".
func (r *shellCheckReader) readCaret(text string) bool {
	marks := unindent(text)
	head, message, found := strings.Cut(strings.TrimLeft(marks, "^- "), ": ")
	if !found || marks[0] != '^' || !strings.HasPrefix(head, "SC") {
		return false
	}
	code, level, _ := strings.Cut(strings.TrimSuffix(head, ")"), " (")
	r.report(place{r.at.file, r.at.line, len(text) - len(marks) + 1}, level, code, message)
	return true
}

func (r *shellCheckReader) object(o object) bool {
	if o.number("code") == 0 || o.text("file") == "" || o.text("level") == "" {
		return false
	}
	at := place{o.text("file"), o.number("line"), o.number("column")}
	r.report(at, o.text("level"), "SC"+strconv.Itoa(o.number("code")), o.text("message"))
	return true
}

func (r *shellCheckReader) report(at place, level, code, message string) {
	f := at.finding(message)
	f.Severity, f.Code = severityOf(level), code
	r.add(withLintRule(f))
}
