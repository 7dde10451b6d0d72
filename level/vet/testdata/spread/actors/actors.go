package actors // want package:"uses propbag"

import (
	base "game/core"
	"game/scenery"

	"github.com/propbag/propbag/bag"
)

type Enemy struct {
	base.Body
	Health int `prop:",was=hp"`
	Worn   map[string]struct{ Armor float64 }
}

func NewEnemy() *Enemy {
	e := new(Enemy)
	e.Body.Declare()
	bag.Declare(e, "enemy", e)
	return e
}

func ignite(o bag.Object) { bag.AddTemporary(o, "burning", "0") }

func generated(l *scenery.Lamp, c *scenery.Chest) {
	l.Float("shine")
	c.Int("loot.length")
	c.String("loot.0.item")

	l.Int("shine")         // want `declared as float, and read as int`
	c.String("loot.0.itm") // want `did you mean "loot.0.item"`
}
