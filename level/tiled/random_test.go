package tiled_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// randomValues has, for each property, texts that Tiled keeps as they are spelled, and some that it can't hold.
var randomValues = [][]string{
	{"x", "1", "-2.5", "far"}, {"width", "3", "0"}, {"height", "4"}, {"visible", "true", "false"}, {"name", "a", "b <c>"}, {"opacity", "0.25"},
	{"coins", "2", "50"}, {"lock", "none", "iron key"}, {"facing", "west"}, {"glow.radius", "1", "9"}, {"glow.tint", "#01020304"},
	{"note", "", " ", "a\n\n b\r\n", "é \"q\" \\", "12"}, {"tags", "a b", "c"}, {"drops.0.radius", "5"}, {"custom.x", "y"},
	{"text", "Hi", "  "}, {"text.bold", "true", "false"}, {"polygon", "1 2, 3 4"}, {"ellipse", "true"}, {"image", "a.png"}, {"tintcolor", "#01020304"},
}

func randomEdit(t *rapid.T, lvl *level.Level, e *level.Edit) error {
	all := slices.Collect(lvl.All())
	o, other := rapid.SampledFrom(all).Draw(t, "object"), rapid.SampledFrom(all).Draw(t, "other")
	values := rapid.SampledFrom(randomValues).Draw(t, "property")
	name, text := values[0], rapid.SampledFrom(values[1:]).Draw(t, "text")
	verb := rapid.SampledFrom(strings.Fields("set set set unset unset spawn remove move duplicate")).Draw(t, "verb")
	if verb == "unset" {
		own := slices.DeleteFunc(slices.Collect(bag.List(o)), func(v bag.Value) bool { return v.Layer != bag.Override || v.Name == "gid" || v.Name == "drops.length" })
		if len(own) > 0 {
			name = rapid.SampledFrom(own).Draw(t, "own").Name
		}
	}
	t.Log(verb, lvl.Path(o), name, text, lvl.Path(other))
	var err error
	switch verb {
	case "set":
		err = e.Set(o, name, text)
	case "unset":
		err = e.Unset(o, name)
	case "spawn":
		_, err = e.Spawn(o, rapid.SampledFrom([]string{"chest", "object", "objectgroup", "group", "layer"}).Draw(t, "class"), level.Values{name: text})
	case "remove":
		err = e.Remove(o)
	case "move":
		err = e.Move(o, lvl.Parent(other), other)
	default:
		_, err = e.Duplicate(o)
	}
	return err
}

func TestAnyEditsThatAreTakenAreSavedAsReported(t *testing.T) {
	game := samples(t, nil)
	rapid.Check(t, func(rt *rapid.T) {
		name := rapid.SampledFrom(twins).Draw(rt, "file")
		lvl := game.load(t, name)
		for range rapid.IntRange(1, 25).Draw(rt, "edits") {
			rt.Log(lvl.Blueprint().Edit("", func(e *level.Edit) error { return randomEdit(rt, lvl, e) }))
		}
		saved, err := game.with(name, written(t, lvl)).try(name)
		if err != nil {
			rt.Fatal(err)
		}
		wantAsReported(rt, lvl, saved)
		for lvl.Blueprint().Undo() {
			written(t, lvl)
		}
		if back := written(t, lvl); back != game[name] {
			rt.Fatalf("undo leaves\n%s", changedLines(game[name], back))
		}
	})
}
