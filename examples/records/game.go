// Package records is the game of docs/records.md.
package records

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

func init() { level.Register(NewEnemy) }

// Drop is one entry of a loot table.
type Drop struct {
	Item   string
	Chance float64 `prop:",default=1,min=0,max=1"`
}

// Enemy has a list and a map of records.
type Enemy struct {
	bag.Bag
	Loot []Drop
	Worn map[string]Drop
}

// NewEnemy returns an enemy whose fields are bound.
func NewEnemy() *Enemy {
	e := new(Enemy)
	bag.Declare(e, "enemy", e)
	return e
}
