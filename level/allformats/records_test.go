package allformats_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"
	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// TestMain seeds the property tests, so that a run repeats. -rapid.seed=0 draws a new seed.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "20261225"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type drop struct {
	Item   string
	Chance float64 `prop:",default=1"`
}

type chest struct {
	bag.Bag
	Loot []drop
}

// Each has a chest "c" with the items a, b and c, of which b has the chance 0.5.
var chests = map[string]string{
	"a.xml":  `<level><chest name="c" loot.0.item="a" loot.1.item="b" loot.1.chance="0.5" loot.2.item="c"/></level>`,
	"a.json": `{"class": "level", "children": [{"class": "chest", "properties": {"name": "c", "loot": [{"item": "a"}, {"item": "b", "chance": 0.5}, {"item": "c"}]}}]}`,
	"a.yaml": "class: level\nchildren:\n  - class: chest\n    properties:\n      name: c\n      loot:\n        - item: a # first\n        - item: b\n          chance: 0.5\n        - {item: c}\n",
	"a.tmj": `{"type": "map", "version": "1.12", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "nextobjectid": 2, "tilesets": [],
"layers": [{"type": "objectgroup", "id": 1, "name": "things", "objects": [{"id": 1, "name": "c", "type": "chest", "x": 0, "y": 0, "properties": [{"name": "loot", "type": "list", "value": [
{"type": "class", "propertytype": "drop", "value": {"item": "a"}},
{"type": "class", "propertytype": "drop", "value": {"item": "b", "chance": 0.5}},
{"type": "class", "propertytype": "drop", "value": {"item": "c"}}]}]}]}]}`,
	"a.tmx": `<map version="1.12" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8" nextobjectid="2"><objectgroup id="1" name="things">
<object id="1" name="c" type="chest" x="0" y="0"><properties><property name="loot.0.item" value="a"/><property name="loot.1.item" value="b"/>
<property name="loot.1.chance" type="float" value="0.5"/><property name="loot.2.item" value="c"/></properties></object></objectgroup></map>`,
}

func openChest(t *testing.T, name, text string) (*level.Level, *chest) {
	t.Helper()
	options := level.Options{Logger: zap.NewNop(), Registry: new(level.Registry), Strict: true}
	level.RegisterIn(options.Registry, func() *chest {
		c := new(chest)
		bag.Declare(c, "chest", c)
		return c
	})
	lvl, err := level.Load(fstest.MapFS{name: {Data: []byte(text)}}, name, options)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	o, _ := lvl.Find("c")
	c, _ := o.(*chest)
	return lvl, c
}

func TestAListIsSavedInEveryFormat(t *testing.T) {
	changes := map[string]func(*chest) error{
		"[{a 1} {b 0.5} {c 1}]":         func(*chest) error { return nil },
		"[{a 0.25} {b 0.5} {c 1}]":      func(c *chest) error { return c.Set("loot.0.chance", 0.25) },
		"[{a 1} {b 0.5} {c 1} {d 1}]":   func(c *chest) error { return c.Set("loot.3.item", "d") },
		"[{a 1}]":                       func(c *chest) error { return c.Set("loot.length", 1) },
		"[{ 1} {b 0.5} {c 1}]":          func(c *chest) error { return c.Unset("loot.0.item") },
		"[]":                            func(c *chest) error { return c.Unset("loot") },
		"[{b 0.5} {c 1} {d 0} {e 0.1}]": func(c *chest) error { return c.Set("loot", append(c.Loot[1:], drop{"d", 0}, drop{"e", 0.1})) },
	}
	for name, text := range chests {
		for want, change := range changes {
			t.Run(name+" "+want, func(t *testing.T) {
				lvl, c := openChest(t, name, text)
				if err := change(c); err != nil {
					t.Fatal(err)
				}
				var saved strings.Builder
				if _, err := lvl.WriteTo(&saved); err != nil {
					t.Fatal(err)
				}
				if _, again := openChest(t, name, saved.String()); fmt.Sprint(again.Loot) != want {
					t.Errorf("got %v, want %s, from\n%s", again.Loot, want, &saved)
				}
			})
		}
	}
}

func TestANewMemberGoesIntoItsItemInJSON(t *testing.T) {
	lvl, c := openChest(t, "a.json", chests["a.json"])
	c.Loot = append(c.Loot[:2], drop{"x", 0.25})
	var saved strings.Builder
	if _, err := lvl.WriteTo(&saved); err != nil {
		t.Fatal(err)
	}
	if want := `{"item": "x", "chance": 0.25}]`; !strings.Contains(saved.String(), want) {
		t.Errorf("got %s, want it to have %s", &saved, want)
	}
}

