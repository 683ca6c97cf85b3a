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
	// Adds lists what the line stages first.
	Adds []Add
	// WorkTree is set if the line may also edit or stage files in ways that Adds does not tell.
	WorkTree bool
}

// Add is one git add, or a commit's own staging.
type Add struct {
	Dir                string
	Options, Pathspecs []string
	// Alone is set if all else that is staged is left out.
	Alone bool
	// Maybe is set if the line can get to the commit without running it.
	Maybe bool
}

// Push says which commits a push sends.
type Push struct {
	// Revisions are as typed, and may not exist yet.
	Revisions []string
	// Families are options of git rev-list that each name many refs.
	Families []string
	// After lists the commits that the line makes first.
	After []Operation
	// Unmoved is set if those may be skipped, and Switched if they may land on another branch.
	Unmoved, Switched bool
}

// Find returns what the line would commit and push, started in dir.
func Find(line, dir string) []Operation {
	if !mentions(line, "commit", "push") {
		return nil
	}
	w := walker{line: line, start: dir, heads: []string{"HEAD"}, names: map[string][]string{}}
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
		op.Commit = &Commit{WorkTree: true, Adds: slices.Clone(w.adds)}
	}
	if mentions(text, "push") {
		op.Push = w.newPush()
		op.Push.Revisions = w.heads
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
		if w.found = append(w.found, op); op.Commit != nil {
			w.commits = append(w.commits, op)
		}
	}
}
