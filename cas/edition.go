package cas

import (
	"os"
	"time"
)

// Edition stands for the state of a store's records. Every commit and every
// eviction makes or removes a file, and so starts another.
type Edition [2]time.Time

// Edition returns the store's. ok is false while it is so young that another
// change might not show, which on the coarsest filesystems is two seconds.
func (s *Store) Edition() (edition Edition, ok bool) {
	for i, dir := range [...]string{s.root.db(), s.root.evicted()} {
		if info, err := os.Stat(dir); err == nil {
			edition[i] = info.ModTime()
		}
	}
	const settled = 2 * time.Second
	return edition, !edition[0].IsZero() && time.Since(edition[0]) > settled && time.Since(edition[1]) > settled
}
