package main

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// actorState is the eight fields that an actor binds.
type actorState struct {
	Pos     [2]float32
	Aim     [2]float32
	Health  int           `prop:",default=100,min=0"`
	Speed   float32       `prop:",default=8"`
	Rest    time.Duration `prop:",default=1.5"`
	Visible bool          `prop:",default=true"`
	Team    string        `prop:",default=red"`
	Items   []string
}

type actor struct {
	bag.Bag
	actorState
}

func declaredActor() *actor {
	a := new(actor)
	bag.Declare(a, "actor", a)
	return a
}

// declareActor declares what declaredActor does, and binds nothing.
func declareActor(d *classdef.Builder) {
	for p := range declaredActor().Class().Properties() {
		d.Add(p.Name(), p.Default(), p.Kind())
	}
}

// unboundActor is as large as an actor, and its fields are no properties.
type unboundActor actor

func newUnboundActor() *unboundActor {
	a := new(unboundActor)
	a.Init("actor", declareActor)
	return a
}

// bindingWays has a factory for each way of binding. The first is the one that the manual recommends.
var bindingWays = []struct {
	name   string
	create func() *actor
}{
	{"Declare", declaredActor},
	{"BindStruct", func() *actor {
		a := new(actor)
		a.Init("actor", declareActor)
		check(bag.BindStruct(a, &a.actorState))
		return a
	}},
	{"Bind", func() *actor {
		a := new(actor)
		a.Init("actor", declareActor)
		check(bag.Bind(a, "pos", &a.Pos))
		check(bag.Bind(a, "aim", &a.Aim))
		check(bag.Bind(a, "health", &a.Health))
		check(bag.Bind(a, "speed", &a.Speed))
		check(bag.Bind(a, "rest", &a.Rest))
		check(bag.Bind(a, "visible", &a.Visible))
		check(bag.Bind(a, "team", &a.Team))
		check(bag.Bind(a, "items", &a.Items))
		return a
	}},
}

func registryOf[T level.Object](create func() T) *level.Registry {
	types := new(level.Registry)
	level.RegisterIn(types, create)
	return types
}

// actorLevel writes a level in which each actor overrides three fields, and a third are named.
func (b *bench) actorLevel(actors int) (folder string) {
	g := newGenerator(actors)
	for i := range actors {
		g.out.WriteString("\t<actor")
		if i%3 == 0 {
			fmt.Fprintf(&g.out, ` name="actor_%d"`, i)
		}
		fmt.Fprintf(&g.out, ` pos="%s %s" health="%d" speed="%s"/>`+"\n", g.number(-200, 200, 2), g.number(-200, 200, 2), g.IntN(200), g.number(0, 9, 1))
	}
	var classes strings.Builder
	check(classdef.Write(&classes, declaredActor().Class()))
	return b.folderOf(map[string]string{levelFile: underRoot(g.out.String()), classFile: classes.String(), templatesFile: "<templates/>"})
}

// actorSum adds up the actors' fields, or their properties if those are not bound.
func actorSum(lvl *level.Level) (sum float64) {
	for o := range lvl.Children(lvl.Root()) {
		var s actorState
		if a, isBound := o.(*actor); isBound {
			s = a.actorState
		} else {
			check(bag.Decode(o, &s))
		}
		sum += float64(s.Pos[0]+s.Pos[1]+s.Speed) + float64(s.Health+len(s.Team)) + s.Rest.Seconds()
	}
	return sum
}

func loadingActors(name, folder string, types *level.Registry) side {
	return side{name, func(w stopwatch) sample {
		var lvl *level.Level
		s := w.once(func() { lvl = loadAs(folder, types) })
		return s.giving(actorSum(lvl))
	}}
}

func measureBoundFields(b *bench) {
	actors := b.objects / 5
	folder := b.actorLevel(actors)
	for _, way := range bindingWays {
		types := registryOf(way.create)
		s := b.compare(
			loadingActors(way.name, folder, types),
			loadingActors("unbound", folder, registryOf(newUnboundActor)),
			loadingActors("plain bags", folder, new(level.Registry)),
			side{"reset", func(w stopwatch) sample {
				lvl := loadAs(folder, types)
				return w.once(lvl.Reset).giving(actorSum(lvl))
			}},
			side{"save", func(w stopwatch) sample {
				lvl := loadAs(folder, types)
				return w.once(func() { must(lvl.WriteTo(io.Discard)) }).giving(actorSum(lvl))
			}},
		)
		what := grouped(actors) + " objects with 8 fields bound by `" + way.name + "`"
		b.within("load of "+what, s[0], "the same struct, unbound", s[1], 3)
		b.faster("the same", s[0], "plain bags", s[2], 0)
		heap := retained(func() *level.Level { return loadAs(folder, types) }).per(actors).cost
		above := heap - float64(reflect.TypeFor[actor]().Size())
		b.row(comparisonTable, target{"at most 300 B", above <= 300}, "their heap above the struct, with the source", size(above), "", "")
		b.within("their reset, unchanged", s[3], "their load", s[0], 0.1)
		b.faster("their save, unchanged", s[4], "their load", s[0], 0)
	}
}
