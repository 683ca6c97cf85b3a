package runner

import (
	"sync"
	"time"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
)

// shelfLife has records read from the store now and then, which notes their use.
const shelfLife = 10 * time.Minute

// shelf is the records that a watcher has read from one edition of the store.
// It spares an unchanged run the opening of the database.
type shelf struct {
	edition cas.Edition
	made    time.Time
	mu      sync.Mutex
	records map[hashing.Digest]cas.Record
}

// shelfFor returns nil if the store's records cannot be kept at the moment.
func (r *resident) shelfFor(store *cas.Store) *shelf {
	edition, ok := store.Edition()
	if !ok {
		return nil
	}
	s := r.shelf.Load()
	if s == nil || s.edition != edition || time.Since(s.made) > shelfLife {
		s = &shelf{edition: edition, made: time.Now(), records: map[hashing.Digest]cas.Record{}}
		r.shelf.Store(s)
	}
	return s
}

func (s *shelf) get(key hashing.Digest) (cas.Record, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	record, found := s.records[key]
	return record, found
}

func (s *shelf) put(key hashing.Digest, record cas.Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records[key] = record
}
