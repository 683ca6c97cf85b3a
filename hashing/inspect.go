package hashing

import (
	"io/fs"
	"sync"

	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// Absent is the mode of a name that is not there.
const Absent = fs.ModeIrregular

// inspected is a path outside the checkout, as the snapshot found it.
type inspected struct {
	once  sync.Once
	entry Entry
}

// Top is the repository's top, or else the root.
func (s *Scanner) Top() string { return s.top }

// Inspect returns what each name in dir is, without following a link. The
// entries have no Path. What cannot be read has the digest of its stamp.
func (s *Snapshot) Inspect(dir string, names []string) []Entry {
	entries := make([]Entry, len(names))
	if len(names) == 0 {
		return nil
	}
	// A listing settles an absence with no call at all. In the checkout it is at
	// hand; elsewhere it may be long, and pays only for several names.
	const severalNames = 6
	h := handle{path: dir}
	defer h.close()
	if len(names) < severalNames && !paths.Within(s.top, dir) || s.folder(&h).listErr != nil {
		for i, name := range names {
			entries[i] = s.inspectAlone(join(dir, name))
		}
		return entries
	}
	f := s.folder(&h)
	members, places := make([]member, 0, len(names)), make([]int, 0, len(names))
	for i, name := range names {
		if k, found := f.find(name); found {
			members, places = append(members, member{entry: f.at(k)}), append(places, i)
		} else {
			entries[i].Mode = Absent
		}
	}
	s.refresh(f, &h, members)
	for k, m := range members {
		entries[places[k]] = s.describe(m)
	}
	return entries
}

func (s *Snapshot) inspectAlone(path string) Entry {
	found := s.inspected.Get(path)
	found.once.Do(func() {
		if st, err := s.stamped(statPath(path)); err != nil {
			found.entry.Mode = Absent
		} else {
			found.entry = s.describe(s.alone(path, st).members[0])
		}
	})
	return found.entry
}

func (s *Snapshot) describe(m member) Entry {
	switch {
	case m.kind == directory:
		return Entry{Mode: fs.ModeDir}
	case m.node != nil:
		return Entry{Mode: fs.ModeDevice, Digest: m.node.digest}
	}
	e := m.export("")
	e.Target = s.portable(e.Target)
	return e
}

// Names lists a directory, less what wildcards pass over.
func (s *Snapshot) Names(dir string) (names []string, ok bool) {
	f := s.folderAt(dir)
	inside := paths.Within(s.top, dir)
	for i := range f.entries {
		name := f.entries[i].name
		if path := join(dir, name); !IsOpaqueName(name) && !s.isPrivate(path) &&
			(!inside || f.entries[i].kind != directory || !s.folderAt(path).isOpaque()) {
			names = append(names, name)
		}
	}
	return names, f.listErr == nil
}
