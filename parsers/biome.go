package parsers

import (
	"path"
	"strings"
)

const biomeRule = " ━━━━"

// biomeTool reads Biome's reporters "default", "summary" and "json".
func biomeTool() tool {
	return tool{
		name:     "biome",
		contains: []string{biomeRule},
		lines:    func(s *sink) lineReader { return &biomeReader{sink: s} },
		shapes:   []shape{{"diagnostics[]", "category"}},
		objects:  func(s *sink) objectReader { return &biomeReader{sink: s} },
	}
}

type biomeReader struct {
	*sink
	// pending has a Code from its heading on, and a Severity from its message on.
	pending Finding
	message excerpt
	// explained is set by the blank line that ends the message.
	explained bool
	// blamed is set once the setup is known to be at fault.
	blamed bool
	// advice is printed first but never fails a run, so it waits behind the warnings.
	advice   []candidate
	isAdvice bool
}

func (r *biomeReader) line(text string) claim {
	body := unindent(text)
	if body == text && text != "" || r.pending.Code == "" {
		r.endDiagnostic()
		return r.begin(text)
	}
	switch {
	case body == "":
		r.explained = !r.message.empty()
	case strings.HasPrefix(r.pending.Code, "reporter/"):
		r.readSummary(body)
	case r.message.empty():
		severity, message, marked := cutDiagnosticMark(body)
		if !marked {
			r.pending = Finding{}
			return pass
		}
		r.pending.Severity, r.isAdvice = severity, hasAnyPrefix(body, "i ", "ℹ ")
		r.message.add(message)
	case !r.explained:
		r.message.add(body)
	case r.pending.Code == "format" && containsAny(body, "│ - ", "│ + "):
		if r.pending.Line == 0 {
			r.pending.Line, _, _ = cutNumber(body)
		}
		_, change, _ := strings.Cut(body, "│ ")
		r.message.add(change)
	}
	return hold
}

// readSummary takes the "- file (2 errors)" of the reporter "summary".
func (r *biomeReader) readSummary(text string) {
	file, listed := strings.CutPrefix(text, "- ")
	if !listed {
		return
	}
	f := Finding{File: file, Message: "biome: " + strings.TrimPrefix(r.pending.Code, "reporter/") + " check failed"}
	if open := strings.LastIndex(file, " ("); open > 0 && strings.HasSuffix(file, ")") {
		f.File, f.Message = file[:open], "biome: "+file[open+2:len(file)-1]
		if !strings.Contains(f.Message, "error") {
			f.Severity = Warning
		}
	}
	r.add(f)
}

// begin reads "PLACE CATEGORY  FIXABLE  ━━━", where only the category is always there.
func (r *biomeReader) begin(text string) claim {
	heading, _, found := strings.Cut(text, biomeRule)
	if !found || !strings.HasSuffix(text, "━") {
		return pass
	}
	for tagged := true; tagged; {
		heading = strings.TrimSpace(heading)
		switch tag := lastWord(heading); tag {
		case "FIXABLE", "INTERNAL", "DEPRECATED", "VERBOSE", "FATAL":
			heading = strings.TrimSuffix(heading, tag)
		default:
			tagged = false
		}
	}
	category := lastWord(heading)
	where := strings.TrimSpace(strings.TrimSuffix(heading, category))
	at, placed := parsePlace(where)
	if !placed {
		at = place{file: where}
	}
	r.pending = at.finding("")
	if r.pending.Code = category; placed {
		return hold // The generic reader would take it for an error.
	}
	return watch
}

func (r *biomeReader) flush() {
	r.endDiagnostic()
	for i := range r.advice {
		r.add(r.advice[i].Finding)
	}
	r.advice = nil
}

func (r *biomeReader) endDiagnostic() {
	if f := r.pending; !r.message.empty() {
		f.Message = r.message.String()
		r.report(f)
	}
	r.pending, r.explained = Finding{}, false
	r.message.reset()
}

func (r *biomeReader) report(f Finding) {
	_, isEcho := cutAnyPrefix(f.Message, "Some errors were emitted", "Some warnings were emitted", "Code formatting aborted due to parsing errors")
	cause := biomeCause(f)
	if isEcho || r.blamed && f.File == "" {
		return
	}
	if strings.Contains(f.Code, "/") {
		f = withLintRule(f)
	}
	if r.isAdvice && len(r.advice) < MaxFindings {
		r.advice = append(r.advice, (&candidate{Finding: f}).detached())
		return
	}
	if cause == Code || f.Severity == Warning {
		r.add(f)
		return
	}
	r.blamed = true
	r.blame(cause, f)
}

func biomeCause(f Finding) Cause {
	switch f.Code {
	case "internalError/panic":
		return Infrastructure
	case "configuration", "flags/invalid", "fs/cantRead":
		return Setup
	case "parse", "deserialize":
		if name := path.Base(f.File); name == "biome.json" || name == "biome.jsonc" {
			return Setup
		}
	}
	if strings.HasPrefix(f.Message, "No files were processed") || strings.HasPrefix(f.Message, "No such file or directory") {
		return Setup
	}
	return Code
}

func (r *biomeReader) object(o object) bool {
	f := Finding{
		// Older versions have "path.file" and "description".
		File: o.text("location.path") + o.text("location.path.file"),
		Line: o.number("location.start.line"), Column: o.number("location.start.column"),
		Severity: severityOf(o.text("severity")), Code: o.text("category"), Message: o.text("message") + o.text("description"),
	}
	if f.Code == "" || f.Message == "" || !o.Get("location").IsObject() {
		return false
	}
	r.report(f)
	return true
}

// cutDiagnosticMark reads the sign that Biome and oxlint put before a message.
func cutDiagnosticMark(text string) (severity Severity, message string, found bool) {
	if message, found = cutAnyPrefix(text, "× ", "✖ ", "x "); found {
		return Error, message, true
	}
	message, found = cutAnyPrefix(text, "! ", "⚠ ", "i ", "ℹ ", "☞ ")
	return Warning, message, found
}
