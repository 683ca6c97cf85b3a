package git

import (
	"hash/maphash"
	"os"
	"path/filepath"
	"testing"
)

// indexOf returns an index of one entry, "a/b", with a cache-tree extension.
func indexOf(version byte, name string) []byte {
	data := append([]byte{'D', 'I', 'R', 'C', 0, 0, 0, version, 0, 0, 0, 1}, make([]byte, entryStatSize+20)...)
	data = append(data, "\x00\x03"+name+"TREE\x00\x00\x00\x08whatever"...)
	return append(data, make([]byte, 20)...)
}

func FuzzIndex(f *testing.F) {
	path := filepath.Join(f.TempDir(), "index")
	load := func(tb testing.TB, data []byte, fold bool) (*Tracked, string, error) {
		check(tb, os.WriteFile(path, data, 0o600))
		tracked := &Tracked{seed: maphash.MakeSeed(), fold: fold}
		shared, err := tracked.load(path, 20)
		return tracked, shared, err
	}
	for _, seed := range [][]byte{indexOf(2, "a/b\x00\x00\x00\x00\x00\x00\x00"), indexOf(4, "\x00a/b\x00")} {
		if tracked, _, err := load(f, seed, false); err != nil || !tracked.Has("a/b") {
			f.Fatalf("the seed %q is not read: %v", seed, err)
		}
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, data []byte, fold bool) {
		tracked, shared, err := load(t, data, fold)
		if err == nil && (shared != "" && shared != filepath.Base(shared) || tracked.Has("a/b") && !tracked.Has("a")) {
			t.Errorf("a shared index %q, or a file without its folder", shared)
		}
	})
}
