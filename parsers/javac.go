package parsers

import "strings"

// javacTool reads the Java compiler, by itself and as Gradle and Maven print it.
func javacTool() tool {
	return tool{
		name:     "javac",
		starts:   []string{"Usage: javac ", "error: ", "An exception has occurred in the compiler", "The system is out of resources."},
		contains: []string{".java:"},
		lines:    func(s *sink) lineReader { return &javacReader{sink: s} },
	}
}

type javacReader struct {
	*sink
	// pending has a File while its source line, caret and details go by.
	pending Finding
	message excerpt
	// seen counts those lines.
	seen int
}

func (r *javacReader) line(text string) claim {
	f, found := parseJavacLine(text)
	if !found && r.pending.File != "" && r.readDetail(text) {
		return hold
	}
	r.flush()
	if found {
		r.pending, r.seen = f, 0
		r.message.add(f.Message)
		return hold
	}
	message, isError := strings.CutPrefix(text, "error: ")
	_, isCrash := cutAnyPrefix(text, "An exception has occurred in the compiler", "The system is out of resources.")
	_, isMisuse := cutAnyPrefix(message, "invalid source release: ", "invalid target release: ", "release version ", "Source option ", "no source files")
	switch {
	case isCrash:
		r.blame(Infrastructure, Finding{Message: text})
	case isError && isMisuse:
		r.blame(Setup, Finding{Message: message})
	case strings.HasPrefix(text, "Usage: javac "):
		if complaint, ok := cutAnyPrefix(r.before(1), "error: ", "javac: "); ok && !strings.HasPrefix(complaint, "release version ") {
			r.blame(Setup, Finding{Message: complaint})
		}
	}
	return pass
}

func (r *javacReader) readDetail(text string) bool {
	r.seen++
	isMaven := r.pending.Column > 0 && r.seen < 3
	switch {
	case unindent(text) == "^":
		r.pending.Column = len(text)
	case r.pending.Column == 0 && r.seen == 1: // The source.
	case r.pending.Column == 0 || !strings.HasPrefix(text, "  "):
		return false
	case isMaven && strings.HasPrefix(r.before(r.seen), "["):
		// Maven prints each error twice, with the details in another form.
	default:
		r.message.add(text)
	}
	return true
}

func (r *javacReader) flush() {
	f := r.pending
	f.Message = r.message.String()
	if strings.HasPrefix(f.Message, "error while writing ") && strings.HasSuffix(f.Message, "No space left on device") {
		r.blame(Infrastructure, f)
	} else if f.File != "" {
		r.add(f)
	}
	r.pending = Finding{}
	r.message.reset()
}

// parseJavacLine reads "A.java:1: error: [lint] message" and Maven's "[ERROR] A.java:[1,2] message".
func parseJavacLine(line string) (f Finding, found bool) {
	if rest, isMaven := cutAnyPrefix(line, "[ERROR] ", "[WARNING] "); isMaven {
		file, rest, _ := strings.Cut(rest, ".java:[")
		f.Line, rest, found = cutNumber(rest)
		f.Column, rest, _ = cutNumber(strings.TrimPrefix(rest, ","))
		f.File, f.Message = file+".java", strings.TrimPrefix(rest, "] ")
		f.Severity = severityOf(line[1:strings.IndexByte(line, ']')])
		return f, found
	}
	at, rest, found := cutPlace(unindent(line))
	level, message, _ := strings.Cut(rest, ": ")
	f = at.finding(message)
	f.Severity = severityOf(level)
	if lint, _, ok := strings.Cut(message, "] "); ok && strings.HasPrefix(lint, "[") {
		f.Code = lint[1:]
	}
	return f, found && strings.HasSuffix(at.file, ".java") && (level == "error" || level == "warning")
}
