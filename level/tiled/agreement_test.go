package tiled_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestAnOpacityOfOneOverridesNothing(t *testing.T) {
	game := files{
		"classes.xml":     `<classes><class name="ghost"><property name="opacity" type="float" default="0.5"/></class></classes>`,
		"g.tiled-project": project(`{"name": "mist", "useAs": ["object"], "members": [{"name": "opacity", "type": "float", "value": 0.1}]}`),
		"t.tx":            `<template><object opacity="0.3"/></template>`,
		"m.tmj": `{"tiledversion": "1.12.2", "layers": [{"type": "objectgroup", "objects": [
			{"name": "plain", "type": "ghost", "opacity": 1}, {"name": "mist", "type": "mist", "opacity": 1}, {"name": "bare", "opacity": 1},
			{"name": "faint", "type": "ghost", "opacity": 1, "properties": [{"name": "opacity", "type": "float", "value": 0.25}]},
			{"name": "set", "type": "ghost", "opacity": 0.75}, {"name": "dim", "template": "t.tx"}, {"name": "lit", "template": "t.tx", "opacity": 1}]}]}`,
		"m.tmx": `<map tiledversion="1.12.2"><objectgroup><object name="plain" type="ghost"/><object name="mist" type="mist"/><object name="bare"/>
			<object name="faint" type="ghost"><properties><property name="opacity" type="float" value="0.25"/></properties></object>
			<object name="set" type="ghost" opacity="0.75"/><object name="dim" template="t.tx"/><object name="lit" template="t.tx" opacity="1"/></objectgroup></map>`,
	}
	for name, bare := range map[string]string{"m.tmj": "1", "m.tmx": absent} {
		wantValues(t, game.strict(t, name), map[string]string{
			"plain.opacity": "0.5", "mist.opacity": "0.1", "bare.opacity": bare, "faint.opacity": "0.25",
			"set.opacity": "0.75", "dim.opacity": "0.3", "lit.opacity": "1",
		})
	}

	game["classes.xml"] = `<classes><class name="ghost"><property name="custom.opacity" default="0.5"/></class></classes>`
	wantValues(t, game.strict(t, "m.tmj"), map[string]string{"faint.opacity": "1", "faint.custom.opacity": "0.25"})
}

