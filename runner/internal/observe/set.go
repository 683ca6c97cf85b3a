// Package observe turns what a gate was seen to touch into a set of observed
// inputs, and says what state those are in.
package observe

import (
	"cmp"
	"encoding/binary"
	"iter"
	"path"
	"slices"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// aspect is what of a path was observed.
type aspect byte

const (
	entryAspect     aspect = 'e' // absence, or type and content
	directoryAspect aspect = 'd' // that it leads to a directory
	listingAspect   aspect = 'l' // the names in the directory
	upwardAspect    aspect = 'u' // that no folder above the checkout has the name
)

// observation is one aspect of one path.
type observation struct {
	// dir is absolute, or else relative to the project's root.
	dir, name string // a listing's name is instead the names that it leaves out, joined by slashes
	aspect    aspect
}

// Set is observations, without their states, so that another checkout can take
// its own. It is a chunk for each directory, which gates can then share:
//
//	set   = text(chunk)...
//	chunk = text(dir) (aspect:1 text(name))...
type Set []byte

func newSet(observations []observation) Set {
	slices.SortFunc(observations, func(a, b observation) int {
		return cmp.Or(cmp.Compare(a.dir, b.dir), cmp.Compare(a.aspect, b.aspect), cmp.Compare(a.name, b.name))
	})
	observations = slices.Compact(observations)
	var set, chunk []byte
	for i, o := range observations {
		if len(chunk) == 0 {
			chunk = hashing.AppendText(chunk, o.dir)
		}
		chunk = hashing.AppendText(append(chunk, byte(o.aspect)), o.name)
		if i+1 == len(observations) || observations[i+1].dir != o.dir {
			set, chunk = hashing.AppendText(set, string(chunk)), chunk[:0]
		}
	}
	return set
}

// cut takes a text off the front. What is malformed reads as empty, and ends the data.
func cut(data string) (text, rest string) {
	length, width := binary.Uvarint([]byte(data[:min(len(data), binary.MaxVarintLen64)]))
	if width <= 0 || length > uint64(len(data)-width) {
		return "", ""
	}
	return data[width : width+int(length)], data[width+int(length):]
}

func (s Set) chunks() (chunks []string) {
	for rest := string(s); rest != ""; {
		var chunk string
		chunk, rest = cut(rest)
		chunks = append(chunks, chunk)
	}
	return chunks
}

func observationsIn(chunk string) iter.Seq[observation] {
	return func(yield func(observation) bool) {
		for dir, rest := cut(chunk); rest != ""; {
			o := observation{dir: dir, aspect: aspect(rest[0])}
			if o.name, rest = cut(rest[1:]); !yield(o) {
				return
			}
		}
	}
}

// Union returns both sets' observations, less those of the files for which drop holds.
func (s Set) Union(other Set, drop func(dir, name string) bool) Set {
	var all []observation
	for _, chunk := range slices.Concat(s.chunks(), other.chunks()) {
		for o := range observationsIn(chunk) {
			if o.aspect != entryAspect || !drop(o.dir, o.name) {
				all = append(all, o)
			}
		}
	}
	return newSet(all)
}

// Holds reports whether the set has an entry for which changed holds, given its
// path from the root, or an absolute one.
func (s Set) Holds(changed func(path string) bool) bool {
	for _, chunk := range s.chunks() {
		for o := range observationsIn(chunk) {
			if o.aspect == entryAspect && changed(path.Join(o.dir, o.name)) {
				return true
			}
		}
	}
	return false
}
