package git

import (
	"math/bits"
	"runtime"
)

// hashSet is a set of well-mixed hashes, by linear probing. A map would hash
// them again and take most of the time of loading an index.
type hashSet struct {
	slots []uint64 // 0 is free, so every member has its lowest bit set
	count int
}

// reserve makes room for n more members.
func (s *hashSet) reserve(n int) {
	old := s.slots
	s.slots = make([]uint64, (s.count+n)*3/2+8)
	// A read of an untouched page maps the zero page and the write faults again.
	for i := 0; i < len(s.slots); i += 512 {
		s.slots[i] = 0
	}
	for _, hash := range old {
		if hash != 0 {
			*s.slot(hash) = hash
		}
	}
}

// add reports whether hash is new.
func (s *hashSet) add(hash uint64) bool {
	if s.count*4 >= len(s.slots)*3 {
		s.reserve(s.count)
	}
	slot := s.slot(hash | 1)
	if *slot != 0 {
		return false
	}
	*slot = hash | 1
	s.count++
	return true
}

// addAll is faster than adding one by one: its first loop has no branch, so the
// processor fetches the slots side by side.
func (s *hashSet) addAll(hashes []uint64) {
	var fetched uint64
	for _, hash := range hashes {
		fetched |= s.slots[s.home(hash)]
	}
	runtime.KeepAlive(fetched)
	for _, hash := range hashes {
		s.add(hash)
	}
}

func (s *hashSet) home(hash uint64) uint64 {
	i, _ := bits.Mul64(hash, uint64(len(s.slots)))
	return i
}

func (s *hashSet) has(hash uint64) bool {
	return s.count > 0 && *s.slot(hash | 1) != 0
}

// slot returns where hash is or would go.
func (s *hashSet) slot(hash uint64) *uint64 {
	i := s.home(hash)
	for s.slots[i] != 0 && s.slots[i] != hash {
		if i++; i == uint64(len(s.slots)) {
			i = 0
		}
	}
	return &s.slots[i]
}
