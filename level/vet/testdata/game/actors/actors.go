package actors // want package:"uses propbag"

import (
	"time"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

type Body struct{ bag.Bag }

func (b *Body) Declare() { b.Init("body", declareBody) }

func declareBody(d *classdef.Builder) {
	d.Add("density", "1.0", classdef.Range(0, 20), classdef.Was("mass"))
	d.Add("friction", "0.5")
	d.Add("pos", "0 0 0", classdef.Vec3, classdef.Hidden)
}

type Drop struct {
	Item   string
	Chance float32 `prop:",min=0,max=1"`
}

// Heading gets its text form at run time.
type Heading struct{ degrees int }

func init() {
	classdef.RegisterTextForm(func(Heading) string { return "north" }, func(string) (Heading, error) { return Heading{}, nil })
}

type Monster struct {
	bag.Bag
	MaxHP  int     `prop:",min=1"` // the factory gives the default
	Facing Heading `prop:",default=north"`
	Dash   struct{ Rest time.Duration }
	Loot   []Drop
	Prey   *Monster `prop:"prey"`
	mood   string   `prop:",choices=calm angry"`
	frame  int
}

func NewMonster() *Monster {
	m := &Monster{MaxHP: 5}
	bag.Declare(m, "monster", m)
	return m
}

var Speed = bag.NewKey[float64]("speed")
