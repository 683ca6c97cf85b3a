package remote

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"

	"github.com/klauspost/compress/s2"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
)

const (
	// maxInline is how much of an entry's packs travels in the bundle, with every look-up.
	maxInline = 96 << 10
	// packSize is where a pack of small blobs ends. A larger blob has one of its
	// own, which is then the same in every pass that has the blob.
	packSize  = 512 << 10
	blockSize = 64 << 10
)

// packer turns blobs into an entry. It reads them all before the first request,
// so that the store is never locked while the server is waited for.
type packer struct {
	Entry
	store   *cas.Store
	inlined int

	small   []byte // the open pack's blobs
	members []int

	// spool holds the packs that are not inline, end to end.
	spool *os.File
}

func (p *packer) add(ctx context.Context, place int, digest hashing.Digest) error {
	w := &blobWriter{packer: p}
	if err := p.store.ReadBlob(ctx, digest, w); err != nil {
		return err
	}
	p.Blobs[place] = Blob{digest, w.size}
	if w.large != nil {
		return w.large.finish([]int{place})
	}
	if p.small, p.members = append(p.small, w.head...), append(p.members, place); len(p.small) >= packSize {
		return p.flush()
	}
	return nil
}

// flush ends the open pack.
func (p *packer) flush() error {
	small, members := p.small, p.members
	if p.small, p.members = p.small[:0], nil; members == nil {
		return nil
	}
	stream := bytes.NewBuffer([]byte{}) // not nil, even for an empty blob
	if w := compress(stream); len(small) > 0 {
		if err := errors.Join(w.EncodeBuffer(small), w.Close()); err != nil {
			return err
		}
	}
	if p.inlined+stream.Len() <= maxInline {
		p.inlined += stream.Len()
		p.packs = append(p.packs, pack{members: members, inline: stream.Bytes()})
		return nil
	}
	w, finish, err := p.spooled()
	if err == nil {
		_, err = stream.WriteTo(w)
	}
	if err != nil {
		return err
	}
	return finish(members)
}

func compress(w io.Writer) *s2.Writer {
	return s2.NewWriter(w, s2.WriterConcurrency(1), s2.WriterBlockSize(blockSize))
}

// spooled starts a pack in the spool.
func (p *packer) spooled() (w io.Writer, finish func(members []int) error, err error) {
	if p.spool == nil {
		if p.spool, err = os.CreateTemp("", "hyperfixer-upload"); err != nil {
			return nil, nil, err
		}
		_ = os.Remove(p.spool.Name()) // where that is possible, not even a kill leaves it
	}
	start, err := p.spool.Seek(0, io.SeekCurrent)
	hasher := sha256.New()
	return io.MultiWriter(p.spool, hasher), func(members []int) error {
		end, err := p.spool.Seek(0, io.SeekCurrent)
		p.packs = append(p.packs, pack{members: members, sha256: [sha256.Size]byte(hasher.Sum(nil)), size: end - start})
		return err
	}, err
}

func (p *packer) close() {
	if p.spool != nil {
		_, _ = p.spool.Close(), os.Remove(p.spool.Name())
	}
}

// blobWriter keeps a blob in memory until it proves large.
type blobWriter struct {
	packer *packer
	size   int64
	head   []byte
	large  *largePack
}

type largePack struct {
	*s2.Writer
	finish func(members []int) error
}

func (b *blobWriter) Write(data []byte) (int, error) {
	if b.size += int64(len(data)); b.large != nil {
		return b.large.Write(data)
	}
	if b.head = append(b.head, data...); b.size < packSize {
		return len(data), nil
	}
	b.packer.store.Release() // the blob's file is open, and reading it takes long
	w, finish, err := b.packer.spooled()
	if err != nil {
		return 0, err
	}
	stream := compress(w)
	b.large = &largePack{stream, func(members []int) error { return errors.Join(stream.Close(), finish(members)) }}
	_, err = stream.Write(b.head)
	return len(data), err
}
