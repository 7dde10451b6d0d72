package main

import (
	"bytes"
	"io"
	"maps"
	"runtime"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/level"
)

const movedTo = "1.5 2.5 3.5"

func move(objects []level.Object) {
	for _, o := range objects {
		check(o.Properties().Set("pos", movedTo))
	}
}

func elementsOf(e *etree.Element, list []*etree.Element) []*etree.Element {
	list = append(list, e)
	for _, child := range e.ChildElements() {
		list = elementsOf(child, list)
	}
	return list
}

func measureSave(b *bench) {
	doc := readDocument(b.scene, levelFile)
	for _, e := range spread(elementsOf(doc.Root(), nil), b.objects/100) {
		e.CreateAttr("pos", movedTo)
	}
	var out bytes.Buffer
	must(doc.WriteTo(&out)) // so that neither side pays for growing it
	out.Grow(out.Len())
	written := func() float64 { return float64(bytes.Count(out.Bytes(), []byte(`pos="`+movedTo+`"`))) }
	s := b.compare(
		side{ours, func(w stopwatch) sample {
			lvl := load(b.scene) // a first save, which can reuse nothing
			move(spread(objectsOf(lvl), b.objects/100))
			out.Reset()
			s := w.once(func() { must(lvl.WriteTo(&out)) })
			return s.giving(written())
		}},
		side{"etree", func(w stopwatch) sample {
			out.Reset()
			s := w.once(func() { must(doc.WriteTo(&out)) })
			return s.giving(written())
		}},
	)
	b.faster("save with 1% of the objects changed", s[0], "etree's write", s[1], 20)
}

// resetting times the reset of so many changes. Its sum is the length of the
// changed values afterwards.
func resetting(lvl *level.Level, changes int) side {
	const laps = 20
	changed := spread(objectsOf(lvl), changes)
	return side{ours, func(w stopwatch) (s sample) {
		runtime.GC()
		for range laps {
			move(changed)
			s.cost += w.lap(lvl.Reset).cost / laps
		}
		for _, o := range changed {
			s.sum += float64(len(o.Properties().String("pos")))
		}
		return s
	}}
}

func measureReset(b *bench) {
	objects := loadPlain(b.scene).objects
	changed := spread(objects, b.objects/100)
	var blueprint []map[string]string
	for _, o := range objects {
		blueprint = append(blueprint, maps.Clone(o.values))
	}
	s := b.compare(resetting(load(b.scene), len(changed)), side{plain, func(w stopwatch) sample {
		for _, o := range changed {
			o.values["pos"] = movedTo
		}
		s := w.once(func() {
			for i, o := range objects {
				o.values = maps.Clone(blueprint[i])
			}
		})
		for _, o := range changed {
			s.sum += float64(len(o.text("pos")))
		}
		return s
	}})
	b.faster("reset with 1% changed, no hooks", s[0], "cloning the maps", s[1], 100)
}

// measureChanges shows that a reset costs by the change, whatever the level's size.
func measureChanges(b *bench) {
	changes, lvl := b.objects/100, load(b.scene)
	s := b.inTurn(resetting(load(b.generated(b.objects/10)), changes), resetting(lvl, changes), resetting(lvl, 10*changes))
	b.grows("reset of "+grouped(changes)+" changes, by objects", b.objects/10, s[0], b.objects, s[1])
	b.grows("change that is reset, by changes", changes, s[1].per(changes), 10*changes, s[2].per(10*changes))
}

func measureSaveGames(b *bench) {
	played := func() *level.Level {
		lvl := load(b.scene)
		move(spread(objectsOf(lvl), b.objects/100))
		return lvl
	}
	var slot bytes.Buffer
	again := played()
	check(again.SaveGame(&slot))
	s := b.inTurn(
		side{ours, func(w stopwatch) sample {
			lvl := played()
			return w.once(func() { check(lvl.SaveGame(io.Discard)) })
		}},
		side{ours, func(w stopwatch) sample { return w.once(func() { check(again.SaveGame(io.Discard)) }) }},
		side{ours, func(w stopwatch) sample {
			lvl := load(b.scene)
			return w.once(func() { check(must(lvl.Restore(bytes.NewReader(slot.Bytes()))).Err()) })
		}},
	)
	for i, what := range []string{"first save game, with 1% changed", "the same save game again", "its restore, after a load"} {
		b.row(comparisonTable, target{}, what, duration(s[i].cost), "", "")
	}
}
