package cas

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/blake3"

	"github.com/hyperfixer/hyperfixer/hashing"
)

var errWrongContent = errors.New("content does not match its digest")

// ReadBlob writes a blob to w and verifies it. A large blob is streamed, so
// after an error whatever w received must be thrown away. Every error but w's
// own matches ErrMiss. Like Get, it leaves the store locked until Release.
func (s *Store) ReadBlob(ctx context.Context, blob hashing.Digest, w io.Writer) (err error) {
	defer func() {
		if err != nil {
			s.lostBlob.Store(true)
		}
	}()
	buffers := scratches.Get().(*scratch)
	defer scratches.Put(buffers)
	block, large, err := s.fetchBlob(ctx, blob, buffers.block[:])
	if err != nil {
		return asMiss(err)
	}
	if large != nil {
		defer large.Close()
		return copyStream(ctx, blob, large, w, buffers.plain[:])
	}
	content, err := decodeBlock(blob, block, buffers)
	if err != nil {
		return asMiss(damagedBlob(blob, err))
	}
	_, err = w.Write(content)
	return err
}

// fetchBlob reads a packed blob's block into buffer, or opens a large blob's file.
func (s *Store) fetchBlob(ctx context.Context, blob hashing.Digest, buffer []byte) (block []byte, large *os.File, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	staged := &s.pending.blobs
	at, isStaged := staged.locations[blob]
	if isStaged && at.file == staged.packName && len(staged.pack) > 0 {
		return append(buffer[:0], staged.pack[at.offset:][:at.length]...), nil, nil
	}
	path := staged.files[at.file].path
	if !isStaged {
		value, err := s.lookUp(ctx, rowKey(blobRow, blob))
		if err != nil {
			return nil, nil, err
		}
		if at, err = decodeLocation(blob, value); err != nil {
			return nil, nil, err
		}
		path = s.root.blobFile(at.file)
	}
	if at.packed() {
		block = buffer[:min(int(at.length), len(buffer))]
		err = s.packs.read(path, block, at.offset)
	} else {
		large, err = os.Open(path)
	}
	if err != nil {
		return nil, nil, damagedBlob(blob, err)
	}
	return block, large, nil
}

// packsKeptOpen is enough for each thread of a restore to stay in its own pack.
const packsKeptOpen = 32

// openPacks holds packs open by path, since opening one costs more than reading a small blob.
type openPacks map[string]*os.File

func (p *openPacks) read(path string, block []byte, offset uint32) (err error) {
	file := (*p)[path]
	if file == nil {
		if file, err = os.Open(path); err != nil {
			return err
		}
		if *p == nil || len(*p) == packsKeptOpen {
			p.close()
			*p = openPacks{}
		}
		(*p)[path] = file
	}
	_, err = file.ReadAt(block, int64(offset))
	return err
}

func (p *openPacks) close() {
	for _, file := range *p {
		_ = file.Close()
	}
	*p = nil
}

func decodeBlock(blob hashing.Digest, block []byte, buffers *scratch) ([]byte, error) {
	// Noise may claim any length, which Decode would allocate.
	if size, err := s2.DecodedLen(block); err != nil || size > largeBlob {
		return nil, errWrongContent
	}
	content, err := s2.Decode(buffers.plain[:], block)
	if err != nil || hashing.Sum(content) != blob {
		return nil, errWrongContent
	}
	return content, nil
}

func copyStream(ctx context.Context, blob hashing.Digest, source io.Reader, w io.Writer, buffer []byte) error {
	hasher := blake3.New()
	stream := io.TeeReader(s2.NewReader(source, s2.ReaderMaxBlockSize(largeBlob)), hasher)
	for ctx.Err() == nil {
		n, readErr := stream.Read(buffer)
		if _, err := w.Write(buffer[:n]); err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			if hashing.Digest(hasher.Sum(nil)) == blob {
				return nil
			}
			readErr = errWrongContent
		}
		if readErr != nil {
			return asMiss(damagedBlob(blob, readErr))
		}
	}
	return asMiss(ctx.Err())
}

func damagedBlob(blob hashing.Digest, cause error) error {
	if !isDamage(cause) {
		return cause
	}
	return damaged(fmt.Errorf("blob %.12s: %w", blob, cause))
}
