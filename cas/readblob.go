package cas

import (
	"bytes"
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
func (s *Store) ReadBlob(ctx context.Context, blob hashing.Digest, w io.Writer) error {
	source, at, err := s.openBlob(ctx, blob)
	if err != nil {
		return asMiss(err)
	}
	defer func() { _ = source.Close() }()
	buffers := scratches.Get().(*scratch)
	defer scratches.Put(buffers)
	if !at.packed() {
		return copyStream(ctx, blob, source, w, buffers.plain[:])
	}
	content, err := readBlock(blob, source, int(at.length), buffers)
	if err != nil {
		return asMiss(damagedBlob(blob, err))
	}
	_, err = w.Write(content)
	return err
}

// openBlob returns a reader that starts at the blob's compressed bytes.
func (s *Store) openBlob(ctx context.Context, blob hashing.Digest) (io.ReadCloser, location, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	staged := &s.pending.blobs
	at, isStaged := staged.locations[blob]
	if isStaged && at.file == staged.packName && len(staged.pack) > 0 {
		return io.NopCloser(bytes.NewReader(bytes.Clone(staged.pack[at.offset:][:at.length]))), at, nil
	}
	path := staged.files[at.file].path
	if !isStaged {
		value, err := s.lookUp(ctx, rowKey(blobRow, blob))
		if err != nil {
			return nil, at, err
		}
		if at, err = decodeLocation(blob, value); err != nil {
			return nil, at, err
		}
		path = s.root.blobFile(at.file)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, at, damagedBlob(blob, err)
	}
	if _, err := file.Seek(int64(at.offset), io.SeekStart); err != nil {
		return nil, at, errors.Join(err, file.Close())
	}
	return file, at, nil
}

func readBlock(blob hashing.Digest, source io.Reader, length int, buffers *scratch) ([]byte, error) {
	block := buffers.block[:min(length, len(buffers.block))]
	if _, err := io.ReadFull(source, block); err != nil {
		return nil, err
	}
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
