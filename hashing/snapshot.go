package hashing

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hyperfixer/hyperfixer/internal/memo"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// Snapshot is a view of the disk that fills as it is asked, and never looks at
// anything twice. After something may have written, take a new one. It is safe
// for concurrent use.
//
// Its methods take directories as absolute paths without links; see Resolve.
type Snapshot struct {
	*Scanner
	ctx       context.Context // once it ends, every tree is in doubt
	clock     func() clock    // read before the first listing or content
	folders   memo.Slots[string, folder]
	inspected memo.Slots[string, inspected]
	targets   memo.Slots[string, target]
	listed    atomic.Int64           // entries, in all folders
	tooDeep   atomic.Pointer[string] // a selected folder whose path the system refuses
}

// maxEntries is how many names one snapshot lists.
const maxEntries = 5_000_000

// Overflow is an error once the snapshot has listed more names than it may, or
// met too long a path. It then lists no more, and its trees cannot be relied on.
func (s *Snapshot) Overflow() error {
	if dir := s.tooDeep.Load(); dir != nil {
		return fmt.Errorf(`%.80s... is nested past the system's limit for a path: remove it, or exclude it from "inputs"`, s.display(*dir))
	}
	if s.listed.Load() <= s.entryLimit {
		return nil
	}
	return fmt.Errorf(`the gates reach more than %d files and folders, which is the limit: narrow their "inputs"`, s.entryLimit)
}

// Snapshot starts a new view.
func (s *Scanner) Snapshot(ctx context.Context) *Snapshot {
	s.index().absorb(s.Each)
	snapshot := &Snapshot{Scanner: s, ctx: ctx, clock: sync.OnceValue(s.readClock)}
	if s.Monitor != nil {
		s.inherit(snapshot)
	}
	return snapshot
}

// Resolve returns the real path of a directory, given with slashes from the root.
func (s *Snapshot) Resolve(dir string) (string, error) {
	resolved := s.Root
	if dir == "." {
		return resolved, nil
	}
	// The listings are needed anyway, and usually show that there is no link.
	for name := range strings.SplitSeq(dir, "/") {
		f := s.folderAt(resolved)
		if i, found := f.find(name); !found || f.entries[i].kind != directory {
			return filepath.EvalSymlinks(paths.From(s.Root, dir))
		}
		resolved = join(resolved, name)
	}
	return resolved, nil
}

// Has reports whether the directory lists the name.
func (s *Snapshot) Has(dir, name string) bool { return s.folderAt(dir).has(name) }

// Match returns the tree of what the patterns select, seen from dir, less what
// the exceptions do.
func (s *Snapshot) Match(dir string, texts []string, exceptions ...string) *Tree {
	patterns, except := parsePatterns(texts), parsePatterns(exceptions)
	t := s.anchored(dir, patterns, except)
	if slices.Contains(texts, auto) {
		exclusions := slices.DeleteFunc(patterns, func(p pattern) bool { return !p.exclude })
		for _, anchor := range s.Above(dir) {
			wanted := append([]pattern{{rule{segments: []segment{{kind: shared}}}, anchor}}, exclusions...)
			s.add(t, part{label: anchor, ambient: true}, paths.From(dir, anchor), selectionAt(dir, anchor, wanted, except))
		}
	}
	return s.finish(t)
}

// Outputs returns the tree of what a gate writes. Unlike inputs, links are not
// followed, and a directory that a pattern names is taken whole, caches and all.
func (s *Snapshot) Outputs(dir string, texts []string) *Tree {
	patterns := parsePatterns(texts)
	for i, p := range patterns {
		patterns[i].inside = len(p.segments) > 0 && p.segments[0].kind == literal
	}
	t := s.anchored(dir, patterns, nil).seal()
	for _, p := range t.parts {
		for _, l := range p.node.links {
			if wanted := l.owner.selection; !wanted.takes(&l.candidate) && wanted.names(l.candidate.name) {
				t.doubt = fmt.Errorf("its outputs lie behind the link %s", path.Join(p.label, l.path))
			}
		}
	}
	return t
}

// anchored starts a tree with a part for each directory that patterns start from.
func (s *Snapshot) anchored(dir string, patterns, except []pattern) *Tree {
	t := &Tree{snapshot: s}
	var anchors []string
	for _, p := range patterns {
		if !p.exclude && !slices.Contains(anchors, p.anchor) {
			anchors = append(anchors, p.anchor)
			s.add(t, part{label: p.anchor}, paths.From(dir, p.anchor), selectionAt(dir, p.anchor, patterns, except))
		}
	}
	return t
}

// Pins returns the tree of the manifests, lock files and toolchain pins from dir upwards.
func (s *Snapshot) Pins(dir string) *Tree {
	t := &Tree{snapshot: s}
	for _, anchor := range append(s.Above(dir), ".") {
		s.add(t, part{label: anchor, ambient: true}, paths.From(dir, anchor), pins())
	}
	return s.finish(t)
}

// Files returns the tree of the files at the given paths, links followed. The
// folders that they lie in are not part of its digest.
func (s *Snapshot) Files(dir string, names []string) *Tree {
	t := &Tree{snapshot: s, parts: make([]part, len(names))}
	s.Each(len(names), func(i int) {
		t.parts[i] = part{label: names[i], node: s.target(paths.From(dir, names[i])).file(s), single: true}
	})
	return s.finish(t)
}

// Above lists "..", "../.." and so on, from dir up to the repository's top, or
// to the root where there is no repository.
func (s *Scanner) Above(dir string) []string {
	var anchors []string
	for anchor := ".."; dir != s.top && paths.Within(s.top, dir); anchor += "/.." {
		anchors = append(anchors, anchor)
		dir = filepath.Dir(dir)
	}
	return anchors
}

// selectionAt returns the inclusions that start at anchor, with every exclusion
// and exception that can reach below it.
func selectionAt(dir, anchor string, patterns, exceptions []pattern) *selection {
	var rules, except []rule
	for _, p := range patterns {
		if p.anchor == anchor || p.exclude {
			rules = p.appendAt(rules, dir, anchor)
		}
	}
	for _, p := range exceptions {
		except = p.appendAt(except, dir, anchor)
	}
	return newSelection(rules).less(newSelection(except))
}

// appendAt appends what is left of the pattern at another anchor.
func (p pattern) appendAt(rules []rule, dir, anchor string) []rule {
	if p.anchor == anchor {
		return append(rules, p.rule)
	}
	p.segments = append(literals(paths.From(dir, p.anchor)), p.segments...)
	return append(rules, p.stepTo(paths.From(dir, anchor))...)
}

// stepTo returns what is left at dir of a rule that starts at the filesystem's root.
func (r rule) stepTo(dir string) []rule {
	rules := []rule{r}
	for _, name := range literals(dir) {
		var next []rule
		for _, r := range rules {
			next = r.step(&candidate{name: name.text, kind: directory}, next)
		}
		rules = next
	}
	return rules
}

// add appends a directory to the tree, if anything is selected from it.
func (s *Snapshot) add(t *Tree, p part, dir string, wanted *selection) {
	if wanted == nil {
		return
	}
	t.reaches = append(t.reaches, reach{dir, wanted})
	h := handle{path: dir}
	defer h.close()
	if path.IsAbs(p.label) && s.target(dir).absent() {
		return
	}
	if p.node = s.start(&h, wanted); p.node.counts() {
		t.parts = append(t.parts, p)
	}
}
