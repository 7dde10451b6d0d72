package allformats_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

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
