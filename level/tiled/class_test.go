package tiled_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled"
)

func TestProjectClassesAreDeclared(t *testing.T) {
	lvl := samples(t, nil).clean(t, twins[0])
	if err := lvl.Set("loot.lock", "gold key"); err == nil {
		t.Error("an enum took a stranger")
	}
	if got := find(t, lvl, "loot").Properties().Int("facing"); got != 2 {
		t.Errorf("an enum's index is %d", got)
	}
	o, err := lvl.Spawn(lvl.Root(), "chest", nil)
	if err != nil || o.Properties().Float("glow.radius") != 3 {
		t.Errorf("a spawned chest lacks its defaults: %v", err)
	}
}

func TestEveryFileOfTypesIsRead(t *testing.T) {
	const asXML = `<objecttypes><objecttype name="bat"><property name="speed" type="int" default="4"/></objecttype></objecttypes>`
	for _, game := range []files{
		{"objecttypes.xml": asXML},
		{"objecttypes.json": `[{"name": "bat", "properties": [{"name": "speed", "type": "int", "value": 4}]}]`},
		{"propertytypes.json": `[{"name": "bat", "type": "class", "useAs": ["object"], "members": [{"name": "speed", "type": "int", "value": 4}]}]`},
		{"g.tiled-project": `{"objectTypesFile": "editor/mine.xml"}`, "editor/mine.xml": asXML},
		{"g.tiled-project": project(`{"name": "bat", "useAs": ["object"], "members": [{"name": "speed", "value": "4"}]}`), "objecttypes.xml": strings.Replace(asXML, "4", "5", 1)},
	} {
		game["maps/m.tmx"] = objects(with("bat", ""))
		wantValues(t, game.clean(t, "maps/m.tmx"), map[string]string{"o.speed": "4"})
	}
}

func TestAClassGivesDefaultsOnlyWhereTiledDoes(t *testing.T) {
	lvl := files{
		"g.tiled-project": project(
			`{"name": "Fog", "type": "class", "useAs": ["layer"], "members": [{"name": "opacity", "type": "int", "value": 7}]}`,
			`{"name": "Zone", "type": "class", "useAs": ["map"], "members": [{"name": "id", "type": "string", "value": "z"}]}`,
			`{"name": "Part", "type": "class", "useAs": ["property"], "members": [{"name": "size", "type": "int", "value": 1}]}`,
			`{"name": "Bat", "type": "class", "useAs": ["object"], "members": [{"name": "x", "type": "int", "value": 4}, {"name": "unset", "type": "int"}]}`),
		"m.tmx": `<map class="Zone" orientation="orthogonal"><objectgroup name="l" class="Fog">
			<object name="part" type="Part"/><object name="a" type="Bat"/><object name="b" type="bat"/></objectgroup></map>`,
	}.load(t, "m.tmx")
	wantDiagnostics(t, lvl.Check(), `m.tmx:2:*note: class "bat" gets no defaults from the project's "Bat"`)
	wantValues(t, lvl, map[string]string{
		"/Zone.id": "z", "/Zone/Fog.custom.opacity": "7", "l.opacity": "1", "l.layertype": "objectgroup",
		"part.size": absent, "a.custom.x": "4", "a.unset": "", "b.custom.x": absent,
	})
	wantSame(t, lvl, files{"m.xml": toXML(t, lvl)}.load(t, "m.xml"))
}

func TestAMemberOfAnotherShapeConvertsUnchanged(t *testing.T) {
	lvl := files{
		"g.tiled-project": project(`{"name": "Pair", "members": [{"name": "a", "value": "1"}]}`, `{"name": "sign", "useAs": ["object"], "members": [
			{"name": "size", "type": "class", "propertyType": "Pair"}, {"name": "text", "type": "class", "propertyType": "Pair"},
			{"name": "rows", "type": "list", "value": [{"type": "list", "value": [1]}, {"type": "list", "value": [2]}]}]}`),
		"m.tmx": objects(`<object name="o" type="sign"><text>hi</text><properties><property name="size" value="big"/>
			<property name="rows" type="list"><item type="list"><item value="9"/></item></property></properties></object>`),
	}.clean(t, "m.tmx")
	wantValues(t, lvl, map[string]string{"o.size": "big", "o.custom.text.a": "1", "o.rows.length": "1", "o.rows.0": "9", "o.rows.1": absent})
	wantSame(t, lvl, files{"m.xml": toXML(t, lvl)}.clean(t, "m.xml"))
}

