package runner

import (
	"context"
	"slices"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
)

// A look-up has two steps, because what a gate reads is known only after it has
// run. Its declared key leads to variants: the sets that it was seen to read.
// The state of a set then gives the key of a pass. A pass counts only while a
// variant names it, so evicting the declared key withdraws them all.

// maxVariants bounds the sets that a miss has to check.
const maxVariants = 8

type variant struct {
	thoroughness
	set, pass hashing.Digest
}

const variantSize = 1 + 2*len(hashing.Digest{})

func (v variant) appendTo(data []byte) []byte {
	return append(append(append(data, byte(v.thoroughness)), v.set[:]...), v.pass[:]...)
}

func decodeVariant(data []byte) variant {
	return variant{thoroughness(data[0]), hashing.Digest(data[1:]), hashing.Digest(data[1+len(hashing.Digest{}):])}
}

// variants returns those under a declared key, the latest first.
func (c *cache) variants(ctx context.Context, key hashing.Digest) (variants []variant) {
	record, _ := c.get(ctx, key)
	for data := record.Data; len(data) >= variantSize; data = data[variantSize:] {
		variants = append(variants, decodeVariant(data))
	}
	return variants
}

// addVariant makes a pass reachable from the task's declared key.
func (c *cache) addVariant(t *task, latest variant) {
	earlier := slices.DeleteFunc(t.variants, func(v variant) bool { return v.pass == latest.pass })
	var data []byte
	for _, v := range append([]variant{latest}, earlier[:min(len(earlier), maxVariants-1)]...) {
		data = v.appendTo(data)
	}
	c.cas.Put(t.key, cas.Record{Data: data})
}

func (t *task) passKey(o observed) hashing.Digest { return t.keyWith(t.key, o) }

// keyWith adds to a declared key what was observed of the task, and of the
// dependencies that have no outputs to speak for them.
func (t *task) keyWith(key hashing.Digest, o observed) hashing.Digest {
	m := manifest{{digest: key}, {digest: o.set}, {digest: o.state}}
	for _, need := range t.needs {
		if need.built == nil {
			m = append(m, item{digest: need.final})
		}
	}
	return m.hash()
}

// match returns the stored pass whose observed inputs are as they are now, or nil.
func (c *cache) match(ctx context.Context, t *task) (*pass, observed) {
	t.variants = c.variants(ctx, t.key)
	for _, v := range t.variants {
		state, ok := c.stateOf(ctx, t, v.set)
		found := observed{v.thoroughness, v.set, state}
		t.believed = t.believed || !ok
		if !ok || t.passKey(found) != v.pass {
			continue
		}
		if t.believed = true; t.accepts(v.thoroughness) {
			if p := c.pass(ctx, v.pass); p != nil {
				return p, found
			}
		}
	}
	return nil, observed{}
}
