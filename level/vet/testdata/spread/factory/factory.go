package factory // want package:"uses propbag"

import (
	"game/core"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

const doorClass = "door"

func NewDoor() *core.Door {
	d := &core.Door{}
	d.Declare()
	d.Init(doorClass, func(b *classdef.Builder) { b.Add("locked", "false", classdef.Was("shut")) })
	return d
}

type Critter struct{ core.Body }

func init() {
	for _, class := range []string{"bat", "rat"} {
		level.Register(func() *Critter {
			c := new(Critter)
			c.Init(class, func(b *classdef.Builder) {
				for _, stat := range []string{"luck", "wit"} {
					b.Add(stat, "0")
				}
			})
			return c
		})
	}
}

func spawn(lvl *level.Level) {
	lvl.Spawn(nil, "rat", nil)
	lvl.Spawn(nil, "ratt", nil) // want `the game has no class "ratt"`
}
