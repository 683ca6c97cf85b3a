package parsers

import "strings"

const (
	vitestRule    = "⎯⎯"
	vitestNoTests = "No test files found, exiting with code 1"
	// maxJSFailure ends a failure whose closing line never comes.
	maxJSFailure = 5000
)

// vitestTool reads the sections that Vitest's text reporters end with. A rule
// opens each section and closes each failure.
func vitestTool() tool {
	return tool{
		name:   "vitest",
		starts: []string{vitestRule, "FAIL ", "include: ", "ERROR: Coverage for "},
		lines:  func(s *sink) lineReader { return &vitestReader{sink: s} },
	}
}

type vitestReader struct {
	*sink
	// section is the title in the latest rule that has one.
	section string
	// headings name the tests that share failure, and lines is its length; 0 if there is none.
	headings []string
	failure  jsError
	lines    int
}

func (r *vitestReader) line(text string) claim {
	body := strings.TrimSpace(text)
	if strings.HasPrefix(text, vitestRule) {
		return r.readRule(strings.Trim(body, "⎯ "))
	}
	if heading, ok := strings.CutPrefix(text, " FAIL "); ok && strings.HasPrefix(r.section, "Failed ") {
		if !r.failure.message.empty() || len(r.headings) == MaxFindings {
			r.flush()
		}
		r.headings, r.lines = append(r.headings, strings.Clone(unindent(heading))), 1
		return hold
	}
	if r.lines == 0 {
		return r.readVerdict(text)
	}
	if r.lines++; r.lines > maxJSFailure || strings.HasPrefix(body, "Test Files ") {
		r.flush()
		return pass
	}
	if where, ok := strings.CutPrefix(body, "File: "); ok {
		// Vite's errors give their place so, from its root or the system's.
		if at, placed := parsePlace(where); placed {
			r.failure.frames.addOuter(at)
			r.failure.frames.addOuter(place{strings.TrimPrefix(at.file, "/"), at.line, at.column})
			r.failure.traced = true
		}
	}
	if where, ok := strings.CutPrefix(body, "╭─["); ok && !r.failure.traced {
		// Oxc's errors give it at the top of their code frame.
		if at, placed := parsePlace(strings.Trim(where, " ]")); placed {
			r.failure.frames.addOuter(at)
			r.failure.traced = true
		}
	}
	if !isJSCodeFrame(body) {
		r.failure.add(text)
	}
	return hold
}

func (r *vitestReader) readVerdict(text string) claim {
	switch {
	case strings.HasPrefix(text, "include: ") && r.foundNoTests():
		r.blame(Setup, Finding{Message: "vitest: no test files found"})
	case strings.HasPrefix(text, "ERROR: Coverage for "):
		r.add(Finding{Message: strings.TrimPrefix(text, "ERROR: ")})
	default:
		return pass
	}
	return take
}

// foundNoTests looks above the patterns, which a test would not print as well.
func (r *vitestReader) foundNoTests() bool {
	for n := 1; n < lookBehind; n++ {
		if r.before(n) == vitestNoTests {
			return true
		}
	}
	return false
}

func (r *vitestReader) readRule(title string) claim {
	r.flush()
	if title == "" || title[0] == '[' {
		return take
	}
	r.section = title
	if strings.HasPrefix(title, "Failed ") || title == "Unhandled Errors" {
		return take
	}
	r.lines = 1
	return hold
}

func (r *vitestReader) flush() {
	for _, heading := range r.headings {
		file, test, _ := strings.Cut(heading, " > ")
		file, _, _ = strings.Cut(file, " [ ")
		f := r.failure.finding(test)
		f.File = vitestFile(file)
		r.addTraced(f, r.failure.frames)
	}
	if f := r.failure.finding(""); len(r.headings) == 0 && f.Message != "" {
		cause := Code
		if r.section == "Startup Error" {
			cause, f.File = Setup, jsConfigFile(r.sink, "vitest.config", "vite.config")
		}
		r.record(candidate{Finding: f, frames: r.failure.frames, cause: cause})
	}
	r.headings, r.failure, r.lines = nil, jsError{}, 0
}

// vitestFile drops the project from "|project| file", or in colour "project  file".
func vitestFile(heading string) string {
	for _, gap := range [...]string{"| ", "  "} {
		if _, file, ok := strings.Cut(heading, gap); ok {
			return unindent(file)
		}
	}
	return heading
}

// isJSCodeFrame reports whether text quotes source: "> 12 | code", "12| code" or "| ^".
func isJSCodeFrame(text string) bool {
	_, rest, _ := cutNumber(unindent(strings.TrimPrefix(text, ">")))
	return strings.HasPrefix(unindent(rest), "|")
}
