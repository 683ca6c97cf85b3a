package cas

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// packSize is where a pack of small blobs is cut. A file costs more than a
// small blob's bytes do, but a pack is kept whole while any blob in it is.
const packSize = 512 << 10

// staging holds the blobs that await a commit. Their files lie apart from the
// committed ones, where another process's trim would take them for garbage.
type staging struct {
	locations map[hashing.Digest]location
	files     map[hashing.Digest]stagedFile // by the name they will have
	pack      []byte                        // the pack being filled
	packName  hashing.Digest
}

type stagedFile struct {
	path string
	size int64
}

func randomName() (name hashing.Digest) {
	for i := 0; i < len(name); i += 8 {
		binary.LittleEndian.PutUint64(name[i:], rand.Uint64())
	}
	return name
}

func (l layout) newStagedPath() string { return filepath.Join(l.staged(), randomName().String()) }

func (s *staging) has(blob hashing.Digest) bool {
	_, found := s.locations[blob]
	return found
}

func (s *staging) locate(blob hashing.Digest, at location) {
	if s.locations == nil {
		s.locations = map[hashing.Digest]location{}
		s.files = map[hashing.Digest]stagedFile{}
	}
	s.locations[blob] = at
}

// addBlock adds a small blob, compressed, to the open pack.
func (s *staging) addBlock(root layout, blob hashing.Digest, block []byte) error {
	if s.has(blob) {
		return nil
	}
	if len(s.pack)+len(block) > packSize {
		if err := s.cutPack(root); err != nil {
			return err
		}
	}
	if len(s.pack) == 0 {
		s.packName = randomName()
	}
	s.locate(blob, location{file: s.packName, offset: uint32(len(s.pack)), length: uint32(len(block))})
	s.pack = append(s.pack, block...)
	return nil
}

// addFile adopts the file of a large blob.
func (s *staging) addFile(blob hashing.Digest, file stagedFile) error {
	if s.has(blob) {
		return removeFile(file.path)
	}
	s.locate(blob, location{file: blob})
	s.files[blob] = file
	return nil
}

func (s *staging) cutPack(root layout) error {
	if len(s.pack) == 0 {
		return nil
	}
	path := root.newStagedPath()
	if err := appendToFile(path, s.pack); err != nil {
		_ = os.Remove(path) // else a later sweep does it
		return err
	}
	s.files[s.packName] = stagedFile{path, int64(len(s.pack))}
	s.pack = s.pack[:0]
	return nil
}

// publish moves the files among the committed ones and returns their size. The
// caller holds the lock.
func (s *staging) publish(root layout) (size int64, err error) {
	if err := s.cutPack(root); err != nil || len(s.files) == 0 {
		return 0, err
	}
	if err := os.MkdirAll(root.blobs(), 0o777); err != nil {
		return 0, err
	}
	for name, file := range s.files {
		// A file that was deleted meanwhile makes its blobs miss, and no more.
		if err := os.Rename(file.path, root.blobFile(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
		size += onDisk(file.size)
	}
	return size, nil
}

// withdraw undoes publish, for the files that it has moved.
func (s *staging) withdraw(root layout) {
	for name, file := range s.files {
		if _, err := os.Lstat(file.path); err != nil {
			_ = os.Rename(root.blobFile(name), file.path) // else its blobs miss
		}
	}
}

// discard deletes the files that were not published.
func (s *staging) discard() (err error) {
	for _, file := range s.files {
		err = errors.Join(err, removeFile(file.path))
	}
	return err
}

// onDisk rounds a file's size up to the usual block.
func onDisk(size int64) int64 {
	const block = 4 << 10
	return (size + block - 1) / block * block
}
