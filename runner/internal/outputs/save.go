package outputs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// worthAsking is about as many small files as can be stored in the time that opening the store takes.
const worthAsking = 64

// Site is a gate's outputs as they are on disk.
type Site struct {
	*hashing.Snapshot
	Dir  string // the gate's
	Tree *hashing.Tree
	// Held, if set, tells which blobs Save need not store again.
	Held func([]hashing.Digest) map[hashing.Digest]bool
}

// Save stores the outputs, and returns their blobs, the listing first.
func (s Site) Save(put func(io.Reader) (hashing.Digest, error)) ([]hashing.Digest, error) {
	listing, err := put(bytes.NewReader(Encode(s.Tree)))
	if err != nil {
		return nil, err
	}
	blobs := []hashing.Digest{listing}
	var files []hashing.Entry
	stored := map[hashing.Digest]bool{}
	for e := range s.Tree.Entries() {
		// It would lead into this checkout from any other.
		if e.Mode == fs.ModeSymlink && paths.Within(s.Root, e.Target) {
			return nil, fmt.Errorf("the output %s is a link to an absolute path in the project", e.Path)
		}
		if e.Mode.IsRegular() && !stored[e.Digest] {
			stored[e.Digest], files, blobs = true, append(files, e), append(blobs, e.Digest)
		}
	}
	if s.Held != nil && len(files) >= worthAsking {
		held := s.Held(blobs[1:])
		files = slices.DeleteFunc(files, func(e hashing.Entry) bool { return held[e.Digest] })
	}
	errs := make([]error, len(files))
	s.Each(len(files), func(i int) { errs[i] = saveFile(filepath.Join(s.Dir, files[i].Path), files[i].Digest, put) })
	return blobs, first(errs)
}

func saveFile(path string, want hashing.Digest, put func(io.Reader) (hashing.Digest, error)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	got, err := put(file)
	if err == nil && got != want {
		return errors.New(path + " changed while it was stored")
	}
	return err
}

func first(errs []error) error {
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

// LeadsOut reports whether a link among the outputs leads to something that is
// not. Their listing then does not say all that a dependent will find there.
func (s Site) LeadsOut() bool {
	for e := range s.Tree.Entries() {
		if e.Mode != fs.ModeSymlink {
			continue
		}
		target := hashing.Entry{Path: filepath.Join(filepath.Dir(e.Path), e.Target)}
		if filepath.IsAbs(e.Target) || !s.Tree.Selects(s.Dir, target) {
			return true
		}
	}
	return false
}
