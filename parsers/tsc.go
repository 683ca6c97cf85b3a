package parsers

import (
	"path"
	"strings"
)

// tscTool reads the TypeScript compiler, plain and pretty.
func tscTool() tool {
	return tool{
		name:     "tsc",
		contains: []string{"error TS", "warning TS"},
		lines:    func(s *sink) lineReader { return &tscReader{sink: s} },
	}
}

type tscReader struct {
	*sink
	// pending has a Code while the indented lines that explain it may follow.
	pending Finding
	message excerpt
}

func (r *tscReader) line(text string) claim {
	f, found := parseTscLine(strings.TrimSpace(text))
	if !found && r.pending.Code != "" && strings.HasPrefix(text, "  ") {
		r.message.add(text)
		return hold
	}
	r.flush()
	if !found {
		return pass
	}
	r.pending = f
	r.message.add(f.Message)
	return hold
}

func (r *tscReader) flush() {
	f := r.pending
	if f.Code == "" {
		return
	}
	f.Message = r.message.String()
	r.pending = Finding{}
	r.message.reset()
	if isTscSetupError(f) {
		r.blame(Setup, f)
	} else {
		r.add(f)
	}
}

// parseTscLine reads "file(1,2): error TS1: message", "file:1:2 - error TS1:
// message" and "error TS1: message".
func parseTscLine(line string) (f Finding, found bool) {
	severity := Error
	head, rest, found := strings.Cut(line, "error TS")
	if !found {
		severity = Warning
		if head, rest, found = strings.Cut(line, "warning TS"); !found {
			return f, false
		}
	}
	code, message, found := strings.Cut(rest, ":")
	if _, extra, isNumber := cutNumber(code); !found || !isNumber || extra != "" {
		return f, false
	}
	var at place
	if where, isPlain := strings.CutSuffix(head, ": "); isPlain {
		at, found = parseParenPlace(where)
	} else if where, isPretty := strings.CutSuffix(head, " - "); isPretty {
		at, found = parsePlace(where)
	} else {
		found = head == ""
	}
	f = at.finding(unindent(message))
	f.Severity, f.Code = severity, "TS"+code
	return f, found
}

// isTscSetupError reports whether f is about a tsconfig or the command line.
func isTscSetupError(f Finding) bool {
	if f.Severity != Error {
		return false
	}
	if f.File != "" {
		name := path.Base(f.File)
		_, isConfig := cutAnyPrefix(name, "tsconfig", "jsconfig")
		return isConfig && strings.HasSuffix(name, ".json")
	}
	// 5000 to 6999 are options and projects, 18002 and 18003 are configs without
	// inputs, and 2688 is an entry of "types" that is not installed.
	n, _, _ := cutNumber(f.Code[len("TS"):])
	return n >= 5000 && n < 7000 || n == 18002 || n == 18003 || n == 2688
}
