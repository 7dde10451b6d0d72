package level

import (
	"iter"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/tree"
)

// List is like [bag.List], without what play has done. It yields nothing for an object
// that the blueprint doesn't have.
func (b *Blueprint) List(o Object) iter.Seq[bag.Value] {
	n := b.level.member(o)
	if n == nil || !tree.Blueprint.Has(n) {
		return func(func(bag.Value) bool) {}
	}
	return bag.List((*bag.Bag)(b.level.tree.Record(n, tree.Blueprint).Copy())) // a copy has no bound fields
}
