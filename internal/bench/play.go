package main

import (
	"strings"

	"github.com/spf13/cast"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// position is a component of two floats.
type position struct{ X, Y float32 }

func positionAt(step int) position { return position{float32(step) * 0.37, float32(step) * -1.1} }

// measureEncode changes both floats in each call.
func measureEncode(b *bench) {
	const objects = 1000
	steps := b.objects / 2
	folder := b.folderOf(map[string]string{
		classFile:     `<classes><class name="dot"><property name="x" type="float" default="0"/><property name="y" type="float" default="0"/></class></classes>`,
		templatesFile: "<templates/>",
		levelFile:     underRoot(strings.Repeat("\t<dot x=\"1\" y=\"2\"/>\n", objects)),
	})
	s := b.compare(
		side{ours, func(w stopwatch) sample {
			dots := objectsOf(load(folder))[1:]
			var at position
			s := w.once(func() {
				for i := range steps {
					at = positionAt(i)
					check(bag.Encode(dots[i%objects], &at))
				}
			})
			last := dots[(steps-1)%objects].Properties()
			return s.per(steps).giving(last.Float("x") + last.Float("y"))
		}},
		side{plain, func(w stopwatch) sample {
			dots := make([]map[string]string, objects)
			for i := range dots {
				dots[i] = map[string]string{"x": "1", "y": "2"}
			}
			s := w.once(func() {
				for i := range steps {
					at := positionAt(i)
					dots[i%objects]["x"], dots[i%objects]["y"] = cast.ToString(at.X), cast.ToString(at.Y)
				}
			})
			last := dots[(steps-1)%objects]
			return s.per(steps).giving(cast.ToFloat64(last["x"]) + cast.ToFloat64(last["y"]))
		}},
	)
	b.row(comparisonTable, target{"at most 1.2 µs", s[0].cost <= 1200}, "`Encode` of two floats that have changed",
		duration(s[0].cost), "cast into a map, unchecked: "+duration(s[1].cost), figure(s[0].cost/s[1].cost)+"x the time")
}

// follower has a field that holds an object, which each spawn and removal might concern.
type follower struct {
	bag.Bag
	Leader level.Object `prop:"leader"`
}

func newFollower() *follower {
	f := new(follower)
	bag.Declare(f, "follower", f)
	return f
}

// spawning spawns an actor with two values and removes it.
func spawning(name, folder string, times int) side {
	types := registryOf(declaredActor)
	level.RegisterIn(types, newFollower)
	return side{name, func(w stopwatch) sample {
		lvl, health := loadAs(folder, types), 0
		s := w.once(func() {
			for i := range times {
				a := must(level.SpawnAs[*actor](lvl, nil, "actor", level.Props{"pos": [2]float32{float32(i), 0.5}, "health": 3}))
				health += a.Health
				check(lvl.Remove(a))
			}
		})
		return s.per(times).giving(float64(health))
	}}
}

func measureSpawn(b *bench) {
	times, followers := b.objects/20, b.objects/100
	followed := b.folderOf(map[string]string{
		levelFile: underRoot("\t<actor name=\"chief\"/>\n" + strings.Repeat("\t<follower leader=\"chief\"/>\n", followers)),
	})
	s := b.compare(spawning(ours, b.actorLevel(followers), times), spawning("followed", followed, times))
	const what = "spawn with two values, and removal, of an object with bound fields"
	b.row(comparisonTable, target{"at most 2.8 µs", s[0].cost <= 2800}, what, duration(s[0].cost), "", "")
	b.row(comparisonTable, target{"at most 14", s[0].allocs < 14.5}, "their allocations", figure(s[0].allocs), "", "")
	b.faster("the same among "+grouped(followers)+" objects whose fields hold objects", s[1], "among others", s[0], 0)
}
