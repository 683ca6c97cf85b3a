package cas

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/filelock"
)

func TestAnAbsentStoreMissesAndIsNotCreated(t *testing.T) {
	dir := t.TempDir()
	s := open(t, filepath.Join(dir, "cache"), 0)
	wantPlainMisses(t, s, 1)
	s.Evict(key(1))
	check(t, s.Commit(t.Context()))
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("created %v", entries)
	}
}

func TestBlobsOfEverySizeComeBack(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, 0)
	edge := largeBlob - bytes.MinRead
	blobs := [][]byte{make([]byte, 3<<20)}
	for _, size := range []int{0, 1, 1, edge - 1, edge, edge, edge + 1, largeBlob, 1 << 20} {
		blobs = append(blobs, noise(size, size))
	}
	for n := range 20 { // several packs
		blobs = append(blobs, noise(n, 100<<10))
	}
	put(t, s, 1, blobs...)
	wantHits(t, s, 1)
	wantPlainMisses(t, open(t, dir, 0), 1)
	check(t, s.Commit(t.Context()))
	wantHits(t, open(t, clone(t, dir), 0), 1)
}

func TestCloseDropsWhatWasNotCommitted(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, 0)
	put(t, s, 1, noise(1, 1<<20))
	check(t, s.Close())
	wantPlainMisses(t, s, 1)
	if left := files(t, s.root.staged()); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestTheCallersOwnErrorsComeBack(t *testing.T) {
	s := open(t, t.TempDir(), 0)
	for _, size := range []int{10, 1 << 20} {
		content := noise(1, size)
		for _, cause := range []error{io.ErrUnexpectedEOF, os.ErrClosed} {
			broken := io.MultiReader(bytes.NewReader(content), iotest.ErrReader(cause))
			if _, err := s.PutBlob(broken); !errors.Is(err, cause) {
				t.Errorf("PutBlob of %d bytes: got %v, want %v", size, err, cause)
			}
		}
		commit(t, s, 1, content)
		reader, writer := io.Pipe()
		check(t, reader.Close())
		if err := s.ReadBlob(t.Context(), hashing.Sum(content), writer); !errors.Is(err, io.ErrClosedPipe) || errors.Is(err, ErrMiss) {
			t.Errorf("ReadBlob of %d bytes: got %v", size, err)
		}
	}
}

func TestALargeBlobTakesLittleMemory(t *testing.T) {
	s := open(t, t.TempDir(), 0)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	blob, err := s.PutBlob(io.LimitReader(zeros{}, 128<<20))
	check(t, err)
	check(t, s.ReadBlob(t.Context(), blob, io.Discard))
	runtime.ReadMemStats(&after)
	// The race detector makes pools drop their buffers, so count what is held.
	if grown := int64(after.Sys - before.Sys); grown > 32<<20 {
		t.Errorf("memory grew by %d bytes", grown)
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestHitsWriteOnlyAnHourlyNote(t *testing.T) {
	dir := t.TempDir()
	commit(t, open(t, dir, 0), 1, noise(1, 10))
	noon := time.Now().Add(48 * time.Hour).Truncate(time.Hour)
	for _, step := range []struct {
		at       time.Time
		newFiles int
	}{{time.Now(), 0}, {noon, 1}, {noon.Add(time.Minute), 0}, {noon.Add(time.Hour), 1}} {
		before := files(t, dir)
		s := open(t, dir, 0)
		s.now = func() time.Time { return step.at }
		wantHits(t, s, 1)
		check(t, s.Commit(t.Context()))
		after := files(t, dir)
		added := len(after) - len(before)
		maps.DeleteFunc(after, func(path string, _ fileState) bool {
			_, existed := before[path]
			return !existed && filepath.Join(dir, filepath.Dir(path)) == s.root.used()
		})
		if added != step.newFiles || !maps.Equal(before, after) {
			t.Fatalf("at %v: %d files added; before %v, after %v", step.at, added, before, after)
		}
	}
}

func TestManyCommitsLeaveFewFiles(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, 0)
	goroutines := runtime.NumGoroutine()
	for n := range 300 {
		commit(t, s, n)
		if found := files(t, dir); len(found) > 20 {
			t.Fatalf("after %d commits: %v", n, found)
		}
	}
	wantHits(t, s, 0, 150, 299)
	if grown := runtime.NumGoroutine() - goroutines; grown > 10 {
		t.Errorf("%d goroutines leaked", grown)
	}
}

func TestAStuckHolderCostsOneWait(t *testing.T) {
	dir := t.TempDir()
	holder, s := open(t, dir, 0), open(t, dir, 0)
	commit(t, holder, 1)
	commit(t, holder, 2)
	check(t, fetch(t, holder, 1))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Get(cancelled, key(1)); !errors.Is(err, context.Canceled) || !errors.Is(err, ErrMiss) {
		t.Fatalf("cancelled: got %v", err)
	}
	for _, s.patience = range []time.Duration{time.Millisecond, time.Hour} {
		if err := fetch(t, s, 1); !errors.Is(err, filelock.ErrHeld) || errors.Is(err, ErrDamaged) {
			t.Fatalf("got %v", err)
		}
		s.Release()
	}
	s.Evict(key(2))
	if err := s.Commit(t.Context()); !errors.Is(err, filelock.ErrHeld) {
		t.Fatalf("Commit: got %v", err)
	}
	holder.Release()
	wantHits(t, s, 1)
	wantPlainMisses(t, holder, 2)
}

func TestGoroutinesShareAStore(t *testing.T) {
	s := open(t, t.TempDir(), 0)
	var group sync.WaitGroup
	for worker := range 6 {
		group.Go(func() {
			for n := worker * 10; n < worker*10+10; n++ {
				put(t, s, n, noise(n, 100), noise(n, 200<<10))
				wantHits(t, s, n)
				check(t, s.Commit(t.Context()))
				wantHits(t, s, n)
				s.Evict(key(n))
				wantPlainMisses(t, s, n)
			}
		})
	}
	group.Wait()
}
