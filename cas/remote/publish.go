package remote

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
)

// Upload is a record to be shared.
type Upload struct {
	// Label and Data are the entry's. It replaces an entry with the same label.
	Label, Data []byte
	// Blobs are in the store.
	Blobs []hashing.Digest
	// Lead, if it is among them, is packed alone: readers need it to choose an entry.
	Lead hashing.Digest
}

// Publish puts a record first among the entries under a key, its blobs before
// it. It releases the store. Of two writers at once, one's entry may be lost.
func (c *Client) Publish(key hashing.Digest, upload Upload, store *cas.Store) error {
	p := &packer{Entry: Entry{Label: upload.Label, Data: upload.Data}, store: store}
	defer p.close()
	if err := c.pack(p, upload); err != nil {
		return err
	}
	if err := c.sendPacks(p); err != nil {
		return err
	}
	data, err := c.readBundle(&c.writes, key)
	if err != nil && !errors.Is(err, ErrMiss) && !errors.Is(err, errTooLarge) {
		return err
	}
	// What fails its checks is dropped, and so never gains our signature.
	earlier, _ := decodeBundle(key, data, c.options.Secret)
	entries := append([]Entry{p.Entry}, slices.DeleteFunc(earlier, func(e Entry) bool { return bytes.Equal(e.Label, p.Label) })...)
	for n := min(len(entries), maxEntries); n > 0; n-- {
		const serversNotes = 4 << 10
		if data := encodeBundle(key, entries[:n], c.options.Secret); len(data) <= maxBundle-serversNotes {
			body := io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
			return c.do(&c.writes, request{method: http.MethodPut, path: bundlePath(key), body: body})
		}
	}
	return errTooLarge
}

// pack keeps the blobs' order in the entry, though it packs the lead first.
func (c *Client) pack(p *packer, upload Upload) error {
	c.packing.take()
	defer c.packing.free()
	if err := context.Cause(c.writes.ctx); err != nil {
		return err
	}
	defer p.store.Release()
	p.Blobs = make([]Blob, len(upload.Blobs))
	lead := slices.Index(upload.Blobs, upload.Lead)
	if lead >= 0 {
		if err := errors.Join(p.add(c.writes.ctx, lead, upload.Lead), p.flush()); err != nil {
			return err
		}
	}
	for place, blob := range upload.Blobs {
		if place == lead {
			continue
		}
		if err := p.add(c.writes.ctx, place, blob); err != nil {
			return err
		}
	}
	return p.flush()
}

func (c *Client) sendPacks(p *packer) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(packsAtOnce)
	var offset int64
	for _, one := range p.packs {
		if one.inline != nil {
			continue
		}
		body := io.NewSectionReader(p.spool, offset, one.size)
		offset += one.size
		group.Go(func() error {
			if failed.Err() != nil || c.has(&one) {
				return nil
			}
			return c.do(&c.writes, request{method: http.MethodPut, path: one.path(), body: body})
		})
	}
	return group.Wait()
}

// has asks only where the answer can save more than it costs.
func (c *Client) has(p *pack) bool {
	return p.size >= 2*packSize && !c.sawBadPack.Load() && c.do(&c.writes, request{method: http.MethodHead, path: p.path()}) == nil
}
