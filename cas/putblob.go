package cas

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/blake3"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// largeBlob is the size from which a blob is streamed to a file of its own,
// and the size of that stream's blocks.
const largeBlob = 128 << 10

// scratch is the memory needed to compress or expand one small blob.
type scratch struct {
	plain [largeBlob]byte
	block [largeBlob + 64]byte // S2 adds a few bytes to what it cannot compress
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// PutBlob stores the content of r at the next Commit and returns its digest.
// ReadBlob sees it at once. It takes no lock, and little memory at any size.
func (s *Store) PutBlob(r io.Reader) (hashing.Digest, error) {
	buffers := scratches.Get().(*scratch)
	defer scratches.Put(buffers)
	head := bytes.NewBuffer(buffers.plain[:0])
	if _, err := head.ReadFrom(io.LimitReader(r, largeBlob-bytes.MinRead)); err != nil {
		return hashing.Digest{}, err
	}
	if head.Len() == largeBlob-bytes.MinRead {
		return s.putLarge(io.MultiReader(head, r))
	}
	blob, block := hashing.Sum(head.Bytes()), s2.Encode(buffers.block[:], head.Bytes())
	s.mu.Lock()
	defer s.mu.Unlock()
	return blob, s.pending.blobs.addBlock(s.root, blob, block)
}

// Held returns those of the blobs that are committed, and so need no PutBlob.
// It reads none of them: once ReadBlob has met damage it returns nothing, so
// that storing again heals the store. It leaves the lock as it found it.
func (s *Store) Held(ctx context.Context, blobs []hashing.Digest) map[hashing.Digest]bool {
	if s.lostBlob.Load() {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session == nil {
		defer s.release()
	}
	held := map[hashing.Digest]bool{}
	for _, blob := range blobs {
		if _, err := s.lookUp(ctx, rowKey(blobRow, blob)); err == nil {
			held[blob] = true
		}
	}
	return held
}

func (s *Store) putLarge(r io.Reader) (hashing.Digest, error) {
	file, err := openToAppend(s.root.newStagedPath())
	if err != nil {
		return hashing.Digest{}, err
	}
	hasher := blake3.New()
	stream := s2.NewWriter(file, s2.WriterConcurrency(1), s2.WriterBlockSize(largeBlob))
	_, err = io.Copy(io.MultiWriter(hasher, stream), r)
	err = errors.Join(err, stream.Close())
	size, seekErr := file.Seek(0, io.SeekEnd)
	if err := errors.Join(err, seekErr, file.Close()); err != nil {
		_ = os.Remove(file.Name()) // else a later sweep does it
		return hashing.Digest{}, err
	}
	blob := hashing.Digest(hasher.Sum(nil))
	s.mu.Lock()
	defer s.mu.Unlock()
	return blob, s.pending.blobs.addFile(blob, stagedFile{file.Name(), size})
}
