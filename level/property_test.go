package level_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// TestMain seeds the property tests, so that a run repeats. -rapid.seed=0 draws a new seed.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "20261225"), flag.Set("rapid.checks", "300"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// messy has every oddity that a save must get past.
const messy = "<?xml version='1.0'?>\r\n<level name='yard'>\r\n" + `  <!-- first -->
  <crate name="a" mass='2' friction="1" friction = ".5" target="b"/> <!-- beside -->
  <group><crate/><crate/><ufo Beam="&#65;" template="Steel">hum</ufo></group>
  <group name="g"></group>
  <unit name="b" speed=".2"
        health="7" />
  <instance name="left" file="tower.xml">
    <!-- inside -->
    <override target="base" unset="friction"><properties density="3"/></override>
    <override target="base"><properties pos="1 1 1"/><unit/></override>
    <override target="nobody"><properties x="1"/></override>
    <remove target="lamp"/>
    <crate name="own"/>
  </instance>
  <instance file="keep.xml"/>
</level>
<!-- last -->`

func messyGame() files {
	g := game(messy)
	g["keep.xml"] = `<p><instance file="tower.xml"><override target="lamp"><properties density="4"/><unit name="guard"/></override></instance><box name="base" k="1"/></p>`
	return g
}

func (f files) with(name, text string) files {
	copied := maps.Clone(f)
	copied[name] = text
	return copied
}

func pick[T any](t *rapid.T, label string, from ...T) T {
	return rapid.SampledFrom(from).Draw(t, label)
}

func pickObject(t *rapid.T, lvl *level.Level) level.Object {
	all := slices.Collect(lvl.All())
	return all[rapid.IntRange(0, len(all)-1).Draw(t, "object")]
}

func pickProperty(t *rapid.T, o level.Object) string {
	names := []string{"name", "template"}
	for v := range bag.List(o) {
		if !slices.Contains([]string{"file", "serial", "frame"}, v.Name) {
			names = append(names, v.Name)
		}
	}
	if level.Of(o).Info(o).Open {
		names = append(names, "k", "2 d", "_x0020_", "é:ü")
	}
	return pick(t, "property", names...)
}

func pickText(t *rapid.T, property string) string {
	switch property {
	case "template":
		return pick(t, "template", "", "wet", "steel")
	case "name", "target":
		return pick(t, "name", "a", "b", "base", "x.y", "")
	}
	return rapid.OneOf(rapid.SampledFrom([]string{"1", "2", ".5", "", "1 2 3", "a<b & \"c\" 'd'\r\n\t"}), rapid.String()).Draw(t, "text")
}

func pickSpawn(t *rapid.T) (string, level.Values) {
	if class := pick(t, "class", "crate", "unit", "group", "instance"); class != "instance" {
		return class, pick(t, "values", level.Values{}, level.Values{"name": "b", "template": "wet"})
	}
	return "instance", level.Values{"file": pick(t, "file", "tower.xml", "keep.xml")}
}

// playAtRandom makes one change to the current state. A refusal must change nothing.
func playAtRandom(t *rapid.T, lvl *level.Level) {
	o, before := pickObject(t, lvl), dump(lvl)
	var err error
	switch pick(t, "verb", "set", "set", "unset", "spawn", "remove", "assign") {
	case "set":
		property := pickProperty(t, o)
		text := pickText(t, property)
		if err = o.Properties().Set(property, text); err == nil {
			equal(t, o.Properties().String(property), text)
		}
	case "unset":
		err = o.Properties().Unset(pickProperty(t, o))
	case "spawn":
		class, values := pickSpawn(t)
		_, err = lvl.Spawn(o, class, values)
	case "remove":
		err = lvl.Remove(o)
	case "assign":
		if u, ok := o.(*unit); ok {
			u.Health, u.Speed, u.Aim = pick(t, "health", 7, 8, 100), pick(t, "speed", float32(0.2), 0.1), pick(t, "aim", 0.0, 1.5)
		}
	}
	if err != nil {
		equal(t, dump(lvl), before)
	}
}

func editAtRandom(t *rapid.T, lvl *level.Level) {
	editWithGesture(t, lvl, pick(t, "gesture", "", "", "drag"))
}

func editWithGesture(t *rapid.T, lvl *level.Level, gesture string) {
	before := saved(t, lvl)
	err := lvl.Blueprint().Edit(gesture, func(e *level.Edit) (err error) {
		for range rapid.IntRange(1, 2).Draw(t, "steps") {
			switch o := pickObject(t, lvl); pick(t, "edit", "set", "set", "unset", "spawn", "remove", "move", "duplicate", "template", "prefab") {
			case "set":
				property := pickProperty(t, o)
				err = e.Set(o, property, pickText(t, property))
			case "unset":
				err = e.Unset(o, pickProperty(t, o))
			case "spawn":
				class, values := pickSpawn(t)
				_, err = e.Spawn(o, class, values)
			case "remove":
				err = e.Remove(o)
			case "move":
				if place := pickObject(t, lvl); lvl.Parent(place) != nil && rapid.Bool().Draw(t, "before") {
					err = e.Move(o, lvl.Parent(place), place)
				} else {
					err = e.Move(o, place, nil)
				}
			case "duplicate":
				_, err = e.Duplicate(o)
			case "template":
				err = e.PushToTemplate(o, pickProperty(t, o))
			case "prefab":
				err = e.PushToPrefab(o, pickProperty(t, o))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		equal(t, saved(t, lvl), before)
	}
}

func repeat(t *rapid.T, most int, do func()) {
	for range rapid.IntRange(0, most).Draw(t, "count") {
		do()
	}
}

// pending returns the game's files as a save of the blueprint would leave them.
func pending(t tester, g files, lvl *level.Level) files {
	changes, err := lvl.Blueprint().Pending()
	must(t, err)
	for _, c := range changes {
		g = g.with(c.Name, c.After)
	}
	return g
}

func TestPropertySaveThenLoadGivesTheSameObjectsAndResetTheOriginalBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := messyGame()
		lvl := g.load(t, typed())
		original, blueprint := dump(lvl), messy
		repeat(t, 25, func() {
			if playAtRandom(t, lvl); rapid.IntRange(0, 19).Draw(t, "commit") == 19 {
				must(t, lvl.Commit())
				original, blueprint = dump(lvl), saved(t, lvl)
			}
		})
		text := saved(t, lvl)
		equal(t, dump(g.with("a.xml", text).load(t, typed())), dump(lvl))
		for _, comment := range []string{"<!-- first -->", "<!-- beside -->", "<!-- last -->"} {
			equal(t, strings.Count(text, comment), 1)
		}
		equal(t, saved(t, lvl.Blueprint()), blueprint)
		lvl.Reset()
		equal(t, saved(t, lvl), blueprint)
		equal(t, dump(lvl), original)
	})
}

