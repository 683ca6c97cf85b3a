package parsers

import (
	"bytes"
	"cmp"
	"html"
	"strings"
)

// maxJUnitText is how much is kept of each end of a failure's text: the innermost frame may be at either.
const maxJUnitText = 32 << 10

// junitTool reads JUnit XML from any tool.
func junitTool() tool {
	return tool{
		name:     "junit",
		contains: []string{"<testsuite"},
		lines:    func(s *sink) lineReader { return &junitReader{sink: s} },
	}
}

type junitReader struct {
	*sink
	xml xmlCutter
	// depth counts the open suites.
	depth int
	// suite, test and failure are start tags, decoded only if a test fails.
	suite, test, failure []byte
	// body is the failure's text, escaped throughout.
	body []byte
}

func (r *junitReader) line(text string) claim {
	if r.depth == 0 && !r.xml.inTag {
		start := strings.Index(text, "<testsuite")
		if start < 0 {
			return pass
		}
		if lead := unindent(text[:start]); lead != "" && !strings.HasPrefix(lead, "<?xml") && !r.isNamed() {
			return pass
		}
		r.xml, text = xmlCutter{}, text[start:]
	} else {
		r.xml.feed("\n", r)
	}
	r.xml.feed(text, r)
	return hold
}

func (r *junitReader) more(piece string) { r.xml.feed(piece, r) }

func (r *junitReader) tag(raw []byte) {
	isEmpty := bytes.HasSuffix(raw, []byte("/"))
	switch string(xmlName(raw)) {
	case "testsuites", "testsuite":
		if r.suite, r.test = append(r.suite[:0], raw...), r.test[:0]; !isEmpty {
			r.depth++
		}
	case "/testsuites", "/testsuite":
		r.depth = max(r.depth-1, 0)
	case "/testcase":
		r.flush()
	case "testcase":
		r.test = append(r.test[:0], raw...)
	case "failure", "error":
		r.flush()
		if r.failure = append(r.failure, raw...); isEmpty {
			r.endFailure()
		}
	case "/failure", "/error":
		r.endFailure()
	}
}

// endFailure leaves open a failure that says nothing, so that the test's output becomes its text.
func (r *junitReader) endFailure() {
	if len(r.test) == 0 || len(bytes.TrimSpace(r.body)) > 0 || xmlAttribute(r.failure, "message") != "" {
		r.flush()
	}
}

func (r *junitReader) text(piece string, escaped bool) {
	if len(r.failure) == 0 {
		return
	}
	if !escaped {
		piece = strings.ReplaceAll(piece, "&", "&amp;")
	}
	if r.body = append(r.body, piece...); len(r.body) > 4*maxJUnitText {
		r.body = append(append(r.body[:maxJUnitText], '\n'), r.body[len(r.body)-maxJUnitText:]...)
	}
}

func (r *junitReader) flush() {
	if len(r.failure) == 0 {
		return
	}
	var trace junitTrace
	for line := range strings.SplitSeq(html.UnescapeString(string(r.body)), "\n") {
		trace.add(strings.TrimSuffix(line, "\r"))
	}
	// Some tools put only a verdict in the attribute, and the reason in the text.
	message := xmlAttribute(r.failure, "message")
	switch strings.ToLower(message) {
	case "", "failed", "failure", "error", "test failed", "test failure":
		trace.message.add(unindent(cmp.Or(trace.takeMessage(), message, xmlAttribute(r.failure, "type"))))
	case "collection failure":
		trace.takeMessage()
		trace.message.add(cmp.Or(trace.raised, message))
	default:
		if trace.takeMessage(); trace.property.describe() == "" {
			trace.message.add(message)
		}
	}
	f := trace.finding(cmp.Or(xmlAttribute(r.test, "name"), xmlAttribute(r.suite, "name")))
	own := place{file: cmp.Or(xmlAttribute(r.test, "file"), xmlAttribute(r.suite, "file"))}
	own.line, _, _ = cutNumber(xmlAttribute(r.test, "line"))
	frames := append(trace.frames, own)
	for _, name := range [...]string{xmlAttribute(r.test, "classname"), xmlAttribute(r.suite, "name")} {
		frames = append(frames, place{file: name, line: own.line})
	}
	r.addTraced(f, frames)
	r.failure, r.body = r.failure[:0], r.body[:0]
}

// junitTrace reads the text of a failure, in whichever language it is.
type junitTrace struct {
	jsError
	// raised is the last line that pytest marks as the exception.
	raised string
}

func (t *junitTrace) takeMessage() string {
	message := t.message.String()
	t.message.reset()
	return message
}

func (t *junitTrace) add(line string) {
	body := unindent(line)
	if frame, ok := parseJavaFrame(body); ok {
		t.traced = true
		t.frames.addJava(frame)
		return
	}
	if _, ok := parseJSFrame(line); !ok {
		t.findFrame(body)
	}
	t.jsError.add(line)
}

func (t *junitTrace) findFrame(body string) {
	var panicked rustPanic
	if raised, ok := strings.CutPrefix(body, "E   "); ok {
		t.raised, body = raised, unindent(raised)
	}
	if frame, ok := parsePyFrame(body); ok {
		t.frames.addInner(frame)
	} else if panicked.begins(body) {
		t.frames.addOuter(panicked.at)
	} else if at, _, ok := findPlace(body); ok && strings.HasSuffix(at.file, ".py") {
		t.frames.addInner(at)
	} else if ok {
		t.frames.addOuter(at)
	}
}
