package parsers

import "strings"

// bunTestTool reads "bun test". It prints a test's error first and its name
// after, under a heading for each file.
func bunTestTool() tool {
	return tool{
		name:     "bun-test",
		starts:   []string{"^", "(fail) ", "✗ ", "Ran ", bunUnhandled, bunNoTests},
		contains: []string{"rror: ", ".test.", ".spec.", "_test.", "_spec."},
		lines:    func(s *sink) lineReader { return &bunReader{sink: s} },
	}
}

const (
	bunUnhandled = "# Unhandled error between tests"
	bunNoTests   = "Learn more about bun test: "
	bunRule      = "-------------------------------"
	// maxBunError ends an error that no test's name follows: the output was not bun's.
	maxBunError = 5000
)

type bunReader struct {
	*sink
	file string
	// failure is the latest error, and lines its length; 0 if there is none.
	failure jsError
	lines   int
	// failed is a test whose next line may say that it timed out.
	failed string
	// rules counts down the two rules around an error outside any test.
	rules int
	// repeating is set in the list of failures at the end of a long run.
	repeating bool
}

func (r *bunReader) line(text string) claim {
	if r.failed != "" {
		reason, explained := strings.CutPrefix(text, "  ^ ")
		if explained {
			r.failure = jsError{}
			r.failure.add(reason)
		}
		if r.flush(); explained {
			return take
		}
	}
	if name, ok := cutAnyPrefix(text, "(fail) ", "✗ "); ok {
		return r.fail(name, text[0] == '(')
	}
	if file, ok := bunHeading(text); ok && r.rules == 0 {
		r.file, r.repeating = file, false
		return r.forget()
	}
	switch {
	case text == bunUnhandled:
		r.forget()
		r.rules, r.lines = 2, 1
	case text == bunRule && r.rules > 0:
		if r.rules--; r.rules == 0 {
			r.report("")
			return take
		}
	case strings.HasPrefix(text, bunNoTests):
		r.blame(Setup, Finding{Message: "bun test: no tests found"})
		return take
	case unindent(text) == "^" && isBunSource(r.before(1)):
		r.failure, r.lines = jsError{}, 1
	case strings.HasPrefix(text, "Ran ") && strings.Contains(text, " across "):
		r.file = ""
		return r.forget()
	case r.file != "" && r.rules == 0 && (r.lines == 0 || r.failure.traced) && isErrorHeadline(text):
		// Bun quotes no source when the error has no frame in a file.
		r.failure, r.lines = jsError{}, 1
		return r.continueError(text)
	default:
		return r.continueError(text)
	}
	return hold
}

func (r *bunReader) continueError(text string) claim {
	if hasAnyPrefix(text, "(pass) ", "✓ ") || r.lines == 0 || r.lines > maxBunError {
		return r.forget() // An error before a pass was only logged.
	}
	r.lines++
	// The second is the error again, as a command to GitHub Actions.
	if !isBunSource(text) && !strings.HasPrefix(text, "::error ") {
		r.failure.add(strings.TrimPrefix(text, "error: "))
	}
	if r.file == "" && !r.isNamed() {
		return watch // Bun prints the same for a script that throws.
	}
	return hold
}

func (r *bunReader) fail(name string, unmistakable bool) claim {
	if !unmistakable && r.file == "" && !r.isNamed() {
		return pass
	}
	if r.repeating = r.repeating || strings.HasSuffix(r.before(1), " tests failed:"); r.repeating {
		return take
	}
	if open := strings.LastIndex(name, " ["); open > 0 && strings.HasSuffix(name, "s]") && isDigit(name[open+2]) {
		name = name[:open]
	}
	r.failed = name
	return hold
}

func (r *bunReader) flush() {
	if r.failed != "" {
		r.report(r.failed)
	}
}

func (r *bunReader) report(test string) {
	f := r.failure.finding(test)
	if f.File = r.file; f.Message != "" {
		r.addTraced(f, r.failure.frames)
	}
	r.forget()
}

func (r *bunReader) forget() claim {
	r.failure, r.lines, r.failed, r.rules = jsError{}, 0, "", 0
	return pass
}

// bunHeading reads the "path/name.test.ts:" that precedes a file's results.
func bunHeading(text string) (file string, found bool) {
	file, found = strings.CutSuffix(strings.TrimPrefix(text, "::group::"), ":")
	if !found || file != unindent(file) || strings.Contains(file, ": ") {
		return "", false
	}
	return file, containsAny(file, ".test.", ".spec.", "_test.", "_spec.") && looksLikeFile(file)
}

// isBunSource reports whether text quotes the source, as in "12 | code".
func isBunSource(text string) bool {
	_, rest, numbered := cutNumber(unindent(text))
	return numbered && strings.HasPrefix(rest, " |")
}

// isErrorHeadline reports whether text begins with "error: " or the like of "TypeError: ".
func isErrorHeadline(text string) bool {
	kind, _, found := strings.Cut(text, "rror: ")
	return found && !strings.ContainsAny(kind, " :")
}
