package parsers

import "strings"

// tapeTool reads the TAP of tape, which numbers assertions and names tests in comments.
func tapeTool() tool {
	return tool{
		name:   "tape",
		starts: []string{"TAP version 13"},
		lines:  func(s *sink) lineReader { return &tapeReader{sink: s} },
	}
}

type tapeReader struct {
	*sink
	// test is the latest comment, and assertion the open "not ok".
	test, assertion string
	// key is the latest of the YAML below it. Only tape's begins with "operator".
	key     string
	details excerpt
	frames  stack
}

func (r *tapeReader) line(text string) claim {
	if r.assertion != "" && r.readYAML(text) {
		return hold
	}
	if r.assertion != "" && text == "  ---" {
		return watch
	}
	r.flush()
	if result, ok := strings.CutPrefix(text, "not ok "); ok && !strings.Contains(result, " # TODO") {
		_, r.assertion, _ = strings.Cut(result, " ")
	} else if comment, ok := strings.CutPrefix(text, "# "); ok {
		r.test = comment
	} else if strings.HasPrefix(text, "1..") || strings.HasPrefix(text, "Bail out!") {
		return pass
	}
	return watch
}

func (r *tapeReader) readYAML(text string) bool {
	entry, inside := strings.CutPrefix(text, "    ")
	if !inside || r.key == "" && !strings.HasPrefix(entry, "operator: ") {
		return false
	}
	if !strings.HasPrefix(entry, " ") {
		r.key, _, _ = strings.Cut(entry, ":")
	}
	switch r.key {
	case "expected", "actual":
		r.details.add(strings.Join(strings.Fields(strings.TrimSuffix(entry, " |-")), " "))
	case "stack":
		if frame, _ := parseJSFrame(entry); frame.file != "" {
			r.frames.addOuter(frame)
		}
	}
	return true
}

func (r *tapeReader) flush() {
	if r.key != "" {
		r.addTraced(Finding{Message: testFailure(r.test, r.assertion+"\n"+r.details.String())}, r.frames)
	}
	r.assertion, r.key, r.details, r.frames = "", "", excerpt{}, nil
}
