package tiled_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

// yard has objects of a tile template and of a text template, in both formats.
var yard = files{
	"g.tiled-project": project(`{"name": "chest", "type": "class", "useAs": ["object", "tile"], "members": [{"name": "coins", "type": "int", "value": 1}]}`),
	"classes.xml":     `<classes><class name="switch"><property name="target" type="ref" default=""/></class></classes>`,
	"t.tsx":           `<tileset name="t" tilewidth="16" tileheight="16" tilecount="4"><image source="t.png"/><tile id="1" type="chest"/></tileset>`,
	"rich.tx": `<template><tileset firstgid="1" source="t.tsx"/><object gid="2" width="16" height="16">
<properties><property name="coins" type="int" value="50"/></properties></object></template>`,
	"sign.tx": `<template><object width="40" height="16"><text wrap="1" color="#ff0000">Hi</text></object></template>`,
	"m.tmx": `<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="t.tsx"/>
 <objectgroup id="1" name="things">
  <object id="1" name="rich" template="rich.tx"/>
  <object id="2" name="richer" template="rich.tx">
   <properties>
    <property name="coins" type="int" value="500"/>
   </properties>
  </object>
  <object id="3" name="box" type="chest"/>
  <object id="4" name="sign" template="sign.tx"/>
  <object id="5" name="tile" gid="1"/>
  <object id="6" name="dot">
   <point/>
  </object>
 </objectgroup>
 <objectgroup id="2" name="wires">
  <object id="7" name="lever" type="switch">
   <properties>
    <property name="target" type="object" value="3"/>
   </properties>
  </object>
 </objectgroup>
</map>`,
	"m.tmj": `{"orientation":"orthogonal", "tilewidth":16, "tileheight":16, "layers":[{"type":"objectgroup", "objects":[
 {"id":4, "name":"sign", "template":"sign.tx"}]}]}`,
}

func TestAReferenceIsSavedWithTheIDOfWhatItGives(t *testing.T) {
	for name, c := range map[string]struct {
		takeName func(*editor)
		id       string
	}{
		"spawned": {func(e *editor) { e.spawn("things", "chest", level.Values{"name": "box"}) }, "8"},
		"renamed": {setting("rich.name", "box"), "1"},
	} {
		t.Run(name, func(t *testing.T) {
			lvl := yard.load(t, "m.tmx")
			edit(t, lvl, func(e *editor) { e.remove("box") })
			edit(t, lvl, c.takeName)
			text := written(t, lvl)
			if want := `type="object" value="` + c.id + `"`; !strings.Contains(text, want) {
				t.Errorf("the file lacks %s:\n%s", want, text)
			}
			wantAsReported(t, lvl, yard.with("m.tmx", text).load(t, "m.tmx"))
			lvl.Blueprint().Undo()
			lvl.Blueprint().Undo()
			wantLines(t, yard["m.tmx"], written(t, lvl), "")
		})
	}
}

func TestUnsettingAPartOfATextGivesTheTemplates(t *testing.T) {
	for _, name := range []string{"m.tmx", "m.tmj"} {
		for at, text := range map[string]string{"sign.text": "yo", "sign.text.color": "#00ff00", "sign.text.wrap": "false", "sign.text.bold": "true"} {
			t.Run(name+" "+at, func(t *testing.T) {
				changed := yard.with(name, yard.rewritten(t, name, setting(at, text)))
				wantLines(t, yard[name], changed.rewritten(t, name, unsetting(at)), "")
			})
		}
		t.Run(name+" beside another part", func(t *testing.T) {
			changed := yard.with(name, yard.rewritten(t, name, func(e *editor) {
				e.set("sign.text", "yo")
				e.set("sign.text.bold", "true")
			}))
			back := yard.with(name, changed.rewritten(t, name, unsetting("sign.text")))
			wantValues(t, back.load(t, name), map[string]string{"sign.text": "Hi", "sign.text.bold": "true", "sign.text.wrap": "true"})
		})
	}
}

