package cas

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTrimDropsTheLeastRecentlyUsed(t *testing.T) {
	const maxSize = 1 << 20
	for _, blobSize := range []int{90 << 10, 200 << 10} {
		dir := t.TempDir()
		for n := range 30 {
			s := later(open(t, dir, maxSize), time.Duration(n)*2*time.Hour)
			if n > 0 {
				wantHits(t, s, 0)
			}
			commit(t, s, n, noise(n, blobSize))
			if size := sizeOf(t, dir); size > maxSize {
				t.Fatalf("%d bytes after %d commits", size, n)
			}
		}
		s := open(t, dir, maxSize)
		wantHits(t, s, 0, 28, 29)
		wantPlainMisses(t, s, 1, 2, 15)
	}
}

func TestTrimShrinksTheDatabase(t *testing.T) {
	const maxSize = 256 << 10
	dir := t.TempDir()
	s := open(t, dir, maxSize)
	for n := range 5000 {
		if put(t, s, n); n%100 == 99 {
			check(t, s.Commit(t.Context()))
			if size := sizeOf(t, dir); size > maxSize {
				t.Fatalf("%d bytes after %d records", size, n)
			}
		}
	}
	wantHits(t, s, 4500, 4999)
	wantPlainMisses(t, s, 0, 3000)
}

func TestTrimKeepsABlobThatANewerRecordShares(t *testing.T) {
	s := open(t, t.TempDir(), 1<<20)
	shared := noise(-1, 200<<10)
	for n := range 10 {
		commit(t, s, n, shared, noise(n, 200<<10))
		wantHits(t, s, n)
	}
	wantPlainMisses(t, s, 0)
}

func TestAnOversizedRecordDoesNotEmptyTheStore(t *testing.T) {
	s := open(t, t.TempDir(), 1<<20)
	commit(t, s, 1, noise(1, 100))
	commit(t, s, 2, noise(2, 2<<20))
	wantHits(t, s, 1)
	wantPlainMisses(t, s, 2)
}

func TestOrphanedBlobsAreTrimmed(t *testing.T) {
	const maxSize = 1 << 20
	dir := t.TempDir()
	s := open(t, dir, maxSize)
	for n := range 30 {
		_, err := s.PutBlob(bytes.NewReader(noise(n, 100<<10+n<<12)))
		check(t, err)
		check(t, s.Commit(t.Context()))
	}
	if size := sizeOf(t, dir); size > maxSize {
		t.Errorf("%d bytes are left", size)
	}
}

func TestStagedFilesOutliveATrimButNotADay(t *testing.T) {
	dir := t.TempDir()
	slow, dead, s := open(t, dir, 0), open(t, dir, 0), open(t, dir, 1)
	put(t, slow, 1, noise(1, 200<<10))
	put(t, dead, 2, noise(2, 200<<10))
	commit(t, s, 3)
	check(t, slow.Commit(t.Context()))
	wantHits(t, s, 1)
	commit(t, later(s, leftoverAge+time.Hour), 4)
	if left := files(t, s.root.staged()); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestOldNotesOfUseAreDeleted(t *testing.T) {
	s := open(t, t.TempDir(), 0)
	commit(t, s, 1)
	for hour := range useFilesKept + 5 {
		wantHits(t, later(s, time.Duration(hour+2)*time.Hour), 1)
		check(t, s.Commit(t.Context()))
	}
	if count := len(files(t, s.root.used())); count != useFilesKept {
		t.Errorf("%d files of notes", count)
	}
}

func TestOtherFilesInTheDirectoryAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	theirs := []string{"lock", "LOCK", "000005.sst", "db/000002.log", "blobs/" + key(1).String(), "damaged/a"}
	for _, name := range theirs {
		check(t, appendToFile(filepath.Join(dir, name), []byte(name)))
	}
	s := open(t, dir, 1)
	commit(t, s, 1, noise(1, 1<<20))
	check(t, s.setAside())
	for _, name := range theirs {
		if content, err := os.ReadFile(filepath.Join(dir, name)); string(content) != name {
			t.Errorf("%s: %q, %v", name, content, err)
		}
	}
}
