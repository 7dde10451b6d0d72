package slab

import (
	"slices"
	"testing"
)

func TestListsShareNoValues(t *testing.T) {
	var s Of[int]
	var lists [][]int
	for size := range 2 * largest {
		lists = append(lists, s.Clone(slices.Repeat([]int{size}, size)))
	}
	for _, list := range lists {
		_ = append(list, -1)
	}
	for size, list := range lists {
		if !slices.Equal(list, slices.Repeat([]int{size}, size)) {
			t.Fatalf("the list of %d has become %v", size, list)
		}
	}
}

func TestValuesShareAllocations(t *testing.T) {
	var s Of[[4]int]
	allocations := testing.AllocsPerRun(1, func() {
		for range 10 * largest {
			s.New()[0] = 1
		}
	})
	if allocations > 11 {
		t.Errorf("%v allocations, want at most 11", allocations)
	}
}

func TestReusedValuesAreZero(t *testing.T) {
	var s Of[int]
	first := s.New()
	*first = 1
	s.Reuse()
	if again := s.New(); again != first || *again != 0 {
		t.Errorf("got %d at %p, want 0 at %p", *again, again, first)
	}
}