func TestJSONIsToldByItsContent(t *testing.T) {
	for text, want := range map[string]string{
		`{"type": "template", "object": {"name": "bat", "type": "Foe"}}`:                                      "/level/Foe[1]",
		`{"type": "tileset", "class": "Walls", "name": "w", "tilewidth": 8, "tileheight": 8, "tilecount": 4}`: "/Walls",
		`{"name": "w", "tilewidth": 8, "tileheight": 8, "imagewidth": 16, "tiles": {"1": {"type": "wall"}}}`:  "/tileset/wall[1]",
	} {
		lvl := files{"a.json": text}.clean(t, "a.json")
		all := slices.Collect(lvl.All())
		if got := lvl.Path(all[len(all)-1]); got != want {
			t.Errorf("%s ends in %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{
		`{"type": "event", "object": {"id": 1}}`, `{"name": "font", "tileWidth": 8, "tileHeight": 8}`, `{"type": "atlas", "maps": []}`,
	} {
		if format := level.DetectFormat("a.json", []byte(text)); format != nil {
			t.Errorf("%s claims %s", format.Name(), text)
		}
	}
}

func TestAMemberThatItsClassHasLostIsANote(t *testing.T) {
	game := files{
		"g.tiled-project": project(`{"name": "Gun", "useAs": ["property"], "members": [{"name": "range", "type": "float", "value": 1}]}`),
		"m.tmx":           objects(with("", `<property name="gun" type="class" propertytype="Gun"><properties><property name="rnage" value="8"/></properties></property>`)),
		"m.tmj": `{"layers": [{"type": "objectgroup", "objects": [{"name": "o", "properties": [{"name": "gun", "type": "list", "value": [
			{"type": "class", "propertytype": "Gun", "value": {"rnage": 8}}]}]}]}]}`,
	}
	for name, gun := range map[string]string{"m.tmx": "gun", "m.tmj": "gun.0"} {
		lvl := game.strict(t, name)
		wantDiagnostics(t, lvl.Check(), name+`:2:*note: `+gun+`: the project's class "Gun" has no member "rnage"; did you mean "range"?`)
		wantValues(t, lvl, map[string]string{"o." + gun + ".rnage": "8", "o." + gun + ".range": "1"})
	}
}

func TestOfClassesWithOneNameTheOneForTheUseCounts(t *testing.T) {
	types := []string{
		`{"name": "door", "useAs": ["property"], "members": [{"name": "to", "value": "hall"}]}`,
		`{"name": "door", "useAs": ["object"], "members": [{"name": "shut", "value": "yes"}, {"name": "way", "type": "class", "propertyType": "door"}]}`,
		`{"name": "door", "useAs": ["layer"], "members": [{"name": "floor", "value": "2"}]}`,
	}
	for range 2 {
		lvl := files{
			"g.tiled-project": project(types...),
			"m.tmx":           mapOf(`<objectgroup name="l" class="door">` + with("door", "") + `</objectgroup>`),
		}.clean(t, "m.tmx")
		wantValues(t, lvl, map[string]string{"o.shut": "yes", "o.way.to": "hall", "o.to": absent, "o.floor": absent, "l.floor": "2", "l.shut": absent})
		slices.Reverse(types)
	}
}

func TestAClassWithoutUseAsIsOnlyForProperties(t *testing.T) {
	game := files{
		"classes.xml":     `<classes><class name="other"/></classes>`,
		"g.tiled-project": project(`{"name": "bat", "type": "class", "members": [{"name": "speed", "type": "int", "value": 4}]}`),
		"m.tmx":           objects(with("bat", `<property name="pet" type="class" propertytype="bat"/>`)),
	}
	lvl := game.strict(t, "m.tmx")
	wantValues(t, lvl, map[string]string{"o.speed": absent, "o.pet.speed": "4"})
	wantDiagnostics(t, lvl.Check(), `g.tiled-project:1:*note: class "bat" has no "useAs"`)

	game["objecttypes.xml"] = `<objecttypes><objecttype name="bat"><property name="wings" default="2"/></objecttype></objecttypes>`
	wantValues(t, game.clean(t, "m.tmx"), map[string]string{"o.wings": "2", "o.speed": absent, "o.pet.speed": "4"})
}

func TestAnEmptyListHasLengthZero(t *testing.T) {
	const empty = `<property name="drops" type="list"/>`
	game := files{
		"g.tiled-project": project(`{"name": "Drop", "useAs": ["property"], "members": [{"name": "n", "value": "1"}]}`,
			`{"name": "chest", "useAs": ["object"], "members": [{"name": "drops", "type": "list", "value": [{"type": "class", "propertytype": "Drop", "value": {}}]}]}`,
			`{"name": "sack", "useAs": ["object"], "members": [{"name": "drops", "type": "list", "value": []}]}`),
		"classes.xml": `<classes><class name="tagged"><property name="drops" type="list" default=""/></class><class name="loose"><property name="drops.length" default="2"/>
			<property name="drops" default=""/></class></classes>`,
	}
	for _, c := range []struct{ class, properties, length string }{
		{"chest", "", "1"}, {"chest", empty, "0"}, {"", empty, "0"}, {"sack", "", "0"}, {"loose", empty, "0"}, {"tagged", empty, absent},
		{"sack", `<property name="drops" type="list"><item type="class" propertytype="Drop"/></property>`, "1"},
		{"sack", `<property name="drops" type="list"><item value="a"/></property>`, absent},
	} {
		game["m.tmx"] = objects(with(c.class, c.properties))
		t.Run(c.class+" "+c.length, func(t *testing.T) {
			lvl := game.strict(t, "m.tmx")
			wantValues(t, lvl, map[string]string{"o.drops.length": c.length})
			if c.properties == empty {
				wantValues(t, lvl, map[string]string{"o.drops": "", "o.drops.0.n": absent})
			}
		})
	}
}

func TestATextKeepsItsSpaces(t *testing.T) {
	for content, want := range map[string]string{
		"  ": "  ", "\r\n": "\n", " a ": " a ", " <![CDATA[<]]> ": " < ", " <!--c--> ": "  ", "&#32;": " ", "": "",
	} {
		lvl := files{"m.tmx": objects(`<object name="o"><text>` + content + `</text></object>`)}.clean(t, "m.tmx")
		wantValues(t, lvl, map[string]string{"o.text": want})
	}
}

func TestLayersAndObjectsHaveIDsOfTheirOwn(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"m.tmx", mapOf(`<group id="1"><objectgroup id="0"><object id="1"/><object/><object id="0"/><object id="2"/><object id="2"/></objectgroup></group>`),
			"|layer 1||object 1||||"},
		{"m.tmj", `{"layers": [{"type": "objectgroup", "id": 3, "objects": [{"id": 12}]}]}`, "|layer 3|object 12"},
		{"t.tsx", `<tileset><tile id="0"><objectgroup id="2"><object id="1"/></objectgroup></tile></tileset>`, "|tile 0||"},
		{"w.world", `{"maps": [{"fileName": "./a.tmx"}]}`, "|map a.tmx"},
	} {
		doc, err := level.FormatFor(c.name).Decode(&level.Source{Name: c.name, Text: c.text})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(idsOf(doc.Root), "|"); got != c.want {
			t.Errorf("%s has the ids %q, want %q", c.name, got, c.want)
		}
	}
}

func idsOf(e *level.Element) []string {
	ids := []string{e.ID}
	for _, child := range e.Children {
		ids = append(ids, idsOf(child)...)
	}
	return ids
}
