package outputs

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/hyperfixer/hyperfixer/hashing"
)

var (
	errCutShort = errors.New("the file ends early")
	errDiffers  = errors.New("the file has other content")
)

// RemoveTorn removes the files that a killed restoration of a listing left cut
// short. Only a file that is the start of its stored content goes, so nothing is
// lost. dir is the gate's, from the root.
func RemoveTorn(rootDir, dir string, listing []byte, read func(hashing.Digest, io.Writer) error) error {
	entries, err := decode(listing)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(rootDir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, e := range entries {
		if name := filepath.Join(dir, e.Path); e.Mode.IsRegular() && isTorn(root, name, e.Digest, read) {
			err = errors.Join(err, root.Remove(name))
		}
	}
	return err
}

func isTorn(root *os.Root, name string, blob hashing.Digest, read func(hashing.Digest, io.Writer) error) bool {
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(read(blob, comparer{file}), errCutShort)
}

// comparer takes what its file should hold, and fails where the file does not.
type comparer struct{ file io.Reader }

func (c comparer) Write(want []byte) (int, error) {
	got := make([]byte, len(want))
	switch n, err := io.ReadFull(c.file, got); {
	case !bytes.Equal(got[:n], want[:n]):
		return 0, errDiffers
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return 0, errCutShort
	default:
		return n, err
	}
}
