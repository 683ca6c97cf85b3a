package remote

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sync/errgroup"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
)

const (
	// usualBundle is how much of a bundle every connection may read at once.
	usualBundle = 256 << 10
	// packsAtOnce is how many of one entry's packs are under way.
	packsAtOnce = 16
)

var (
	errTooLarge  = fmt.Errorf("a record is larger than %d MiB", maxBundle>>20)
	errWrongBlob = errors.New("a blob does not match its digest")
)

// Fetch returns the entries under a key, the latest first. A miss has none, and no error.
func (c *Client) Fetch(key hashing.Digest) ([]Entry, error) {
	data, err := c.readBundle(&c.reads, key)
	if errors.Is(err, ErrMiss) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return decodeBundle(key, data, c.options.Secret)
}

func bundlePath(key hashing.Digest) string { return "ac/" + address(key).String() }

// readBundle's bytes are no progress, since nothing says yet how many are due.
func (c *Client) readBundle(l *lane, key hashing.Digest) ([]byte, error) {
	var data bytes.Buffer
	err := c.do(l, request{method: http.MethodGet, path: bundlePath(key), read: func(body io.Reader) error {
		if n, err := data.ReadFrom(io.LimitReader(body, usualBundle)); err != nil || n < usualBundle {
			return err
		}
		c.largeBundles.take()
		defer c.largeBundles.free()
		if _, err := data.ReadFrom(io.LimitReader(body, maxBundle+1-usualBundle)); err != nil || data.Len() <= maxBundle {
			return err
		}
		return errTooLarge
	}})
	return data.Bytes(), err
}

// Download puts the wanted blobs of an entry into the store, each one verified.
// It asks the server only for what neither the bundle nor the store holds.
func (c *Client) Download(e *Entry, store *cas.Store, wanted func(hashing.Digest) bool) error {
	var distant []hashing.Digest
	for _, p := range e.packs {
		for _, i := range p.members {
			if p.inline == nil && wanted(e.Blobs[i].Digest) {
				distant = append(distant, e.Blobs[i].Digest)
			}
		}
	}
	held := store.Held(c.reads.ctx, distant)
	needed := func(blob hashing.Digest) bool { return wanted(blob) && !held[blob] }
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(packsAtOnce)
	for _, p := range e.packs {
		if !slices.ContainsFunc(p.members, func(i int) bool { return needed(e.Blobs[i].Digest) }) {
			continue
		}
		unpack := func(stream io.Reader) error { return e.unpack(&p, stream, store, needed) }
		group.Go(func() error {
			switch {
			case failed.Err() != nil:
				return nil
			case p.inline != nil:
				return unpack(bytes.NewReader(p.inline))
			}
			return c.readPack(&p, unpack)
		})
	}
	return group.Wait()
}

func (c *Client) readPack(p *pack, unpack func(io.Reader) error) error {
	return c.do(&c.reads, request{method: http.MethodGet, path: p.path(), read: func(body io.Reader) error {
		started, hasher := time.Now(), sha256.New()
		stream := io.TeeReader(io.LimitReader(body, p.size), io.MultiWriter(hasher, &c.patience))
		err := unpack(stream)
		if err == nil {
			_, err = io.Copy(io.Discard, stream)
		}
		if err == nil && [sha256.Size]byte(hasher.Sum(nil)) != p.sha256 {
			err = errWrongBlob
		}
		if err != nil && c.reads.ctx.Err() == nil {
			c.sawBadPack.Store(true)
			c.patience.charge(time.Since(started)) // it was no progress after all
		}
		return err
	}})
}

// unpack expands no more than the sizes that the entry gives. A wrong blob is
// stored under its true digest, where no record looks for it.
func (e *Entry) unpack(p *pack, stream io.Reader, store *cas.Store, needed func(hashing.Digest) bool) error {
	plain := s2.NewReader(stream, s2.ReaderMaxBlockSize(blockSize))
	for _, i := range p.members {
		blob := e.Blobs[i]
		var err error
		got := blob.Digest
		if needed(blob.Digest) {
			got, err = store.PutBlob(io.LimitReader(plain, blob.Size))
		} else {
			err = plain.Skip(blob.Size)
		}
		if err != nil {
			return fmt.Errorf("a blob could not be taken: %w", err)
		} else if got != blob.Digest {
			return errWrongBlob
		}
	}
	return nil
}
