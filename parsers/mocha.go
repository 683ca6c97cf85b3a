package parsers

import "strings"

// mochaTool reads the list of failures that most of Mocha's reporters end with.
func mochaTool() tool {
	return tool{
		name:  "mocha",
		ends:  []string{" failing"},
		lines: func(s *sink) lineReader { return &mochaReader{sink: s} },
	}
}

type mochaReader struct {
	*sink
	listing bool
	// title has the suites and then the test, a line each; the last ends in a colon.
	title   excerpt
	titled  bool
	failure jsError
}

func (r *mochaReader) line(text string) claim {
	if count, ok := strings.CutSuffix(text, " failing"); ok && isMochaNumber(count) {
		r.flush()
		r.listing = true
		return hold
	}
	if !r.listing || text != "" && text[0] != ' ' && (r.failure.traced || !r.titled) {
		r.flush()
		r.listing = false
		return pass
	}
	if number, title, ok := strings.Cut(text, ") "); ok && isMochaNumber(number) {
		r.flush()
		text = title
	} else if r.title.empty() {
		return hold
	}
	if r.titled {
		r.failure.add(unindent(text))
	} else {
		text, r.titled = strings.CutSuffix(unindent(text), ":")
		r.title.add(text)
	}
	return hold
}

// isMochaNumber reports whether the text is a number at Mocha's margin.
func isMochaNumber(text string) bool {
	digits, ok := strings.CutPrefix(text, "  ")
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}

func (r *mochaReader) flush() {
	if r.titled {
		r.addTraced(r.failure.finding(strings.ReplaceAll(r.title.String(), "\n", " > ")), r.failure.frames)
	}
	r.title, r.titled, r.failure = excerpt{}, false, jsError{}
}
