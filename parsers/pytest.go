package parsers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// pytestTool reads pytest in every --tb style.
func pytestTool() tool {
	return tool{
		name:     "pytest",
		starts:   []string{"ERROR: ", "INTERNALERROR>", "ImportError while loading conftest"},
		contains: []string{"= FAILURES =", "= ERRORS =", "= short test summary info =", "no tests ran in ", " deselected in "},
		lines:    func(s *sink) lineReader { return &pytestReader{sink: s} },
	}
}

// pytestSection is the part of the report that is being read.
type pytestSection uint8

const (
	pytestOutside pytestSection = iota
	pytestFailures
	pytestSummary
	pytestUsage
	pytestCrash
)

type pytestReader struct {
	*sink
	section pytestSection
	// title begins the message of the failure that is being read.
	title   string
	failure pytestFailure
	// captured is set in what the test printed, and detailed once a failure was reported in full.
	captured, detailed bool
	// own is pytest's own failure.
	own Finding
	// placeless failures have no traceback, and wait for the summary to name their file.
	placeless []Finding
}

func (r *pytestReader) line(text string) claim {
	if heading, ok := pytestHeading(text, "="); ok && r.enter(heading) {
		return hold
	}
	if tally := strings.Trim(text, "= "); isPytestTally(tally) {
		r.flush()
		r.section, r.detailed = pytestOutside, false
		r.blameIfEmpty(tally)
		return take
	}
	switch r.section {
	case pytestFailures:
		r.readFailure(text)
	case pytestSummary:
		r.readSummary(text)
	case pytestUsage, pytestCrash:
		return r.readOwnFailure(text)
	case pytestOutside:
		return r.begin(text)
	}
	return hold
}

// enter reports whether heading begins a section that is read.
func (r *pytestReader) enter(heading string) bool {
	next := pytestSummary
	switch heading {
	case "FAILURES", "ERRORS":
		next = pytestFailures
	case "short test summary info":
	case "warnings summary", "PASSES", "XFAILURES", "Hypothesis", "tests coverage":
		if r.section == pytestOutside {
			return false
		}
	default:
		return false
	}
	r.endFailure()
	r.section = next
	return true
}

func (r *pytestReader) begin(text string) claim {
	switch {
	case strings.HasPrefix(text, "ERROR: usage: ") && strings.Contains(text, "[file_or_dir]"):
		r.section = pytestUsage
	case strings.HasPrefix(text, "INTERNALERROR>"):
		r.section = pytestCrash
	case strings.HasPrefix(text, "ImportError while loading conftest"):
		r.section = pytestFailures
	default:
		f, found := parsePytestUsageError(text)
		if !found {
			return pass
		}
		r.blame(Setup, f)
		return take
	}
	return hold
}

