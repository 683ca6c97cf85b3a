package parsers

import (
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

const jestAssertions = "testResults[].assertionResults[]"

// jestJSONTool reads "jest --json", which Vitest's JSON reporter imitates.
func jestJSONTool() tool {
	return tool{
		name:    "jest-json",
		shapes:  []shape{{jestAssertions, "status"}, {"testResults[]", "status"}},
		objects: func(s *sink) objectReader { return &jestJSONReader{sink: s} },
	}
}

type jestJSONReader struct {
	*sink
	// failed waits for the name of its file, which comes after the tests.
	failed []jestJSONFailure
}

type jestJSONFailure struct {
	test    string
	failure jsError
}

func (r *jestJSONReader) object(o object) bool {
	failed := o.text("status") == "failed"
	if o.path != jestAssertions {
		if failed && len(r.failed) == 0 {
			r.keep(jestSuiteFailed, o.text("message"))
		}
		r.report(o.text("name"))
	} else if failed {
		if len(r.failed) == MaxFindings {
			r.flush()
		}
		r.keep(strings.Clone(o.text("fullName")), o.text("failureMessages.0"))
	}
	return true
}

func (r *jestJSONReader) keep(test, message string) {
	f := jestJSONFailure{test: test}
	for line := range strings.SplitSeq(plain.Text(message), "\n") {
		if !strings.HasSuffix(line, "● "+jestSuiteFailed) {
			addJestLine(&f.failure, strings.Clone(line))
		}
	}
	r.failed = append(r.failed, f)
}

func (r *jestJSONReader) report(file string) {
	for i := range r.failed {
		reportJestFailure(r.sink, &r.failed[i].failure, r.failed[i].test, file)
	}
	r.failed = nil
}

func (r *jestJSONReader) flush() { r.report("") }
