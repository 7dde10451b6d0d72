package core // want package:"uses propbag"

// This package imports none of those that build on it.

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

type (
	// Body is embedded in package actors.
	Body struct{ bag.Bag }
	// Thing is the base of Door, which gets its own class in package factory.
	Thing struct{ bag.Bag }
	Door  struct{ Thing }
	// Rock is all here.
	Rock struct{ bag.Bag }
)

func (b *Body) Declare()  { b.Init("body", func(d *classdef.Builder) { d.Add("density", "1") }) }
func (t *Thing) Declare() { t.Init("thing", nil) }
func (r *Rock) Declare()  { r.Init("rock", nil) }

const (
	misspeltProperty = "densty"
	misspeltClass    = "enmy"
)

func properties(b *Body, t *Thing, d *Door, r *Rock) {
	b.Int("health")
	b.Int("hp")
	b.Float("worn.head.armor")
	b.Float("rage") // the class file's ogre has it
	b.Int("fire")   // the overlay's dragon
	b.Float("x")    // Tiled gives it to an enemy
	b.Int("luck")
	d.Bool("locked")
	d.Bool("shut")
	t.Bool("locked")
	r.Int("burning")

	b.Float(misspeltProperty) // want `body has no property "densty"; did you mean "density"`
	b.Int("helth")            // want `body has no property "helth"`
	b.Float("worn.head.armr") // want `body has no property`
	d.Bool("lockd")           // want `thing has no property "lockd"`
	r.Int("health")           // want `rock has no property "health"`
}

func classes(lvl *level.Level) {
	lvl.Spawn(nil, "enemy", level.Values{"health": "1"})
	lvl.Spawn(nil, "ogre", level.Values{"health": "1", "rage": "2"})
	lvl.Spawn(nil, "door", nil)
	lvl.Spawn(nil, "bat", nil)
	lvl.Spawn(nil, "dragon", level.Values{"rage": "1", "hoard.0.item": "gold"})
	lvl.Spawn(nil, "lamp", level.Values{"flicker": "1"}) // which the overlay adds
	level.On[level.Object]("group", nil, nil)
	level.On[level.Object]("level", nil, nil)

	lvl.Spawn(nil, misspeltClass, nil)                  // want `the game has no class "enmy"; did you mean "enemy"`
	lvl.Spawn(nil, "dor", nil)                          // want `the game has no class "dor"; did you mean "door"`
	lvl.Spawn(nil, "lamp", level.Values{"flickr": "1"}) // want `did you mean "flicker"`
}
