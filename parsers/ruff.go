package parsers

import (
	"cmp"
	"strings"
)

// ruffTool reads ruff check and ruff format.
func ruffTool() tool {
	return tool{
		name:     "ruff",
		starts:   []string{"--> ", "+++ ", "ruff failed", "Would reformat: ", "Usage: ruff", "error: Failed to ", "error: Ruff crashed"},
		ends:     []string{".py:", ".pyi:"},
		contains: []string{".py:", ".pyi:", ".ipynb:"},
		lines:    func(s *sink) lineReader { return &ruffReader{sink: s} },
		shapes:   ruffShapes(),
		objects:  func(s *sink) objectReader { return &ruffReader{sink: s} },
	}
}

type ruffReader struct {
	*sink
	diff formatDiff
	// group is the file that heads the rows of the grouped format.
	group string
	// inSnippet is set in the source that the full format quotes.
	inSnippet bool
	// failed is set after "ruff failed", whose causes gather in causes.
	failed bool
	config place
	causes excerpt
}

func (r *ruffReader) line(text string) claim {
	if r.failed {
		return r.readCause(text)
	}
	if r.inSnippet = r.inSnippet && text != ""; r.inSnippet && !strings.HasPrefix(unindent(text), "--> ") {
		return hold
	}
	if answer := r.diff.read(r.sink, text, ".py", "ruff would change this: run it without --diff"); answer != pass {
		return answer
	}
	if where, ok := strings.CutPrefix(unindent(text), "--> "); ok {
		at := parseRuffPlace(where)
		if r.inSnippet = (isPythonFile(at.file) || strings.HasPrefix(r.before(1), "E902 ")) && r.report(at, r.before(1)); r.inSnippet {
			return hold
		}
		return pass
	}
	if r.readGrouped(text) {
		return watch
	}
	if where, message, ok := strings.Cut(text, ": "); ok {
		if at := parseRuffPlace(where); at.column > 0 && isPythonFile(at.file) && r.report(at, message) {
			return take
		}
	}
	return r.readNotice(text)
}

func (r *ruffReader) readGrouped(text string) bool {
	if file, ok := strings.CutSuffix(text, ":"); ok && isPythonFile(file) {
		r.group = file
		return true
	}
	at, message, found := cutPlace(r.group + ":" + unindent(text))
	if r.group == "" || !found || at.file != r.group || !r.report(at, message) {
		r.group = ""
	}
	return r.group != ""
}

func (r *ruffReader) readNotice(text string) claim {
	if text == "ruff failed" {
		r.failed = true
		return hold
	}
	if file, ok := strings.CutPrefix(text, "Would reformat: "); ok {
		r.add(Finding{File: file, Message: "not formatted: run ruff format"})
		return take
	}
	at, message, placed := cutPlace(strings.TrimPrefix(text, "error: Failed to parse "))
	switch {
	case strings.HasPrefix(text, "error: Failed to parse ") && placed && isPythonFile(at.file):
		r.add(at.finding(message))
	case strings.HasPrefix(text, "error: Failed to format ") && strings.HasSuffix(text, "(os error 2)"):
		r.blame(Setup, Finding{Message: text})
	case strings.HasPrefix(text, "error: Ruff crashed"):
		r.blame(Infrastructure, Finding{Message: text})
	case strings.HasPrefix(text, "Usage: ruff"):
		for n := 1; n < lookBehind; n++ {
			if message, ok := strings.CutPrefix(r.before(n), "error: "); ok {
				r.blame(Setup, Finding{Message: message})
			}
		}
	default:
		return pass
	}
	return take
}

// report reads "F401 [*] message" or "invalid-syntax: message", and reports whether it was one.
func (r *ruffReader) report(at place, headline string) bool {
	word, message, _ := strings.Cut(headline, " ")
	code, isName := strings.CutSuffix(word, ":")
	letters := strings.TrimRight(code, "0123456789")
	isRule := letters != "" && len(code) >= len(letters)+3 && strings.Trim(letters, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	isName = isName && (strings.Contains(code, "-") || code == "unformatted" || code == "io" || code == "SyntaxError")
	if isRule || isName {
		r.addRule(at, code, strings.TrimPrefix(unindent(message), "[*] "), Error)
	}
	return isRule || isName
}

func (r *ruffReader) addRule(at place, code, message string, severity Severity) {
	f := at.finding(message)
	f.Code, f.Severity = code, severity
	// A path that does not exist is reported as a rule's finding.
	if (code == "E902" || code == "io" || code == "io-error") && strings.HasSuffix(message, "(os error 2)") {
		r.blame(Setup, Finding{Code: code, Message: at.file + ": " + unindent(message[strings.LastIndexByte(message, ':')+1:])})
	} else {
		r.add(withLintRule(f))
	}
}

func (r *ruffReader) readCause(text string) claim {
	if text == "" {
		r.flush()
		return pass
	}
	cause := strings.TrimPrefix(unindent(text), "Cause: ")
	if file, ok := cutAnyPrefix(cause, "Failed to parse ", "Failed to load configuration "); ok {
		r.config.file = strings.Trim(file, "`")
	} else if position, ok := strings.CutPrefix(cause, "TOML parse error at line "); ok {
		r.config.line, _, _ = cutNumber(position)
	} else if !strings.HasPrefix(strings.TrimLeft(cause, "0123456789 "), "|") {
		r.causes.add(cause)
	}
	return hold
}

func (r *ruffReader) flush() {
	if r.failed {
		r.blame(Setup, r.config.finding(cmp.Or(r.causes.String(), "ruff failed")))
	}
	*r = ruffReader{sink: r.sink}
}

// parseRuffPlace reads "file:line:column". A notebook's line counts within a cell, so it is left out.
func parseRuffPlace(where string) place {
	at, _ := parsePlace(where)
	if notebook, _, ok := strings.Cut(at.file, ":cell "); ok {
		at.file, at.line = notebook, 0
	}
	return at
}

func isPythonFile(file string) bool {
	return strings.HasSuffix(file, ".py") || strings.HasSuffix(file, ".pyi") || strings.HasSuffix(file, ".ipynb")
}
