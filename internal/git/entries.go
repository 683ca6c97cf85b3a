package git

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// The bits of an entry's mode and flags, from gitformat-index(5).
const (
	modeOffset       = 24
	gitlinkMode      = 0o160000
	assumeValidFlag  = 0x8000
	skipWorktreeFlag = 0x4000 // among the extended flags
)

// Entry is a file or a submodule in an index.
type Entry struct {
	// Path is from the top, with slashes. It is valid only during the visit.
	Path []byte
	// Commit is set for a submodule.
	Commit string
	// Hidden is set if git status would pass over an edit to it.
	Hidden bool
}

// Index returns the path of the work tree's own index.
func (r *Repo) Index() string { return filepath.Join(r.GitDir, "index") }

// Entries visits the entries of an index file; a missing one has none. Of a
// split index it visits both parts, so also what was lately removed.
func (r *Repo) Entries(index string, visit func(Entry)) error {
	hashSize := 20
	if r.readConfig().objectFormat == "sha256" {
		hashSize = 32
	}
	shared, err := visitIndex(index, hashSize, visit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && shared != "" {
		_, err = visitIndex(filepath.Join(r.GitDir, shared), hashSize, visit)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", index, err)
	}
	return nil
}

func visitIndex(path string, hashSize int, visit func(Entry)) (shared string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	index, err := newIndexReader(file, hashSize)
	if err != nil {
		return "", err
	}
	for range index.count {
		var e Entry
		if e.Path, err = index.next(); err != nil {
			return "", err
		}
		object, flags := index.entry[entryStatSize:][:hashSize], index.entry[entryStatSize+hashSize:]
		if binary.BigEndian.Uint32(index.entry[modeOffset:]) == gitlinkMode {
			e.Commit = hex.EncodeToString(object)
		}
		basic, extended := binary.BigEndian.Uint16(flags), binary.BigEndian.Uint16(flags[2:])
		e.Hidden = basic&assumeValidFlag != 0 || basic&extendedFlag != 0 && extended&skipWorktreeFlag != 0
		visit(e)
	}
	return index.sharedIndex()
}
