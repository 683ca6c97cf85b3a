package cas

import (
	"errors"
	"fmt"
	"os"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// Evict removes the record under key.
//
// An eviction must outlive a kill, a stuck lock, a full disk and a database
// that loses its latest write. So it is at once marked by an empty file, a
// tombstone, which needs no lock and hides the record from every reader.
func (s *Store) Evict(key hashing.Digest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending.records[key] != nil {
		delete(s.pending.records, key)
	}
	if s.session != nil {
		s.session.evicted[key] = true
	}
	if _, err := os.Lstat(s.root.tombstone(key)); err == nil || !s.root.hasDB() {
		return
	}
	s.buffer(key, nil)
	if err := appendToFile(s.root.tombstone(key), nil); err != nil {
		if s.unmarked == nil {
			s.unmarked = map[hashing.Digest]error{}
		}
		s.unmarked[key] = err
	}
}

func (l layout) evictedKeys() (map[hashing.Digest]bool, error) {
	tombstones, err := listDigests(l.evicted())
	keys := make(map[hashing.Digest]bool, len(tombstones))
	for key := range tombstones {
		keys[key] = true
	}
	return keys, err
}

// unmarkedError says why an eviction has no tombstone, or is nil if all have one.
func (s *Store) unmarkedError() error {
	for _, err := range s.unmarked {
		return fmt.Errorf("cannot mark a cached pass as failed: %w", err)
	}
	return nil
}

// enforceEvictions empties the store if an eviction has no tombstone. The
// caller holds the lock.
func (s *Store) enforceEvictions() error {
	cause := s.unmarkedError()
	if cause == nil {
		return nil
	}
	err := s.setAside()
	if !s.root.hasDB() {
		s.unmarked = nil
	}
	return errors.Join(cause, err)
}
