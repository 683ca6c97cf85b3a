package parsers

import "strings"

// hypothesisReport is the note that Hypothesis adds to a failed property's exception.
type hypothesisReport struct {
	example excerpt
	// open is set until the call's closing bracket.
	open     bool
	stateful bool
	// decorator and seed are the two ways to replay that it may print.
	decorator, seed string
}

// read reports whether an unindented line is part of the note.
func (h *hypothesisReport) read(body string) bool {
	call, begins := cutAnyPrefix(body, "Falsifying example:", "Falsifying explicit example:",
		"Failing test case:", "Failing explicit example:")
	if call = unindent(call); begins {
		h.example.reset()
		h.open = strings.HasSuffix(call, "(")
		// A state machine's steps follow on lines of their own.
		if h.stateful = call == "<state machine>" || call == ""; !h.stateful {
			h.example.add(call)
		}
		return true
	}
	if _, rest, ok := strings.Cut(body, "@reproduce_failure("); ok {
		arguments, _, _ := strings.Cut(rest, ")")
		h.decorator = "@reproduce_failure(" + arguments + ")"
		return true
	}
	if rest, ok := strings.CutPrefix(body, "You can add @seed("); ok {
		h.seed, _, _ = strings.Cut(rest, ")")
		return true
	}
	if h.stateful && strings.Contains(body, "state") {
		h.example.add(body + ";")
	} else if h.open && !strings.HasPrefix(body, "self=") {
		h.open = body != ")"
		code, _, _ := strings.Cut(body, "  # ")
		h.example.add(code)
	}
	return !h.example.empty()
}

// attach adds the counterexample and how to replay it, if a property failed.
func (h *hypothesisReport) attach(f Finding) Finding {
	if h.example.empty() {
		return f
	}
	call := strings.NewReplacer("(\n", "(", ",\n)", ")", "\n", " ").Replace(h.example.String())
	_, arguments, _ := strings.Cut(call, "(")
	replay := "@example(" + arguments
	switch {
	case h.decorator != "":
		replay = h.decorator
	case h.seed != "":
		replay = "@seed(" + h.seed + ")"
	case h.stateful:
		replay = "those steps"
	}
	f.Counterexample, f.Seed = call, h.seed
	// The first line is what a hint shows, and is never cut away.
	headline, detail, _ := strings.Cut(f.Message, "\n")
	f.Message = headline + "\nHypothesis: counterexample " + call + ", replay with " + replay + "\n" + detail
	return f
}
