package hashing

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"
)

// pageSize is how many entries of a shared listing a snapshot copies at a time.
const pageSize = 32

// listing is a long record, decoded once for all later snapshots and never
// written. Without it, each command's end would cost a decoding of the folder
// that holds all the packages.
type listing struct {
	once   sync.Once
	folder folder
	files  []int // the positions of what is no directory
}

// borrowed is a folder's use of a shared listing.
type borrowed struct {
	*listing
	pages []atomic.Pointer[[]entry]
}

// lend gives f the listing in the frame.
func (l *listing) lend(frame []byte, f *folder) {
	l.once.Do(func() {
		decodeFolder(frame, &l.folder, func(n int) []entry { return make([]entry, n) })
		l.files = slices.Collect(l.folder.files())
	})
	f.vouched, f.stamp, f.entries = l.folder.vouched, l.folder.stamp, l.folder.entries
	f.borrowed = &borrowed{l, make([]atomic.Pointer[[]entry], len(f.entries)/pageSize+1)}
}

// at returns the entry at a position, as this snapshot's own to bring up to date.
func (f *folder) at(i int) *entry {
	if f.borrowed == nil || f.entries[i].kind == directory { // a directory's entry is never written
		return &f.entries[i]
	}
	page := &f.borrowed.pages[i/pageSize]
	if page.Load() == nil {
		start := i - i%pageSize
		page.CompareAndSwap(nil, new(slices.Clone(f.entries[start:min(start+pageSize, len(f.entries))])))
	}
	return &(*page.Load())[i%pageSize]
}

// files yields the positions of the entries that are no directories.
func (f *folder) files() iter.Seq[int] {
	return func(yield func(int) bool) {
		if f.borrowed != nil {
			slices.Values(f.borrowed.files)(yield)
			return
		}
		for i := range f.entries {
			if f.entries[i].kind != directory && !yield(i) {
				return
			}
		}
	}
}
