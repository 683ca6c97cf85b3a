package parsers

import (
	"net/url"
	"strings"
)

// annotationsTool reads GitHub Actions' "::error file=a,line=1::message", which
// Biome and oxlint offer as a format and choose by themselves there.
func annotationsTool() tool {
	return tool{
		rank:   guessed,
		starts: []string{"::error ", "::warning ", "::notice "},
		lines:  func(s *sink) lineReader { return annotationsReader{s} },
	}
}

type annotationsReader struct{ *sink }

func (r annotationsReader) line(text string) claim {
	level, rest, _ := strings.Cut(strings.TrimPrefix(unindent(text), "::"), " ")
	properties, message, _ := strings.Cut(rest, "::")
	f := Finding{Severity: severityOf(level), Message: annotationText(message)}
	for property := range strings.SplitSeq(properties, ",") {
		switch key, value, _ := strings.Cut(property, "="); key {
		case "file":
			f.File = annotationText(value)
		case "line":
			f.Line, _, _ = cutNumber(value)
		case "col":
			f.Column, _, _ = cutNumber(value)
		case "title":
			f.Code = annotationText(value)
		}
	}
	if f.File == "" || f.Message == "" {
		return pass
	}
	if at, rest, repeated := cutPlace(f.Message); repeated && at.file == f.File {
		f.Message = rest
	}
	r.add(withLintRule(f))
	return take
}

func annotationText(escaped string) string {
	if text, err := url.PathUnescape(escaped); err == nil {
		return text
	}
	return escaped
}
