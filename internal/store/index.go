package store

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
)

// shortName is the length up to which head, tail and the length are the whole name.
const shortName = 16

var (
	longSeed           = maphash.MakeSeed()
	headSeed, tailSeed = rand.Uint64(), rand.Uint64()
)

func words(s string) (head, tail uint64) {
	switch n := len(s); {
	case n > shortName:
		return load64(s), maphash.String(longSeed, s)
	case n >= 8:
		return load64(s), load64(s[n-8:])
	case n >= 4:
		return load32(s), load32(s[n-4:])
	case n > 0:
		return uint64(s[0]) | uint64(s[n/2])<<8, uint64(s[n-1])
	}
	return 0, 0
}

func load32(s string) uint64 {
	_ = s[3]
	return uint64(uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24)
}

func load64(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func mix(head, tail uint64) uint64 {
	high, low := bits.Mul64(head^headSeed, tail^tailSeed)
	return high ^ low
}

// Index maps names to numbers from 0. It is open-addressed and compares two
// words, which takes a third of the time of a Go map. The zero value is empty.
type Index struct {
	buckets []bucket
	names   []string
}

type bucket struct {
	head, tail uint64
	length     uint32 // one more than the name's, and 0 in an empty bucket
	slot       Slot
}

// Find returns the number of exactly that name.
func (x *Index) Find(name string) (Slot, bool) {
	if len(x.buckets) == 0 {
		return 0, false
	}
	head, tail := words(name)
	for i := mix(head, tail); ; i++ {
		b := &x.buckets[i&uint64(len(x.buckets)-1)]
		if b.head == head && b.tail == tail && int(b.length) == len(name)+1 && (len(name) <= shortName || x.names[b.slot] == name) {
			return b.slot, true
		}
		if b.length == 0 {
			return 0, false
		}
	}
}

// Add gives a new name the next number.
func (x *Index) Add(name string) Slot {
	x.names = append(x.names, name)
	first := len(x.names) - 1
	if len(x.names)*4 > len(x.buckets) {
		x.buckets, first = make([]bucket, max(16, 2*len(x.buckets))), 0
	}
	mask := uint64(len(x.buckets) - 1)
	for slot := first; slot < len(x.names); slot++ {
		head, tail := words(x.names[slot])
		i := mix(head, tail)
		for x.buckets[i&mask].length != 0 {
			i++
		}
		x.buckets[i&mask] = bucket{head, tail, uint32(len(x.names[slot]) + 1), Slot(slot)}
	}
	return Slot(len(x.names) - 1)
}