func TestFlagsAreAListOrAMask(t *testing.T) {
	wantValues(t, files{
		"g.tiled-project": project(`{"name": "F", "type": "enum", "values": ["big rock", "ice", "mud"], "valuesAsFlags": true}`),
		"m.tmx": objects(with("", `<property name="a" propertytype="F" value="big rock,mud"/><property name="b" propertytype="F" value=""/>
			<property name="c" type="int" propertytype="F" value="5"/>`)),
	}.clean(t, "m.tmx"), map[string]string{"o.a": `"big rock" mud`, "o.b": "", "o.c": "5"})
}

func TestTheGamesClassWins(t *testing.T) {
	const classes = `<classes><class name="chest"><property name="lock" default="rusty"/><property name="facing" type="int" default="2"/></class></classes>`
	lvl := samples(t, files{"classes.xml": classes, "m.tmx": objects(with("chest",
		`<property name="facing" type="int" propertytype="Facing" value="3"/><property name="lcok" value=""/>`))}).load(t, "m.tmx")
	wantValues(t, lvl, map[string]string{"o.lock": "rusty", "o.facing": "3", "o.weight": "10"})
	wantDiagnostics(t, lvl.Check(),
		`cave.tiled-project:14:*chest.lock has the default "none" in Tiled, but the game's "rusty" wins`, `m.tmx:2:*"lcok"; did you mean "lock"?`)
	wantSame(t, lvl, files{"classes.xml": classes, "m.xml": toXML(t, lvl)}.load(t, "m.xml"))
}

func TestOurTemplatesLieAboveProjectDefaults(t *testing.T) {
	lvl := samples(t, files{
		"templates.xml": `<templates><template name="heavy" weight="99"/></templates>`, "m.tmx": objects(with("chest", "")),
	}).clean(t, "m.tmx")
	if err := lvl.Set("o.template", "heavy"); err != nil {
		t.Fatal(err)
	}
	wantValues(t, lvl, map[string]string{"o.weight": "99"})
}

const switches = `<classes><class name="switch"><property name="target" type="ref" default=""/></class><class name="door"/></classes>`

func switchTo(name, id string) string {
	return `<object name="` + name + `" type="switch"><properties><property name="target" type="object" value="` + id + `"/></properties></object>`
}

func TestADeclaredRefFollowsAnID(t *testing.T) {
	game := files{
		"classes.xml": switches,
		"m.tmx": mapOf(`<objectgroup id="2">` + switchTo("s1", "1") + switchTo("s2", "2") + switchTo("s3", "3") + switchTo("s0", "0") +
			`</objectgroup><group><objectgroup><object id="1" name="gate.1" type="door"/><object id="2" type="door"/>
			<object id="4" name="twin" type="door"/><object id="3" name="twin" type="door"/></objectgroup></group>`),
		"outer.xml": `<level><instance name="a" file="m.tmx"/><instance name="b" file="m.tmx"/></level>`,
	}
	game["m.xml"] = toXML(t, game.clean(t, "m.tmx"))
	for _, c := range [][2]string{{"m.tmx", "/level"}, {"m.xml", "/level"}, {"outer.xml", "a"}, {"outer.xml", "b"}} {
		lvl := game.load(t, c[0])
		byID := tiled.ByID(find(t, lvl, c[1]))
		if len(byID) != 4 {
			t.Errorf("%v has the ids %v", c, byID)
		}
		for id, name := range []string{"s0", "s1", "s2", "s3"} {
			if got, err := level.ReadRef(find(t, lvl, c[1]+"/objectgroup[1]/"+name), "target"); got != byID[id] || err != nil {
				t.Errorf("%v: %s leads to %v, %v", c, name, got, err)
			}
		}
	}
}

func exportedClasses(t *testing.T) []*classdef.Class {
	t.Helper()
	classes, _, err := classdef.Read("classes.xml", []byte(gameClasses))
	if err != nil {
		t.Fatal(err)
	}
	return classes
}

