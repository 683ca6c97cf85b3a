package git

import "strings"

// glob is one segment of an ignore pattern, in git's syntax. It matches bytes,
// not characters. It is interpreted as it stands, since most never meet a name.
type glob string

// tokenEnd returns the end of the token at i, or -1 if it is malformed.
func (g glob) tokenEnd(i int) int {
	switch g[i] {
	case '[':
		end, _ := g.class(i, 0, false)
		return end
	case '\\':
		if i+1 == len(g) {
			return -1
		}
		return i + 2
	}
	return i + 1
}

// matches reports whether the well-formed g matches name, regardless of ASCII
// case if fold is set.
func (g glob) matches(name string, fold bool) bool {
	at, afterStar, resume := 0, -1, 0
	for n := 0; n < len(name); {
		if at < len(g) {
			c := name[n]
			if fold {
				c = lower(c)
			}
			next, ok := at+1, false
			switch token := g[at]; token {
			case '*':
				if next == len(g) {
					return true
				}
				at, afterStar, resume = next, next, n
				continue
			case '?':
				ok = true
			case '[':
				next, ok = g.class(at, c, fold)
			case '\\':
				next, ok = at+2, g[at+1] == c
			default:
				ok = token == c || fold && lower(token) == c
			}
			if ok {
				at, n = next, n+1
				continue
			}
		}
		if afterStar < 0 {
			return false
		}
		resume++
		at, n = afterStar, resume
	}
	for at < len(g) && g[at] == '*' {
		at++
	}
	return at == len(g)
}

// class tests c against the bracket expression at i. end is -1 if it is malformed.
func (g glob) class(i int, c byte, fold bool) (end int, ok bool) {
	i++
	negated := i < len(g) && (g[i] == '!' || g[i] == '^')
	if negated {
		i++
	}
	var low byte // the member that may open a range, or 0
	for first := i; i < len(g); i++ {
		if g[i] == ']' && i > first {
			return i + 1, ok != negated
		}
		if name, isNamed := g.className(i); isNamed {
			in, known := inNamedClass(name, c, fold)
			if !known {
				break
			}
			ok, low = ok || in, 0
			i += len(name) + len("[::]") - 1
			continue
		}
		isRange := g[i] == '-' && low != 0 && i+1 < len(g) && g[i+1] != ']'
		if isRange {
			i++
		}
		if g[i] == '\\' {
			if i++; i == len(g) {
				break
			}
		}
		if isRange {
			ok = ok || within(c, low, g[i]) || fold && within(c, 'a', 'z') && within(c-'a'+'A', low, g[i])
			low = 0
		} else {
			ok, low = ok || c == g[i], g[i]
		}
	}
	return -1, false
}

// className returns NAME if "[:NAME:]" stands at i.
func (g glob) className(i int) (string, bool) {
	rest, ok := strings.CutPrefix(string(g[i:]), "[:")
	if !ok {
		return "", false
	}
	name, _, closed := strings.Cut(rest, "]")
	name, ok = strings.CutSuffix(name, ":")
	return name, ok && closed
}

func inNamedClass(name string, c byte, fold bool) (in, known bool) {
	letter, digit := within(lower(c), 'a', 'z'), within(c, '0', '9')
	switch name {
	case "alnum":
		return letter || digit, true
	case "alpha":
		return letter, true
	case "blank":
		return c == ' ' || c == '\t', true
	case "cntrl":
		return c < ' ' || c == 0x7f, true
	case "digit":
		return digit, true
	case "graph":
		return within(c, '!', '~'), true
	case "lower":
		return within(c, 'a', 'z'), true
	case "print":
		return within(c, ' ', '~'), true
	case "punct":
		return within(c, '!', '~') && !letter && !digit, true
	case "space":
		return c == ' ' || c == '\t' || c == '\n' || c == '\r', true
	case "upper":
		return within(c, 'A', 'Z') || fold && letter, true
	case "xdigit":
		return digit || within(lower(c), 'a', 'f'), true
	}
	return false, false
}

func within(c, low, high byte) bool { return low <= c && c <= high }

func lower(c byte) byte {
	if within(c, 'A', 'Z') {
		return c - 'A' + 'a'
	}
	return c
}
