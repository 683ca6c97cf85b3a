package cas

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// client is a Store and what it has buffered: the content of each record,
// which is also that record's blob.
type client struct {
	*Store
	buffered map[int][]byte
}

// Two clients act at random on one store. Without a limit it must equal a map;
// with one it may miss, but never gives anything that the map does not hold.
func TestTheStoreAgreesWithAModel(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			dir, maxSize := t.TempDir(), int64(seed%2)*(600<<10)
			stored := map[int][]byte{}
			clients := []client{{open(t, dir, maxSize), map[int][]byte{}}, {open(t, dir, maxSize), map[int][]byte{}}}
			for step := range 400 {
				c, n := clients[random.IntN(2)], random.IntN(8)
				switch random.IntN(10) {
				case 0, 1, 2:
					content := noise(random.IntN(4), []int{1, 3000, 100 << 10, 150 << 10}[random.IntN(4)])
					blob, err := c.PutBlob(bytes.NewReader(content))
					check(t, err)
					c.Put(key(n), Record{Data: content[:1], Blobs: []hashing.Digest{blob}})
					c.buffered[n] = content
				case 3:
					c.Evict(key(n))
					delete(c.buffered, n)
					delete(stored, n)
				case 4, 5:
					for n := range 8 {
						if c.isEvicting(n) {
							delete(stored, n)
						}
					}
					check(t, c.Commit(t.Context()))
					maps.Copy(stored, c.buffered)
					clear(c.buffered)
				case 6:
					check(t, c.Close())
					clear(c.buffered)
				default:
					want := c.buffered[n]
					if want == nil {
						want = stored[n]
					}
					got := c.read(t, n)
					if c.isEvicting(n) {
						want = nil
					}
					mayMiss := maxSize > 0 && c.buffered[n] == nil
					if !bytes.Equal(got, want) && (got != nil || !mayMiss) {
						t.Fatalf("step %d, key %d: got %d bytes, want %d", step, n, len(got), len(want))
					}
				}
			}
		})
	}
}

// isEvicting reports an eviction that awaits its commit. It also removes what
// another client stores until then, which errs towards a miss.
func (c client) isEvicting(n int) bool {
	value, isPending := c.pending.records[key(n)]
	return isPending && value == nil
}

func (c client) read(t *testing.T, n int) []byte {
	defer c.Release()
	record, err := c.Get(t.Context(), key(n))
	if errors.Is(err, ErrMiss) && !errors.Is(err, ErrDamaged) {
		return nil
	}
	check(t, err)
	var content bytes.Buffer
	check(t, c.ReadBlob(t.Context(), record.Blobs[0], &content))
	if !bytes.Equal(record.Data, content.Bytes()[:1]) {
		t.Fatalf("key %d has another record's data", n)
	}
	return content.Bytes()
}
