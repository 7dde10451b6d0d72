// Package slab allocates many small values out of a few large blocks, which costs the allocator and
// the garbage collector far less. One value in use keeps its whole block alive.
package slab

// Of hands out values of one type. The zero value is ready, and serves one goroutine.
type Of[T any] struct {
	// last is the latest allocation, and free its end. Each is larger, so that a small job takes little.
	last, free []T
}

const smallest, largest = 8, 1024

// Make returns so many zero values. The slice has no room to spare, so an append copies it.
func (s *Of[T]) Make(count int) []T {
	if count > len(s.free) {
		if count > largest/4 {
			return make([]T, count)
		}
		s.last = make([]T, min(max(2*len(s.last), smallest, count), largest))
		s.free = s.last
	}
	list := s.free[:count:count]
	s.free = s.free[count:]
	return list
}

// Reuse hands the latest allocation out again. No earlier value may be used afterwards.
func (s *Of[T]) Reuse() {
	clear(s.last[:len(s.last)-len(s.free)])
	s.free = s.last
}

// New returns a zero value.
func (s *Of[T]) New() *T { return &s.Make(1)[0] }

// Clone returns a copy of a list, or nil for an empty one.
func (s *Of[T]) Clone(list []T) []T {
	if len(list) == 0 {
		return nil
	}
	clone := s.Make(len(list))
	copy(clone, list)
	return clone
}
