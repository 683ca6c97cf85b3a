package parsers

import "strings"

// vitestTAPTool reads Vitest's reporters "tap" and "tap-flat", whose messages
// run over several lines without the indentation that YAML asks for.
func vitestTAPTool() tool {
	return tool{
		starts: []string{"not ok "},
		lines:  func(s *sink) lineReader { return &vitestTAPReader{sink: s} },
	}
}

type vitestTAPReader struct {
	*sink
	test    string
	failure jsError
	// quoting is set until the message's closing quote.
	quoting bool
}

func (r *vitestTAPReader) line(text string) claim {
	body := unindent(text)
	if message, opens := strings.CutPrefix(body, `message: "`); r.test != "" && (opens || r.quoting) {
		r.quoting = !strings.HasSuffix(message, `"`) || strings.HasSuffix(message, `\"`)
		r.failure.add(strings.ReplaceAll(strings.TrimSuffix(message, `"`), `\"`, `"`))
		return hold
	}
	if result, ok := strings.CutPrefix(body, "not ok "); ok {
		r.flush()
		_, result, _ = strings.Cut(result, " - ")
		if name, rest, timed := strings.Cut(result, " # time="); timed && !strings.HasSuffix(rest, "{") {
			r.test = name
			return hold
		}
	}
	if r.test == "" || body == "..." || body == text {
		r.flush()
		return pass
	}
	if where, ok := strings.CutPrefix(body, "at: "); ok {
		r.failure.add("at " + strings.Trim(where, `"`))
	}
	return hold
}

func (r *vitestTAPReader) flush() {
	if !r.failure.message.empty() {
		file, test, flat := strings.Cut(r.test, " > ")
		if !flat {
			file, test = "", r.test
		}
		f := r.failure.finding(test)
		f.File = file
		r.addTraced(f, r.failure.frames)
	}
	r.test, r.failure, r.quoting = "", jsError{}, false
}
