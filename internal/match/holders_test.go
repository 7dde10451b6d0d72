package match

import (
	"slices"
	"testing"
)

func TestAHolderIndexHasEachDigestsHoldersInOrder(t *testing.T) {
	for _, count := range []int{0, 1, 500} {
		objects, want := make([]*Object, count), map[digest][]*Object{}
		keysOf := func(o *Object) []digest { return []digest{digest(o.order % 7), digest(o.order * 3), ^digest(0)} }
		for i := range objects {
			objects[i] = &Object{order: i}
			for _, key := range keysOf(objects[i]) {
				want[key] = append(want[key], objects[i])
			}
		}
		x := newHolderIndex(objects, 3*count, func(o *Object, yield func(digest)) {
			for _, key := range keysOf(o) {
				yield(key)
			}
		})
		for i := range 2000 {
			key := digest(i) - 1
			if got := x.of(key); !slices.Equal(got, want[key]) {
				t.Fatalf("of %d objects, digest %d has %d holders; want %d, in order", count, key, len(got), len(want[key]))
			}
		}
	}
}
