package main

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// cache is the four values that a hook reads.
type cache struct {
	pos     vec3
	visible bool
	layer   int
	number  float64
}

func (c *cache) sum() float64 {
	sum := c.pos[0] + c.pos[1] + c.pos[2] + float64(c.layer) + c.number
	if c.visible {
		sum++
	}
	return sum
}

// cachedNumber is the float that each class's hook reads.
var cachedNumber = map[string]string{
	"group": "scale", "body": "density", "box": "friction", "mesh": "density",
	"light": "intensity", "joint": "strength", "trigger": "delay", "sound": "volume",
}

type entity struct {
	bag.Bag
	cache
	numberName string
}

func (e *entity) LoadProperties() {
	e.cache = cache{e.Vec3("pos"), e.Bool("visible"), e.Int("layer"), e.Float(e.numberName)}
}

// goTypes has a factory for each class of the mix.
func goTypes() *level.Registry {
	types := new(level.Registry)
	for _, c := range mix {
		number := cachedNumber[c.name]
		// One function value for all of a class's objects runs once, as a literal does.
		declare := func(d *classdef.Builder) {
			for _, p := range c.properties() {
				d.Add(p.name, p.fallback, classdef.Setting("type", p.kind))
			}
		}
		level.RegisterIn(types, func() *entity {
			e := &entity{numberName: number}
			e.Init(c.name, declare)
			return e
		})
	}
	return types
}

func measureHooks(b *bench) {
	types := goTypes()
	s := b.compare(
		side{ours, func(w stopwatch) sample {
			var lvl *level.Level
			s := w.once(func() { lvl = loadAs(b.scene, types) })
			for o := range lvl.All() {
				if e, ok := o.(*entity); ok {
					s.sum += e.sum()
				}
			}
			return s
		}},
		side{plain, func(w stopwatch) sample {
			var objects []*plainObject
			s := w.once(func() {
				objects = loadPlain(b.scene).objects
				for _, o := range objects {
					o.cached = &cache{o.vec3("pos"), o.bool("visible"), o.int("layer"), o.float(cachedNumber[o.class])}
				}
			})
			for _, o := range objects {
				s.sum += o.cached.sum()
			}
			return s
		}},
	)
	b.faster("load as Go types whose hooks read four properties", s[0], plain, s[1], 5)
}
