package hashing

import (
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// auto is the pattern for what git sees.
const auto = "auto"

// foldCase is set where "SRC" usually opens "src". It widens inclusions only.
const foldCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

const globSyntax = `*?[\`

type segmentKind byte

const (
	literal  segmentKind = 'l'
	suffix   segmentKind = 's' // "*" and then a literal
	glob     segmentKind = 'g'
	anyDepth segmentKind = '*'
	visible  segmentKind = 'v' // everything below that git sees
	shared   segmentKind = 'c' // the files here that git sees, Markdown aside
)

// segment matches one name of a path.
type segment struct {
	kind segmentKind
	text string
}

func parseSegment(text string) segment {
	switch {
	case text == "**":
		return segment{kind: anyDepth}
	case !strings.ContainsAny(text, globSyntax):
		return segment{literal, text}
	case text[0] == '*' && !strings.ContainsAny(text[1:], globSyntax):
		return segment{suffix, text[1:]}
	}
	return segment{glob, text}
}

func (s segment) matches(name string, fold bool) bool {
	text := s.text
	if fold {
		text, name = strings.ToLower(text), strings.ToLower(name)
	}
	switch s.kind {
	case literal:
		return name == text
	case suffix:
		return strings.HasSuffix(name, text)
	}
	// Web frameworks name folders like "[id]", and users paste such paths as they are.
	return name == text || doublestar.MatchUnvalidated(text, name)
}

// pattern is a rule and the directory that it starts from.
type pattern struct {
	rule
	// anchor is the pattern's leading ".." names, "." or the start of an absolute path.
	anchor string
}

// parsePatterns expands braces and splits the patterns into segments.
// Exclusions that come before every inclusion are moved to the end, where they
// have something to exclude from.
func parsePatterns(texts []string) []pattern {
	var patterns []pattern
	for _, text := range texts {
		if text == auto {
			patterns = append(patterns, pattern{rule{segments: []segment{{kind: visible}}}, "."})
			continue
		}
		text, exclude := strings.CutPrefix(text, "!")
		for _, alternative := range expandBraces(text) {
			p := parsePattern(alternative)
			p.exclude = exclude
			patterns = append(patterns, p)
		}
	}
	if first := slices.IndexFunc(patterns, func(p pattern) bool { return !p.exclude }); first > 0 {
		return slices.Concat(patterns[first:], patterns[:first])
	}
	return patterns
}

func parsePattern(text string) pattern {
	p := pattern{anchor: ".", rule: rule{directoryOnly: strings.HasSuffix(text, "/")}}
	text = path.Clean(text)
	if filepath.IsAbs(text) {
		p.anchor, text = doublestar.SplitPattern(text)
	}
	for name := range strings.SplitSeq(text, "/") {
		switch s := parseSegment(name); {
		case name == "..":
			p.anchor = path.Join(p.anchor, name)
		case name == "." || name == "":
		case s.kind != anyDepth || !p.endsAtAnyDepth():
			p.segments = append(p.segments, s)
		}
	}
	if p.endsAtAnyDepth() {
		p.segments, p.directoryOnly = p.segments[:len(p.segments)-1], true
	}
	return p
}

func (p pattern) endsAtAnyDepth() bool {
	return len(p.segments) > 0 && p.segments[len(p.segments)-1].kind == anyDepth
}

// expandBraces spells out "{a,b}", since an alternative may hold a slash.
func expandBraces(text string) []string {
	var cuts []int // the opening brace and the commas of the first group
	depth, inClass := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '{':
			if depth++; depth == 1 {
				cuts = append(cuts, i)
			}
		case c == ',' && depth == 1:
			cuts = append(cuts, i)
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			cuts = append(cuts, i)
			var expanded []string
			for k := 1; k < len(cuts); k++ {
				expanded = append(expanded, expandBraces(text[:cuts[0]]+text[cuts[k-1]+1:cuts[k]]+text[i+1:])...)
			}
			return expanded
		}
	}
	return []string{text}
}

// Literal returns the pattern that matches just this path.
func Literal(path string) string {
	var pattern []byte
	for _, c := range []byte(path) {
		if strings.IndexByte(globSyntax+"]{},", c) >= 0 {
			pattern = append(pattern, '\\')
		}
		pattern = append(pattern, c)
	}
	if path == auto || strings.HasPrefix(path, "!") {
		return "./" + string(pattern)
	}
	return string(pattern)
}

// literals returns the segments that spell a clean, absolute path.
func literals(dir string) []segment {
	var segments []segment
	for name := range strings.FieldsFuncSeq(filepath.ToSlash(dir), func(r rune) bool { return r == '/' }) {
		segments = append(segments, segment{literal, name})
	}
	return segments
}
