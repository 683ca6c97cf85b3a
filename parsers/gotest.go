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
		starts:  []string{"--- FAIL: ", "=== RUN ", "panic: ", "fatal error: ", "WARNING: DATA RACE", "FAIL\t", "Usage of "},
		lines:   func(s *sink) lineReader { return &goTestReader{sink: s, sourceReads: new(int)} },
		shapes:  []shape{{"", "Action"}},
		objects: func(s *sink) objectReader { return &goTestJSONReader{sink: s, packages: map[string]*goTestPackage{}} },
	}
}

// goTestReader reads one package at a time. Its name comes last, so failures wait for it.
type goTestReader struct {
	*sink
	importPath  string
	sourceReads *int
	// logs has those of the tests that -v shows running.
	logs map[string]*goTestLog
	// test is the one that prints now, and log takes its lines.
	test string
	log  *goTestLog
	// depth is the indentation of its "--- FAIL".
	depth    int
	failures []*goFailure
	// crash is the failure whose trace is being printed.
	crash  *goFailure
	active bool
	// inExample is set in an example's "got:" and "want:".
	inExample bool
	// badFlag is the test binary's complaint, if it printed its usage.
	badFlag string
}

func (r *goTestReader) line(text string) claim { return r.read(text, r.before) }

// read takes a line; before gives those above it, which -json hides from the lane.
func (r *goTestReader) read(text string, before func(n int) string) claim {
	body := unindent(text)
	if rest, ended := cutAnyPrefix(text, "FAIL\t", "ok  \t"); ended {
		r.endPackage(rest, text[0] == 'o', before)
		return take
	}
	if r.crash != nil && before(1) == "\trunning tests:" {
		r.crash.test, _, _ = strings.Cut(body, " (")
	}
	indent := len(text) - len(body)
	if indent > 0 && indent <= r.depth {
		r.returnToParent(indent)
	}
	switch {
	case strings.HasPrefix(text, "Usage of ") && strings.Contains(text, ".test") && isGoFlagError(before(1)):
		r.badFlag = before(1)
		return watch
	case !r.isQuoted(indent) && r.readMarker(body, indent):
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

// isQuoted reports whether a line of that indentation continues a logged message.
func (r *goTestReader) isQuoted(indent int) bool {
	const step = 4
	return r.log != nil && r.log.at.file != "" && indent > r.depth+step
}

// readMarker reads "=== RUN   TestA" and "--- FAIL: TestA (0.00s)".
func (r *goTestReader) readMarker(body string, indent int) bool {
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
	r.depth = indent
	r.fail(&goFailure{test: r.test, log: r.log, depth: indent})
	return true
}

// returnToParent follows the test that a line of that indentation belongs to,
// since a test may log after its subtests have failed.
func (r *goTestReader) returnToParent(indent int) {
	for _, f := range slices.Backward(r.failures) {
		if f.crash == "" && f.depth < indent {
			r.test, r.log, r.depth = f.test, f.log, f.depth
			return
		}
	}
}

func (r *goTestReader) follow(test string) {
	r.test, r.depth = strings.Clone(test), 0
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
	if hasAnyPrefix(text, "panic: ", "fatal error: ", "WARNING: DATA RACE") {
		headline, _, _ := strings.Cut(strings.TrimPrefix(text, "WARNING: "), " [recovered")
		r.crash = &goFailure{test: r.test, crash: strings.Clone(headline)}
		r.fail(r.crash)
		return true
	}
	if r.crash == nil {
		return false
	}
	if r.crash.trace.add(text); text == "==================" {
		r.crash = nil
	}
	return true
}
