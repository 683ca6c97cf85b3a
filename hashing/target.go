package hashing

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// target is where a path leads once its links are followed.
type target struct {
	once sync.Once
	path string
	status
	err error

	fileOnce sync.Once
	node     *node
}

func (s *Snapshot) target(name string) *target {
	t := s.targets.Get(name)
	t.once.Do(func() {
		t.path = name
		if s.followParent(t) {
			return
		}
		resolved, err := filepath.EvalSymlinks(name)
		if t.err = err; err == nil {
			t.path = resolved
			t.status, t.err = s.stamped(statPath(resolved))
		}
	})
	return t
}

// followParent settles a target whose last name is no link with one stat, since
// its neighbours share the way to its directory.
func (s *Snapshot) followParent(t *target) bool {
	dir, name := filepath.Split(t.path)
	if filepath.Separator != '/' || len(dir) < 2 || name == "" {
		return false
	}
	parent := s.target(dir[:len(dir)-1])
	if parent.err != nil || parent.kind != directory {
		return false
	}
	found, err := s.stamped(statPath(join(parent.path, name)))
	if err != nil || found.kind == symlink {
		return false
	}
	t.path, t.status = filepath.Join(parent.path, name), found
	return true
}

// destination returns where a link leads.
func (s *Snapshot) destination(l link) *target {
	// The entry's text saves reading the link again.
	l.owner.folder.mu.Lock()
	current, text := l.entry.current, l.entry.text
	l.owner.folder.mu.Unlock()
	if current && filepath.Separator == '/' {
		if !filepath.IsAbs(text) {
			text = join(l.owner.folder.path, text) // not cleaned: ".." may follow a link
		}
		if to := s.target(text); to.err == nil {
			return to
		}
	}
	return s.target(join(l.owner.folder.path, l.candidate.name))
}

func (t *target) absent() bool {
	return errors.Is(t.err, fs.ErrNotExist) || errors.Is(t.err, syscall.ENOTDIR)
}

// file returns a node that holds the target alone, or nothing if it is absent.
func (t *target) file(s *Snapshot) *node {
	t.fileOnce.Do(func() {
		switch {
		case t.absent():
			t.node = &node{}
		case t.err != nil:
			t.node = s.unreadable(t.path, t.err)
		case t.kind != regular:
			t.node = s.unreadable(t.path, errSpecial)
		default:
			t.node = s.alone(t.path, t.status)
			s.seal(t.node)
		}
	})
	return t.node
}

// alone returns an unsealed node of what has just been stat-ed. The index keeps
// it as a folder of one entry, which spares a listing of directories like /usr/bin.
func (s *Snapshot) alone(name string, now status) *node {
	f := &folder{path: name, lone: true, device: now.device}
	if now.kind != directory {
		s.index().recall(f)
	}
	if len(f.entries) != 1 || f.entries[0].name != filepath.Base(name) || f.entries[0].kind != now.kind {
		f.entries = []entry{{name: filepath.Base(name), kind: now.kind}}
	}
	e := &f.entries[0]
	f.vouched, f.stamp, e.current = false, stamp{}, e.vouched && e.stamp == now.stamp
	h := handle{path: filepath.Dir(name)}
	defer h.close()
	n := &node{folder: f, members: []member{{entry: e}}}
	s.refresh(f, &h, n.members)
	return n
}

// IsFile reports whether the path leads to a regular file.
func (s *Snapshot) IsFile(path string) bool { return s.target(path).kind == regular }

// Shebang returns the words after "#!" in the executable at path, if it is a script.
func (s *Snapshot) Shebang(path string) []string {
	n := s.target(path).file(s)
	if n.files == 0 {
		return nil
	}
	return strings.Fields(strings.TrimPrefix(n.members[0].text, "#!"))
}

// follow adds what the tree's links lead to, and what the links found there
// lead to. A directory's own links are followed once, which ends every loop.
func (s *Snapshot) follow(t *Tree) {
	var seen map[*node]bool
	for i := 0; i < len(t.parts); i++ {
		from := t.parts[i]
		if len(from.node.links) == 0 || seen[from.node] {
			continue
		}
		if seen == nil {
			seen = map[*node]bool{}
		}
		seen[from.node] = true
		found := make([]part, len(from.node.links))
		s.Each(len(found), func(k int) {
			l := from.node.links[k]
			p := part{label: path.Join(from.label, l.path), ambient: from.ambient, linked: true}
			switch to := s.destination(l); {
			case to.kind == directory:
				p.node = s.descend(to.path, l.owner.selection, l.candidate, true)
			case l.owner.selection.takes(&l.candidate):
				p.node, p.single = to.file(s), true
			}
			found[k] = p
		})
		for _, p := range found {
			if p.node != nil {
				t.parts = append(t.parts, p)
			}
		}
	}
}
