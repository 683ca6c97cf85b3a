package parsers

import "strings"

// maxMessage bounds a message, and each other text of a finding, in characters.
const maxMessage = 2000

func isDigit(b byte) bool { return b-'0' < 10 }

func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// unindent drops leading spaces and tabs.
func unindent(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') {
		s = s[1:]
	}
	return s
}

// lastWord returns what follows the last space or tab.
func lastWord(s string) string { return s[strings.LastIndexAny(s, " \t")+1:] }

// cutAnyPrefix is strings.CutPrefix for the first of the prefixes that fits.
func cutAnyPrefix(s string, prefixes ...string) (rest string, found bool) {
	for _, prefix := range prefixes {
		if rest, found = strings.CutPrefix(s, prefix); found {
			return rest, true
		}
	}
	return s, false
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	_, found := cutAnyPrefix(s, prefixes...)
	return found
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// testFailure words a failed test's message, the same for every runner.
func testFailure(test, message string) string {
	return strings.TrimSuffix("test failed: "+test+": "+message, ": ")
}

// cutNumber reads the digits that begin s. More than nine are no line or column.
func cutNumber(s string) (n int, rest string, found bool) {
	i := 0
	for ; i < len(s) && isDigit(s[i]); i++ {
		if i == 9 {
			return 0, s, false
		}
		n = n*10 + int(s[i]-'0')
	}
	return n, s[i:], i > 0
}

// severityOf ranks a tool's own word for a level.
func severityOf(word string) Severity {
	switch strings.ToLower(word) {
	case "warning", "warn", "note", "notice", "info", "information", "hint", "help", "style", "advice", "none":
		return Warning
	}
	return Error
}

// excerpt gathers the lines of a message, up to maxMessage, without blank ones.
type excerpt struct{ text []byte }

func (e *excerpt) add(line string) {
	if line = strings.TrimRight(line, " \t"); line == "" || len(e.text) > maxMessage {
		return
	}
	if len(e.text) > 0 {
		e.text = append(e.text, '\n')
	}
	e.text = append(e.text, line[:min(len(line), maxMessage+1)]...)
}

func (e *excerpt) empty() bool { return len(e.text) == 0 }

func (e *excerpt) reset() { e.text = e.text[:0] }

// String returns the lines so far.
func (e *excerpt) String() string { return string(e.text) }

// withLintRule ends the message with the rule, which is what one looks up or disables.
func withLintRule(f Finding) Finding {
	if f.Code != "" {
		f.Message += " (" + f.Code + ")"
	}
	return f
}
