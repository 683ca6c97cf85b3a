// Package shell finds the commits and pushes in a command line, without running any of it.
package shell

import (
	"cmp"
	"slices"
	"strings"
)

// Operation is a git commit or a git push.
type Operation struct {
	// Dir is where git would run. It may not exist yet.
	Dir string
	// Commit and Push are both set where the line could not be followed.
	Commit *Commit
	Push   *Push
}

// Commit says where a commit's content comes from.
type Commit struct {
	// Index is set if what is staged now may be committed.
	Index bool
	// WorkTree is set if files that are not staged yet may be.
	WorkTree bool
	// Adds lists what is certain to be staged afresh before the commit.
	Adds []Add
}

// Add is one staging of files from the working tree.
type Add struct {
	Dir string
	// Pathspecs is empty for the whole tree.
	Pathspecs   []string
	TrackedOnly bool
}

// Push says which commits a push sends.
type Push struct {
	// Revisions are as typed, and may not exist yet.
	Revisions []string
	// Families are options of git rev-list that each name many refs.
	Families []string
	// AfterCommit is set if the line commits first, so that HEAD will have moved.
	AfterCommit bool
}

// Find returns what the line would commit and push, started in dir.
func Find(line, dir string) []Operation {
	if !mentions(line, "commit", "push") {
		return nil
	}
	w := walker{line: line, start: dir, head: "HEAD"}
	w.script(line, places{dir})
	return w.found
}

// mentions looks for any of the words, however they are quoted.
func mentions(text string, words ...string) bool {
	bare := strings.Map(func(r rune) rune {
		if r == '"' || r == '\'' || r == '\\' || r == '\n' {
			return -1
		}
		return r
	}, text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(bare, word) })
}

// doubt assumes the worst of text that cannot be followed.
func (w *walker) doubt(text string, at places) {
	w.written = true
	if text == w.line {
		if w.doubted {
			return
		}
		w.doubted = true
	}
	if !mentions(text, "git") {
		return
	}
	var op Operation
	if mentions(text, "commit") {
		op.Commit = &Commit{Index: true, WorkTree: true, Adds: w.adds}
		w.committed = true
	}
	if mentions(text, "push") {
		op.Push = &Push{Revisions: []string{w.head}, AfterCommit: w.committed}
	}
	if op.Commit != nil || op.Push != nil {
		w.record(op, at.and(places{unknown}))
	}
}

func (w *walker) record(op Operation, at places) {
	for _, dir := range at.orUnknown() {
		if dir == unknown && slices.Contains(at, w.start) {
			continue
		}
		op.Dir = cmp.Or(dir, w.start)
		w.found = append(w.found, op)
	}
}
