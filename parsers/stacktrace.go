package parsers

import (
	"path"
	"strings"
)

// stackTraceTool reads a JavaScript stack trace that no test runner explains.
func stackTraceTool() tool {
	return tool{
		rank:   generic,
		starts: []string{"at "},
		lines:  func(s *sink) lineReader { return &stackTraceReader{sink: s} },
	}
}

type stackTraceReader struct {
	*sink
	failure jsError
}

func (r *stackTraceReader) line(text string) claim {
	if _, ok := parseJSFrame(text); !ok {
		r.flush()
		return pass
	}
	if !r.failure.traced {
		headline := r.headline()
		r.failure.add(headline)
		// Node puts the place of a syntax error above it, and none of it in the trace.
		if at, ok := parsePlace(r.before(5)); ok && strings.HasPrefix(headline, "SyntaxError: ") {
			r.failure.frames.addOuter(at)
		}
	}
	r.failure.add(text)
	return hold
}

// headline returns the nearest line above that names an error, or else the
// nearest that has words and does not quote source.
func (r *stackTraceReader) headline() (line string) {
	for n := 1; n < lookBehind; n++ {
		above := unindent(r.before(n))
		if strings.Contains(above, "rror: ") || strings.Contains(above, "Error [") {
			return above
		}
		if line == "" && hasWords(above) && !strings.Contains(above, " |") {
			line = above
		}
	}
	return line
}

func (r *stackTraceReader) flush() {
	if len(r.failure.frames) > 0 && !r.failure.message.empty() {
		c := candidate{Finding: r.failure.finding(""), frames: r.failure.frames, needsFile: true}
		// Jest lets an error in its config pass as it is.
		if strings.HasPrefix(path.Base(c.frames[0].file), "jest.config.") {
			c.cause = Setup
		}
		r.record(c)
	}
	r.failure = jsError{}
}
