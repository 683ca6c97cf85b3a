package parsers

import "strings"

// javaTraceTool reads an uncaught Java exception.
func javaTraceTool() tool {
	return tool{
		rank:   guessed,
		starts: []string{`Exception in thread "`},
		lines:  func(s *sink) lineReader { return &javaTraceReader{sink: s} },
	}
}

type javaTraceReader struct {
	*sink
	headline string
	frames   stack
}

func (r *javaTraceReader) line(text string) claim {
	if frame, ok := parseJavaFrame(text); ok {
		r.frames.addJava(frame)
		return hold
	}
	if strings.HasPrefix(text, "\tat ") { // A native method.
		return hold
	}
	r.flush()
	rest, found := strings.CutPrefix(text, `Exception in thread "`)
	if !found {
		return pass
	}
	_, r.headline, _ = strings.Cut(rest, `" `)
	return hold
}

func (r *javaTraceReader) flush() {
	if r.headline != "" && len(r.frames) > 0 {
		r.record(candidate{Finding: Finding{Message: r.headline}, frames: r.frames, needsFile: true})
	}
	r.headline, r.frames = "", nil
}

// addJava is addOuter for a frame that may be the JDK's or JUnit's.
func (s *stack) addJava(frame place) {
	if !hasAnyPrefix(frame.file, "java/", "jdk/", "sun/", "org/junit/", "junit/") {
		s.addOuter(frame)
	}
}

// parseJavaFrame reads "at pkg.Class.method(File.java:1)". The package gives the end of the file's path.
func parseJavaFrame(line string) (frame place, found bool) {
	rest, ok := strings.CutPrefix(unindent(line), "at ")
	method, where, _ := strings.Cut(rest, "(")
	frame, found = parsePlace(strings.TrimSuffix(where, ")"))
	parts := strings.Split(method[strings.LastIndexByte(method, '/')+1:], ".")
	if !ok || !found || len(parts) < 2 || strings.Contains(method, " ") {
		return place{}, false
	}
	frame.file = strings.Join(append(parts[:len(parts)-2], frame.file), "/")
	return frame, true
}
