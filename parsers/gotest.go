package parsers

import (
	"slices"
	"strings"
)

// maxGoPending bounds the packages and tests that are followed at once, and the
// failures that wait for their package's name.
const maxGoPending = 256

// goTestTool reads go test: plain, -v and -json.
func goTestTool() tool {
	return tool{
		name:    "go-test",
		starts:  []string{"--- FAIL: ", "=== RUN ", "panic: ", "fatal error: ", "WARNING: DATA RACE"},
		lines:   func(s *sink) lineReader { return &goTestReader{sink: s, sourceReads: new(int)} },
		shapes:  []shape{{"", "Action"}},
		objects: func(s *sink) objectReader { return &goTestJSONReader{sink: s, packages: map[string]*goTestReader{}} },
	}
}

// goFailure is a failed test, a panic or a race.
type goFailure struct {
	test string
	log  *goTestLog
	// crash is the first line of a panic or race, whose frames are in trace.
	crash string
	trace goTrace
}

// goTestReader reads one package at a time. Its name comes last, so failures wait for it.
type goTestReader struct {
	*sink
	importPath  string
	sourceReads *int
	// logs has those of the tests that -v shows running.
	logs map[string]*goTestLog
	// test is the one that prints now, and log takes its lines.
	test     string
	log      *goTestLog
	failures []*goFailure
	// crash is the failure whose trace is being printed.
	crash  *goFailure
	active bool
	// inExample is set in an example's "got:" and "want:".
	inExample bool
}

func (r *goTestReader) line(text string) claim {
	body := unindent(text)
	if rest, ended := cutAnyPrefix(text, "FAIL\t", "ok  \t"); ended {
		r.importPath, _, _ = strings.Cut(rest, "\t")
		if text[0] == 'o' {
			r.failures = nil // Whatever it printed, the package passed.
		}
		r.active = true
		r.flush()
		return take
	}
	switch {
	case r.readMarker(body):
		r.active, r.crash, r.inExample = true, nil, false
	case text == "FAIL" || text == "PASS":
		r.log, r.crash, r.inExample = nil, nil, false
	case r.readCrash(text):
		if !r.active {
			return watch // It may be any Go program's.
		}
	case r.log != nil && (r.inExample || text == "got:"):
		r.inExample = true
		r.log.message.add(text)
	case !r.active && r.failures == nil:
		return pass
	case r.log == nil || body == text || !r.log.add(text):
		if r.test == "" {
			return watch
		}
	}
	return hold
}

// readMarker reads "=== RUN   TestA" and "--- FAIL: TestA (0.00s)".
func (r *goTestReader) readMarker(body string) bool {
	if name, ok := cutAnyPrefix(body, "=== RUN ", "=== CONT ", "=== NAME ", "=== PAUSE "); ok {
		r.follow(unindent(name))
		return true
	}
	rest, ok := cutAnyPrefix(body, "--- FAIL: ", "--- PASS: ", "--- SKIP: ")
	if !ok {
		return false
	}
	name, _, _ := strings.Cut(rest, " (")
	r.follow(name)
	delete(r.logs, name)
	if !strings.HasPrefix(body, "--- FAIL") {
		r.log, r.test = nil, ""
		return true
	}
	// A race is printed before its test's name.
	for _, f := range slices.Backward(r.failures) {
		if f.crash == "" || f.log != nil {
			break
		}
		f.test, f.log = r.test, r.log
	}
	r.fail(&goFailure{test: r.test, log: r.log})
	return true
}

func (r *goTestReader) follow(test string) {
	r.test = strings.Clone(test)
	if r.log = r.logs[test]; r.log != nil {
		return
	}
	if r.logs == nil {
		r.logs = map[string]*goTestLog{}
	}
	// Every parallel test is announced before any runs, so the silent ones make room.
	if len(r.logs) == 4*maxGoPending {
		for name, log := range r.logs {
			if log.at.file == "" || len(r.logs) > 2*maxGoPending {
				delete(r.logs, name)
			}
		}
	}
	r.log = &goTestLog{}
	r.logs[r.test] = r.log
}

func (r *goTestReader) fail(f *goFailure) {
	if len(r.failures) == maxGoPending {
		r.report()
	}
	r.failures = append(r.failures, f)
}

// readCrash reports whether text belongs to a panic, a fatal error or a race.
func (r *goTestReader) readCrash(text string) bool {
	if _, ok := cutAnyPrefix(text, "panic: ", "fatal error: ", "WARNING: DATA RACE"); ok {
		headline, _, _ := strings.Cut(strings.TrimPrefix(text, "WARNING: "), " [recovered")
		r.crash = &goFailure{test: r.test, crash: strings.Clone(headline)}
		r.fail(r.crash)
		return true
	}
	if r.crash == nil {
		return false
	}
	if r.before(1) == "\trunning tests:" {
		r.crash.test, _, _ = strings.Cut(unindent(text), " (")
	}
	if r.crash.trace.add(text); text == "==================" {
		r.crash = nil
	}
	return true
}

func (r *goTestReader) flush() {
	r.report()
	*r = goTestReader{sink: r.sink, sourceReads: r.sourceReads}
}

func (r *goTestReader) report() {
	for _, f := range r.failures {
		prefix := "test failed: " + f.test + ": "
		switch {
		case f.crash != "" && len(f.trace.frames) == 0: // Only a trace shows that the words are Go's.
		case f.crash != "" && f.test == "":
			r.record(candidate{Finding: Finding{Message: f.crash}, frames: f.trace.frames, needsFile: !r.active})
		case f.crash != "":
			r.addTraced(Finding{Message: prefix + f.crash}, f.trace.frames)
		case !r.isExplained(f):
			if f.log.at.file == "" {
				f.log.at = goTestDeclaration(r.lane.channel.options.Dir, r.importPath, f.test, r.sourceReads)
			}
			message := strings.TrimSuffix(prefix+f.log.message.String(), ": ")
			r.addTraced(f.log.at.finding(message), append(f.log.trace, goPackageFiles(r.importPath, f.log.at)...))
		}
	}
	r.failures = nil
}

// isExplained reports whether f only echoes a subtest's failure, a panic or a race.
func (r *goTestReader) isExplained(f *goFailure) bool {
	silent := f.log.message.empty() || f.log.at.file == "testing.go"
	return !f.log.settled && slices.ContainsFunc(r.failures, func(other *goFailure) bool {
		rest, related := strings.CutPrefix(other.test, f.test)
		crashed := len(other.trace.frames) > 0
		return related && (strings.HasPrefix(rest, "/") || rest == "" && crashed) || silent && crashed && f.log.at.file != ""
	})
}
