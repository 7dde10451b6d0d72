package game

import (
	"log"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled"
)

func init() {
	register[Item]("item")
	register[Ground]("ground")
	register[Hero]("hero")
	register[Enemy]("enemy")
	register[Pickup]("pickup")
	register[Gate]("gate")
	register[Stairs]("stairs")
}

// register makes a class of a struct's exported fields.
func register[T any, P interface {
	*T
	level.Object
}](class string) {
	level.Register(func() P {
		o := P(new(T))
		bag.Declare(o, class, o)
		return o
	})
}

// Item is an entry of the catalogue, items.xml.
type Item struct {
	bag.Bag
	Title  string
	Sprite int `prop:",min=0,doc='its number in tiles.png'"`
	Heals  int `prop:",min=0,doc='health that it gives when drunk'"`
	Damage int `prop:",doc='added to each blow while it is carried'"`
}

// Stack is a line of the inventory.
type Stack struct {
	Item  *Item `prop:",in=items.xml"`
	Count int   `prop:",default=1,min=1"`
}

// Drop is a line of a loot table.
type Drop struct {
	Stack
	Chance float64 `prop:",default=1,min=0,max=1"`
}

// Ground is a map's tile layer.
type Ground struct {
	bag.Bag
	Cells []tiled.Cell `prop:"-"`
}

// LoadProperties runs again when a reload has changed the cells.
func (g *Ground) LoadProperties() {
	cells, err := tiled.Cells(g)
	if err != nil {
		log.Print(err)
		return
	}
	g.Cells = slices.Collect(cells)
}

// Fighter is what the hero and the enemies have in common.
type Fighter struct {
	Thing
	Max    int     `prop:",default=6,min=1,max=20"`
	Damage int     `prop:",default=1,min=0,max=10"`
	Speed  float64 `prop:",default=70,min=0,max=200,doc='pixels, each second'"`
	// Wounds is kept in place of the health, so that a save game has only what play has done,
	// and a patch of Max reaches every fighter.
	Wounds int `prop:",hidden"`
	// Rest counts down the frames until the next blow.
	Rest int `prop:"-"`
}

// HP returns the health that is left.
func (f *Fighter) HP() int { return f.Max - f.Wounds }

// LoadProperties keeps a lower Max from killing the wounded.
func (f *Fighter) LoadProperties() {
	if f.Changed("max") {
		f.Wounds = min(f.Wounds, f.Max-1)
	}
}

// Hero is the player.
type Hero struct {
	Fighter
	Inventory []Stack
}

// Enemy chases the hero, and drops loot.
type Enemy struct {
	Fighter
	Sprite int     `prop:",default=9,min=0"`
	Sight  float64 `prop:",default=60,min=0,max=320"`
	Loot   []Drop
}

// Pickup is a stack on the floor.
type Pickup struct {
	Thing
	Stack
}

// Gate opens for a hero who carries its key.
type Gate struct {
	Thing
	Key *Item `prop:",in=items.xml"`
}

// Stairs lead to an object of another map.
type Stairs struct {
	Thing
	Sprite       int `prop:",default=5,min=0"`
	Map, Arrival string
}
