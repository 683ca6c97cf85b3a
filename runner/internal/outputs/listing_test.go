package outputs

import (
	"encoding/binary"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hyperfixer/hyperfixer/hashing"
)

func listingOf(entries ...hashing.Entry) (data []byte) {
	for _, e := range entries {
		data = appendEntry(data, e)
	}
	return data
}

func FuzzListing(f *testing.F) {
	f.Add(listingOf(hashing.Entry{Path: "dist/a", Mode: 0o644}, hashing.Entry{Path: "dist/l", Mode: fs.ModeSymlink, Target: "a"}))
	f.Add(binary.AppendUvarint(make([]byte, 36), 1<<63))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := decode(data)
		if err != nil {
			return
		}
		if again, err := decode(listingOf(entries...)); err != nil || !slices.Equal(again, entries) {
			t.Errorf("%v became %v, %v", entries, again, err)
		}
		for _, e := range entries {
			if e.Mode&^(fs.ModeDir|fs.ModeSymlink|fs.ModePerm) != 0 {
				t.Errorf("the mode %v was accepted", e.Mode)
			}
		}
	})
}

func TestRemoveTornLosesNothing(t *testing.T) {
	const stored = "stored"
	read := func(_ hashing.Digest, w io.Writer) error {
		_, err := io.WriteString(w, stored)
		return err
	}
	for content, torn := range map[string]bool{"": true, "sto": true, stored: false, "mine": false, "stored, and mine": false} {
		root := t.TempDir()
		path := filepath.Join(root, "a")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		listing := listingOf(hashing.Entry{Path: "a", Mode: 0o644}, hashing.Entry{Path: "unwritten", Mode: 0o644})
		if err := RemoveTorn(root, ".", listing, read); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(path); (err != nil) != torn {
			t.Errorf("%q: %v", content, err)
		}
	}
}
