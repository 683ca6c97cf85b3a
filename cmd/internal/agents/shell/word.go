package shell

import (
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word is an argument without its quotes.
type word struct {
	// text has placeholder for each expansion, so that it can be parsed again.
	text string
	// known is set if the text is what the program would get.
	known bool
}

const placeholder = "${_}"

func home() word {
	dir, err := os.UserHomeDir()
	return word{dir, err == nil}
}

func readWord(source *syntax.Word) word {
	if source == nil {
		return word{known: true}
	}
	var text strings.Builder
	known := unquote(&text, source.Parts, false)
	if len(source.Parts) > 0 {
		if first, ok := source.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(first.Value, "~") {
			dir, rest := home(), text.String()[1:]
			return word{dir.text + rest, known && dir.known && (rest == "" || rest[0] == '/')}
		}
	}
	return word{text.String(), known}
}

func unquote(text *strings.Builder, parts []syntax.WordPart, quoted bool) (known bool) {
	known = true
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			known = known && (quoted || !strings.ContainsAny(part.Value, "*?[{"))
			unescape(text, part.Value, quoted)
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				known = false
				text.WriteString(strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\'`, "'", `\\`, `\`).Replace(part.Value))
			} else {
				text.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			known = unquote(text, part.Parts, true) && known
		default:
			value := word{text: placeholder}
			if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil && p.Param.Value == "HOME" &&
				(p.Short || p.End().Offset()-p.Pos().Offset() == uint(len("${HOME}"))) {
				value = home()
			}
			text.WriteString(value.text)
			known = known && value.known
		}
	}
	return known
}

func unescape(text *strings.Builder, literal string, quoted bool) {
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("$`\"\\", literal[i+1]) >= 0) {
			i++
		}
		text.WriteByte(literal[i])
	}
}

// program is the name of the program that the word would start.
func (w word) program() string {
	return strings.TrimSuffix(w.text[strings.LastIndexAny(w.text, `/\`)+1:], ".exe")
}

func joinWords(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}
