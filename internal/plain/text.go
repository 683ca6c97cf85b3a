package plain

import (
	"strings"
	"unicode/utf8"
)

// Text returns s as valid UTF-8, stripped as by AppendStripped.
func Text(s string) string {
	// Repair comes first, or stripping could join two stray bytes into a control.
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\uFFFD")
	}
	if plainPrefix(s) == len(s) {
		return s
	}
	b := []byte(s)
	return string(AppendStripped(b[:0], b))
}

// Line returns Text(s) on one line: trimmed, and each run of white space one space.
func Line(s string) string {
	if isTidyASCII(s) {
		return s
	}
	return strings.Join(strings.Fields(Text(s)), " ")
}

func isTidyASCII(s string) bool {
	previous := byte(' ')
	for i := range len(s) {
		c := s[i]
		if c < ' ' || c >= del || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' '
}

// Truncate cuts s to at most maxChars characters, the last of which is then an ellipsis.
func Truncate(s string, maxChars int) string {
	if maxChars <= 0 {
		return ""
	}
	if len(s) <= maxChars {
		return s
	}
	chars, last := 0, 0
	for i := range s {
		if chars == maxChars {
			return s[:last] + "…"
		}
		chars, last = chars+1, i
	}
	return s
}
