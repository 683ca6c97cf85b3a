package cas

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/hashing"
)

func key(n int) hashing.Digest { return hashing.Sum(fmt.Append(nil, n)) }

// noise returns bytes that do not compress, the same for the same seed.
func noise(seed, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8(key(seed)).Read(data)
	return data
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string, maxSize int64) *Store {
	s := New(dir, maxSize)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// later moves the store's clock ahead.
func later(s *Store, by time.Duration) *Store {
	s.now = func() time.Time { return time.Now().Add(by) }
	return s
}

// put buffers record n with the given blobs.
func put(t testing.TB, s *Store, n int, blobs ...[]byte) {
	t.Helper()
	record := Record{Data: noise(n, 200)}
	for _, content := range blobs {
		blob, err := s.PutBlob(bytes.NewReader(content))
		check(t, err)
		record.Blobs = append(record.Blobs, blob)
	}
	s.Put(key(n), record)
}

func commit(t testing.TB, s *Store, n int, blobs ...[]byte) {
	t.Helper()
	put(t, s, n, blobs...)
	check(t, s.Commit(t.Context()))
}

// fetch reads record n and its blobs. Wrong data, or an error that is no miss,
// fails the test.
func fetch(t testing.TB, s *Store, n int) error {
	t.Helper()
	record, err := s.Get(t.Context(), key(n))
	if err == nil && !bytes.Equal(record.Data, noise(n, 200)) {
		t.Errorf("record %d has wrong data", n)
	}
	for _, blob := range record.Blobs {
		var content bytes.Buffer
		if err = s.ReadBlob(t.Context(), blob, &content); err != nil {
			break
		}
		if hashing.Sum(content.Bytes()) != blob {
			t.Errorf("record %d has a wrong blob", n)
		}
	}
	if err != nil && !errors.Is(err, ErrMiss) {
		t.Errorf("record %d: %v is not a miss", n, err)
	}
	return err
}

func wantHits(t testing.TB, s *Store, ns ...int) {
	t.Helper()
	defer s.Release()
	for _, n := range ns {
		if err := fetch(t, s, n); err != nil {
			t.Fatalf("record %d: %v", n, err)
		}
	}
}

func wantPlainMisses(t testing.TB, s *Store, ns ...int) {
	t.Helper()
	defer s.Release()
	for _, n := range ns {
		if err := fetch(t, s, n); err == nil || err.Error() != ErrMiss.Error() {
			t.Fatalf("record %d: got %v, want a plain miss", n, err)
		}
	}
}

type fileState struct {
	size     int64
	modified int64
}

// files returns every file under dir by its relative path.
func files(t testing.TB, dir string) map[string]fileState {
	t.Helper()
	found := map[string]fileState{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			found[filepath.FromSlash(path)] = fileState{info.Size(), info.ModTime().UnixNano()}
		}
		return err
	}))
	return found
}

func sizeOf(t testing.TB, dir string) (size int64) {
	t.Helper()
	for _, file := range files(t, dir) {
		size += file.size
	}
	return size
}

func clone(t testing.TB, dir string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), "the cäche")
	check(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}
