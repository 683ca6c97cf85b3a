package hashing

import (
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// Entry is a file, a link or an empty directory in a tree.
type Entry struct {
	// Path leads there from the gate's directory, with slashes.
	Path   string
	Mode   fs.FileMode
	Digest Digest // of a file's content
	Target string // of a link
}

// Entries lists the tree in a fixed order. What a link leads to comes later,
// under the link's path.
func (t *Tree) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, p := range t.parts {
			if p.single && p.node.files > 0 && !yield(p.node.members[0].export(p.label)) ||
				!p.single && !p.node.each(p.label, yield) {
				return
			}
		}
	}
}

func (n *node) each(dir string, yield func(Entry) bool) bool {
	if len(n.members) == 0 {
		return yield(Entry{Path: dir, Mode: fs.ModeDir})
	}
	prefix := strings.TrimPrefix(dir+"/", "./")
	for _, m := range n.members {
		if m.kind == directory && !m.node.each(prefix+m.name, yield) || m.node == nil && !yield(m.export(prefix+m.name)) {
			return false
		}
	}
	return true
}

func (m member) export(path string) Entry {
	if m.kind == symlink {
		return Entry{Path: path, Mode: fs.ModeSymlink, Target: m.text}
	}
	return Entry{Path: path, Mode: fs.FileMode(m.stamp.permissions).Perm(), Digest: m.digest}
}

// reach is a selection and the directory that it starts from.
type reach struct {
	dir       string
	selection *selection
}

// MayHold reports whether a change at the absolute path could change the tree.
// The path need not exist. What git ignores is not known, and counts.
func (t *Tree) MayHold(changed string) bool {
	return slices.ContainsFunc(t.reaches, func(r reach) bool { return t.snapshot.mayHold(r, changed) }) ||
		slices.ContainsFunc(t.parts, func(p part) bool {
			switch {
			case p.node.folder == nil: // a link that leads nowhere, perhaps because of this change
				return true
			case p.single:
				return paths.Within(changed, p.node.folder.path)
			}
			return p.linked && t.snapshot.mayHold(reach{p.node.folder.path, p.node.selection}, changed)
		})
}

func (s *Snapshot) mayHold(r reach, changed string) bool {
	relative, below := paths.Below(r.dir, changed)
	if !below || relative == "." {
		return paths.Within(changed, r.dir)
	}
	wanted, c := r.selection.at(relative)
	if wanted == nil || wanted.takes(&c) {
		return wanted != nil
	}
	return wanted.step(&c) != nil && s.target(changed).kind == directory
}

// at returns the selection in the parent of a relative path, and its last name.
func (s *selection) at(relative string) (*selection, candidate) {
	dir, name := path.Split(relative)
	for step := range strings.FieldsFuncSeq(dir, func(r rune) bool { return r == '/' }) {
		if s == nil {
			break
		}
		s = s.step(&candidate{name: step, kind: directory, sealed: step == ".git"})
	}
	return s, candidate{name: name, kind: regular, sealed: name == ".git"}
}

// Selects reports whether the patterns that made the tree would take the entry,
// were it there. Its path leads from dir.
func (t *Tree) Selects(dir string, e Entry) bool {
	return slices.ContainsFunc(t.reaches, func(r reach) bool {
		relative, below := paths.Below(r.dir, filepath.Join(dir, e.Path))
		if !below || relative == "." {
			return below && e.Mode.IsDir() && r.selection.whole
		}
		wanted, c := r.selection.at(relative)
		if wanted != nil && e.Mode.IsDir() {
			wanted = wanted.step(&c)
			return wanted != nil && wanted.whole
		}
		return wanted != nil && wanted.takes(&c)
	})
}
