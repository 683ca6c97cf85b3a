package hashing

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hyperfixer/hyperfixer/internal/memo"
)

// folder is one directory as a snapshot saw it. Its listing never changes once
// made, and neither does an entry once it is current.
type folder struct {
	path string
	lone bool // path is that of its only entry

	listOnce sync.Once
	listed   atomic.Bool
	listErr  error
	stamp    stamp
	device   uint64
	vouched  bool    // an equal stamp proves an equal listing
	entries  []entry // sorted by name; for more than a name and a kind, use at
	borrowed *borrowed

	mu sync.Mutex // held while entries are brought up to date

	scopeOnce sync.Once
	scope     *gitScope

	// Most folders meet one selection, whose node then needs no look-up.
	firstSelection atomic.Pointer[selection]
	firstNode      node
	otherNodes     memo.Slots[string, node] // by the selection's key
	// leaf is the latest node of files alone. Globs that overlap often take the same ones.
	leaf atomic.Pointer[node]
}

// entry is a name in a folder, and what is known of its content.
type entry struct {
	name string
	// text is a link's target, a script's first line or all of a .gitignore:
	// what a cached run needs and must not read.
	text    string
	stamp   stamp
	digest  Digest
	kind    kind
	vouched bool // an equal stamp proves an equal digest
	linked  bool
	current bool // checked against the disk by this snapshot
}

func kindOf(mode fs.FileMode) kind {
	switch {
	case mode.IsRegular():
		return regular
	case mode.IsDir():
		return directory
	case mode&fs.ModeSymlink != 0:
		return symlink
	}
	return special
}

func (f *folder) find(name string) (int, bool) {
	low, high := 0, len(f.entries)
	for low < high { // slices.BinarySearchFunc would copy entries that others are updating
		if middle := (low + high) / 2; f.entries[middle].name < name {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(f.entries) && f.entries[low].name == name
}

func (f *folder) directory() string {
	if f.lone {
		return filepath.Dir(f.path)
	}
	return f.path
}

func (f *folder) has(name string) bool {
	_, found := f.find(name)
	return found
}

// join is filepath.Join for a path and a name that are already clean.
func join(dir, name string) string {
	if os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

// handle opens a directory on first need, so that a visit costs one open at most.
type handle struct {
	path   string
	dir    descriptor
	err    error
	opened bool
}

func (h *handle) get() (descriptor, error) {
	if !h.opened {
		h.dir, h.err = openDirectory(h.path)
		h.opened = true
	}
	return h.dir, h.err
}

func (h *handle) close() {
	if h.opened && h.err == nil {
		h.dir.close()
	}
	h.opened = false
}

// folder returns the listed directory at h.
func (s *Snapshot) folder(h *handle) *folder {
	f := s.folders.Get(h.path)
	f.listOnce.Do(func() {
		f.path = h.path
		watched := s.Monitor == nil || s.Monitor.WatchDirectory(f.path) // before it is listed
		if f.listErr = s.list(f, h); !watched || f.listErr != nil {
			s.distrust(f.path, "")
		}
		if f.listErr != nil {
			f.entries, f.borrowed = nil, nil
		}
		f.listed.Store(true)
	})
	return f
}

func (s *Snapshot) folderAt(path string) *folder {
	h := handle{path: path}
	defer h.close()
	return s.folder(&h)
}

// list takes the listing from the index if the directory's stamp vouches for it.
func (s *Snapshot) list(f *folder, h *handle) error {
	dir, err := h.get()
	if err = cmp.Or(s.Overflow(), err); err != nil {
		return err
	}
	defer func() { s.listed.Add(int64(len(f.entries))) }()
	before, err := s.stamped(dir.status())
	if err != nil {
		return err
	}
	f.device = before.device
	s.index().recall(f)
	if f.vouched && f.stamp == before.stamp {
		return nil
	}
	f.stamp = before.stamp
	clock := s.clock()
	found, err := os.ReadDir(f.path)
	if err != nil {
		return err
	}
	after, err := s.stamped(statPath(f.path))
	f.vouched = err == nil && after == before && clock.vouches(after)
	f.entries, f.borrowed = relist(f.entries, found), nil
	s.index().note(f)
	return nil
}

// relist returns the entries found, keeping what was known of each.
func relist(known []entry, found []fs.DirEntry) []entry {
	entries := make([]entry, len(found))
	for i, item := range found {
		entries[i] = entry{name: item.Name(), kind: kindOf(item.Type())}
		for len(known) > 0 && known[0].name < item.Name() {
			known = known[1:]
		}
		if len(known) > 0 && known[0].name == item.Name() && known[0].kind == entries[i].kind {
			entries[i] = known[0]
		}
	}
	return entries
}

// isPrivate reports whether the directory is the engine's own.
func (s *Scanner) isPrivate(path string) bool { return slices.Contains(s.Private, path) }
