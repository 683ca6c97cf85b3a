// Package facts keeps a manifest in a form that can explain a later miss.
package facts

import (
	"encoding/binary"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// Fact is one thing that a gate could see, and a short hash of its state.
type Fact struct {
	Label string
	State uint64
}

// List is the facts behind one key, in a fixed order.
type List []Fact

// Encode returns the list as a blob.
func (l List) Encode() []byte {
	data := make([]byte, 0, 48*len(l))
	for _, f := range l {
		data = binary.LittleEndian.AppendUint64(hashing.AppendText(data, f.Label), f.State)
	}
	return data
}

// Decode reads as much of a list as is well formed.
func Decode(data []byte) List {
	var l List
	for text := string(data); ; {
		length, width := binary.Uvarint(data)
		if width <= 0 || length > uint64(len(data)) || width+int(length)+8 > len(data) {
			return l
		}
		end := width + int(length)
		l = append(l, Fact{text[width:end], binary.LittleEndian.Uint64(data[end:])})
		data, text = data[end+8:], text[end+8:]
	}
}

// Differences words how l differs from an earlier list, such as "src/a.ts changed".
func (l List) Differences(earlier List) []string {
	// Most of two lists is the same, and needs no map.
	for len(l) > 0 && len(earlier) > 0 && l[0] == earlier[0] {
		l, earlier = l[1:], earlier[1:]
	}
	for len(l) > 0 && len(earlier) > 0 && l[len(l)-1] == earlier[len(earlier)-1] {
		l, earlier = l[:len(l)-1], earlier[:len(earlier)-1]
	}
	before, after := earlier.states(), l.states()
	var differences []string
	said := map[string]bool{}
	for _, list := range [...]List{l, earlier} {
		for _, f := range list {
			was, existed := before[f.Label]
			is, exists := after[f.Label]
			verb := " changed"
			switch {
			case existed == exists && was == is || said[f.Label]:
				continue
			case !existed:
				verb = " added"
			case !exists:
				verb = " removed"
			}
			differences, said[f.Label] = append(differences, f.Label+verb), true
		}
	}
	return differences
}

// states sums a label that comes twice, as a link and what it leads to do.
func (l List) states() map[string]uint64 {
	states := make(map[string]uint64, len(l))
	for _, f := range l {
		states[f.Label] += f.State
	}
	return states
}
