package parsers

import "strings"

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
		r.failure.add(r.headline())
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
		r.record(candidate{Finding: r.failure.finding(""), frames: r.failure.frames, needsFile: true})
	}
	r.failure = jsError{}
}
