package parsers

import "strings"

const gofmtUnformatted = "not formatted: run gofmt -w"

// gofmtTool reads gofmt's -l and -d; its syntax errors are goBuildTool's.
func gofmtTool() tool {
	return tool{
		name:   "gofmt",
		ends:   []string{".go"},
		starts: []string{"+++ "},
		lines:  func(s *sink) lineReader { return &gofmtReader{sink: s} },
	}
}

type gofmtReader struct {
	*sink
	diff   formatDiff
	listed uint
}

func (r *gofmtReader) line(text string) claim {
	if answer := r.diff.read(r.sink, text, ".go", gofmtUnformatted); answer != pass {
		return answer
	}
	if strings.HasSuffix(text, ".go") && text == unindent(text) && !strings.Contains(text, ": ") && r.exists(text) {
		// Amid other output, a file's name may mean anything.
		to := r.asGuess()
		if r.listed++; r.listed == r.lane.count {
			to = r.sink
		}
		to.add(Finding{File: text, Message: gofmtUnformatted})
		return take
	}
	return pass
}

// staticcheckTool reads staticcheck's JSON and stylish formats; its default is goBuildTool's.
func staticcheckTool() tool {
	return tool{
		name:     "staticcheck",
		starts:   []string{"("},
		contains: []string{"staticcheck.conf:"},
		lines:    func(s *sink) lineReader { return &staticcheckReader{sink: s} },
		shapes:   []shape{{"", "location"}},
		objects:  func(s *sink) objectReader { return &staticcheckReader{sink: s} },
	}
}

type staticcheckReader struct {
	*sink
	// file heads the stylish rows that are being read.
	file string
}

func (r *staticcheckReader) line(text string) claim {
	if message, ok := strings.CutSuffix(text, " (config)"); ok {
		at, message, _ := cutPlace(message)
		r.report(at, "config", message, Error)
		return take
	}
	if above := r.before(1); strings.HasSuffix(above, ".go") {
		r.file = above
	}
	position, rest, _ := strings.Cut(unindent(text), ")")
	at, found := parseParenPlace(r.file + strings.Replace(position, ", ", ",", 1) + ")")
	if !found || r.file == "" {
		r.file = ""
		return pass
	}
	code, message, _ := strings.Cut(unindent(rest), " ")
	r.report(at, code, unindent(message), Error)
	return hold
}

func (r *staticcheckReader) object(o object) bool {
	if !o.Get("location.file").Exists() || o.text("code") == "" || !o.Get("end").Exists() {
		return false
	}
	if level := o.text("severity"); level != "ignored" {
		at := place{o.text("location.file"), o.number("location.line"), o.number("location.column")}
		r.report(at, o.text("code"), o.text("message"), severityOf(level))
	}
	return true
}

func (r *staticcheckReader) report(at place, code, message string, severity Severity) {
	f := at.finding(message)
	if f.Code, f.Severity = code, severity; code == "config" {
		r.blame(Setup, withLintRule(f))
	} else {
		r.add(withLintRule(f))
	}
}

// golangciTool reads golangci-lint's JSON and its own failures; its text is goBuildTool's.
func golangciTool() tool {
	return tool{
		name:     "golangci-lint",
		starts:   []string{"Error: can't load config", "Error: unknown linters", "Error: parallel golangci-lint", "level=error msg=", "The command is terminated due to an error: unknown "},
		contains: []string{"unknown linters: "},
		lines:    func(s *sink) lineReader { return golangciReader{s} },
		shapes:   []shape{{"Issues[]", "FromLinter"}},
		objects:  func(s *sink) objectReader { return golangciReader{s} },
	}
}

type golangciReader struct{ *sink }

func (r golangciReader) line(text string) claim {
	message, found := cutAnyPrefix(text, "Error: ", `level=error msg="`)
	if flag, ok := strings.CutPrefix(text, "The command is terminated due to an error: unknown "); ok && containsAny(flag, "flag", "command ") {
		r.blame(Setup, Finding{Message: "unknown " + flag})
		return take
	}
	f := Finding{Message: strings.TrimSuffix(message, `"`)}
	switch {
	case !found:
		return pass
	case strings.HasPrefix(message, "can't load config: "), containsAny(message, "unknown linters: ", "no go files to analyze", "typechecking error: pattern ", "go: errors parsing go."):
		r.blame(Setup, f)
	case containsAny(message, "parallel golangci-lint is running", "Timeout exceeded: try increasing it", "[runner] Panic: "):
		r.blame(Infrastructure, f)
	default:
		return pass
	}
	return take
}

func (r golangciReader) object(o object) bool {
	r.add(withLintRule(Finding{
		File: o.text("Pos.Filename"), Line: o.number("Pos.Line"), Column: o.number("Pos.Column"),
		Code: o.text("FromLinter"), Message: o.text("Text"),
	}))
	return true
}
