package parsers

import (
	"cmp"
	"slices"
	"strings"
)

// goFailure is a failed test, a panic or a race.
type goFailure struct {
	test  string
	log   *goTestLog
	depth int
	// crash is the first line of a panic or race, whose frames are in trace.
	crash string
	trace goTrace
}

// isReal tells a failure from a test that printed "panic:": only Go's own has a trace.
func (f *goFailure) isReal() bool { return f.crash == "" || len(f.trace.frames) > 0 }

// endPackage reads the rest of "FAIL\tpackage\t0.1s". One that was not built has no time.
func (r *goTestReader) endPackage(rest string, passed bool, before func(n int) string) {
	var ran bool
	r.importPath, _, ran = strings.Cut(rest, "\t")
	switch r.active = true; {
	case passed:
		r.failures = nil // Whatever it printed.
	case !ran || slices.ContainsFunc(r.failures, (*goFailure).isReal):
	case r.badFlag != "":
		r.blame(Setup, Finding{Message: r.badFlag})
	default:
		// It exited by itself, as through log.Fatal, and its last words say why.
		last := before(1)
		if strings.HasPrefix(last, "exit status ") {
			last = cmp.Or(before(2), last)
		}
		if hasAnyPrefix(last, "ok  \t", "FAIL", "?   \t", "=== ") {
			last = ""
		}
		r.add(Finding{Message: strings.TrimSuffix("tests failed: "+r.importPath+": "+last, ": ")})
	}
	r.flush()
}

func (r *goTestReader) flush() {
	r.report()
	*r = goTestReader{sink: r.sink, sourceReads: r.sourceReads}
}

func (r *goTestReader) report() {
	for _, f := range r.failures {
		if f.crash == "" {
			r.consultSource(f.log)
		}
		switch {
		case !r.active && r.isToolOutOfMemory(f):
			r.asGuess().blame(Infrastructure, Finding{Message: f.crash})
		case !f.isReal():
		case f.crash != "" && f.test == "":
			r.record(candidate{Finding: Finding{Message: f.crash}, frames: f.trace.frames, needsFile: !r.active})
		case f.crash != "":
			r.addTraced(Finding{Message: testFailure(f.test, f.crash)}, f.trace.frames)
		case !r.isExplained(f):
			if f.log.at.file == "" {
				f.log.at = goTestDeclaration(r.lane.channel.options.Dir, r.importPath, f.test, r.sourceReads)
			}
			message := testFailure(f.test, f.log.message.String())
			r.addTraced(f.log.at.finding(message), append(f.log.trace, goPackageFiles(r.importPath, f.log.at)...))
		}
	}
	r.failures = nil
}

// isToolOutOfMemory reports whether a Go program that is not the project's ran out of memory.
func (r *goTestReader) isToolOutOfMemory(f *goFailure) bool {
	return f.trace.traced && strings.HasPrefix(f.crash, "fatal error: ") &&
		containsAny(f.crash, "out of memory", "cannot allocate memory", "failed to reserve") &&
		!slices.ContainsFunc(f.trace.frames, func(frame place) bool { return r.exists(frame.file) })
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
