package parsers

import "strings"

// formatDiff reads a formatter's unified diff, and reports the first changed line of each file.
type formatDiff struct {
	file string
	// line is the number of the next line of the old text; 0 before the first hunk.
	line     int
	reported bool
}

// read takes a line of a diff of files with that extension.
func (d *formatDiff) read(s *sink, text, extension, message string) claim {
	if file, ok := strings.CutPrefix(text, "+++ "); ok {
		old, _, _ := strings.Cut(s.before(1), "\t")
		file, _, _ = strings.Cut(file, "\t")
		if *d = (formatDiff{}); !strings.HasSuffix(file, extension) || strings.TrimSuffix(old, ".orig") != "--- "+file {
			return pass
		}
		d.file = file
		return hold
	}
	switch {
	case d.file == "":
		return pass
	case text == "" || !strings.Contains(`@ +-\`, text[:1]):
		*d = formatDiff{}
		return pass
	case d.reported:
	case text[0] == '@':
		d.line, _, _ = cutNumber(strings.TrimPrefix(text, "@@ -"))
	case text[0] == ' ':
		d.line++
	default:
		s.add(Finding{File: d.file, Line: d.line, Message: message})
		d.reported = true
	}
	return hold
}
