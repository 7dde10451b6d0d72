package match

import (
	"cmp"
	"math/bits"
	"slices"
)

// holderIndex has objects by the digests that they hold. It is built once, and is a few flat
// lists, since a map of slices with an entry for each value of a large level is many times as costly.
type holderIndex struct {
	// starts has where each bucket of keys begins, and then where the last ends.
	starts []int32
	// keys is sorted within each bucket, and objects has the holder of each.
	keys    []digest
	objects []*Object
}

// holding is a digest, and the place of its holder in a list of objects.
type holding struct {
	key    digest
	holder int32
}

// newHolderIndex indexes objects by the digests that keysOf yields for each, at most so many in all.
func newHolderIndex(objects []*Object, most int, keysOf func(*Object, func(digest))) *holderIndex {
	holdings := make([]holding, 0, most)
	var holder int32
	add := func(key digest) { holdings = append(holdings, holding{key, holder}) }
	for i, o := range objects {
		holder = int32(i)
		keysOf(o, add)
	}

	const keysPerBucket = 4
	count := len(holdings)
	x := &holderIndex{starts: make([]int32, count/keysPerBucket+2), keys: make([]digest, count), objects: make([]*Object, count)}
	for i, h := range x.sort(holdings) {
		x.keys[i], x.objects[i] = h.key, objects[h.holder]
	}
	return x
}

// valueCount returns how many values some objects have, with one each for its name.
func valueCount(objects []*Object) int {
	count := len(objects)
	for _, o := range objects {
		count += len(o.Values)
	}
	return count
}

func (x *holderIndex) bucket(key digest) int {
	const golden = 0x9E3779B97F4A7C15 // which spreads small keys, such as marks
	bucket, _ := bits.Mul64(uint64(key)*golden, uint64(len(x.starts)-1))
	return int(bucket)
}

// sort fills in starts, and returns the holdings by bucket and key. Holders keep their order.
func (x *holderIndex) sort(holdings []holding) []holding {
	for _, h := range holdings {
		x.starts[x.bucket(h.key)+1]++
	}
	for i := 1; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	sorted, next := make([]holding, len(holdings)), slices.Clone(x.starts)
	for _, h := range holdings {
		bucket := x.bucket(h.key)
		sorted[next[bucket]] = h
		next[bucket]++
	}
	for i := 1; i < len(x.starts); i++ {
		if bucket := sorted[x.starts[i-1]:x.starts[i]]; len(bucket) > 1 {
			sortHoldings(bucket)
		}
	}
	return sorted
}

// sortHoldings keeps the order of a key's holders. Most buckets have a few, and are sorted by insertion.
func sortHoldings(bucket []holding) {
	const short = 16
	if len(bucket) > short {
		slices.SortFunc(bucket, func(a, b holding) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.holder, b.holder)) })
		return
	}
	for i := 1; i < len(bucket); i++ {
		for j := i; j > 0 && bucket[j].key < bucket[j-1].key; j-- {
			bucket[j], bucket[j-1] = bucket[j-1], bucket[j]
		}
	}
}

// of returns the holders of a digest, in the order that they were given. Don't modify the list.
func (x *holderIndex) of(key digest) []*Object {
	bucket := x.bucket(key)
	start, end := x.starts[bucket], x.starts[bucket+1]
	keys, objects := x.keys[start:end], x.objects[start:end]
	first, _ := slices.BinarySearch(keys, key)
	past, _ := slices.BinarySearchFunc(keys, key, func(other, key digest) int {
		if other > key {
			return 1
		}
		return -1
	})
	return objects[first:past:past]
}
