package parsers

import "strings"

// mypyTool reads mypy: plain, --pretty and --output json.
func mypyTool() tool {
	return tool{
		name:     "mypy",
		starts:   []string{"mypy: ", "There are no .py[i] files"},
		contains: []string{".py:", ".pyi:", "mypy.ini:", "pyproject.toml:", "setup.cfg:", "error: INTERNAL ERROR"},
		lines:    func(s *sink) lineReader { return &mypyReader{sink: s} },
		shapes:   []shape{{"", "hint"}},
		objects:  func(s *sink) objectReader { return &mypyReader{sink: s} },
	}
}

type mypyReader struct {
	*sink
	// pending has a File while its notes, or the rest of a wrapped message, may follow.
	pending Finding
	message excerpt
	// wrapped has the lines that may be its message.
	wrapped []string
}

// maxMypyWrapped bounds the lines that --pretty may break a message into.
const maxMypyWrapped = 12

func (r *mypyReader) line(text string) claim {
	at, level, message, found := parseMypyLine(text)
	switch {
	case found && level == "note" && at.file == r.pending.File && at.line == r.pending.Line:
		r.message.add(message)
		return hold
	case !found && r.pending.File != "" && r.continues(text):
		return watch
	}
	r.flush()
	if strings.Contains(text, "error: INTERNAL ERROR") && strings.Contains(text, "mypy") {
		r.blame(Infrastructure, Finding{Message: "mypy crashed: INTERNAL ERROR; --show-traceback says where"})
		return take
	}
	if strings.HasPrefix(message, "please use --show-traceback") {
		return take
	}
	if hasAnyPrefix(text, "mypy: error: ", "mypy: can't read file", "There are no .py[i] files") {
		r.blame(Setup, Finding{Message: text})
		return take
	}
	if !found {
		return pass
	}
	if level == "note" && strings.HasPrefix(message, "In ") && strings.HasSuffix(message, ":") {
		return take // The heading of --show-error-context.
	}
	r.pending, r.wrapped = at.finding(""), []string{message}
	r.pending.Severity = severityOf(level)
	return hold
}

// continues reports whether text may be more of the pending error. --pretty
// breaks its message, which is known to be so only when a code ends it.
func (r *mypyReader) continues(text string) bool {
	if strings.HasPrefix(text, "    ") {
		return true
	}
	if text == "" || len(r.wrapped) == maxMypyWrapped || mypyCodeOf(r.wrapped[len(r.wrapped)-1]) != "" {
		return false
	}
	r.wrapped = append(r.wrapped, text)
	return !strings.HasPrefix(text, "Found ")
}

func (r *mypyReader) flush() {
	f := r.pending
	if f.File == "" {
		return
	}
	if f.Code = mypyCodeOf(r.wrapped[len(r.wrapped)-1]); f.Code == "" {
		r.wrapped = r.wrapped[:1]
	}
	f.Message = strings.Join(r.wrapped, " ") + "\n" + r.message.String()
	r.report(f)
	*r = mypyReader{sink: r.sink}
}

func (r *mypyReader) report(f Finding) {
	_, misplaced := cutAnyPrefix(f.Message, "Duplicate module named", "Source file found twice")
	if f.Severity == Error && (misplaced || isMypyConfig(f.File)) {
		r.blame(Setup, f)
	} else {
		r.add(f)
	}
}

func (r *mypyReader) object(o object) bool {
	if o.text("file") == "" || o.text("message") == "" || !o.Get("severity").Exists() {
		return false
	}
	f := Finding{
		File: o.text("file"), Line: o.number("line"), Column: o.number("column") + 1, // Here alone it counts from 0.
		Severity: severityOf(o.text("severity")), Code: o.text("code"), Message: o.text("message"),
	}
	if f.Code != "" {
		f.Message += "  [" + f.Code + "]"
	}
	f.Message += "\n" + o.text("hint")
	r.report(f)
	return true
}

// parseMypyLine reads "file:line:column:endLine:endColumn: error: message", where any number may be missing.
func parseMypyLine(text string) (at place, level, message string, found bool) {
	where, rest, _ := strings.Cut(text, ": ")
	level, message, found = strings.Cut(rest, ":")
	if !found || level != "error" && level != "note" && level != "warning" || where != unindent(where) {
		return at, "", "", false
	}
	if at, _, found = cutPlace(where); !found {
		at.file = where
	}
	found = strings.HasSuffix(at.file, ".py") || strings.HasSuffix(at.file, ".pyi") ||
		isMypyConfig(at.file) && strings.Contains(message, "lugin")
	return at, level, unindent(message), found && !strings.Contains(message, "INTERNAL ERROR")
}

func isMypyConfig(file string) bool {
	return containsAny(file, "mypy.ini", "pyproject.toml", "setup.cfg")
}

// mypyCodeOf returns the "[arg-type]" that ends a message, without brackets.
func mypyCodeOf(message string) string {
	word := lastWord(message)
	if code := strings.Trim(word, "[]"); word == "["+code+"]" {
		return code
	}
	return ""
}
