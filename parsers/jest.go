package parsers

import "strings"

const (
	jestNoTests       = "No tests found, exiting with code 1"
	jestNoTestsAdvice = "Run with `--passWithNoTests`"
	jestSuiteFailed   = "Test suite failed to run"
)

// jestTool reads Jest's default reporter: "FAIL file", then an indented block
// under "● name" for each failure.
func jestTool() tool {
	return tool{
		name:     "jest",
		starts:   []string{"● ", "FAIL ", "PASS ", jestNoTestsAdvice, "Jest: ", "Error: Jest: ", "Error: Can't find a root directory", "Error: Could not find a config file"},
		contains: []string{"Multiple configurations found"},
		lines:    func(s *sink) lineReader { return &jestReader{sink: s} },
	}
}

type jestReader struct {
	*sink
	// heading is what follows the latest "FAIL".
	heading string
	// title is that of the open block, which is about the setup if rejected is set.
	title    string
	rejected bool
	failure  jsError
}

func (r *jestReader) line(text string) claim {
	title, opens := strings.CutPrefix(text, "  ● ")
	if r.title != "" && !opens && (text == "" || strings.HasPrefix(text, "  ")) {
		if !r.rejected || !strings.Contains(text, "Documentation:") && !strings.Contains(text, "https://jestjs.io") {
			addJestLine(&r.failure, text)
		}
		return hold
	}
	r.flush()
	if heading, ok := cutAnyPrefix(text, "FAIL ", " FAIL "); ok {
		r.heading = unindent(heading)
		return pass
	}
	if opens && r.heading != "" {
		r.title = title
		return hold
	}
	return r.readVerdict(text)
}

func (r *jestReader) readVerdict(text string) claim {
	if _, r.rejected = cutAnyPrefix(text, "● Validation Error", "● Unrecognized CLI Parameter", "● Multiple configurations found",
		"Error: Jest: Failed to parse", "Error: Can't find a root directory", "Error: Could not find a config file"); r.rejected {
		r.title = strings.TrimPrefix(text, "● ")
		r.failure.add(r.title)
		return hold
	}
	switch {
	case strings.HasPrefix(text, jestNoTestsAdvice) && r.before(1) == jestNoTests:
		r.blame(Setup, Finding{Message: "jest: no tests found"})
	case strings.HasPrefix(text, "Jest: ") && strings.Contains(text, "threshold"):
		r.add(Finding{Message: text})
	case strings.HasPrefix(unindent(text), "PASS "):
		r.heading = ""
		return pass
	default:
		return pass
	}
	return take
}

func (r *jestReader) flush() {
	switch {
	case r.rejected:
		f := r.failure.finding("")
		if !strings.HasPrefix(r.title, "Unrecognized") {
			f.File = jsConfigFile(r.sink, "jest.config")
		}
		r.blame(Setup, f)
	case r.title != "" && r.title != "Console":
		reportJestFailure(r.sink, &r.failure, r.title, r.file())
	}
	r.title, r.rejected, r.failure = "", false, jsError{}
}

// file reads the heading, "PROJECT file (5.1 s)", where only the file is always there.
func (r *jestReader) file() string {
	file := r.heading
	if open := strings.LastIndex(file, " ("); open > 0 && strings.HasSuffix(file, ")") {
		file = file[:open]
	}
	if _, rest, ok := strings.Cut(file, " "); ok && !r.exists(file) && r.exists(unindent(rest)) {
		return unindent(rest)
	}
	return file
}

// addJestLine adds a line of a failure, less Jest's quoted source and stock advice.
func addJestLine(failure *jsError, text string) {
	body := unindent(text)
	if body == "Details:" && strings.HasPrefix(failure.message.String(), "Jest encountered an unexpected token") {
		failure.message.reset()
		return
	}
	// Babel, node and ts-jest name the place of a syntax error in the message.
	if rest, ok := strings.CutPrefix(body, "SyntaxError: "); ok {
		if at, message, placed := cutSyntaxPosition(rest); placed {
			at.column++
			failure.frames.addOuter(at)
			body = "SyntaxError: " + message
		}
	} else if failure.message.empty() {
		if at, rest, placed := cutPlace(body); placed && looksLikeFile(at.file) && (rest == "" || strings.HasPrefix(rest, "- error TS")) {
			failure.frames.addOuter(at)
		}
	}
	if !isJSCodeFrame(body) {
		failure.add(body)
	}
}

func reportJestFailure(s *sink, failure *jsError, test, file string) {
	cause := Code
	if test == jestSuiteFailed {
		test = ""
		if strings.HasPrefix(failure.message.String(), "Jest worker ran out of memory") {
			cause = Infrastructure
		}
	}
	if f := failure.finding(test); f.Message != "" {
		f.File = file
		s.record(candidate{Finding: f, frames: failure.frames, cause: cause})
	}
}
