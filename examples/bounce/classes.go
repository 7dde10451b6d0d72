package main

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// The exported fields below are bound: the simulation reads and writes them as
// plain Go, and the inspector, scripts, resets and save games see the same values.

type vec [3]float32

// Arena is the root of the level.
type Arena struct {
	bag.Bag
	Gravity float32 `prop:",default=9.8,min=0,max=30,step=0.1,doc=metres per second squared"`
	Score   int     `prop:",min=0,doc=crates that have broken"`
}

// Wall is a box that never moves.
type Wall struct {
	bag.Bag
	Pos      vec           `prop:",doc='of the centre, in metres from the parent'"`
	Size     vec           `prop:",default=1 1 1,min=0.1,uniform=true"`
	Color    classdef.RGBA `prop:",default=0.5 0.55 0.6"`
	Friction float32       `prop:",default=0.5,min=0,max=1,step=0.05"`
	Bounce   float32       `prop:",default=0.2,min=0,max=1,step=0.05"`
}

// Crate is a box that falls, bounces and slides.
type Crate struct {
	Wall
	Velocity vec
	Density  float32 `prop:",default=1,min=0.1,max=20,step=0.1,doc=tonnes per cubic metre"`
	Mass     float32 `prop:",readonly,doc=tonnes"`
}

// LoadProperties runs after every change, whoever made it.
func (c *Crate) LoadProperties() { c.Mass = max(c.Density*c.Size[0]*c.Size[1]*c.Size[2], 0.001) }

func newArena() *Arena {
	a := new(Arena)
	bag.Declare(a, "arena", a)
	return a
}

func newWall() *Wall {
	w := new(Wall)
	bag.Declare(w, "wall", w)
	return w
}

func newCrate() *Crate {
	c := new(Crate)
	// Only the script uses this one, so it needs no field.
	c.Init("breakable", func(d *classdef.Builder) {
		d.Add("health", "30", classdef.Float, classdef.Doc("each hit takes off its speed"))
	})
	bag.Declare(c, "crate", c)
	return c
}

// newCannon makes a class that has no Go type: the script gives it its meaning.
func newCannon() *bag.Bag {
	b := new(bag.Bag)
	b.Init("cannon", func(d *classdef.Builder) {
		d.Add("pos", "0 0 0", classdef.Vec3)
		d.Add("color", "0.9 0.3 0.3", classdef.Color)
		d.Add("aim", "5 5 0", classdef.Vec3, classdef.Doc("the velocity of each shot"))
		d.Add("ammo", "wood", classdef.String, classdef.Doc("the template of each shot"))
		d.Add("interval", "2", classdef.Duration, classdef.Range(0.2, 10))
		d.Add("wait", "0", classdef.Float, classdef.Hidden)
	})
	return b
}

func init() {
	level.Register(newArena)
	level.Register(newWall)
	level.Register(newCrate)
	level.Register(newCannon)
}