type glyph struct {
	Power int `prop:",default=1"`
}

type kit struct {
	Item  string
	Runes []glyph
}

type knight struct {
	bag.Bag
	Pack []kit
	Worn map[string]kit
}

// Each has a knight "k" with a nested list and a map, in the format's own spelling.
var knights = map[string]string{
	"a.json": `{"class": "level", "children": [{"class": "knight", "properties": {"name": "k",
"pack": [{"item": "a", "runes": [{"power": 2}]}, {"item": "b", "runes": []}], "worn": {"head": {"item": "cap"}}}}]}`,
	"b.json": `{"class": "level", "children": [{"class": "knight", "properties": {"name": "k", "template": "squire", "pack": [], "worn": {}}}]}`,
	"a.yaml": `class: level
children:
  - class: knight
    properties:
      name: k
      template: squire
      pack:
        - item: a # first
          runes:
            - power: 2
        - {item: b}
      worn:
        head: {item: cap}
`,
	"a.tmx": `<map version="1.12" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8" nextobjectid="2"><objectgroup id="1" name="things">
<object id="1" name="k" type="knight" x="0" y="0"><properties><property name="pack" type="list">
<item type="class" propertytype="kit"><properties><property name="item" value="a"/><property name="runes" type="list">
<item type="class" propertytype="rune"><properties><property name="power" type="int" value="2"/></properties></item></property></properties></item>
<item type="class" propertytype="kit"><properties><property name="item" value="b"/></properties></item>
</property></properties></object></objectgroup></map>`,
	"a.tmj": `{"type": "map", "version": "1.12", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "nextobjectid": 2, "tilesets": [],
"layers": [{"type": "objectgroup", "id": 1, "name": "things", "objects": [{"id": 1, "name": "k", "type": "knight", "x": 0, "y": 0,
"properties": [{"name": "pack", "type": "list", "value": []}, {"name": "template", "type": "string", "value": "squire"}]}]}]}`,
}

func TestAnyPlayWithRecordsIsSavedInEveryFormat(t *testing.T) {
	options := level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)}
	level.RegisterIn(options.Registry, func() *knight {
		k := new(knight)
		bag.Declare(k, "knight", k)
		return k
	})
	open := func(t *rapid.T, name, text string) (*level.Level, *knight) {
		const templates = `<templates><template name="squire" pack.0.item="sword" pack.0.runes.1.power="3" worn.feet.item="boots"/></templates>`
		lvl, err := level.Load(fstest.MapFS{name: {Data: []byte(text)}, "templates.xml": {Data: []byte(templates)}}, name, options)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		o, _ := lvl.Find("k")
		k, _ := o.(*knight)
		return lvl, k
	}
	kits := rapid.Custom(func(t *rapid.T) kit {
		return kit{rapid.SampledFrom([]string{"", "orb", "12"}).Draw(t, "item"), make([]glyph, rapid.IntRange(0, 2).Draw(t, "runes"))}
	})
	keys := rapid.SampledFrom([]string{"head", "feet", "left hand", "0", "keys"})
	for name, text := range knights {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			lvl, k := open(t, name, text)
			for range rapid.IntRange(1, 4).Draw(t, "steps") {
				at := rapid.IntRange(0, len(k.Pack)).Draw(t, "at")
				var err error
				switch rapid.IntRange(0, 8).Draw(t, "step") {
				case 0:
					k.Pack = slices.Insert(k.Pack, at, kits.Draw(t, "kit"))
				case 1:
					k.Pack = k.Pack[at:]
				case 2:
					k.Worn[keys.Draw(t, "key")] = kits.Draw(t, "kit")
				case 3:
					delete(k.Worn, keys.Draw(t, "key"))
				case 4:
					err = k.Set(fmt.Sprintf("pack.%d.runes.1.power", at), 9)
				case 5:
					err = k.Set("pack.length", at)
				case 6:
					err = k.Unset("pack.length")
				case 7:
					if at < len(k.Pack) {
						err = k.Unset(fmt.Sprintf("pack.%d.%s", at, rapid.SampledFrom([]string{"item", "runes", "runes.length"}).Draw(t, "part")))
					}
				default:
					err = k.Unset("pack")
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			var saved strings.Builder
			if _, err := lvl.WriteTo(&saved); err != nil {
				t.Fatal(err)
			}
			_, again := open(t, name, saved.String())
			if got, want := fmt.Sprint(again.Pack, again.Worn), fmt.Sprint(k.Pack, k.Worn); got != want {
				t.Fatalf("got %s, want %s, from\n%s", got, want, &saved)
			}
		}))
	}
}
