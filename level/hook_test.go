package level_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// actor has a hook that a test supplies.
type actor struct {
	bag.Bag
	hp int
	on func(*actor)
}

func (a *actor) LoadProperties() {
	a.hp = a.Int("hp")
	a.on(a)
}

func actors(on func(*actor)) level.Options {
	options := typed()
	level.RegisterIn(options.Registry, func() *actor {
		a := &actor{on: on}
		a.Init("actor", func(d *classdef.Builder) {
			d.Add("hp", "10")
			d.Add("x", "0")
		})
		return a
	})
	return options
}

const twoActors = `<level><actor name="a"/><actor name="b"/></level>`

func TestNobodyHearsOfAnObjectThatAnEarlierHookRemoved(t *testing.T) {
	var heard []string
	note := func(what string) func(*actor) {
		return func(a *actor) { heard = append(heard, what+" "+a.String("name")) }
	}
	options := actors(func(a *actor) {
		note("hook")(a)
		must(t, level.Of(a).Remove(find(t, level.Of(a), "b")))
	})
	options.Sinks = []level.Sink{level.On("", note("created"), note("removed"))}
	game(twoActors).load(t, options)
	equal(t, strings.Join(heard, ", "), "hook a, created a")
}

func TestFirstHookRunsOnceThoughAnEarlierOneSetsItsObject(t *testing.T) {
	var runs []bool
	game(twoActors).load(t, actors(func(a *actor) {
		if a.String("name") == "a" {
			must(t, level.Of(a).Set("b.x", 1))
		} else {
			runs = append(runs, a.Changed("hp"))
		}
	}))
	equal(t, fmt.Sprint(runs), "[true]")
}

func TestResetFromAHookRefreshesThatObjectToo(t *testing.T) {
	lvl := game(twoActors).load(t, actors(func(a *actor) {
		if a.hp <= 0 {
			level.Of(a).Reset()
		}
	}))
	must(t, lvl.Set("a.hp", 0))
	equal(t, findAs[*actor](t, lvl, "a").hp, 10)
}

func TestAssignedFieldOutranksANewTemplate(t *testing.T) {
	lvl := files{"a.xml": `<unit name="u"/>`, "templates.xml": `<templates><template name="big" health="200" speed="2"/></templates>`}.load(t, typed())
	u := findAs[*unit](t, lvl, "u")
	u.Health = 40
	must(t, u.Set("template", "big"))
	equal(t, fmt.Sprint(u.Health, u.Speed), "40 2")
}
