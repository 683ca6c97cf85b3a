package parsers

import "strings"

// cargoTestTool reads Rust's test harness, and panics outside it.
func cargoTestTool() tool {
	return tool{
		name:     "cargo-test",
		starts:   []string{"---- ", "thread '", "successes:", "failures:", "error: test failed", "error: test run failed"},
		contains: []string{" ... FAILED"},
		lines:    func(s *sink) lineReader { return &cargoTestReader{sink: s} },
	}
}

type cargoTestReader struct {
	*sink
	// test is the one whose captured output goes by, and passed says that it is shown only on request.
	test   string
	passed bool
	// said is the test's output, for a failure that is no panic.
	said  excerpt
	panic rustPanic
	// loose are panics that were not captured. A passing test may panic, so they wait for a verdict.
	loose []candidate
}

func (r *cargoTestReader) line(text string) claim {
	if name, ok := strings.CutPrefix(text, "---- "); ok && strings.HasSuffix(name, " stdout ----") {
		r.endTest()
		r.test = strings.TrimSuffix(name, " stdout ----")
		return hold
	}
	if text == "failures:" || text == "successes:" || strings.HasPrefix(text, "test result: ") {
		r.endTest()
		r.passed = text == "successes:"
		return pass
	}
	if r.test != "" {
		r.readCaptured(text)
		return hold
	}
	if r.panic.continues(text) {
		return hold
	}
	r.endTest()
	if r.panic.begins(text) {
		return hold
	}
	if strings.HasPrefix(text, "error: test ") {
		r.release(r.sink)
	} else if name, ok := strings.CutPrefix(text, "test "); ok && strings.HasSuffix(name, " ... FAILED") {
		name = strings.TrimSuffix(name, " ... FAILED")
		r.asGuess().record(candidate{Finding: Finding{Message: testFailure(name, "")}, rustTest: name})
	}
	return pass
}

func (r *cargoTestReader) readCaptured(text string) {
	var next rustPanic
	if next.begins(text) {
		// A test's own panic on joining a thread says less than the thread's.
		if r.panic.thread == "" || r.panic.thread == r.test {
			r.panic = next
		} else {
			r.panic.state = rustPanicOver
		}
		return
	}
	if r.panic.continues(text) {
		return
	}
	if hasAnyPrefix(text, "Error: ", "note: test did not panic") {
		r.said.reset()
		r.panic = rustPanic{}
	}
	if strings.HasPrefix(text, "note: panic did not contain") {
		r.panic.state = rustPanicMessage
		r.panic.message.add(text)
	}
	r.said.add(text)
}

func (r *cargoTestReader) endTest() {
	p := &r.panic
	switch {
	case r.test != "" && !r.passed:
		f, frames := r.failure()
		r.record(candidate{Finding: f, frames: frames, rustTest: r.test})
	case r.test == "" && p.thread != "" && p.thread != "rustc" && len(r.loose) < MaxFindings:
		c := candidate{Finding: p.at.finding("panicked: " + unindent(p.message.String())), frames: p.frames}
		if p.thread != "main" && p.thread != "<unnamed>" {
			c.Finding = p.finding(p.thread)
		}
		r.loose = append(r.loose, c.detached())
	}
	r.test, r.panic = "", rustPanic{}
	r.said.reset()
}

func (r *cargoTestReader) failure() (Finding, stack) {
	p := &r.panic
	if p.thread == "" {
		said := r.said.String()
		if message, rest, ok := strings.Cut(said, "\n"); ok && strings.HasPrefix(message, "error") {
			where, _, _ := strings.Cut(rest, "\n")
			if at, ok := parsePlace(strings.TrimPrefix(unindent(where), "--> ")); ok {
				said, p.at = message, at // A doctest did not compile.
			}
		} else if where, ok := strings.CutPrefix(said, "note: test did not panic as expected at "); ok {
			p.at, _, _ = cutPlace(where)
			said = "did not panic as expected"
		}
		p.message.add(said)
	}
	// A doctest is named "FILE - ITEM (line N)". Its panics count lines in generated code.
	file, item, _ := strings.Cut(r.test, " - ")
	if _, line, ok := strings.Cut(item, "(line "); ok && (p.thread != "" || p.at.file == "") {
		p.at, p.frames = place{file: file}, nil
		p.at.line, _, _ = cutNumber(line)
	}
	return p.finding(r.test), p.frames
}

func (r *cargoTestReader) release(to *sink) {
	for i := range r.loose {
		to.record(r.loose[i])
	}
	r.loose = nil
}

func (r *cargoTestReader) flush() {
	r.endTest()
	r.release(r.asGuess())
}

type rustPanicState int

const (
	rustPanicOver rustPanicState = iota
	rustPanicMessage
	rustPanicBacktrace
)

// rustPanic gathers a panic: its heading, its message and perhaps a backtrace.
type rustPanic struct {
	thread  string
	at      place
	message excerpt
	frames  stack
	state   rustPanicState
}

// begins reads "thread 'NAME' (ID) panicked at PLACE:".
func (p *rustPanic) begins(line string) bool {
	rest, ok := strings.CutPrefix(unindent(line), "thread '")
	thread, rest, _ := strings.Cut(rest, "' ")
	if ok && strings.HasSuffix(rest, "has overflowed its stack") {
		*p = rustPanic{thread: thread}
		p.message.add("stack overflow")
		p.state = rustPanicMessage
		return true
	}
	_, where, _ := strings.Cut(rest, "panicked at ")
	at, found := parsePlace(strings.TrimSuffix(where, ":"))
	if ok && found {
		*p = rustPanic{thread: thread, at: at, state: rustPanicMessage}
		p.frames.addOuter(at)
	}
	return ok && found
}

func (p *rustPanic) continues(line string) bool {
	body := unindent(line)
	_, isEnd := cutAnyPrefix(body, "note: run with ", "note: Some details", "thread '", "error: test ")
	switch {
	case p.state == rustPanicOver:
	case isEnd || body == "" || p.state == rustPanicBacktrace && body == line:
		p.state = rustPanicOver
	case body == "stack backtrace:":
		p.state = rustPanicBacktrace
	case p.state == rustPanicMessage:
		p.message.add(line)
	case strings.HasPrefix(body, "at "):
		if at, ok := parsePlace(body[len("at "):]); ok {
			p.frames.addOuter(at)
		}
	}
	return p.state != rustPanicOver
}

func (p *rustPanic) finding(test string) Finding {
	return p.at.finding(testFailure(test, unindent(p.message.String())))
}
