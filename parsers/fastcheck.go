package parsers

import "strings"

// fastCheckTool reads a failed property under any runner. A runner that has a
// reader of its own gets the same from jsError, with the test's name.
func fastCheckTool() tool {
	return tool{
		name:     "fast-check",
		rank:     guessed,
		starts:   []string{"{ seed: ", "Counterexample: "},
		contains: []string{"Property failed after "},
		lines:    func(s *sink) lineReader { return &fastCheckReader{sink: s} },
	}
}

type fastCheckReader struct {
	*sink
	failure jsError
	// read counts the lines of the report, and is 0 outside one.
	read int
}

func (r *fastCheckReader) line(text string) claim {
	// maxReport ends a report that has no stack trace. Verbose ones are long.
	const maxReport = 500
	if i := strings.Index(text, "Property failed after "); i >= 0 {
		r.flush()
		text = text[i:]
	} else if _, isFrame := parseJSFrame(text); r.failure.traced && !isFrame || r.read > maxReport {
		r.flush()
		return pass
	}
	r.read++
	r.failure.add(unindent(text))
	if r.isNamed() {
		return hold
	}
	return watch
}

func (r *fastCheckReader) flush() {
	if r.failure.property.describe() != "" {
		r.addTraced(r.failure.finding(""), r.failure.frames)
	}
	r.failure, r.read = jsError{}, 0
}

// failedProperty is what fast-check prints to replay a failure.
type failedProperty struct {
	seed, path     string
	counterexample excerpt
	// inCounterexample is set until "Shrunk", since a value may print on several lines.
	inCounterexample bool
}

// read reports whether line is part of fast-check's report.
func (p *failedProperty) read(line string) bool {
	body := unindent(line)
	if rest, ok := strings.CutPrefix(body, "{ seed: "); ok {
		seed, rest, ok := strings.Cut(rest, `, path: "`)
		if ok {
			p.seed = seed
			p.path, _, _ = strings.Cut(rest, `"`)
		}
		return ok
	}
	if value, ok := strings.CutPrefix(body, "Counterexample: "); ok {
		p.counterexample.reset()
		p.counterexample.add(value)
		p.inCounterexample = true
		return true
	}
	if hasAnyPrefix(body, "Shrunk ", "Hint: Enable verbose mode") && !p.counterexample.empty() {
		p.inCounterexample = false
		return true
	}
	if p.inCounterexample = p.inCounterexample && body != ""; p.inCounterexample {
		p.counterexample.add(line)
	}
	return p.inCounterexample
}

// describe returns the counterexample and how to replay it, or "" if no property failed.
func (p *failedProperty) describe() string {
	var parts []string
	if !p.counterexample.empty() {
		parts = append(parts, "counterexample "+p.counterexample.String())
	}
	if p.seed != "" {
		parts = append(parts, "replay with { seed: "+p.seed+`, path: "`+p.path+`" }`)
	}
	if parts == nil {
		return ""
	}
	return "fast-check: " + strings.Join(parts, ", ")
}
