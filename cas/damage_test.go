package cas

import (
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
)

const (
	sampleRecords = 6
	evictedSample = 2
)

// sample returns a store that has every kind of file, and an evicted record.
func sample(t *testing.T) string {
	dir := t.TempDir()
	s := open(t, dir, 0)
	commit(t, s, 0, noise(0, 100), noise(0, 140<<10))
	for n := 1; n < sampleRecords; n++ {
		commit(t, s, n)
	}
	wantHits(t, later(s, 2*useInterval), 0)
	s.Evict(key(evictedSample))
	check(t, s.Commit(t.Context()))
	return dir
}

func readSample(t *testing.T, s *Store) {
	t.Helper()
	defer s.Release()
	for n := range sampleRecords {
		if fetch(t, s, n) == nil && n == evictedSample {
			t.Error("the evicted record is back")
		}
	}
}

// wantRecovery checks that the store takes records again, and soon without warnings.
func wantRecovery(t *testing.T, dir string) {
	t.Helper()
	for range 2 {
		s := open(t, dir, 0)
		put(t, s, 0, noise(0, 100), noise(0, 140<<10))
		if err := s.Commit(t.Context()); err != nil && !errors.Is(err, ErrDamaged) {
			t.Fatal(err)
		}
		wantHits(t, s, 0)
		readSample(t, s)
	}
	commit(t, open(t, dir, 0), 100)
	wantHits(t, open(t, dir, 0), 100)
}

func TestDamageToAnyFileIsAMiss(t *testing.T) {
	edit := func(change func([]byte) []byte) func(string) error {
		return func(path string) error {
			data, err := os.ReadFile(path)
			return errors.Join(err, os.WriteFile(path, change(data), 0o666))
		}
	}
	harms := map[string]func(path string) error{
		"deleted":     os.Remove,
		"emptied":     edit(func([]byte) []byte { return nil }),
		"halved":      edit(func(data []byte) []byte { return data[:len(data)/2] }),
		"cut short":   edit(func(data []byte) []byte { return data[:max(0, len(data)-3)] }),
		"zeroed":      edit(func(data []byte) []byte { return make([]byte, len(data)) }),
		"noise":       edit(func(data []byte) []byte { return noise(1, max(len(data), 64)) }),
		"noise added": edit(func(data []byte) []byte { return append(data, noise(1, 64)...) }),
		"a bit flipped": edit(func(data []byte) []byte {
			if len(data) > 0 {
				data[len(data)/8] ^= 4
			}
			return data
		}),
	}
	healthy := sample(t)
	for path := range files(t, healthy) {
		for name, harm := range harms {
			t.Run(path+" "+name, func(t *testing.T) {
				read := clone(t, healthy)
				check(t, harm(filepath.Join(read, path)))
				written := clone(t, read)
				readSample(t, open(t, read, 0))
				wantRecovery(t, read)
				wantRecovery(t, written)
			})
		}
	}
}

func TestDamageIsReportedOnceAndSetAside(t *testing.T) {
	s := open(t, sample(t), 0)
	tables, err := filepath.Glob(filepath.Join(s.root.db(), "*.sst"))
	check(t, err)
	for _, table := range tables {
		check(t, os.Truncate(table, 10))
	}
	if err := fetch(t, s, 1); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	wantPlainMisses(t, s, 1)
	wantPlainMisses(t, s, 1)
	if len(files(t, s.root.damaged())) == 0 {
		t.Error("the database was not kept")
	}
}

func TestALostBlobIsDamageToItsRecordOnly(t *testing.T) {
	s := open(t, sample(t), 0)
	check(t, os.RemoveAll(s.root.blobs()))
	if err := fetch(t, s, 0); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	wantHits(t, s, 1)
}

func TestAValueInTheWrongRowIsDamage(t *testing.T) {
	s := open(t, sample(t), 0)
	check(t, s.update(func(db *pebble.DB) error {
		value := encodeRecord(key(3), Record{}, s.now())
		return errors.Join(db.Set(rowKey(recordRow, key(1)), value, pebble.NoSync), db.Flush())
	}))
	if err := fetch(t, s, 1); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
}

func TestAFatalErrorOrPanicInPebbleIsAnError(t *testing.T) {
	s := open(t, sample(t), 0)
	if err := s.update(func(*pebble.DB) error { panic("invariant") }); err == nil || !isDamage(err) {
		t.Errorf("panic: got %v", err)
	}
	stopper := &breaker{outcome: make(chan error, 1)}
	go stopper.Fatalf("commit: %v", syscall.ENOSPC)
	if err := <-stopper.outcome; err == nil {
		t.Error("Fatalf reported nothing")
	}
}

// The disk fills up at each of pebble's writes in turn, through enough commits
// to include a merge of tables. It is also what a kill at that write leaves.
func TestAFullDiskLosesOnlyWhatWasBeingWritten(t *testing.T) {
	healthy := sample(t)
	for room, failed := int64(0), true; failed; room++ {
		dir := clone(t, healthy)
		s := open(t, dir, 0)
		var writes atomic.Int64
		s.disk = errorfs.Wrap(vfs.Default, errorfs.InjectorFunc(func(op errorfs.Op) error {
			switch op.Kind {
			case errorfs.OpCreate, errorfs.OpFileWrite, errorfs.OpRename:
				if writes.Add(1) > room {
					return &os.PathError{Op: "write", Path: op.Path, Err: syscall.ENOSPC}
				}
			default:
			}
			return nil
		}))
		s.Evict(key(1))
		var err error
		for n := 10; n < 15 && err == nil; n++ {
			put(t, s, n)
			err = s.Commit(t.Context())
		}
		if failed = err != nil; failed && (!errors.Is(err, syscall.ENOSPC) || errors.Is(err, ErrDamaged)) {
			t.Fatalf("room for %d writes: %v", room, err)
		}
		s = open(t, dir, 0)
		wantPlainMisses(t, s, 1, evictedSample)
		commit(t, s, 20)
		wantHits(t, s, 0, 3, 4, 5, 20)
	}
}

// A folder in the lock file's place refuses even root, as a read-only disk does.
func TestAStoreThatCannotBeWrittenMisses(t *testing.T) {
	s := open(t, sample(t), 0)
	check(t, os.Remove(s.root.lock()))
	check(t, os.Mkdir(s.root.lock(), 0o777))
	if err := fetch(t, s, 1); err == nil || errors.Is(err, ErrDamaged) {
		t.Errorf("Get: got %v", err)
	}
	put(t, s, 10)
	if s.Commit(t.Context()) == nil {
		t.Error("Commit gave no warning")
	}
	check(t, os.Remove(s.root.lock()))
	wantHits(t, s, 0, 1)
}
