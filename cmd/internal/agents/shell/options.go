package shell

import (
	"slices"
	"strings"
)

// options names those of a program's options that take a value.
type options struct {
	short string
	// attached are the letters whose value is optional, and so never the next word.
	attached string
	// long is separated by spaces.
	long string
}

// flag is an option as given, such as "-m" or "--message".
type flag struct {
	name  string
	value word
}

type flags []flag

func (f flags) has(names ...string) bool {
	return slices.ContainsFunc(f, func(given flag) bool { return slices.Contains(names, given.name) })
}

// leading reads options up to the first operand.
func (o options) leading(args []word) (flags, []word) { return o.parse(args, false) }

// anywhere reads options among the operands too, as git's subcommands do.
func (o options) anywhere(args []word) (flags, []word) { return o.parse(args, true) }

func (o options) parse(args []word, mixed bool) (given flags, operands []word) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		next := func() (value word) {
			if i++; i < len(args) {
				value = args[i]
			}
			return value
		}
		switch {
		case arg.text == "--":
			return given, append(operands, args[i+1:]...)
		case strings.HasPrefix(arg.text, "--"):
			name, text, joined := strings.Cut(arg.text, "=")
			value := word{text, arg.known}
			if !joined && slices.Contains(strings.Fields(o.long), name) {
				value = next()
			}
			given = append(given, flag{name, value})
		case len(arg.text) > 1 && arg.text[0] == '-':
			for rest := arg.text[1:]; rest != ""; {
				letter := rest[:1]
				rest = rest[1:]
				var value word
				if rest != "" && strings.Contains(o.short+o.attached, letter) {
					value, rest = word{rest, arg.known}, ""
				} else if strings.Contains(o.short, letter) {
					value = next()
				}
				given = append(given, flag{"-" + letter, value})
			}
		case mixed:
			operands = append(operands, arg)
		default:
			return given, args[i:]
		}
	}
	return given, operands
}
