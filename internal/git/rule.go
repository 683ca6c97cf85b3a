package git

import (
	"slices"
	"strings"
)

// anyDepth is the segment that stands for any number of directories.
const anyDepth glob = "**"

// rule is one line of an ignore file.
type rule struct {
	parents    []glob // the directories from the file's own down to the entry
	everywhere bool   // applies at any depth, so parents is unused
	name       glob
	needle     string // occurs in every matching name
	negated    bool
	dirOnly    bool
}

// parseRules returns the rules of an ignore file, less those that match nothing.
func parseRules(text string) []rule {
	text = strings.TrimPrefix(text, "\ufeff")
	var rules []rule
	for line := range strings.SplitSeq(text, "\n") {
		line, _, _ = strings.Cut(strings.TrimSuffix(line, "\r"), "\x00")
		if line == "" || line[0] == '#' {
			continue
		}
		pattern, negated := strings.CutPrefix(trimSpaces(line), "!")
		pattern, dirOnly := strings.CutSuffix(pattern, "/")
		add := func(pattern string) {
			if r, ok := parsePattern(pattern); ok {
				r.negated, r.dirOnly = negated, dirOnly
				rules = append(rules, r)
			}
		}
		add(pattern)
		if negated {
			for _, reading := range widerReadings(pattern) {
				add(reading)
			}
		}
	}
	return rules
}

// widerReadings returns what else a path pattern like "src**" matches in the
// versions of git that let a "**" right after the literal start cross
// directories, against their manual. Granting it to negations alone ignores
// no file that any version keeps.
func widerReadings(pattern string) []string {
	i := strings.IndexAny(pattern, `*?[\`)
	if i < 1 || pattern[i-1] == '/' || !strings.HasPrefix(pattern[i:], "**") || !strings.Contains(pattern, "/") {
		return nil
	}
	start, rest := "/"+strings.TrimPrefix(pattern[:i], "/"), strings.TrimLeft(pattern[i:], "*")
	switch {
	case rest == "":
		return []string{start + "*/**"}
	case rest[0] == '/':
		return []string{start + "*/**" + rest, start + rest[1:]}
	}
	return nil
}

// trimSpaces drops trailing spaces that no backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && len(trimmed) < len(line) {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

func parsePattern(pattern string) (r rule, ok bool) {
	g := glob(strings.TrimPrefix(pattern, "/"))
	first := 0
	for i := 0; i < len(g); {
		end := g.tokenEnd(i)
		if end < 0 {
			return r, false
		}
		if token := g[i:end]; token == "/" || token == `\/` {
			segment := g[first:i]
			if segment.isAnyDepth() {
				if segment = anyDepth; token != "/" {
					r.parents = append(r.parents, "*") // `**\/` needs one directory
				}
			}
			r.parents, first = append(r.parents, segment), end
		}
		i = end
	}
	if r.name = g[first:]; r.name.isAnyDepth() {
		r.parents, r.name = append(r.parents, anyDepth), "*"
	}
	r.everywhere = !strings.Contains(pattern, "/") || slices.Equal(r.parents, []glob{anyDepth})
	return r, r.name != ""
}

func (g glob) isAnyDepth() bool {
	return len(g) >= 2 && strings.Trim(string(g), "*") == ""
}

// appliesIn reports whether r.parents match dir, a slash path from the
// directory of the rule's file.
func (r *rule) appliesIn(dir string, fold bool) bool {
	at, afterAny, resume := 0, -1, ""
	for dir != "" {
		if at < len(r.parents) {
			if r.parents[at] == anyDepth {
				at, afterAny, resume = at+1, at+1, dir
				continue
			}
			if name, rest, _ := strings.Cut(dir, "/"); r.parents[at].matches(name, fold) {
				at, dir = at+1, rest
				continue
			}
		}
		if afterAny < 0 {
			return false
		}
		_, resume, _ = strings.Cut(resume, "/")
		at, dir = afterAny, resume
	}
	for at < len(r.parents) && r.parents[at] == anyDepth {
		at++
	}
	return at == len(r.parents)
}
