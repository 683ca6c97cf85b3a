package parsers

import "strings"

// denoTool reads "deno check", "deno lint" and "deno test".
func denoTool() tool {
	return tool{
		name:     "deno",
		starts:   []string{"--> ", "error: No test modules found", "error: No target files found"},
		contains: []string{" [ERROR]: ", " => "},
		lines:    func(s *sink) lineReader { return &denoReader{sink: s} },
	}
}

type denoReader struct {
	*sink
	// pending has a Code for a type error, and a File for the test that is named.
	pending Finding
	test    string
	failure jsError
	// listing is set under " ERRORS ", where each failed test has a block.
	listing bool
}

func (r *denoReader) line(text string) claim {
	if r.pending != (Finding{}) {
		if r.continueError(text) {
			return hold
		}
		r.flush()
	}
	if code, message, ok := strings.Cut(text, " [ERROR]: "); ok && strings.HasPrefix(code, "TS") && !strings.Contains(code, " ") {
		r.pending.Code = code
		r.failure.add(message)
		return hold
	}
	if at, test, ok := parseDenoTest(text); ok && (r.listing || r.before(2) == " ERRORS ") {
		r.pending, r.test, r.listing = at.finding(""), test, true
		return hold
	}
	if hasAnyPrefix(text, "error: No test modules found", "error: No target files found") {
		r.blame(Setup, Finding{Message: "deno: " + strings.TrimPrefix(text, "error: ")})
		return take
	}
	return r.readLint(text)
}

// continueError reports whether text belongs to the pending error.
func (r *denoReader) continueError(text string) bool {
	if text == " FAILURES " {
		r.listing = false
		return false
	}
	if _, _, next := parseDenoTest(text); r.test != "" && next || r.test == "" && text == "" {
		return false
	}
	if body := unindent(text); body != "" && strings.Trim(body, "^~") == "" {
		// The line above the mark was quoted source.
		kept, _ := strings.CutSuffix(r.failure.message.String(), "\n"+strings.TrimRight(r.before(1), " \t"))
		r.failure.message.reset()
		r.failure.message.add(kept)
	} else {
		r.failure.add(strings.TrimPrefix(text, "error: "))
	}
	return true
}

// readLint takes " --> place" under "error[rule]: message". rustc's codes have capitals.
func (r *denoReader) readLint(text string) claim {
	where, pointed := strings.CutPrefix(unindent(text), "--> ")
	at, placed := parsePlace(where)
	headline, isError := strings.CutPrefix(r.before(1), "error[")
	rule, message, closed := strings.Cut(headline, "]: ")
	if !pointed || !placed || !isError || !closed || rule != strings.ToLower(rule) {
		return pass
	}
	f := at.finding(message)
	f.Code = rule
	r.add(withLintRule(f))
	return take
}

// parseDenoTest reads "name => ./file:1:2".
func parseDenoTest(text string) (at place, test string, found bool) {
	arrow := strings.LastIndex(text, " => ")
	if arrow <= 0 {
		return place{}, "", false
	}
	at, found = parsePlace(text[arrow+len(" => "):])
	return at, text[:arrow], found
}

func (r *denoReader) flush() {
	if r.pending != (Finding{}) {
		f := r.failure.finding(r.test)
		f.File, f.Line, f.Column, f.Code = r.pending.File, r.pending.Line, r.pending.Column, r.pending.Code
		r.addTraced(f, r.failure.frames)
	}
	r.pending, r.test, r.failure = Finding{}, "", jsError{}
}
