package parsers

import (
	"hash/maphash"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// maxFingerprints bounds the memory for repeats. Past it, a repeat
// adds to the total, though never to the findings.
const maxFingerprints = 100_000

// candidate is a finding whose path is still as printed. Runners often name a
// directory only after the command has ended, so paths are resolved last.
type candidate struct {
	Finding
	frames stack
	scope  scope
	cause  Cause
	tool   int
	// needsFile drops the finding unless the project has its file.
	needsFile bool
	// rustTest is the test whose declaration stands in if no other place exists.
	rustTest string
}

// pile is the first findings of one rank and severity, and the count of all.
type pile struct {
	kept  []candidate
	total int
}

// collection holds the findings of one stream. Each rank and severity has its
// own room, so no number of warnings or guesses can crowd out an error.
type collection struct {
	errors, warnings [rankCount]pile
	// codeAtFault says which ranks found an error in the code, kept or not.
	codeAtFault [rankCount]bool

	seed maphash.Seed
	seen map[uint64]struct{}
}

func (c *collection) add(r rank, found *candidate) {
	p := &c.warnings[r]
	if found.Severity != Warning {
		found.Severity, p = Error, &c.errors[r]
		c.codeAtFault[r] = c.codeAtFault[r] || found.cause == Code
	}
	if c.isRepeat(r, found) {
		return
	}
	if p.total++; len(p.kept) < MaxFindings {
		p.kept = append(p.kept, found.detached())
	}
}

func (c *collection) isRepeat(r rank, found *candidate) bool {
	if len(c.seen) == maxFingerprints {
		return false
	}
	if c.seen == nil {
		c.seed, c.seen = maphash.MakeSeed(), map[uint64]struct{}{}
	}
	type identity struct {
		own, frame    place
		scope         scope
		code, message string
		warning       bool
		rank          rank
	}
	id := identity{
		own: place{found.File, found.Line, found.Column}, scope: found.scope,
		code: found.Code, message: found.Message, warning: found.Severity == Warning, rank: r,
	}
	if len(found.frames) > 0 {
		id.frame = found.frames[0]
	}
	known := len(c.seen)
	c.seen[maphash.Comparable(c.seed, id)] = struct{}{}
	return len(c.seen) == known
}

// detached returns a copy that is plain, bounded and holds on to no output.
func (c *candidate) detached() candidate {
	d := *c
	for _, text := range [...]*string{&d.Code, &d.Message, &d.Seed, &d.Path, &d.Counterexample, &d.rustTest} {
		*text = tidy(*text)
	}
	d.File, d.Line, d.Column = clonePath(d.File), max(d.Line, 0), max(d.Column, 0)
	d.frames = nil
	room := maxPath
	for _, frame := range c.frames {
		if room -= len(frame.file); room >= 0 {
			d.frames = append(d.frames, place{strings.Clone(frame.file), frame.line, frame.column})
		}
	}
	return d
}

func clonePath(file string) string {
	if len(file) > maxPath {
		return ""
	}
	return strings.Clone(file)
}

func tidy(text string) string {
	return strings.Clone(plain.Truncate(strings.TrimSpace(plain.Text(text)), maxMessage))
}
