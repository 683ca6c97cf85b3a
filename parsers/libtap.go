package parsers

import (
	"strconv"
	"strings"
)

// libtapTool reads the TAP of the npm package "tap", from version 18 on.
func libtapTool() tool {
	return tool{
		name:   "node-tap",
		starts: []string{"TAP version 14"},
		lines:  func(s *sink) lineReader { return &libtapReader{sink: s} },
	}
}

type libtapReader struct {
	*sink
	// test is the latest subtest, and assertion the open "not ok".
	test, assertion string
	// indent is that of the YAML's keys, and key is the latest.
	indent, key string
	at          place
	diff        excerpt
}

func (r *libtapReader) line(text string) claim {
	body := unindent(text)
	if entry, inside := strings.CutPrefix(text, r.indent); r.assertion != "" && inside && entry != "..." {
		r.readYAML(entry)
		return watch
	}
	r.flush()
	// A result with a directive is to do, or is timed and sums up those inside it.
	if result, ok := strings.CutPrefix(body, "not ok "); ok && !strings.Contains(result, " # ") {
		_, r.assertion, _ = strings.Cut(result, " - ")
		r.indent = text[:len(text)-len(body)] + "  "
	} else if name, ok := strings.CutPrefix(body, "# Subtest: "); ok {
		r.test = name
	} else if strings.HasPrefix(text, "# time=") {
		return pass
	}
	return watch
}

func (r *libtapReader) readYAML(entry string) {
	nested, isNested := strings.CutPrefix(entry, "  ")
	if !isNested {
		r.key, _, _ = strings.Cut(entry, ":")
		return
	}
	switch field, value, _ := strings.Cut(nested, ": "); {
	case r.key == "diff" && !hasAnyPrefix(nested, "--- ", "+++ ", "@@ "):
		r.diff.add(nested)
	case r.key != "at":
	case field == "fileName":
		r.at.file = nodeTAPScalar(value)
	case field == "lineNumber":
		r.at.line, _ = strconv.Atoi(value)
	case field == "columnNumber":
		r.at.column, _ = strconv.Atoi(value)
	}
}

func (r *libtapReader) flush() {
	if r.assertion != "" && r.key != "" {
		var frames stack
		if r.at.file != "" {
			frames.addOuter(r.at)
		}
		r.addTraced(Finding{Message: testFailure(r.test, r.assertion+"\n"+r.diff.String())}, frames)
	}
	r.assertion, r.key, r.at, r.diff = "", "", place{}, excerpt{}
}