const gameClasses = `<classes>
	<class name="body">
		<property name="x" type="float" default="0"/>
		<property name="custom.y" type="int" default="3"/>
		<property name="mode" type="enum" default="Slow" choices="fast slow"/>
		<property name="secret" default="" flags="hidden"/>
	</class>
	<class name="crate" extends="body">
		<property name="mass" type="float" default=".5"/>
		<property name="fixed" type="bool" default="yes"/>
		<property name="seed" type="uint" default="5000000000"/>
		<property name="tint" type="color" default="1 0 0.7 0.5"/>
		<property name="glare" type="color" default="4 4 4"/>
		<property name="size" type="vec2" default="1 2"/>
		<property name="owner" type="ref" default=""/>
	</class>
</classes>`

func TestWriteTypes(t *testing.T) {
	const want = `[
		{"id": 1, "name": "body.mode", "type": "enum", "storageType": "string", "values": ["fast", "slow"]},
		{"id": 2, "name": "crate", "type": "class", "color": "#ffa0a0a4", "useAs": ["object", "tile"], "members": [
			{"name": "y", "type": "int", "value": 3},
			{"name": "mode", "type": "string", "propertyType": "body.mode", "value": "slow"},
			{"name": "mass", "type": "float", "value": 0.5},
			{"name": "fixed", "type": "bool", "value": true},
			{"name": "seed", "type": "string", "value": "5000000000"},
			{"name": "tint", "type": "color", "value": "#80ff00b3"},
			{"name": "glare", "type": "string", "value": "4 4 4"},
			{"name": "size", "type": "string", "value": "1 2"},
			{"name": "owner", "type": "object", "value": 0}]}]`
	var text strings.Builder
	crate := exportedClasses(t)[1]
	if err := tiled.WriteTypes(&text, crate, crate); err != nil {
		t.Fatal(err)
	}
	var got, wanted any
	if json.Unmarshal([]byte(text.String()), &got) != nil || json.Unmarshal([]byte(want), &wanted) != nil || !reflect.DeepEqual(got, wanted) {
		t.Errorf("got %s", &text)
	}
	if err := tiled.WriteTypes(&text, crate, exportedClasses(t)[1]); err == nil {
		t.Error("two classes of one name were written")
	}
}

func TestTheGameAndTiledSeeTheSameClassDefaults(t *testing.T) {
	var types strings.Builder
	if err := tiled.WriteTypes(&types, exportedClasses(t)...); err != nil {
		t.Fatal(err)
	}
	game := files{"g.tiled-project": `{"propertyTypes": ` + types.String() + `}`, "m.tmx": objects(`<object id="1" name="o" type="crate" x="4"/>`)}
	wantValues(t, game.clean(t, "m.tmx"), map[string]string{"o.mass": "0.5", "o.tint": "#ff00b380", "o.custom.y": "3", "o.mode": "slow"})
	game["classes.xml"] = gameClasses
	wantValues(t, game.clean(t, "m.tmx"), map[string]string{"o.mass": ".5", "o.tint": "1 0 0.7 0.5", "o.x": "4", "o.owner": ""})
}

type bat struct {
	bag.Bag
	x, speed float64
}

func (b *bat) LoadProperties() { b.x, b.speed = b.Float("x"), b.Float("speed") }

func TestAGoClassPlacedInTiledLoadsInStrictMode(t *testing.T) {
	options := quiet()
	options.Strict = true
	level.RegisterIn(options.Registry, func() *bat {
		b := new(bat)
		b.Init("bat", func(d *classdef.Builder) { d.Add("speed", "1", classdef.Float) })
		return b
	})
	lvl, err := level.Load(files{"m.tmx": mapOf(`<tileset firstgid="1" tilecount="2"/><layer><data encoding="csv">1</data></layer>
		<objectgroup><object id="1" name="o" type="bat" gid="2" x="7" opacity="0.5"><properties><property name="speed" type="float" value="3"/></properties></object>
		<object type="bat"><text bold="1">hi</text></object><object/></objectgroup>`)}.fs(), "m.tmx", options)
	if err != nil {
		t.Fatal(err)
	}
	if b, ok := find(t, lvl, "o").(*bat); !ok || b.x != 7 || b.speed != 3 || len(lvl.Diagnostics()) > 0 {
		t.Errorf("got %v, %v", b, lvl.Diagnostics())
	}
}
