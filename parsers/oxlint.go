package parsers

import "strings"

// oxlintTool reads oxlint's formats "default", "agent" and "json".
func oxlintTool() tool {
	return tool{
		name:     "oxlint",
		starts:   []string{",-[", "╭─[", "Failed to ", "No files found to lint"},
		contains: []string{": error", ": warning"},
		lines:    func(s *sink) lineReader { return &oxlintReader{sink: s} },
		shapes:   []shape{{"diagnostics[]", "labels"}},
		objects:  func(s *sink) objectReader { return &oxlintReader{sink: s} },
	}
}

type oxlintReader struct {
	*sink
	// rejection is the reason why the config was rejected, once its heading is read.
	rejection excerpt
	rejected  bool
}

func (r *oxlintReader) line(text string) claim {
	body := unindent(text)
	if r.rejected {
		if body != text || text == "" && r.rejection.empty() {
			_, body, _ = cutDiagnosticMark(body)
			body, _ = cutAnyPrefix(body, "| ", "│ ")
			r.rejection.add(body)
			return hold
		}
		r.flush()
	}
	if where, ok := cutAnyPrefix(body, ",-[", "╭─["); ok {
		return r.readFrame(strings.TrimSuffix(where, "]"))
	}
	if _, r.rejected = cutAnyPrefix(text, "Failed to parse oxlint config", "Failed to parse configuration file.", "Failed to build configuration"); r.rejected {
		return hold
	}
	if strings.HasPrefix(text, "No files found to lint") {
		r.blame(Setup, Finding{Message: text})
		return take
	}
	// Other tools print "file:1:2: error" too, but without "plugin(rule):" after it.
	at, rest, _ := cutPlace(text)
	level, message, _ := strings.Cut(rest, " ")
	f := oxlintFinding(at, severityOf(level), message)
	if at.column == 0 || f.Code == "" || level != "error" && level != "warning" {
		return pass
	}
	r.add(f)
	return take
}

// readFrame takes the top of a code frame, which the message stands above.
func (r *oxlintReader) readFrame(where string) claim {
	at, found := parsePlace(where)
	continued := ""
	for n := 1; found && n < lookBehind; n++ {
		above := unindent(r.before(n))
		if severity, message, marked := cutDiagnosticMark(above); marked {
			r.add(oxlintFinding(at, severity, message+continued))
			return take
		}
		above, found = cutAnyPrefix(above, "| ", "│ ")
		continued = " " + above + continued
	}
	return pass
}

func oxlintFinding(at place, severity Severity, message string) Finding {
	f := at.finding(message)
	if rule, rest, ok := strings.Cut(message, "): "); ok && strings.Contains(rule, "(") && !strings.Contains(rule, " ") {
		f.Code, f.Message = rule+")", rest
	}
	f.Severity = severity
	return withLintRule(f)
}

func (r *oxlintReader) flush() {
	if !r.rejection.empty() {
		r.blame(Setup, Finding{File: jsConfigFile(r.sink, ".oxlintrc", "oxlint.config"), Message: r.rejection.String()})
	}
	r.rejected = false
	r.rejection.reset()
}

func (r *oxlintReader) object(o object) bool {
	f := Finding{
		File: o.text("filename"), Line: o.number("labels.0.span.line"), Column: o.number("labels.0.span.column"),
		Severity: severityOf(o.text("severity")), Code: o.text("code"), Message: o.text("message"),
	}
	if f.File == "" || f.Message == "" {
		return false
	}
	r.add(withLintRule(f))
	return true
}
