package cas

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// FuzzRows seals its input, or next to nothing would get past the checksum.
func FuzzRows(f *testing.F) {
	id := hashing.Sum(nil)
	for _, row := range [][]byte{
		encodeRecord(id, Record{Data: []byte("data"), Blobs: []hashing.Digest{id}}, time.Unix(1, 0)),
		encodeLocation(id, location{id, 1, 2}),
	} {
		f.Add(row[:len(row)-checksumSize], uint(9))
	}
	f.Fuzz(func(t *testing.T, body []byte, bit uint) {
		row := seal(id, slices.Clone(body))
		if record, written, err := decodeRecord(id, row); err == nil && !bytes.Equal(encodeRecord(id, record, written), row) {
			t.Errorf("%x does not survive as a record", row)
		}
		if at, err := decodeLocation(id, row); err == nil && !bytes.HasPrefix(body, encodeLocation(id, at)[:locationSize]) {
			t.Errorf("%x does not survive as a location", row)
		}
		row[bit/8%uint(len(row))] ^= 1 << (bit % 8)
		_, _, asRecord := decodeRecord(id, row)
		if _, asLocation := decodeLocation(id, row); asRecord == nil || asLocation == nil {
			t.Errorf("%x was read with a flipped bit", row)
		}
	})
}
