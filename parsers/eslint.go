package parsers

import "strings"

const eslintOops = "Oops! Something went wrong! :("

// eslintTool reads ESLint's formats "stylish", "unix" and "compact", and what it
// prints when it cannot lint. oxlint shares the first two.
func eslintTool() tool {
	return tool{
		name:     "eslint",
		starts:   []string{eslintOops},
		contains: []string{"  error  ", "  warning  ", " [Error", " [Warning", ", Error - ", ", Warning - "},
		lines:    func(s *sink) lineReader { return &eslintReader{sink: s} },
	}
}

type eslintReader struct {
	*sink
	file string
	// failure follows eslintOops, and lines is its length; 0 if there is none.
	failure jsError
	lines   int
	crashed bool
}

func (r *eslintReader) line(text string) claim {
	if text == eslintOops {
		r.flush()
		r.lines = 1
		return hold
	}
	if r.lines > 0 {
		return r.continueFailure(text)
	}
	f, found := r.parseStylish(text)
	if !found {
		f, found = parseESLintUnix(text)
	}
	if !found {
		f, found = parseESLintCompact(text)
	}
	if !found {
		return pass
	}
	r.add(withLintRule(f))
	return take
}

func (r *eslintReader) continueFailure(text string) claim {
	const maxFailure = 60
	_, isFrame := parseJSFrame(text)
	_, isRunner := cutAnyPrefix(text, "npm ", "make")
	if r.lines++; r.lines > maxFailure || isRunner || r.failure.traced && !isFrame {
		r.flush()
		return pass
	}
	r.crashed = r.crashed || strings.HasPrefix(text, `Rule: "`)
	if !strings.HasPrefix(text, "ESLint: ") {
		r.failure.add(text)
	}
	return hold
}

func (r *eslintReader) flush() {
	if f := r.failure.finding(""); f.Message != "" {
		cause := Setup
		if r.crashed {
			cause = Infrastructure
		} else if !strings.HasPrefix(f.Message, "No files matching") {
			f.File = jsConfigFile(r.sink, "eslint.config", ".eslintrc")
		}
		r.record(candidate{Finding: f, frames: r.failure.frames, cause: cause})
	}
	r.failure, r.lines, r.crashed = jsError{}, 0, false
}

// parseStylish reads "  1:2  error  message  rule", under a line that names the file.
func (r *eslintReader) parseStylish(text string) (f Finding, found bool) {
	line, rest, isNumber := cutNumber(unindent(text))
	rest, hasColon := strings.CutPrefix(rest, ":")
	column, rest, _ := cutNumber(rest)
	level, message, _ := strings.Cut(unindent(rest), "  ")
	if !isNumber || !hasColon || level != "error" && level != "warning" {
		return f, false
	}
	// A message of several lines also leaves an unindented line above.
	if above := r.before(1); above == unindent(above) && !strings.Contains(above, "  ") && looksLikeFile(above) {
		r.file = above
	}
	f = place{r.file, line, column}.finding(strings.TrimSpace(message))
	if gap := strings.LastIndex(f.Message, "  "); gap > 0 && !strings.Contains(f.Message[gap+2:], " ") {
		f.Message, f.Code = strings.TrimSpace(f.Message[:gap]), f.Message[gap+2:]
	}
	f.Severity = severityOf(level)
	return f, r.file != ""
}

// parseESLintUnix reads "file:1:2: message [Error/rule]".
func parseESLintUnix(text string) (f Finding, found bool) {
	at, rest, found := cutPlace(text)
	open := strings.LastIndex(rest, " [")
	if !found || at.column == 0 && at.line != 0 || open < 0 || !strings.HasSuffix(rest, "]") {
		return f, false
	}
	level, rule, _ := strings.Cut(rest[open+2:len(rest)-1], "/")
	f = at.finding(rest[:open])
	f.Severity, f.Code = severityOf(level), rule
	return f, (level == "Error" || level == "Warning") && looksLikeFile(at.file)
}

// parseESLintCompact reads "file: line 1, col 2, Error - message (rule)".
func parseESLintCompact(text string) (f Finding, found bool) {
	f.File, text, _ = strings.Cut(text, ": line ")
	f.Line, text, _ = cutNumber(text)
	if text, found = strings.CutPrefix(text, ", col "); !found {
		return f, false
	}
	f.Column, text, _ = cutNumber(text)
	level, message, found := strings.Cut(strings.TrimPrefix(text, ", "), " - ")
	f.Severity, f.Message = severityOf(level), message
	if open := strings.LastIndex(message, " ("); open > 0 && strings.HasSuffix(message, ")") && !strings.ContainsAny(message[open+2:], " :") {
		f.Message, f.Code = message[:open], message[open+2:len(message)-1]
	}
	return f, found
}
