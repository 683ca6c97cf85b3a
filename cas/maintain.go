package cas

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// Usage is what a store holds.
type Usage struct {
	Records int `json:"records"`
	Blobs   int `json:"blobs"`
	// Bytes is the size of all its files.
	Bytes int64 `json:"bytes"`
}

// Usage measures the store. It creates nothing.
func (s *Store) Usage(ctx context.Context) (usage Usage, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.release()
	if s.root.hasDB() {
		if _, err = s.lookUp(ctx, rowKey(sizeRow, hashing.Digest{})); s.session != nil {
			err = contain(func() error { return s.session.count(&usage) })
		} else if errors.Is(err, ErrMiss) {
			err = nil
		}
	}
	return usage, errors.Join(err, filepath.WalkDir(string(s.root), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				usage.Bytes += info.Size()
			}
		}
		return ignoreMissing(err)
	}))
}

func (s *session) count(usage *Usage) error {
	return errors.Join(
		scanRows(s.db, blobRow, func(hashing.Digest, []byte) error {
			usage.Blobs++
			return nil
		}),
		scanRows(s.db, recordRow, func(key hashing.Digest, _ []byte) error {
			if !s.evicted[key] {
				usage.Records++
			}
			return nil
		}))
}

// Prune deletes the records last used before usedSince, unless that is zero,
// then the least recently used until maxSize bytes are left (0 for no limit),
// and the blobs that only they needed.
func (s *Store) Prune(ctx context.Context, maxSize int64, usedSince time.Time) error {
	return s.maintain(ctx, func() error {
		if !s.root.hasDB() {
			return nil
		}
		root, keep := s.root, retention{size: maxSize, usedSince: usedSince}
		if maxSize <= 0 {
			keep.size = 1 << 62
		}
		err := s.update(func(db *pebble.DB) error { return trim(db, root, keep) })
		if err != nil && isDamage(err) {
			return errors.Join(damaged(err), s.setAside())
		}
		return err
	})
}

// Clean empties the store. The lock stays, since others may be waiting for it,
// and so do the files that a run in progress has yet to commit.
func (s *Store) Clean(ctx context.Context) error {
	return s.maintain(ctx, func() error {
		return errors.Join(s.setAside(), os.RemoveAll(s.root.damaged()), os.RemoveAll(s.root.used()))
	})
}

// maintain runs change under the lock, if there is a store.
func (s *Store) maintain(ctx context.Context, change func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release()
	lock, err := s.acquire(ctx)
	if err != nil {
		return ignoreMissing(err)
	}
	s.root.sweepStaged(s.now())
	return errors.Join(change(), lock.Release())
}
