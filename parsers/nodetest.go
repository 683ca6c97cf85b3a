package parsers

import "strings"

const nodeFailingTests = "✖ failing tests:"

// nodeTestTool reads "node --test" with the reporters "spec" and "tap".
func nodeTestTool() tool {
	return tool{
		name:   "node-test",
		starts: []string{"✖ ", "not ok ", "^", "# "},
		lines:  func(s *sink) lineReader { return &nodeTestReader{sink: s} },
	}
}

type nodeTestReader struct {
	*sink
	// test is the open failure's name, and at is where it is declared.
	test    string
	at      place
	failure jsError
	// listing is set in the spec reporter's closing list.
	listing bool
	tap     nodeTAPBlock
	// crash is the latest uncaught error, which fails a file with only "test failed".
	crash    jsError
	crashing bool
	// crashes has them by file, for the closing list.
	crashes map[string]jsError
}

func (r *nodeTestReader) line(text string) claim {
	if r.tap.open {
		if answer := r.continueTAP(text); answer != pass {
			return answer
		}
	}
	if r.listing {
		return r.continueList(text)
	}
	body := unindent(text)
	if text == nodeFailingTests {
		r.listing, r.crashing = true, false
		return hold
	}
	if rest, ok := strings.CutPrefix(body, "not ok "); ok {
		return r.beginTAP(rest)
	}
	if name, ok := strings.CutPrefix(text, "✖ "); ok {
		r.keepCrash(nodeSpecName(name))
		return pass
	}
	return r.watchCrash(text)
}

// watchCrash gathers node's "file:line", source, caret, error and version.
func (r *nodeTestReader) watchCrash(text string) claim {
	text = nodeUncomment(text)
	if body := unindent(text); strings.HasPrefix(body, "^") {
		if at, ok := parsePlace(nodeUncomment(r.before(2))); ok {
			r.crash, r.crashing = jsError{}, true
			r.crash.frames.addOuter(at)
			return watch
		}
	}
	if r.crashing = r.crashing && !strings.HasPrefix(text, "Node.js v"); !r.crashing {
		return pass
	}
	r.crash.add(text)
	return watch
}

func nodeUncomment(text string) string { return strings.TrimPrefix(text, "# ") }

func (r *nodeTestReader) keepCrash(file string) {
	if !r.crash.message.empty() && len(r.crashes) < MaxFindings && len(file) <= maxPath {
		if r.crashes == nil {
			r.crashes = map[string]jsError{}
		}
		// Frames are cut from lines, which would keep their chunks alive.
		kept := candidate{frames: r.crash.frames}
		r.crash.frames = kept.detached().frames
		r.crashes[strings.Clone(file)] = r.crash
	}
	r.crash, r.crashing = jsError{}, false
}

func (r *nodeTestReader) continueList(text string) claim {
	if text == "" || strings.HasPrefix(text, "  ") {
		r.failure.add(strings.TrimPrefix(text, "  "))
		return hold
	}
	if r.test != "" {
		r.flush()
	}
	if where, ok := strings.CutPrefix(text, "test at "); ok {
		r.at, _ = parsePlace(where)
	} else if name, ok := strings.CutPrefix(text, "✖ "); ok && strings.HasSuffix(name, "ms)") {
		r.test, r.failure = nodeSpecName(name), jsError{}
	} else if ok && !strings.Contains(name, "ms) # ") {
		r.test, r.failure = name, jsError{}
	} else if !ok && !strings.HasPrefix(text, "⚠ ") { // Those are marked as to do.
		r.listing = false
		return pass
	}
	return hold
}

// nodeSpecName drops the duration from "name (1.2ms)".
func nodeSpecName(text string) string {
	if open := strings.LastIndex(text, " ("); open > 0 && strings.HasSuffix(text, "ms)") {
		return text[:open]
	}
	return text
}

func (r *nodeTestReader) flush() {
	test, failure := r.test, r.failure
	if crash, ok := r.crashes[test]; ok && strings.Trim(failure.message.String(), "'") == "test failed" {
		test, failure = "", crash
	}
	if r.test != "" && (r.listing || r.tap.ownFailure) {
		f := failure.finding(test)
		f.File, f.Line, f.Column = r.at.file, r.at.line, r.at.column
		to := r.sink
		if strings.Contains(f.Message, "test did not finish before its parent") {
			to = r.asGuess() // Its parent's failure, such as a hook's, is the cause.
		}
		to.addTraced(f, failure.frames)
	}
	r.test, r.at, r.failure, r.tap = "", place{}, jsError{}, nodeTAPBlock{}
}
