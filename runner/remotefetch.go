package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/cas/remote"
	"github.com/hyperfixer/hyperfixer/hashing"
)

// maxIndexBlob bounds the blobs that are read into memory: sets, facts and listings.
const maxIndexBlob = 64 << 20

var errBadRecord = errors.New("it is malformed")

// offer is a pass that the server holds.
type offer struct {
	variant
	entry  *remote.Entry
	record cas.Record
	parsed *pass
}

// fetch brings the pass that fits the task, if the server has one, into the store.
func (s *remoteCache) fetch(ctx context.Context, t *task) error {
	entries, err := s.client.Fetch(t.key)
	if err != nil {
		return err
	}
	for i := range entries {
		o, err := s.readOffer(&entries[i])
		fits := false
		if err == nil {
			fits, err = s.fits(ctx, t, o)
		}
		if fits {
			return s.accept(t, o)
		} else if err != nil {
			s.complain(fmt.Errorf("a record for %s is not used: %w", t.Gate.Name, err))
		}
	}
	return nil
}

func (s *remoteCache) readOffer(e *remote.Entry) (*offer, error) {
	if len(e.Label) != variantSize {
		return nil, errBadRecord
	}
	o := &offer{variant: decodeVariant(e.Label), entry: e, record: cas.Record{Data: e.Data}}
	var total int64
	for _, blob := range e.Blobs {
		o.record.Blobs, total = append(o.record.Blobs, blob.Digest), total+blob.Size
	}
	if o.parsed = decodePass(o.record); o.parsed == nil || o.thoroughness > complete {
		return nil, errBadRecord
	}
	if total > s.run.project.Config.CacheMaxSize {
		return nil, errors.New("it is larger than cache.maxSize")
	}
	indexes := []hashing.Digest{o.set, o.parsed.product()}
	if o.parsed.Facts > 0 {
		indexes = append(indexes, o.parsed.blob(o.parsed.Facts))
	}
	if slices.ContainsFunc(e.Blobs, func(b remote.Blob) bool { return b.Size > maxIndexBlob && slices.Contains(indexes, b.Digest) }) ||
		o.set != (hashing.Digest{}) && !slices.Contains(o.record.Blobs, o.set) {
		return nil, errBadRecord
	}
	return o, nil
}

// fits reports whether what the offer's gate read is the same here. We work out
// the pass's key ourselves, so an offer can never be stored under another's.
func (s *remoteCache) fits(ctx context.Context, t *task, o *offer) (bool, error) {
	if !t.accepts(o.thoroughness) || o.parsed.DurationMs > t.Gate.Timeout.Milliseconds() {
		return false, nil
	}
	found := observed{thoroughness: o.thoroughness, set: o.set}
	if o.set != (hashing.Digest{}) {
		if err := s.download(o, func(blob hashing.Digest) bool { return blob == o.set }); err != nil {
			return false, err
		}
		s.surveying <- struct{}{}
		defer func() { <-s.surveying }()
		set, err := s.readBlob(ctx, o.set)
		s.release()
		if err = cmp.Or(err, s.vetter.Vet(set)); err != nil {
			return false, err
		}
		found.state = t.view.survey.Digest(set)
	}
	return t.passKey(found) == o.pass, nil
}

func (s *remoteCache) accept(t *task, o *offer) error {
	explaining := s.run.sets.readOnly
	err := s.download(o, func(blob hashing.Digest) bool { return blob != o.set && (!explaining || blob == o.parsed.product()) })
	if err != nil {
		return err
	}
	s.cas.Put(o.pass, o.record)
	s.addVariant(t, o.variant)
	s.setLastPass(t.Gate, t.key)
	s.client.Credit(time.Duration(o.parsed.DurationMs) * time.Millisecond)
	return nil
}

func (s *remoteCache) download(o *offer, wanted func(hashing.Digest) bool) error {
	if !s.run.sets.readOnly {
		s.home()
	}
	return s.client.Download(o.entry, s.cas, wanted)
}
