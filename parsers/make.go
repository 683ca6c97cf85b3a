package parsers

import "strings"

// makeTool reads make's own complaints. runners.go follows its directories.
func makeTool() tool {
	return tool{
		name:     "make",
		contains: []string{": *** ", "make: unrecognized option", "make: invalid option"},
		lines:    func(s *sink) lineReader { return makeReader{s} },
	}
}

type makeReader struct{ *sink }

func (r makeReader) line(text string) claim {
	who, message, _ := strings.Cut(text, ": ")
	_, isMake := cutAnyPrefix(who, "make", "gmake")
	message = strings.TrimSuffix(strings.TrimPrefix(message, "*** "), "  Stop.")
	_, isMisuse := cutAnyPrefix(message, "No rule to make target ", "No targets", "unrecognized option", "invalid option")
	at, isPlaced := parsePlace(who)
	switch {
	case isMake && isMisuse && strings.Contains(message, ", needed by "):
		r.add(Finding{Message: message}) // A source may have been deleted.
	case isMake && isMisuse:
		r.blame(Setup, Finding{Message: message})
	case isPlaced && containsAny(message, "missing separator", "recipe commences before", "unterminated ", "missing 'endif'") && strings.HasSuffix(text, "  Stop."):
		r.blame(Setup, at.finding(message))
	default:
		return pass
	}
	return take
}
