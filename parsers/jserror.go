package parsers

import "strings"

// jsError gathers a JavaScript error as test runners print it: a message, then
// stack frames, with fast-check's report among them if a property failed.
type jsError struct {
	message  excerpt
	frames   stack
	property failedProperty
	// traced is set by the first frame, which ends the message.
	traced bool
	// asserted is the trace of a failed property's assert, once its cause has begun.
	asserted stack
}

// add takes the next line. The caller leaves out the runner's own, such as quoted source.
func (e *jsError) add(line string) {
	if frame, ok := parseJSFrame(line); ok {
		e.traced = true
		if frame.file != "" {
			e.frames.addOuter(frame)
		}
		// In "❯ my tests/a.js:1:2" only the file system can tell a name from a path.
		if rest, ok := strings.CutPrefix(unindent(line), "❯ "); ok && !isLibrary(frame.file) {
			if whole, _ := parsePlace(rest); whole != frame {
				e.frames.addOuter(whole)
			}
		}
	} else if cause, ok := cutAnyPrefix(unindent(line), "Caused by: ", "[cause]: ", "Cause:"); ok && e.traced {
		e.beginCause(cause)
	} else if !e.property.read(line) && !e.traced {
		e.message.add(line)
	}
}

// beginCause reopens the message. A property's cause is the assertion that failed.
func (e *jsError) beginCause(headline string) {
	if e.traced = false; headline != "" {
		e.message.add("caused by: " + headline)
	}
	if e.property.seed != "" && e.asserted == nil {
		e.asserted, e.frames = e.frames, nil
	}
}

// finding returns the error as a failure of the named test, if there is one. It
// is to be reported with addTraced and e.frames.
func (e *jsError) finding(test string) Finding {
	f := Finding{Message: e.message.String()}
	e.frames, e.asserted = append(e.frames, e.asserted...), nil
	if replay := e.property.describe(); replay != "" {
		// The replay goes first, where no long message can push it out of a hint.
		f.Message = replay + "\n" + f.Message
		f.Seed, f.Path, f.Counterexample = e.property.seed, e.property.path, e.property.counterexample.String()
	}
	if test != "" {
		f.Message = testFailure(test, f.Message)
	}
	return f
}

// parseJSFrame reads "at name (place)", "at place" and Vitest's "❯ name place".
// A frame without a position, such as "at Array.map (<anonymous>)", has no file.
func parseJSFrame(line string) (frame place, found bool) {
	// Node puts an error's properties after its last frame.
	body := strings.TrimSuffix(unindent(line), " {")
	if rest, ok := strings.CutPrefix(body, "❯ "); ok {
		if name, path, ok := strings.Cut(rest, " "); ok && !strings.Contains(name, "/") {
			rest = path
		}
		return parsePlace(rest)
	}
	rest, ok := strings.CutPrefix(body, "at ")
	if !ok {
		return place{}, false
	}
	if inner, closed := strings.CutSuffix(rest, ")"); closed {
		_, inner, found = strings.Cut(inner, " (")
		frame, _ = parsePlace(inner)
		return frame, found
	}
	return parsePlace(strings.TrimPrefix(rest, "async "))
}
