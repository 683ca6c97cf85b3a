package hashing

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// node is a Merkle node: what one selection takes from one directory.
type node struct {
	once      sync.Once
	folder    *folder
	selection *selection
	members   []member // sorted by name

	digest Digest
	files  int
	links  []link // to be followed, from here down
	doubt  error  // why the digest may not cover all that a gate can see
}

// member is a selected entry. Its node is a directory's, or stands in for what
// could not be read.
type member struct {
	*entry
	node *node
}

// link is a selected symbolic link.
type link struct {
	path      string // from the node, with slashes
	candidate candidate
	owner     *node
	entry     *entry
}

// descend returns the node of the directory at path, which selection reaches
// as c, or nil if it is not entered.
func (s *Snapshot) descend(path string, from *selection, c candidate, viaLink bool) *node {
	untracked := func() bool { return from.named || !s.tracks(filepath.Dir(path), filepath.Base(path)) }
	c.sealed = c.sealed || s.isPrivate(path) && untracked()
	inner := from.step(&c)
	if inner == nil {
		return nil
	}
	h := handle{path: path}
	defer h.close()
	if !c.opaque && !c.sealed && s.folder(&h).isOpaque() && untracked() {
		c.opaque = true
		inner = from.step(&c)
	}
	if viaLink {
		return s.start(&h, inner)
	}
	return s.node(&h, inner)
}

// start returns the node of a directory that was asked for by name. If git
// ignores it, git has no say in what it holds.
func (s *Snapshot) start(h *handle, wanted *selection) *node {
	if wanted != nil && wanted.usesGit && s.scope(s.folder(h), h).ignored {
		wanted = wanted.withoutGit()
	}
	return s.node(h, wanted)
}

func (s *Snapshot) node(h *handle, wanted *selection) *node {
	if wanted == nil {
		return nil
	}
	f := s.folder(h)
	n := &f.firstNode
	if !f.firstSelection.CompareAndSwap(nil, wanted) && f.firstSelection.Load().key != wanted.key {
		n = f.otherNodes.Get(wanted.key)
	}
	n.once.Do(func() {
		n.folder, n.selection = f, wanted
		if errors.Is(f.listErr, syscall.ENAMETOOLONG) {
			s.tooDeep.Store(&f.path) // not even its stamp can be had, so no fingerprint covers it
		}
		if err := errors.Join(f.listErr, s.ctx.Err()); err != nil {
			unknown := s.unreadable(f.path, err)
			n.digest, n.doubt = unknown.digest, unknown.doubt
			return
		}
		s.fill(n, h)
	})
	return n
}

func (s *Snapshot) fill(n *node, h *handle) {
	f, wanted := n.folder, n.selection
	var git *gitScope
	if wanted.usesGit {
		git = s.scope(f, h)
	}
	candidateOf := func(e *entry) candidate {
		opaque := IsOpaqueName(e.name) && (wanted.named || !s.tracks(f.path, e.name))
		return candidate{e.name, e.kind, opaque, e.name == ".git", git}
	}
	var directories []int
	consider := func(e *entry) {
		c := candidateOf(e)
		switch {
		case e.kind == directory:
			directories = append(directories, len(n.members))
		case e.kind == symlink && (wanted.takes(&c) || wanted.step(&c) != nil && !wanted.excepts(&c)):
			n.links = append(n.links, link{e.name, c, n, e})
		case !wanted.takes(&c):
			return
		}
		n.members = append(n.members, member{entry: e})
	}
	switch {
	case wanted.named:
		for _, i := range f.namedBy(wanted) {
			consider(f.at(i))
		}
	case wanted.shallow:
		for i := range f.files() {
			consider(f.at(i))
		}
	default:
		n.members = make([]member, 0, len(f.entries))
		for i := range f.entries {
			consider(f.at(i))
		}
	}
	if leaf := f.leaf.Load(); leaf != nil && slices.Equal(leaf.members, n.members) {
		n.members, n.digest, n.files = leaf.members, leaf.digest, leaf.files
		return
	}
	s.refresh(f, h, n.members)
	h.close()
	s.Each(len(directories), func(i int) {
		m := &n.members[directories[i]]
		m.node = s.descend(join(f.path, m.name), wanted, candidateOf(m.entry), false)
	})
	n.members = slices.DeleteFunc(n.members, func(m member) bool { return m.kind == directory && !m.node.counts() })
	if s.seal(n); len(directories) == 0 && n.doubt == nil {
		f.leaf.Store(n)
	}
}

// namedBy returns the positions of the entries that the inclusions name.
func (f *folder) namedBy(wanted *selection) []int {
	var positions []int
	for _, r := range wanted.rules {
		if r.exclude {
			continue
		}
		if i, found := f.find(r.segments[0].text); found {
			positions = append(positions, i)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// counts reports whether a directory's node belongs in its parent.
func (n *node) counts() bool {
	return n != nil && (len(n.members) > 0 || n.doubt != nil || n.selection.whole)
}

// seal sums up a node's members.
func (s *Snapshot) seal(n *node) {
	data := make([]byte, 0, 2048)
	for _, m := range n.members {
		data = append(AppendText(data, m.name), byte(m.kind))
		switch {
		case m.node != nil:
			data = append(append(data, 0), m.node.digest[:]...)
			n.files += m.node.files
			if n.doubt == nil {
				n.doubt = m.node.doubt
			}
			for _, l := range m.node.links {
				n.links = append(n.links, link{m.name + "/" + l.path, l.candidate, l.owner, l.entry})
			}
		case m.kind == symlink:
			data = AppendText(append(data, 1), s.portable(m.text))
		default:
			data = append(appendBool(append(data, 1), m.stamp.executable()), m.digest[:]...)
			n.files++
		}
	}
	n.digest = Sum(data)
}

// portable takes the project's own place out of a link's target.
func (s *Scanner) portable(target string) string {
	if paths.Within(s.Root, target) {
		return "\x00" + strings.TrimPrefix(target, s.Root)
	}
	return target
}

// unreadable stands in for what cannot be hashed. Its stamp takes the place of
// its content, so that a fingerprint still notices a change.
func (s *Snapshot) unreadable(path string, cause error) *node {
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathErr.Err
	}
	st, _ := statPath(path)
	if st.kind == special { // its times move with all that passes through it
		st.stamp = stamp{kind: special}
	}
	return &node{digest: Sum(appendStamp(nil, st.stamp)), doubt: fmt.Errorf("%s: %w", s.display(path), cause)}
}

// display returns a path as the user knows it.
func (s *Scanner) display(path string) string {
	if relative, err := filepath.Rel(s.Root, path); err == nil && paths.Within(s.top, path) {
		path = relative
	}
	return filepath.ToSlash(path)
}
