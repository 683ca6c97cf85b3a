package config

import (
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hyperfixer/hyperfixer/graph"
)

// maxExpansions bounds the patterns that one glob's braces stand for, a number
// that doubles with each {a,b}.
const maxExpansions = 4096

func (d *decoder) inputs(n node) []string {
	if n.kind() != '"' {
		return d.globs(n)
	}
	if d.unquote(n.Value) != graph.Auto {
		d.fail(n, "must be an array of strings, or %q", graph.Auto)
	}
	return []string{graph.Auto}
}

func (d *decoder) globs(n node) []string {
	globs, _ := d.strings(n)
	for i, glob := range globs {
		if why := checkGlob(strings.TrimPrefix(glob, "!")); why != "" {
			d.fail(n.element(i), "has an invalid glob (%s): %q", why, glob)
		}
	}
	return globs
}

// checkGlob says what is wrong with a glob, or nothing.
func checkGlob(glob string) string {
	switch {
	case glob == "":
		return "it is empty"
	case hasWindowsSeparator(glob):
		return `directories are separated by "/", not by a backslash`
	case !doublestar.ValidatePattern(glob):
		return "a bracket or brace is not closed"
	case strings.Contains(glob, "{") && countExpansions(glob) > maxExpansions:
		return "its braces give more than 4096 patterns"
	}
	return ""
}

// hasWindowsSeparator finds a backslash that is hardly meant as an escape. Such
// a glob would match nothing, and leave the key blind to the files it was for.
func hasWindowsSeparator(glob string) bool {
	escaped := false
	for _, r := range glob {
		if escaped && (r == '*' || r == '.' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return true
		}
		escaped = !escaped && r == '\\'
	}
	return escaped
}

// countExpansions counts a valid glob's expansions, stopping once past the limit.
func countExpansions(glob string) int {
	// A group has the count of its finished alternatives and of the current one.
	type group struct{ finished, current int }
	open := []group{{current: 1}}
	for i := 0; i < len(glob); i++ {
		top := &open[len(open)-1]
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '[':
			i = classEnd(glob, i)
		case c == '{':
			open = append(open, group{current: 1})
		case c == ',' && len(open) > 1:
			top.finished, top.current = top.finished+top.current, 1
		case c == '}' && len(open) > 1:
			open = open[:len(open)-1]
			open[len(open)-1].current *= top.finished + top.current
		}
		if g := open[len(open)-1]; g.finished+g.current > maxExpansions {
			return g.finished + g.current
		}
	}
	return open[0].current
}

// classEnd returns the index of the bracket that closes the class opened at i.
func classEnd(glob string, i int) int {
	i++
	if i < len(glob) && (glob[i] == '^' || glob[i] == '!') {
		i++
	}
	for first := i; i < len(glob) && (glob[i] != ']' || i == first); i++ {
		if glob[i] == '\\' {
			i++
		}
	}
	return i
}
