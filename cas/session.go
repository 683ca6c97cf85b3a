package cas

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/filelock"
)

// lockPatience is far longer than a healthy process holds the store, and short
// enough that a suspended one does not hang the others.
const lockPatience = 5 * time.Second

// session is the store while it is locked and open for reading.
type session struct {
	lock    *filelock.Lock
	db      *pebble.DB
	evicted map[hashing.Digest]bool
}

// acquire waits for the store's lock. Once a wait has run out, later calls
// only try, so that a stuck holder costs a run one wait and not one a gate.
func (s *Store) acquire(ctx context.Context) (*filelock.Lock, error) {
	lock, err := filelock.Try(s.root.lock())
	if errors.Is(err, filelock.ErrHeld) && !s.stuck {
		bounded, cancel := context.WithTimeout(ctx, s.patience)
		defer cancel()
		lock, err = filelock.Acquire(bounded, s.root.lock())
	}
	s.stuck = errors.Is(err, filelock.ErrHeld) && (s.stuck || ctx.Err() == nil)
	if s.stuck {
		return nil, fmt.Errorf("another process has kept %s for over %v: %w", s.root, s.patience, filelock.ErrHeld)
	}
	return lock, err
}

// lookUp reads a row, opening the store if need be.
func (s *Store) lookUp(ctx context.Context, key []byte) (value []byte, err error) {
	if s.session == nil && s.openErr == nil {
		if err := s.open(ctx); err != nil {
			return nil, s.failSession(ctx, err)
		}
	}
	if s.openErr != nil {
		return nil, s.openErr
	}
	err = contain(func() (err error) {
		value, err = readRow(s.session.db, key)
		return err
	})
	if err != nil && !errors.Is(err, ErrMiss) {
		return nil, s.failSession(ctx, err)
	}
	return value, err
}

// open starts a session. If it fails after locking, the session is left for
// failSession to end.
func (s *Store) open(ctx context.Context) error {
	lock, err := s.acquire(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrMiss
	}
	if err != nil {
		return err
	}
	s.session = &session{lock: lock}
	if s.session.evicted, err = s.root.evictedKeys(); err != nil {
		return err
	}
	opts := options(lockedFS{s.disk}, panicLogger{})
	opts.ReadOnly = true
	err = contain(func() (err error) {
		s.session.db, err = pebble.Open(s.root.db(), opts)
		return err
	})
	if err != nil && (errors.Is(err, pebble.ErrDBDoesNotExist) || !s.root.hasDB()) {
		return ErrMiss
	}
	return err
}

// failSession ends the session after err, and sets the store aside if it is
// damaged. Damage is reported once; reads after it plainly miss.
func (s *Store) failSession(ctx context.Context, err error) error {
	remembered := err
	if s.session != nil && !errors.Is(err, ErrMiss) && isDamage(err) {
		s.session.closeDB()
		err, remembered = errors.Join(damaged(err), s.setAside()), ErrMiss
	}
	s.release()
	if ctx.Err() == nil {
		s.openErr = remembered
	}
	return err
}

func (s *Store) release() {
	s.packs.close()
	if s.session != nil {
		s.session.closeDB()
		_ = s.session.lock.Release() // the descriptor is closed in any case
	}
	s.session, s.openErr = nil, nil
}

func (s *session) closeDB() {
	if s.db != nil {
		_ = contain(s.db.Close) // nothing was written, so nothing can be lost
		s.db = nil
	}
}

func (l layout) hasDB() bool {
	_, err := os.Lstat(l.db())
	return !errors.Is(err, fs.ErrNotExist)
}

// setAside empties the store of all but what is pending, and keeps the last
// damaged database to be looked at. The caller holds the lock.
func (s *Store) setAside() error {
	root := s.root
	if os.RemoveAll(root.damaged()) != nil || os.Rename(root.db(), root.damaged()) != nil {
		if err := os.RemoveAll(root.db()); err != nil {
			return err
		}
	}
	s.pending.blobs.withdraw(root)
	return errors.Join(os.RemoveAll(root.blobs()), os.RemoveAll(root.evicted()))
}
