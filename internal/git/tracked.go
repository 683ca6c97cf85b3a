package git

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Tracked is the set of paths in a repository's index. It is safe for
// concurrent use.
//
// It errs only towards tracked: for files lately removed from a split index,
// for all below a directory that a sparse index leaves out, and for a clash of
// the 64-bit hashes that it keeps in place of paths.
type Tracked struct {
	seed   maphash.Seed
	paths  hashSet // files, and sparse directories with their slash
	dirs   hashSet
	fold   bool
	sparse bool
}

// Tracked reads the index. A repository without one tracks nothing.
func (r *Repo) Tracked() (*Tracked, error) {
	config := r.readConfig()
	hashSize := 20
	switch config.objectFormat {
	case "", "sha1":
	case "sha256":
		hashSize = 32
	default:
		return nil, fmt.Errorf("%s: object format %q is not supported", r.CommonDir, config.objectFormat)
	}
	t := &Tracked{seed: maphash.MakeSeed(), fold: config.ignoreCase}
	path := filepath.Join(r.GitDir, "index")
	shared, err := t.load(path, hashSize)
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	if err == nil && shared != "" {
		_, err = t.load(filepath.Join(r.GitDir, shared), hashSize)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return t, nil
}

// load adds the paths of one index file, and names the shared one if it is split.
func (t *Tracked) load(path string, hashSize int) (shared string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	index, err := newIndexReader(file, hashSize)
	if err != nil {
		return "", err
	}
	t.paths.reserve(index.count)
	t.dirs.reserve(index.count / 8) // a guess
	var lastDir []byte
	batch := make([]uint64, 0, 512)
	for range index.count {
		name, err := index.next()
		if err != nil {
			return "", err
		}
		if len(name) == 0 {
			continue // stands for an entry of the shared index
		}
		if t.fold {
			name = bytes.ToLower(name)
		}
		t.sparse = t.sparse || name[len(name)-1] == '/'
		if batch = append(batch, maphash.Bytes(t.seed, name)); len(batch) == cap(batch) {
			t.paths.addAll(batch)
			batch = batch[:0]
		}
		if bytes.HasPrefix(name, lastDir) && bytes.IndexByte(name[len(lastDir):], '/') < 0 {
			continue
		}
		lastDir = append(lastDir[:0], name[:bytes.LastIndexByte(name, '/')+1]...)
		t.addParents(name)
	}
	t.paths.addAll(batch)
	return index.sharedIndex()
}

// addParents adds the directories above name that the entries before it have not.
func (t *Tracked) addParents(name []byte) {
	for i := bytes.LastIndexByte(name, '/'); i > 0; i = bytes.LastIndexByte(name[:i], '/') {
		if !t.dirs.add(maphash.Bytes(t.seed, name[:i])) {
			return
		}
	}
}

// Has reports whether path, a slash path from the top, is a tracked file, a
// submodule, or a directory that holds one.
func (t *Tracked) Has(path string) bool {
	if path == "" {
		return t.paths.count > 0
	}
	if t.fold {
		path = strings.ToLower(path)
	}
	if t.sparse {
		for i := range len(path) {
			if path[i] == '/' && t.paths.has(maphash.String(t.seed, path[:i+1])) {
				return true
			}
		}
	}
	hash := maphash.String(t.seed, path)
	return t.dirs.has(hash) || t.paths.has(hash)
}
