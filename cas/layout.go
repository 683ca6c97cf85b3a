package cas

import (
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// folderName is the only entry that the store makes in, or deletes from, the
// directory that it is given. A new format takes a new name.
const folderName = "hyperfixer-store-1"

// Owns reports whether an entry of a cache directory is the store's.
func Owns(name string) bool { return name == folderName }

// layout names the parts of the store's folder.
type layout string

func (l layout) join(name string) string { return filepath.Join(string(l), name) }

func (l layout) lock() string    { return l.join("lock") }
func (l layout) db() string      { return l.join("db") }
func (l layout) damaged() string { return l.join("damaged") }
func (l layout) blobs() string   { return l.join("blobs") }
func (l layout) staged() string  { return l.join("staged") }
func (l layout) evicted() string { return l.join("evicted") }
func (l layout) used() string    { return l.join("used") }

func (l layout) blobFile(name hashing.Digest) string {
	return filepath.Join(l.blobs(), name.String())
}

func (l layout) tombstone(key hashing.Digest) string {
	return filepath.Join(l.evicted(), key.String())
}

// openToAppend opens path for writing, creating it and its folders as needed.
func openToAppend(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
}

func appendToFile(path string, data []byte) error {
	file, err := openToAppend(path)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// listDigests returns the entries of dir that are named by a digest. A folder
// that does not exist has none.
func listDigests(dir string) (map[hashing.Digest]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, ignoreMissing(err)
	}
	named := make(map[hashing.Digest]fs.DirEntry, len(entries))
	for _, entry := range entries {
		if name, err := hex.DecodeString(entry.Name()); err == nil && len(name) == digestSize {
			named[hashing.Digest(name)] = entry
		}
	}
	return named, nil
}

func removeFile(path string) error { return ignoreMissing(os.Remove(path)) }

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
