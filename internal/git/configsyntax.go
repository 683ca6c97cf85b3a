package git

import "strings"

// setting is one assignment in a config file.
type setting struct {
	key   string // section, subsection and name, joined by dots
	value string
	bare  bool // has no "=", which means true
}

// parseConfig returns a file's settings up to its first error, if ok is false.
func parseConfig(text string) (settings []setting, ok bool) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	section := ""
	for {
		if text = strings.TrimLeft(text, " \t\r\n"); text == "" {
			return settings, true
		}
		switch text[0] {
		case '#', ';':
			_, text, _ = strings.Cut(text, "\n")
			ok = true
		case '[':
			section, text, ok = cutSection(text[1:])
		default:
			var s setting
			if s, text, ok = cutSetting(text); ok {
				s.key = section + "." + s.key
				settings = append(settings, s)
			}
		}
		if !ok {
			return settings, false
		}
	}
}

// cutName splits off a section's or a setting's name, in lower case.
func cutName(text string) (name, rest string) {
	i := 0
	for i < len(text) && (within(lower(text[i]), 'a', 'z') || within(text[i], '0', '9') || text[i] == '-' || text[i] == '.') {
		i++
	}
	return strings.ToLower(text[:i]), strings.TrimLeft(text[i:], " \t")
}

// cutSection splits off `name]` or `name "subsection"]`.
func cutSection(text string) (section, rest string, ok bool) {
	section, text = cutName(text)
	if strings.HasPrefix(text, `"`) {
		end := 1
		for ; end < len(text) && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		if end >= len(text) {
			return "", "", false
		}
		section, text = section+"."+text[1:end], text[end+1:]
	}
	rest, ok = strings.CutPrefix(text, "]")
	return section, rest, ok
}

func cutSetting(text string) (s setting, rest string, ok bool) {
	s.key, text = cutName(text)
	if s.bare = text == "" || text[0] == '\n'; s.bare {
		return s, text, true
	}
	if s.key == "" || text[0] != '=' {
		return s, "", false
	}
	s.value, rest, ok = cutValue(text[1:])
	return s, rest, ok
}

// cutValue splits off a value, with its quotes, escapes and continued lines.
func cutValue(text string) (value, rest string, ok bool) {
	var out []byte
	kept, quoted := 0, false // kept is the length without trailing blanks
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' || !quoted && (c == '#' || c == ';'):
			return string(out[:kept]), text[i:], !quoted
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if len(out) > 0 {
				out = append(out, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c != '\\':
			out = append(out, c)
		default:
			if i++; i == len(text) || text[i] == '\n' {
				break
			}
			escape := strings.IndexByte(`\"ntb`, text[i])
			if escape < 0 {
				return "", "", false
			}
			out = append(out, "\\\"\n\t\b"[escape])
		}
		kept = len(out)
	}
	return string(out[:kept]), "", !quoted
}
