package game

import (
	"math"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// Tile is the side of a cell and of a sprite, in pixels.
const Tile = 16

// Thing is anything that stands on a map. In Tiled, X and Y are the object's own position.
type Thing struct {
	bag.Bag
	X, Y float64
}

// Place returns an object's position on the map. Inside a prefab, x and y count from the instance.
func Place(o level.Object) (x, y float64) {
	lvl := level.Of(o)
	for above := o; above != nil; above = lvl.Parent(above) {
		if p := above.Properties(); above == o || p.Class().Name() == "instance" {
			x, y = x+p.Float("x"), y+p.Float("y")
		}
	}
	return x, y
}

// toward returns the way from one object to another.
func toward(from, to level.Object) (dx, dy float64) {
	x0, y0 := Place(from)
	x1, y1 := Place(to)
	return x1 - x0, y1 - y0
}

func distance(a, b level.Object) float64 { return math.Hypot(toward(a, b)) }

// All returns a level's objects of one Go type, as a list that removals don't disturb.
func All[T any](lvl *level.Level) (found []T) {
	for o := range lvl.All() {
		if t, ok := o.(T); ok {
			found = append(found, t)
		}
	}
	return found
}
