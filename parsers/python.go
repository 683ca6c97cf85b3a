package parsers

import "strings"

// pythonTool reads an uncaught exception or a syntax error. Programs also log
// the ones that they catch, so it is only a guess.
func pythonTool() tool {
	return tool{
		name:     "python",
		rank:     guessed,
		starts:   []string{`File "`},
		contains: []string{pyTracebackHeader, ": No module named ", ": can't open file "},
		lines:    func(s *sink) lineReader { return &pythonReader{sink: s} },
	}
}

type pythonReader struct {
	*sink
	trace pyTraceback
	// gap counts the blank lines after the exception, where a chained one may follow.
	gap int
}

func (r *pythonReader) line(text string) claim {
	body := unindent(text)
	_, isFrame := parsePyFrame(body)
	begins := strings.HasSuffix(body, pyTracebackHeader)
	if hasAnyPrefix(body, "During handling of the above", "The above exception was the direct") {
		r.trace, r.gap = pyTraceback{}, 0
		return take
	}
	if !r.trace.message.empty() {
		if body == "" {
			r.gap++
			return watch
		}
		inGroup := body[0] == '|' || strings.HasPrefix(body, "+-")
		if !inGroup && (begins || isFrame || r.gap > 0) && !strings.HasPrefix(body, "You can reproduce") {
			r.flush()
		}
	}
	if !begins && !isFrame && !r.trace.traced && !strings.HasSuffix(r.before(1), pyTracebackHeader) {
		return r.readLaunchError(text)
	}
	// What follows the exception's first line may be another tool's.
	ended := !r.trace.message.empty()
	if r.trace.add(text); ended {
		return watch
	}
	return hold
}

// readLaunchError reads the interpreter saying that it has nothing to run.
func (r *pythonReader) readLaunchError(text string) claim {
	program, message, _ := strings.Cut(text, ": ")
	_, failed := cutAnyPrefix(message, "No module named ", "can't open file ")
	if !failed || !strings.HasPrefix(program[strings.LastIndexAny(program, `/\`)+1:], "python") {
		return pass
	}
	r.blame(Setup, Finding{Message: "python: " + message})
	return take
}

func (r *pythonReader) flush() {
	if !r.trace.message.empty() {
		r.addTraced(r.trace.finding(""), r.trace.frames)
	}
	r.trace, r.gap = pyTraceback{}, 0
}

// unittestTool reads Python's unittest, and so Django's test runner.
func unittestTool() tool {
	return tool{
		name:   "unittest",
		starts: []string{"FAIL: ", "ERROR: ", "NO TESTS RAN"},
		lines:  func(s *sink) lineReader { return &unittestReader{sink: s} },
	}
}

type unittestReader struct {
	*sink
	test  string
	trace pyTraceback
	// captured is set in what the test printed, which -b appends.
	captured bool
}

func (r *unittestReader) line(text string) claim {
	const ruleWidth = 70
	isRule := func(s, of string) bool { return len(s) == ruleWidth && strings.Trim(s, of) == "" }
	name, begins := cutAnyPrefix(text, "FAIL: ", "ERROR: ")
	switch {
	case begins && isRule(r.before(1), "="):
		r.flush()
		r.test = name
	case text == "NO TESTS RAN" && strings.HasPrefix(r.before(2), "Ran 0 tests"):
		r.blame(Setup, Finding{Message: "unittest found no tests to run"})
		return take
	case r.test == "":
		return pass
	case strings.HasPrefix(text, "Ran ") && isRule(r.before(1), "-"):
		r.flush()
		return take
	case text == "Stdout:" || text == "Stderr:":
		r.captured = true
	case !r.captured:
		r.trace.add(text)
		// A test that could not be loaded may have an exception and no traceback.
		if !r.trace.traced && isRule(r.before(1), "-") && text != pyTracebackHeader {
			r.trace.message.add(text)
		}
	}
	return hold
}

func (r *unittestReader) flush() {
	if r.test != "" {
		r.addTraced(r.trace.finding("test failed: "+r.test+": "), r.trace.frames)
	}
	*r = unittestReader{sink: r.sink}
}
