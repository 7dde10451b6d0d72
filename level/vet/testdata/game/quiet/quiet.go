package quiet // want package:"uses propbag"

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

// The classes of these can't be known.
type (
	Undeclared     struct{ bag.Bag }
	Computed       struct{ bag.Bag }
	Helped         struct{ bag.Bag }
	Scripted       struct{ bag.Bag }
	Optioned       struct{ bag.Bag }
	Generic[T any] struct {
		bag.Bag
		Part T
	}
)

func addMore(d *classdef.Builder) { d.Add("more", "") }

func use[T any](u *Undeclared, c *Computed, h *Helped, s *Scripted, o *Optioned, g *Generic[T], name string, option classdef.Option) {
	u.Float("anything")
	c.Init("computed", func(d *classdef.Builder) { d.Add(name, "") })
	c.Float("anything")
	h.Init("helped", func(d *classdef.Builder) { addMore(d) })
	h.Float("more")
	s.Init("scripted", nil)
	bag.AddTemporary(s, name, "")
	s.Float("anything")
	o.Init("optioned", func(d *classdef.Builder) { d.Add("speed", "fast", option) })
	o.Float("speed")
	bag.Declare(g, "generic", g)
	g.Float("part.speed")
}

type Monster struct{ bag.Bag }

var foodKey = bag.NewKey[int]("food")

func feed(m *Monster) {
	m.Init("monster", func(d *classdef.Builder) { d.Add("mood", "0") })
	if _, err := bag.Lookup(m, "food"); err != nil {
		return
	}
	m.Set("food", m.Int("Food")+foodKey.Get(&m.Bag))
	m.Int("moood") // want `did you mean "mood"`
}

func starve(m *Monster) {
	m.Int("food") // want `did you mean "mood"`
}
