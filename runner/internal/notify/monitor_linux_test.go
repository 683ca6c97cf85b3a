package notify

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hyperfixer/hyperfixer/hashing"
	"golang.org/x/sys/unix"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatHasNoWatchIsSwept(t *testing.T) {
	for left := range 6 { // the tree needs 5
		root, outside := t.TempDir(), t.TempDir()
		files := []string{filepath.Join(root, "a/f"), filepath.Join(root, "a/b/f")}
		check(t, os.MkdirAll(filepath.Join(root, "a/b"), 0o777))
		for _, file := range files {
			check(t, os.WriteFile(file, nil, 0o666))
		}
		m, err := New(root, t.TempDir())
		check(t, err)
		t.Cleanup(m.Close)
		m.addWatch = func(fd int, path string, mask uint32) (int, error) {
			if len(m.watches) >= left {
				return -1, unix.ENOSPC
			}
			return unix.InotifyAddWatch(fd, path, mask)
		}
		digest := func(s *hashing.Scanner) hashing.Digest {
			return s.Snapshot(t.Context()).Match(root, []string{"**"}).Digest()
		}
		options := hashing.Options{Root: root, Index: filepath.Join(outside, "index")}
		swept := hashing.NewScanner(options)
		options.Monitor = m
		watched := hashing.NewScanner(options)
		for _, file := range files {
			before, link := digest(watched), filepath.Join(t.TempDir(), "link")
			check(t, os.Link(file, link))
			check(t, os.WriteFile(link, []byte("new"), 0o666))
			if got := digest(watched); got == before || got != digest(swept) {
				t.Errorf("with %d watches, a write to %s is missed", left, file)
			}
		}
		if left < 3 && !m.Deaf() {
			t.Errorf("with %d watches for 3 directories, it claims to hear everything", left)
		}
	}
}