func parsePytestUsageError(text string) (f Finding, found bool) {
	message, found := strings.CutPrefix(text, "ERROR: ")
	if _, ok := cutAnyPrefix(message, "file or directory not found: ", "not found: ", "Unknown config option: ",
		"Missing required plugins: ", "Wrong expression passed to '-"); ok || !found {
		return Finding{Message: message}, found
	}
	at, rest, placed := cutPlace(message)
	if file, after, _ := strings.Cut(message, ": "); !placed || len(file) < len(at.file) {
		at, rest = place{file: file}, after
	}
	return at.finding(rest), containsAny(at.file, "pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
}

func (r *pytestReader) readOwnFailure(text string) claim {
	if rest, ok := strings.CutPrefix(text, "INTERNALERROR> "); ok {
		r.failure.native.add(rest)
	} else if _, message, ok := strings.Cut(text, ": error: "); ok {
		r.own.Message = message
	} else if file, ok := strings.CutPrefix(text, "  inifile: "); ok && file != "None" {
		r.own.File = file
	} else if !strings.HasPrefix(text, "INTERNALERROR>") && !strings.HasPrefix(text, "  ") {
		r.endFailure()
		r.section = pytestOutside
		return pass
	}
	return hold
}

func (r *pytestReader) readFailure(text string) {
	if name, ok := pytestHeading(text, "_"); ok && hasWords(name) {
		r.endFailure()
		if r.title = "test failed: " + name + ": "; strings.HasPrefix(name, "ERROR ") {
			r.title = "error" + name[len("ERROR"):] + ": "
		}
		return
	}
	if heading, ok := pytestHeading(text, "-"); ok && strings.HasPrefix(heading, "Captured ") {
		r.captured = true
	}
	// --tb=line gives no heading, and ends each failure with its place.
	if at, message, ok := cutPyPlace(text); ok && r.title == "" && filepath.IsAbs(at.file) && !strings.HasPrefix(message, "in ") {
		var frames stack
		frames.addInner(at)
		r.addTraced(Finding{Message: "test failed: " + message}, frames)
		r.failure, r.captured, r.detailed = pytestFailure{}, false, true
	} else if !r.captured {
		r.failure.add(text)
	}
}

// readSummary reads "FAILED file::test - message", all there is with --tb=no.
func (r *pytestReader) readSummary(text string) {
	rest, found := cutAnyPrefix(text, "FAILED ", "ERROR ")
	if !found {
		return
	}
	id, message, _ := strings.Cut(rest, " - ")
	file, name, _ := strings.Cut(id, "::")
	if !r.detailed {
		r.add(Finding{File: file, Message: testFailure(cmp.Or(name, file), message)})
		return
	}
	title := testFailure(strings.ReplaceAll(name, "::", "."), "") + ": "
	if i := slices.IndexFunc(r.placeless, func(f Finding) bool { return f.File == "" && strings.HasPrefix(f.Message, title) }); i >= 0 {
		r.placeless[i].File = clonePath(file)
	}
}

func (r *pytestReader) blameIfEmpty(tally string) {
	_, rest, _ := cutNumber(tally)
	if strings.HasPrefix(tally, "no tests ran") || strings.HasPrefix(rest, " deselected in ") {
		// Without its time, the message is the same on every run.
		what, _, _ := strings.Cut(tally, " in ")
		// A guess gives way to the reason, which is printed on the other stream.
		r.asGuess().blame(Setup, Finding{Message: "pytest found no tests to run: " + what})
	}
}

func (r *pytestReader) flush() {
	r.endFailure()
	for _, f := range r.placeless {
		r.add(f)
	}
	r.placeless = nil
}

func (r *pytestReader) endFailure() {
	const maxPlaceless = 100
	f, frames := r.failure.finding(r.title)
	switch {
	case r.section == pytestCrash && f.Message != "":
		r.reportCrash(f, frames)
	case r.own.Message != "":
		r.blame(Setup, r.own)
	case f.Message != "":
		// A failure to collect, or a worker's crash, is headed by its file.
		if file, _ := cutAnyPrefix(strings.TrimSuffix(r.title, ": "), "error collecting ", "test failed: "); isPythonFile(file) {
			f.File = file
		}
		if f.File == "" && len(frames) == 0 && len(r.placeless) < maxPlaceless {
			r.placeless = append(r.placeless, f)
		} else {
			r.addTraced(f, frames)
		}
		r.detailed = true
	}
	r.title, r.failure, r.captured, r.own = "", pytestFailure{}, false, Finding{}
}

// reportCrash blames pytest only if none of the project's code, such as a hook, was running.
func (r *pytestReader) reportCrash(f Finding, frames stack) {
	for _, frame := range frames {
		if r.exists(frame.file) {
			r.addTraced(f, frames)
			return
		}
	}
	r.blame(Infrastructure, Finding{Message: "pytest crashed: " + f.Message})
}

// pytestHeading reads a title between two rules, as in "=== FAILURES ===".
func pytestHeading(text, rule string) (title string, found bool) {
	if !strings.HasPrefix(text, rule) || !strings.HasSuffix(text, rule) {
		return "", false
	}
	inner := strings.Trim(text, rule)
	return strings.TrimSpace(inner), len(inner) > 2 && inner[0] == ' ' && inner[len(inner)-1] == ' '
}

// isPytestTally reports whether text is the last line, as in "1 failed, 2 passed in 0.12s".
func isPytestTally(text string) bool {
	if text == "" || !isDigit(text[0]) && !strings.HasPrefix(text, "no tests ran") {
		return false
	}
	counts, time, _ := strings.Cut(text, " in ")
	_, rest, timed := cutNumber(time)
	return timed && strings.HasPrefix(rest, ".") && containsAny(counts, " failed", " passed", " error", " deselected", "no tests")
}
