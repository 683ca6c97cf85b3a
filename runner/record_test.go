package runner

import (
	"bytes"
	"testing"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
)

func FuzzPass(f *testing.F) {
	f.Add([]byte(`{"durationMs":3,"findings":[{"file":"a","message":"m"}],"facts":1,"log":2,"outputs":3}`), uint8(3))
	f.Add([]byte(`{"outputs":-1}`), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, count uint8) {
		blobs := make([]hashing.Digest, count)
		for i := range blobs {
			blobs[i][0] = byte(i + 1)
		}
		p := decodePass(cas.Record{Data: data, Blobs: blobs})
		if p == nil {
			return
		}
		for _, place := range []int{p.Facts, p.Log, p.Outputs} {
			if place != 0 && int(p.blob(place)[0]) != place {
				t.Errorf("place %d leads to another blob", place)
			}
		}
	})
}

func FuzzVariants(f *testing.F) {
	f.Add(append(variant{complete, hashing.Sum(nil), hashing.Sum([]byte("pass"))}.appendTo(nil), "torn"...))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, key := &cache{cas: cas.New("unused", 0)}, hashing.Digest{}
		c.cas.Put(key, cas.Record{Data: data}) // it stays in memory
		var again []byte
		for _, v := range c.variants(t.Context(), key) {
			again = v.appendTo(again)
		}
		if !bytes.Equal(again, data[:len(data)-len(data)%variantSize]) {
			t.Errorf("%x became %x", data, again)
		}
	})
}
