package diff

import (
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// markUntouched finds the later objects that inherit and override the very same texts as
// their twins, as most do. Their values then need not be listed.
func (c *levelComparer) markUntouched() {
	game.InParts(len(c.later.nodes), func(from, to int) {
		alike := map[[2]*store.Shape]bool{}
		for i := from; i < to; i++ {
			n := &c.later.nodes[i]
			if n.twin == nil {
				continue
			}
			a, b := n.twin.record(), n.record()
			shapes := [2]*store.Shape{a.Shape(), b.Shape()}
			if _, known := alike[shapes]; !known {
				alike[shapes] = c.inheritAlike(a, b)
			}
			n.untouched = alike[shapes] && haveSameOverrides(a, b)
		}
	})
}

func haveSameOverrides(a, b *store.Record) bool {
	surplus := 0
	for range a.Overrides() {
		surplus++
	}
	for slot, own := range b.Overrides() {
		earlier, known := a.Table().Find(b.Table().Name(slot))
		if !known || own.State != store.Present || a.Own(earlier) != own {
			return false
		}
		surplus--
	}
	return surplus == 0
}

// inheritAlike is false where a rename has touched the class's properties or the template, and
// of a class with records, whose members' defaults show only in an object that has items.
func (c *levelComparer) inheritAlike(a, b *store.Record) bool {
	if a.Table().HasLists() || b.Table().HasLists() {
		return false
	}
	list := func(o level.Object) []bag.Value { return slices.Collect(bag.List(o)) }
	same := func(x, y bag.Value) bool { return x.Name == y.Name && x.Text == y.Text }
	before, after := inheritanceOf(a), list(inheritanceOf(b))
	return slices.EqualFunc(list(before), after, same) && slices.EqualFunc(c.earlier.values(before), after, same)
}
