package parsers

import (
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// maxSummary bounds Result.Summary, in characters.
const maxSummary = 500

// weight is how much a line tells about a failure.
type weight int

const (
	epilogue  weight = iota // a runner saying that its command failed
	ordinary                // any other line
	trouble                 // a word such as "failed" or "cannot"
	diagnosis               // "error:"
	fatal                   // "fatal:", "panic:"
	weightCount
)

// summary holds the best line of each weight.
type summary struct{ lines [weightCount]string }

// tellingTriggers are the words of trouble, less the letter whose case varies.
func tellingTriggers() []string {
	return []string{
		"rror", "RROR", "ERR!", "ERR_", "fail", "Fail", "FAIL", "fatal", "Fatal", "FATAL", "panic", "xception",
		"annot ", "can't ", "ould not ", "nable to ", "not found", "o such ", "denied", "nvalid", "issing",
		"nknown ", "nrecognized", "nexpected", "timed out", "refused", "ut of memory", "egmentation fault", "Killed",
	}
}

// note weighs a line. Of diagnoses the first is kept, as later ones tend to
// follow from it; of vaguer lines the last, as it is nearest to the failure.
func (s *summary) note(line string, woken toolSet) {
	if s.lines[diagnosis] != "" && (woken&tellingLine == 0 || !containsAny(line, "atal", "ATAL", "panic:")) {
		return // Only a fatal line could do better.
	}
	w := ordinary
	if woken&tellingLine != 0 {
		w = weigh(line)
	}
	if hasAnyPrefix(line, "npm ", "make", "at ", "Node.js v", "Exit status ", "exit status ") && isEpilogue(line) {
		w = epilogue
	}
	if (w < diagnosis || s.lines[w] == "") && hasWords(line) {
		s.lines[w] = line
	}
}

// verdictOf returns the start of a line, where a verdict stands.
func verdictOf(line string) string { return line[:min(len(line), 120)] }

func weigh(line string) weight {
	head := strings.ToLower(verdictOf(line))
	if hasAnyPrefix(head, "✓", "✔", "ok ", "(pass)", "pass", "--- pass", "=== run", "warn") {
		return ordinary
	}
	switch {
	case looksLikeFile(line) && !strings.Contains(line, " "): // Such as src/errors.js, above a linter's findings.
		return ordinary
	case containsAny(head, "elifecycle", "err_pnpm_recursive", "command failed with exit code", "exited with code", "run failed", ") exited ("):
		return epilogue
	case containsAny(head, " 0 error", "(0 error", " 0 fail", ": warning:", "  warning  ") || strings.HasPrefix(head, "0 "):
		return ordinary
	case containsAny(head, "fatal:", "fatal error", "panic:"):
		return fatal
	case containsAny(head, "error:", "error]", "error[", ": error ", "exception:") || strings.HasPrefix(head, "error "):
		return diagnosis
	}
	return trouble
}

// isEpilogue reports whether a line that begins like a runner's is only its ritual.
func isEpilogue(line string) bool {
	if strings.HasPrefix(line, "make") {
		return containsAny(line, ": *** [", "ing directory ")
	}
	rest, isNpm := cutAnyPrefix(line, "npm error", "npm ERR!")
	if !isNpm {
		return true
	}
	_, ritual := cutAnyPrefix(rest, " code ", " path ", " workspace ", " location ", " command ", " Lifecycle ", " A complete log", " To see ", "  ")
	return ritual || rest == ""
}

// hasWords tells a sentence from a rule, a caret or a closing bracket.
func hasWords(line string) bool {
	for i := range len(line) {
		if b := line[i]; isLetter(b) || isDigit(b) || b >= 0xc3 && b != 0xe2 { // 0xe2 begins the symbols.
			return true
		}
	}
	return false
}

// summarise returns the weightiest line; of equals, that of standard error.
func summarise(out, err *summary) string {
	for w := fatal; w >= epilogue; w-- {
		for _, s := range [...]*summary{err, out} {
			if s.lines[w] != "" {
				return strings.Clone(plain.Truncate(plain.Line(s.lines[w]), maxSummary))
			}
		}
	}
	return ""
}

// restatesWarnings reports whether a summary only repeats or counts the
// findings, none of which is an error. They are then why the tool failed.
func restatesWarnings(summary string, findings []Finding) bool {
	if len(findings) == 0 || findings[0].Severity != Warning {
		return false
	}
	return containsAny(strings.ToLower(summary), "warning", "shellcheck.net/wiki/") ||
		hasAnyPrefix(summary, "Finished in ", "[{", "{") || !hasWords(summary) ||
		slices.ContainsFunc(findings, func(f Finding) bool { return f.Code != "" && strings.Contains(summary, f.Code) })
}