func TestPropertyUndoingEverythingRestoresEveryFilesBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := messyGame()
		lvl := g.load(t, typed())
		original, b := dump(lvl), lvl.Blueprint()
		repeat(t, 20, func() {
			pick(t, "step", func() { editAtRandom(t, lvl) }, func() { editAtRandom(t, lvl) }, func() { playAtRandom(t, lvl) },
				func() { editAtRandom(t, lvl) }, func() { b.Undo() }, func() { b.Redo() }, lvl.Reset)()
		})
		edited := pending(t, g, lvl)
		equal(t, dump(edited.with("a.xml", saved(t, lvl)).load(t, typed())), dump(lvl))
		undone := 0
		for b.Undo() {
			undone++
		}
		equal(t, fmt.Sprint(pending(t, g, lvl)), fmt.Sprint(g))
		equal(t, b.Unsaved(), false)
		lvl.Reset()
		equal(t, dump(lvl), original)
		for range undone {
			b.Redo()
		}
		equal(t, fmt.Sprint(pending(t, g, lvl)), fmt.Sprint(edited))
		equal(t, dump(edited.load(t, typed())), dump(lvl))
	})
}

func TestPropertySaveGameOnAFreshLoadGivesEqualObjects(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lvl, fresh := messyGame().load(t, typed()), messyGame().load(t, typed())
		repeat(t, 25, func() { playAtRandom(t, lvl) })
		repeat(t, 3, func() { playAtRandom(t, fresh) })
		text := saveGame(t, lvl)
		equal(t, messages(restore(t, fresh, text)), "")
		equal(t, dump(fresh), dump(lvl))
	})
}

func TestPropertyUpdatesAloneKeepLevelsEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		server := messyGame().load(t, typed())
		a, downA, upA := connect(t, server, messyGame())
		b, downB, upB := connect(t, server, messyGame())
		aim := func(lvl *level.Level) func() {
			return func() {
				if u, ok := pickObject(t, lvl).(*unit); ok {
					u.Aim = float64(rapid.IntRange(-3, 3).Draw(t, "aim"))
				}
			}
		}
		send := func(w *wire) func() { return func() { w.send(t) } }
		play := func() { playAtRandom(t, server) }
		repeat(t, 40, func() {
			pick(t, "step", play, play, play, aim(a), aim(a), aim(b), send(downA), send(upA), send(downB), send(upB), play, server.Reset)()
		})
		for _, w := range []*wire{upA, upB, downA, downB} {
			w.send(t)
		}
		equal(t, dumpOnly(a, shared), dumpOnly(server, shared))
		equal(t, dumpOnly(b, shared), dumpOnly(server, shared))
	})
}

func TestPropertyReloadEqualsAFreshLoadPlusThePlayState(t *testing.T) {
	patches := [][3]string{
		{"templates.xml", "7.8", "8"}, {"templates.xml", `friction="0.9"`, `pos="1 2 3"`}, {"tower.xml", "0.7", "0.8"},
		{"tower.xml", "<prefab>", `<prefab><crate name="new"/>`}, {"keep.xml", `k="1"`, `k="2"`},
		{"a.xml", "<group>", `<unit speed="4"/><group>`}, {"a.xml", `<group name="g">`, `<group name="g" z="1"><unit name="in"/>`},
	}
	rapid.Check(t, func(t *rapid.T) {
		g := messyGame()
		lvl := g.live(t, typed())
		repeat(t, 20, func() { playAtRandom(t, lvl.Level) })
		state, objects := saveGame(t, lvl.Level), slices.Collect(lvl.All())
		for _, p := range rapid.SliceOfDistinct(rapid.SampledFrom(patches), rapid.ID).Draw(t, "patches") {
			must(t, lvl.rewrite(p[0], p[1], p[2]))
			g = g.with(p[0], strings.Replace(g[p[0]], p[1], p[2], 1))
		}
		fresh := g.load(t, typed())
		blueprint := dump(fresh)
		equal(t, messages(restore(t, fresh, state)), "")
		equal(t, dump(lvl.Level), dump(fresh))
		for _, o := range objects {
			equal(t, find(t, lvl.Level, lvl.Path(o)), o)
			if c, ok := o.(*crate); ok {
				equal(t, c.density, c.Float("density"))
			}
		}
		equal(t, dump(g.with("a.xml", saved(t, lvl)).load(t, typed())), dump(lvl.Level))
		lvl.Reset()
		equal(t, dump(lvl.Level), blueprint)
	})
}
