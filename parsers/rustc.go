package parsers

import (
	"path"
	"strings"
)

// rustcReader reads the diagnostics of rustc, clippy and cargo that have a place.
type rustcReader struct {
	*sink
	// pending has a Message while the source that it quotes goes by.
	pending Finding
	frames  stack
	// labelled is set once the message has the words under the primary span.
	labelled bool
}

func (r *rustcReader) line(text string) claim {
	body := unindent(text)
	if r.pending.Message != "" {
		if hasAnyPrefix(text, "note:", "help:", "...") || body != text || text != "" && isDigit(text[0]) && strings.Contains(text, " |") {
			r.readSnippet(body)
			return hold
		}
		r.flush()
	}
	if where, ok := strings.CutPrefix(body, "--> "); ok {
		return r.begin(where)
	}
	// The short format is "file:1:2: error[E1]: message".
	if at, rest, ok := cutPlace(text); ok && at.column > 0 && strings.HasSuffix(at.file, ".rs") {
		if f, ok := parseRustcHeading(rest, at); ok {
			reportRustc(r.sink, f, nil)
			return take
		}
	}
	return pass
}

// begin looks back from the arrow, since many tools begin a line with "error:".
func (r *rustcReader) begin(where string) claim {
	at, found := parsePlace(where)
	if !found || !strings.HasSuffix(at.file, ".rs") && !isCargoConfig(at.file) {
		return pass
	}
	more := ""
	for n := 1; n < lookBehind; n++ {
		if f, ok := parseRustcHeading(r.before(n), at); ok {
			f.Message += more
			r.pending, r.labelled = f, false
			r.frames.addOuter(at)
			return hold
		}
		more = "\n" + unindent(r.before(n)) + more
	}
	return pass
}

func (r *rustcReader) readSnippet(body string) {
	if where, ok := cutAnyPrefix(body, "--> ", "::: "); ok {
		if at, ok := parsePlace(where); ok {
			r.frames.addOuter(at)
		}
	} else if marks, ok := strings.CutPrefix(body, "|"); ok && !r.labelled {
		marks = strings.TrimLeft(marks, " |_-")
		// Words after dashes belong to a secondary span.
		label := strings.TrimLeft(marks, "^ ")
		if r.labelled = strings.HasPrefix(marks, "^"); r.labelled && !strings.HasPrefix(label, "-") {
			r.pending.Message = withRustcLabel(r.pending.Message, label)
		}
	}
}

func (r *rustcReader) flush() {
	if r.pending.Message != "" {
		reportRustc(r.sink, r.pending, r.frames)
	}
	r.pending, r.frames = Finding{}, nil
}

// parseRustcHeading reads "error: message" and "warning[CODE]: message".
func parseRustcHeading(line string, at place) (f Finding, found bool) {
	head, message, _ := strings.Cut(line, ": ")
	level, code, _ := strings.Cut(head, "[")
	f = at.finding(message)
	f.Severity, f.Code = severityOf(level), strings.TrimSuffix(code, "]")
	return f, message != "" && (level == "error" || level == "warning")
}

// withRustcLabel joins a message and its label as the short format does, unless the label only repeats it.
func withRustcLabel(message, label string) string {
	if strings.Contains(message, label) {
		return message
	}
	return message + ": " + label
}

func reportRustc(s *sink, f Finding, frames stack) {
	switch {
	case strings.HasPrefix(f.Message, "internal compiler error"):
		s.blame(Infrastructure, f)
	case f.Severity != Warning && isCargoConfig(f.File):
		s.blame(Setup, f)
	default:
		s.addTraced(f, frames)
	}
}

func isCargoConfig(file string) bool {
	file = strings.ReplaceAll(file, `\`, "/")
	name := strings.TrimPrefix(path.Base(file), ".")
	return name == "Cargo.toml" || name == "clippy.toml" || strings.HasSuffix(file, ".cargo/config.toml")
}

// object reads a diagnostic of rustc's JSON, bare or inside a message of cargo's.
func (r *rustcReader) object(o object) bool {
	level, spans := o.text("level"), o.Get("spans")
	if level == "" || !spans.IsArray() {
		return false
	}
	span := spans.Get("#(is_primary==true)")
	f := Finding{Severity: severityOf(level), Code: o.text("code.code")}
	f.Message = withRustcLabel(o.text("message"), span.Get("label").Str)
	if detail, isCrash := strings.CutPrefix(level, "error: "); isCrash {
		f.Message = detail + ": " + f.Message
	} else if !span.Exists() && (level != "error" || strings.HasPrefix(f.Message, "aborting due to")) {
		return true
	}
	// A span inside a macro leads on to the macro's call.
	var frames stack
	for ; span.IsObject(); span = span.Get("expansion.span") {
		s := object{Result: span}
		at := place{s.text("file_name"), s.number("line_start"), s.number("column_start")}
		if f.File == "" {
			f.File, f.Line, f.Column = at.file, at.line, at.column
		}
		frames.addOuter(at)
	}
	reportRustc(r.sink, f, frames)
	return true
}
