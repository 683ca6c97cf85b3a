package cas

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// update opens the database for writing, runs change and closes it. The caller
// holds the lock.
//
// A writable pebble works on goroutines of its own, where it retries a failed
// write for ever or ends the process. So it runs behind a breaker: the first
// fault stops it dead, which leaves the disk as a kill would, and that pebble
// is built to survive. The price is that its goroutines and files leak.
func (s *Store) update(change func(*pebble.DB) error) error {
	breaker := &breaker{outcome: make(chan error, 1)}
	opts := options(writableFS{lockedFS{s.disk}, breaker}, breaker)
	opts.EventListener.BackgroundError = breaker.trip
	go func() {
		breaker.report(contain(func() error {
			db, err := pebble.Open(s.root.db(), opts)
			if err != nil {
				return err
			}
			// Close waits for a merge of tables that is under way.
			return errors.Join(change(db), db.Close())
		}))
	}()
	err := <-breaker.outcome
	breaker.writing.Lock() // never unlocked: this pebble has made its last change
	return err
}

// breaker is the logger of a writable pebble and the gate to its disk.
type breaker struct {
	panicLogger
	outcome chan error
	writing sync.RWMutex
}

// report passes on the first outcome only.
func (b *breaker) report(err error) {
	select {
	case b.outcome <- err:
	default:
	}
}

// trip reports a fault and never returns.
func (b *breaker) trip(err error) {
	b.report(err)
	select {}
}

func (b *breaker) Fatalf(format string, args ...any) { b.trip(fmt.Errorf(format, args...)) }

// try changes the disk, unless this pebble has been stopped.
func (b *breaker) try(change func() error) error {
	b.writing.RLock()
	defer b.writing.RUnlock()
	return change()
}

// must is try for a change whose failure pebble is not to see.
func (b *breaker) must(change func() error) {
	if err := b.try(change); err != nil {
		b.trip(err)
	}
}

// lockedFS skips pebble's own lock, since the store's lock is held.
type lockedFS struct{ vfs.FS }

func (lockedFS) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

// writableFS sends every change through the breaker, and never syncs: a sync
// costs more than a whole run, and what a power cut tears is only a miss.
type writableFS struct {
	lockedFS
	breaker *breaker
}

func (w writableFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	var file vfs.File
	w.breaker.must(func() (err error) {
		file, err = w.FS.Create(name, category)
		return err
	})
	return unsyncedFile{file, w.breaker}, nil
}

func (w writableFS) ReuseForWrite(oldName, newName string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if err := w.Remove(oldName); err != nil {
		return nil, err
	}
	return w.Create(newName, category)
}

func (w writableFS) OpenDir(name string) (vfs.File, error) {
	dir, err := w.FS.OpenDir(name)
	if err != nil {
		return nil, err
	}
	return unsyncedFile{dir, w.breaker}, nil
}

func (w writableFS) Rename(oldName, newName string) error {
	w.breaker.must(func() error { return w.FS.Rename(oldName, newName) })
	return nil
}

func (w writableFS) Remove(name string) error {
	return w.breaker.try(func() error { return w.FS.Remove(name) })
}

type unsyncedFile struct {
	vfs.File
	breaker *breaker
}

func (f unsyncedFile) Write(data []byte) (int, error) {
	f.breaker.must(func() error {
		_, err := f.File.Write(data)
		return err
	})
	return len(data), nil
}

func (unsyncedFile) Sync() error                    { return nil }
func (unsyncedFile) SyncData() error                { return nil }
func (unsyncedFile) SyncTo(int64) (bool, error)     { return true, nil }
func (unsyncedFile) Preallocate(int64, int64) error { return nil }
