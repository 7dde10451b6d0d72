package store

import (
	"sync/atomic"
)

// Key is a property's name with a number by which tables remember its slot.
type Key struct {
	Name string
	id   uint32
}

var lastKey atomic.Uint32

// NewKey returns a key.
func NewKey(name string) Key { return Key{name, lastKey.Add(1)} }

// keySlots has, at a key's id modulo its length, that id and then a slot. Of keys
// that collide the first stays, and the others go by name. It is no array of
// atomic.Uint64, whose methods aren't inlined into a game's instance of GetKey.
type keySlots [keyPlaces]uint64

const keyPlaces = 128

// Get reads a property as a T, and warns of what is wrong.
func Get[T any](r *Record, name string) T {
	if r.shape != nil && r.flags&indirect == 0 {
		if slot, ok := r.shape.Table.index.Find(name); ok {
			if p := cached[T](r.warm(slot)); p != nil {
				return *p
			}
		}
	}
	return getCold[T](r, name)
}

// GetKey is [Get] without the look-up by name.
func GetKey[T any](r *Record, k *Key) T {
	if r.shape != nil && r.flags&indirect == 0 {
		if known := atomic.LoadUint64(&r.shape.Table.keySlots[k.id%keyPlaces]); uint32(known>>32) == k.id {
			if p := cached[T](r.warm(Slot(known))); p != nil {
				return *p
			}
		}
	}
	return learnKey[T](r, k)
}

func learnKey[T any](r *Record, k *Key) T {
	if place := &r.Table().keySlots[k.id%keyPlaces]; atomic.LoadUint64(place) == 0 {
		if slot, ok := r.Table().Find(k.Name); ok {
			atomic.CompareAndSwapUint64(place, 0, uint64(k.id)<<32|uint64(slot))
		}
	}
	return Get[T](r, k.Name)
}
