// Package memo keeps one value for each key, for concurrent callers.
package memo

import (
	"maps"
	"sync"
)

// Slots hands out one value for each key, zero at first. The zero Slots is ready to use.
type Slots[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]*V
}

// Get returns the key's value.
func (s *Slots[K, V]) Get(key K) *V {
	s.mu.Lock()
	defer s.mu.Unlock()
	value := s.values[key]
	if value == nil {
		if s.values == nil {
			s.values = map[K]*V{}
		}
		value = new(V)
		s.values[key] = value
	}
	return value
}

// Table computes each key's value once. The zero Table is ready to use.
type Table[K comparable, V any] struct{ slots Slots[K, computed[V]] }

type computed[V any] struct {
	once  sync.Once
	value V
}

// Get returns the key's value, waiting for it if another caller is computing it.
func (t *Table[K, V]) Get(key K, compute func() V) V {
	slot := t.slots.Get(key)
	slot.once.Do(func() { slot.value = compute() })
	return slot.value
}

// Clone returns the values so far.
func (s *Slots[K, V]) Clone() map[K]*V {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.values)
}

// Adopt replaces the values.
func (s *Slots[K, V]) Adopt(values map[K]*V) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = values
}
