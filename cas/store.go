// Package cas is the cache on disk: records by action key and blobs by the
// digest of their content. Many processes can share a store. Whatever goes
// wrong with it, a reader sees what was stored or a miss.
package cas

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/hyperfixer/hyperfixer/hashing"
)

var (
	// ErrMiss matches every error of Get. It is returned bare for what is simply
	// not stored, and wrapped with the cause when the store could not be read.
	ErrMiss = errors.New("not in the cache")
	// ErrDamaged matches errors caused by stored data that is corrupt or lost.
	ErrDamaged = errors.New("cache is damaged")
)

// Record is what is stored under an action key.
type Record struct {
	// Data is opaque to the store.
	Data []byte
	// Blobs are kept for as long as the record is.
	Blobs []hashing.Digest
}

// Store is a cache directory. Its methods are safe for concurrent use.
type Store struct {
	root     layout
	maxSize  int64
	now      func() time.Time
	disk     vfs.FS
	patience time.Duration

	mu      sync.Mutex
	session *session  // nil unless the store is locked and open
	openErr error     // why it is not, remembered until Release
	stuck   bool      // the last wait for the lock ran out
	packs   openPacks // until Release
	pending pending
	// lostBlob is set once a blob could not be read, and Held then vouches for none.
	lostBlob atomic.Bool
	used     []hashing.Digest // hits not yet noted
	// unmarked holds evicted keys for which no tombstone could be written.
	unmarked map[hashing.Digest]error
}

// pending is what the next Commit writes.
type pending struct {
	records map[hashing.Digest][]byte // encoded; nil for an eviction
	blobs   staging
}

// New returns the store in dir, which Commit trims to maxSize bytes (0 for no
// limit). It does no I/O.
func New(dir string, maxSize int64) *Store {
	return &Store{
		root:     layout(filepath.Join(dir, folderName)),
		maxSize:  maxSize,
		now:      time.Now,
		disk:     vfs.Default,
		patience: lockPatience,
	}
}

// Get returns the record under key, or an error that matches ErrMiss. It
// leaves the store locked against other processes until Release.
func (s *Store) Get(ctx context.Context, key hashing.Digest) (Record, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	value, err := s.findRecord(ctx, key)
	if err != nil {
		return Record{}, asMiss(err)
	}
	record, written, err := decodeRecord(key, value)
	if err != nil {
		return Record{}, asMiss(err)
	}
	if s.now().Sub(written) >= useInterval {
		s.used = append(s.used, key)
	}
	return record, nil
}

func (s *Store) findRecord(ctx context.Context, key hashing.Digest) ([]byte, error) {
	value, buffered := s.pending.records[key]
	if value != nil {
		return value, nil
	}
	if buffered || s.unmarked[key] != nil {
		return nil, ErrMiss
	}
	value, err := s.lookUp(ctx, rowKey(recordRow, key))
	if err == nil && s.session.evicted[key] {
		return nil, ErrMiss
	}
	return value, err
}

// Put stores record under key at the next Commit. Get sees it at once.
func (s *Store) Put(key hashing.Digest, record Record) {
	value := encodeRecord(key, record, s.now())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.buffer(key, value)
}

func (s *Store) buffer(key hashing.Digest, value []byte) {
	if s.pending.records == nil {
		s.pending.records = map[hashing.Digest][]byte{}
	}
	s.pending.records[key] = value
}

// Release lets other processes use the store. What is buffered stays so, and
// the next read opens the store again.
func (s *Store) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release()
}

// Close releases the store and drops what was not committed, evictions apart.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release()
	err := s.dropPending()
	if len(s.unmarked) > 0 {
		err = errors.Join(err, s.lockAndWrite(context.Background()))
	}
	return err
}

func (s *Store) dropPending() error {
	err := s.pending.blobs.discard()
	s.pending = pending{}
	return err
}

func asMiss(err error) error {
	if errors.Is(err, ErrMiss) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrMiss, err)
}

func damaged(cause error) error { return fmt.Errorf("%w: %w", ErrDamaged, cause) }
