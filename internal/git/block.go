package git

import (
	"math/bits"
	"strings"
)

const (
	blockSize = 64 // rules to a block: one bit each
	buckets   = 32 // a byte's low five bits, which are the same in both cases
	tailBytes = 3
)

// block is a run of rules from one file, with a filter that leaves next to none
// of them to be tried on a name. Bit i of each mask stands for rules[i].
type block struct {
	dir   string // of the ignore file
	fold  bool
	rules []rule

	everywhere, anchored, forFiles uint64
	// head and tail hold the rules that allow a byte first, last, last but one…
	head [buckets]uint64
	tail [tailBytes][buckets]uint64
}

func newBlock(dir string, rules []rule, fold bool) *block {
	b := &block{dir: dir, fold: fold, rules: rules}
	for i := range rules {
		r, bit := &rules[i], uint64(1)<<i
		if r.everywhere {
			b.everywhere |= bit
		} else {
			b.anchored |= bit
		}
		if !r.dirOnly {
			b.forFiles |= bit
		}
		head, tail := r.name.fixedBytes()
		allow(&b.head, head, bit)
		for n, c := range tail {
			allow(&b.tail[n], c, bit)
		}
		// The filter cannot see inside a pattern such as "*.log*".
		if inner := strings.Trim(string(r.name), "*"); !fold && !strings.ContainsAny(inner, `*?[\`) {
			r.needle = inner
		}
	}
	return b
}

// fixedBytes returns the first and, from the end, the last bytes of every name
// that g matches, with 0 where they vary.
func (g glob) fixedBytes() (head byte, tail [tailBytes]byte) {
	for i := 0; i < len(g); {
		end := g.tokenEnd(i)
		c := g[end-1]
		switch g[i] {
		case '*':
			c, tail = 0, [tailBytes]byte{}
		case '?', '[':
			c = 0
		}
		if i == 0 {
			head = c
		}
		tail, i = [tailBytes]byte{c, tail[0], tail[1]}, end
	}
	return head, tail
}

func allow(table *[buckets]uint64, c byte, bit uint64) {
	if c != 0 {
		table[c%buckets] |= bit
		return
	}
	for i := range table {
		table[i] |= bit
	}
}

// activeIn returns the rules that apply to the entries of dir.
func (b *block) activeIn(dir string) uint64 {
	below, ok := strings.CutPrefix(dir, b.dir)
	if ok && b.dir != "" && below != "" {
		below, ok = strings.CutPrefix(below, "/")
	}
	if !ok {
		return 0
	}
	active := b.everywhere
	for left := b.anchored; left != 0; left &= left - 1 {
		if i := bits.TrailingZeros64(left); b.rules[i].appliesIn(below, b.fold) {
			active |= 1 << i
		}
	}
	return active
}

// lastMatch returns the last of the active rules that matches, or nil.
func (b *block) lastMatch(active uint64, name string, isDir bool) *rule {
	if !isDir {
		active &= b.forFiles
	}
	active &= b.head[name[0]%buckets]
	for n := range min(tailBytes, len(name)) {
		active &= b.tail[n][name[len(name)-1-n]%buckets]
	}
	for active != 0 {
		i := bits.Len64(active) - 1
		if r := &b.rules[i]; strings.Contains(name, r.needle) && r.name.matches(name, b.fold) {
			return r
		}
		active &^= 1 << i
	}
	return nil
}
