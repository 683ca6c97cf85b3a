package parsers

import "strings"

// linkerTool reads GNU ld, gold and lld, behind any compiler.
func linkerTool() tool {
	return tool{
		contains: []string{
			": undefined reference to ", ": multiple definition of ", "ld: cannot find ", "ld: unrecognized option",
			"lld: error: ", "ld: final link failed: No space",
		},
		lines: func(s *sink) lineReader { return &linkerReader{sink: s} },
	}
}

type linkerReader struct {
	*sink
	// pending is an error of lld, whose places follow it.
	pending Finding
	frames  stack
}

func (r *linkerReader) line(text string) claim {
	text = strings.TrimPrefix(unindent(text), "= note: ") // As rustc quotes it.
	if detail, ok := strings.CutPrefix(text, ">>> "); ok && r.pending.Message != "" {
		if where, ok := cutAnyPrefix(detail, "referenced by ", "defined at "); ok {
			if _, full, ok := strings.Cut(where, " ("); ok {
				where = strings.TrimSuffix(full, ")")
			}
			r.frames.addOuter(linkerPlace(where))
		}
		return hold
	}
	r.flush()
	if _, message, ok := strings.Cut(text, "lld: error: "); ok {
		r.pending.Message = message
		return hold
	}
	for _, words := range [...]string{": undefined reference to ", ": multiple definition of "} {
		if i := strings.Index(text, words); i >= 0 {
			where := strings.TrimSuffix(text[:i], ": error")
			if _, after, ok := strings.Cut(where, "ld: "); ok {
				where = after
			}
			if _, source, ok := strings.Cut(where, ".o:"); ok {
				where = source
			}
			r.addTraced(Finding{Message: text[i+len(": "):]}, stack{linkerPlace(where)})
			return take
		}
	}
	switch {
	case strings.Contains(text, "ld: final link failed: No space"):
		r.blame(Infrastructure, Finding{Message: text})
	case strings.Contains(text, "ld: unrecognized option"), strings.Contains(text, "ld: cannot find ") && strings.Contains(text, ": No such file"):
		r.blame(Setup, Finding{Message: text})
	default:
		return pass
	}
	return take
}

func (r *linkerReader) flush() {
	if hasAnyPrefix(r.pending.Message, "unable to find library ", "unknown argument ") {
		r.blame(Setup, r.pending)
	} else if r.pending.Message != "" {
		r.addTraced(r.pending, r.frames)
	}
	r.pending, r.frames = Finding{}, nil
}

// linkerPlace reads "file:line", or "file:(.text+0x10)" from code without debug information.
func linkerPlace(where string) place {
	where, _, _ = strings.Cut(where, ":(")
	if at, ok := parsePlace(where); ok {
		return at
	}
	return place{file: where}
}
