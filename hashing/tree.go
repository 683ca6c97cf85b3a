package hashing

import (
	"path"
	"slices"
	"strings"
)

// Tree is a set of files as one snapshot saw them.
type Tree struct {
	snapshot *Snapshot
	reaches  []reach
	parts    []part
	digest   Digest
	files    int
	doubt    error
}

// part is a directory that patterns start from, or what a link leads to.
type part struct {
	label   string // the way there from the gate's directory
	node    *node
	single  bool // the label names a file
	linked  bool
	ambient bool // found above the gate's directory, not asked for
}

func (s *Snapshot) finish(t *Tree) *Tree {
	s.follow(t)
	return t.seal()
}

func (t *Tree) seal() *Tree {
	data := make([]byte, 0, 512)
	for _, p := range t.parts {
		if !p.single || p.linked {
			data = AppendText(data, p.label)
		}
		data = append(data, p.node.digest[:]...)
		if !p.ambient {
			t.files += p.node.files
		}
		if t.doubt == nil {
			t.doubt = p.node.doubt
		}
	}
	t.digest = Sum(data)
	return t
}

// Digest is the Merkle root: names, types, executable bits, content, and links
// with what they lead to. It does not depend on where the project lies.
func (t *Tree) Digest() Digest { return t.digest }

// Empty reports whether the patterns matched no file.
func (t *Tree) Empty() bool { return t.files == 0 }

// Doubt says why the digest cannot stand for the files, if it cannot.
func (t *Tree) Doubt() error { return t.doubt }

// Paths lists the files that the patterns matched, from the gate's directory,
// with slashes and in order. They are for tools that may rewrite them, so linked
// directories and what git ignores are left out, unless a pattern names them.
func (t *Tree) Paths() []string {
	paths := make([]string, 0, t.files)
	named := t.namedLinks()
	for _, p := range t.parts {
		switch {
		case p.ambient:
		case p.single && p.node.files > 0:
			paths = append(paths, p.label)
		case !p.single && (!p.linked || named[p.label]):
			paths = t.snapshot.appendPaths(paths, p.node, p.label)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// namedLinks returns the labels of the links that a pattern spells out.
func (t *Tree) namedLinks() map[string]bool {
	named := map[string]bool{}
	for _, p := range t.parts {
		for _, l := range p.node.links {
			if l.owner.selection.names(l.candidate.name) {
				named[path.Join(p.label, l.path)] = true
			}
		}
	}
	return named
}

func (s *Snapshot) appendPaths(paths []string, n *node, dir string) []string {
	git := s.scopeAt(n.folder.path)
	prefix := strings.TrimPrefix(dir+"/", "./")
	if dir == "/" {
		prefix = dir
	}
	for _, m := range n.members {
		switch {
		case git.hides(m.entry) && !n.selection.names(m.name):
		case m.kind == directory:
			paths = s.appendPaths(paths, m.node, prefix+m.name)
		case m.kind == regular:
			paths = append(paths, prefix+m.name)
		}
	}
	return paths
}
