package parsers

import "strings"

// pytestFailure gathers pytest's account of one failure, line by line. Of
// chained exceptions it keeps the last.
type pytestFailure struct {
	frames stack
	// message has the lines marked "E", less the indentation of the first.
	message  excerpt
	indent   int
	property hypothesisReport
	// native reads --tb=native and exception groups.
	native pyTraceback
	// other has the remaining lines, for a failure that has no exception.
	other excerpt
	// marked is set while the lines are marked "E".
	marked bool
}

func (p *pytestFailure) add(text string) {
	marked := strings.HasPrefix(text, "E ") || text == "E"
	if marked && !p.marked {
		p.message.reset()
	}
	if p.marked = marked; marked {
		p.addMarked(text[1:])
		return
	}
	if p.native.add(text); p.native.traced {
		return
	}
	if hasAnyPrefix(text, "During handling of the above", "The above exception was the direct") {
		p.frames = nil
	} else if at, _, ok := cutPyPlace(text); ok {
		p.frames.addInner(at)
	} else if !strings.HasPrefix(text, "[gw") { // pytest-xdist names its worker.
		p.other.add(text)
	}
}

func (p *pytestFailure) addMarked(text string) {
	body := unindent(text)
	indent := len(text) - len(body)
	if at, ok := parsePyFrame(body); ok && p.message.empty() {
		// A syntax error quotes its source before it says what is wrong.
		p.frames.addInner(at)
		p.indent = -indent
		return
	}
	if p.message.empty() {
		if p.indent < 0 && indent >= -p.indent {
			return
		}
		p.indent = indent
	}
	if !p.property.read(body) {
		p.message.add(text[min(indent, p.indent):])
	}
}

// finding describes the failure after prefix, and returns the frames to report it with.
func (p *pytestFailure) finding(prefix string) (Finding, stack) {
	if p.native.traced {
		return p.native.finding(prefix), p.native.frames
	}
	message := p.message.String()
	if message == "" {
		message = p.other.String()
	}
	return p.property.attach(Finding{Message: prefix + message}), p.frames
}

// cutPyPlace reads the "file.py:line" that begins an unindented line.
func cutPyPlace(text string) (at place, rest string, found bool) {
	i := strings.Index(text, ".py:")
	if i <= 0 || text[0] == ' ' || text[0] == '>' || containsAny(text[:i], " = ", ": ") {
		return at, text, false
	}
	return placeAt(text, i+len(".py"))
}
