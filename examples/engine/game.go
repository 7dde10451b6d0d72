// Package engine is a small game's classes. Its tests are the snippets of
// docs/engine.md.
package engine

import (
	"time"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

func init() {
	level.Register(NewPlayer)
	level.Register(NewCrate)
}

// Player declares each property once, as a field.
type Player struct {
	bag.Bag
	Health int        `prop:",default=100,min=0,server"`
	Aim    [2]float32 `prop:",client"`
	Ping   int        `prop:",readonly"`
	Seed   uint32     `prop:",hidden"`
	Hover  bool       `prop:",transient"`
	Items  []string
	Dash   struct {
		Speed float32       `prop:",default=8,doc='metres, each second'"`
		Rest  time.Duration `prop:",default=1.5"`
	}
	frame int // unexported and untagged, so no property
}

// NewPlayer returns a player with the class's defaults.
func NewPlayer() *Player {
	p := new(Player)
	bag.Declare(p, "player", p)
	return p
}

// ResetState clears what no property holds.
func (p *Player) ResetState() { p.frame = 0 }

// Crate declares its properties by calls, and has no fields for them.
type Crate struct{ bag.Bag }

// NewCrate returns a crate with the class's defaults.
func NewCrate() *Crate {
	c := new(Crate)
	c.Init("body", func(d *classdef.Builder) {
		d.Add("density", "1.0", classdef.Range(0, 20))
		d.Add("friction", "0.5", classdef.Range(0, 1))
	})
	c.Init("crate", func(d *classdef.Builder) { d.Add("loot", "", classdef.String) })
	return c
}
