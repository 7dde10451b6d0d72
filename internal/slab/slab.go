// Package slab cuts many small values from a few large allocations, which costs the
// allocator and the collector far less. Any value keeps its whole allocation alive.
package slab

// Of hands out values of one type. The zero value is ready, and serves one goroutine.
type Of[T any] struct {
	free []T
	// size is that of the last allocation. It grows, so that a small job takes little.
	size int
}

const smallest, largest = 8, 1024

// Make returns so many zero values. The slice has no room to spare, so an append copies it.
func (s *Of[T]) Make(count int) []T {
	if count > len(s.free) {
		if count > largest/4 {
			return make([]T, count)
		}
		s.size = min(max(2*s.size, smallest, count), largest)
		s.free = make([]T, s.size)
	}
	list := s.free[:count:count]
	s.free = s.free[count:]
	return list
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
