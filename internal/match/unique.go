package match

import "iter"

// uniquePairs yields in order each single old object with the fresh one that has its key,
// if no other on either side has that. The zero value is no key.
func uniquePairs[K comparable](old, fresh []*Object, key func(*Object) K) iter.Seq2[*Object, *Object] {
	type bearers struct {
		old, fresh    *Object
		olds, freshes int32
	}
	var none K
	isWaiting := func(o *Object) bool { return isSingle(o) && key(o) != none }
	return func(yield func(old, fresh *Object) bool) {
		count := 0
		for _, o := range old {
			if isWaiting(o) {
				count++
			}
		}
		if count == 0 {
			return
		}
		list, places := make([]bearers, 0, count), make(map[K]int32, count)
		for _, o := range old {
			if isWaiting(o) {
				places[key(o)] = int32(len(list))
				list = append(list, bearers{old: o})
			}
		}
		bearersOf := func(o *Object) *bearers {
			if k := key(o); k != none {
				if i, wanted := places[k]; wanted {
					return &list[i]
				}
			}
			return nil
		}
		for _, o := range old {
			if b := bearersOf(o); b != nil {
				b.olds++
			}
		}
		for _, o := range fresh {
			if b := bearersOf(o); b != nil {
				b.fresh = o
				b.freshes++
			}
		}
		for _, b := range list {
			if b.olds == 1 && b.freshes == 1 && !yield(b.old, b.fresh) {
				return
			}
		}
	}
}