func TestUnsettingInAPrefabHidesOnlyAnObjectsOwnValue(t *testing.T) {
	game := yard.with("l.xml", `<level><instance name="i" file="m.tmx"/></level>`)
	lvl := game.load(t, "l.xml")
	edit(t, lvl, func(e *editor) {
		e.unset("i/rich.coins")
		e.unset("i/rich.width")
		e.unset("i/rich.rotation")
	})
	wantValues(t, lvl, map[string]string{"i/rich.coins": "50", "i/rich.width": "16", "i/rich.rotation": "0"})
	wantLines(t, game["l.xml"], written(t, lvl), "")
	edit(t, lvl, unsetting("i/richer.coins"))
	wantValues(t, lvl, map[string]string{"i/richer.coins": "1"})
}

func TestEditsThatWouldMisleadAreRefused(t *testing.T) {
	spawning := func(class string, values level.Values) func(*editor) {
		return func(e *editor) { e.spawn("things", class, values) }
	}
	unsettingOnNewLayer := func(name string) func(*editor) {
		return func(e *editor) {
			e.spawn("/level", "layer", level.Values{"name": "fresh"})
			e.unset("fresh." + name)
		}
	}
	for _, c := range []struct {
		change func(*editor)
		why    string
	}{
		{setting("sign.ellipse", "true"), "its template's text"},
		{setting("tile.text.wrap", "true"), "both gid and text"},
		{setting("rich.polygon", "0 0, 1 1, 2 0"), "both gid and polygon"},
		{setting("dot.gid", "1"), "both gid and point"},
		{setting("sign.gid", "1"), "both gid and text"},
		{setting("dot.templatefile", "rich.tx"), "both gid and point"},
		{spawning("object", level.Values{"gid": "1", "point": "true"}), "both gid and point"},
		{spawning("object", level.Values{"gid": "1", "templatefile": "sign.tx"}), "both gid and text"},
		{spawning("object", level.Values{"gid": "2"}), `gives it the class "chest"`},
		{spawning("object", level.Values{"templatefile": "rich.tx"}), `gives it the class "chest"`},
		{setting("box.class", "door"), "only Tiled changes a class"},
		{setting("box.type", "door"), "only Tiled changes a class"},
		{setting("things.opacity", "5"), "not from 0 to 1"},
		{setting("box.width", "-4"), "below 0"},
		{unsettingOnNewLayer("encoding"), "only Tiled changes it"},
		{unsettingOnNewLayer("width"), "only Tiled changes it"},
	} {
		t.Run(c.why, func(t *testing.T) {
			if err := tryEdit(t, yard.load(t, "m.tmx"), c.change); err == nil || !strings.Contains(err.Error(), c.why) {
				t.Errorf("got %v, want %q", err, c.why)
			}
		})
	}
}

func TestAnObjectThatIsATileAndAShapeInTheFileCanBeEdited(t *testing.T) {
	game := yard.with("m.tmx", strings.Replace(yard["m.tmx"], `name="dot"`, `name="dot" gid="1"`, 1))
	game.rewritten(t, "m.tmx", setting("dot.x", "3"))
}

func TestPlaysObjectInheritsAtTheNextLoad(t *testing.T) {
	lvl := yard.load(t, "m.tmx")
	if _, err := lvl.Spawn(find(t, lvl, "things"), "object", level.Values{"name": "new", "templatefile": "rich.tx"}); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if _, err := lvl.WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	saved := yard.with("m.tmx", text.String()).load(t, "m.tmx")
	wantValues(t, saved, map[string]string{"new.coins": "50"})
	if class := find(t, saved, "new").Properties().Class().Name(); class != "chest" {
		t.Errorf("the class is %s, want its tile's", class)
	}
}

func TestANearTwinOfAMemberIsANote(t *testing.T) {
	game := files{"g.tiled-project": yard["g.tiled-project"]}
	typo := game.with("m.tmx", objects(with("chest", `<property name="coinz" value="2"/>`)))
	wantDiagnostics(t, typo.strict(t, "m.tmx").Check(), `note: *"chest" has no member "coinz"; did you mean "coins"?`)
	for _, meant := range []string{
		`<property name="weight" value="2"/>`, `<property name="coins2" value="2"/>`,
		`<property name="coins" type="int" value="2"/><property name="coinz" value="2"/>`,
	} {
		game.with("m.tmx", objects(with("chest", meant))).clean(t, "m.tmx")
	}
}
