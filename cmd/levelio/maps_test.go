package main

import (
	"strings"
	"testing"
)

func tiledMap(content string) string {
	return `<map orientation="orthogonal" tilewidth="8"><tileset firstgid="1" name="t" tilecount="1"/><objectgroup id="1">` + content + `</objectgroup></map>`
}

func TestCheckWarnsOfNamesThatAStrictLoadOnlyNotes(t *testing.T) {
	project(t, map[string]string{
		"templates.xml":   `<templates><template name="goblin"/></templates>`,
		"g.tiled-project": `{"propertyTypes": [{"name": "Gun", "type": "class", "members": [{"name": "fireRate", "value": "1"}]}]}`,
		"m.tmx": tiledMap(`<object name="o"><properties><property name="template" value="gobiln"/>
			<property name="gun" type="class" propertytype="Gun"><properties><property name="rate" value="8"/></properties></property></properties></object>`),
	})
	r := levelio(t, "check", "--strict", ".")
	for _, want := range []string{`error: unknown template "gobiln"`, `error: gun: the project's class "Gun" has no member "rate"`} {
		if r.code != exitFailure || !strings.Contains(r.err+r.out, want) {
			t.Errorf("got %+v, want %s", r, want)
		}
	}
	if r := levelio(t, "get", "--strict", "m.tmx", "o.gun.rate"); r.code != 0 || r.out != "8\n" {
		t.Errorf("a strict load: %+v", r)
	}
}

func TestInferLeavesAFormatItsOwnNames(t *testing.T) {
	const types = `{"propertyTypes": [{"name": "Object", "useAs": ["object"], "members": [{"name": "hp", "type": "int", "value": 30}]},
		{"name": "chest", "useAs": ["object"], "members": [{"name": "coins", "type": "int", "value": 3}]}]}`
	project(t, map[string]string{
		"g.tiled-project": types,
		"l.xml":           `<level><chest name="box" coins="5"/></level>`,
		"m.tmx": tiledMap(`<object name="imp" type="Object"/><object name="zone"><properties><property name="music" value="a"/></properties></object>
			<object name="hoard" type="chest"><properties><property name="key" value="red"/></properties></object>
			<object name="tree" type="tree" gid="1" x="3" rotation="90"><properties><property name="age" value="9"/><property name="Rotation" value="slow"/></properties></object><object name="stump" type="tree"/>`),
	})
	inferred := levelio(t, "infer", ".")
	for _, name := range []string{"object", "Object", "objectgroup", "gid.flipx", "x", "tilewidth"} {
		if strings.Contains(inferred.out, `name="`+name+`"`) {
			t.Errorf("%s is declared in %s", name, inferred.out)
		}
	}
	writeFile(t, "classes.xml", inferred.out)
	if r := levelio(t, "check", "--strict", "."); r.code != 0 {
		t.Errorf("with %s: %+v", inferred.out, r)
	}
	for at, want := range map[string]string{
		"imp.hp": "30\n", "hoard.coins": "3\n", "tree.age": "9\n", "stump.gid.flipx": "",
		"tree.rotation": "90\n", "tree.Rotation": "slow\n", "stump.rotation": "0\n",
	} {
		if got := levelio(t, "get", "m.tmx", at).out; got != want {
			t.Errorf("%s = %q, want %q", at, got, want)
		}
	}
}

func TestAnEditorsOwnAttributesAreNotRedundant(t *testing.T) {
	project(t, map[string]string{
		"classes.xml": `<classes><class name="foe"><property name="hp" default="1"/></class></classes>`,
		"m.tmx":       tiledMap(`<object type="foe" x="0" rotation="0"><properties><property name="hp" value="1"/></properties></object>`),
	})
	r := levelio(t, "check", "--redundant", ".")
	if text := r.out + r.err; strings.Count(text, "only repeats") != 1 || !strings.Contains(text, "foe.hp only repeats") {
		t.Errorf("got %+v, want only foe.hp", r)
	}
}

func TestTiledTypesOffersTheTemplates(t *testing.T) {
	project(t, map[string]string{
		"classes.xml": `<classes><class name="foe"/></classes>`, "templates.xml": `<templates><template name="goblin"/></templates>`,
		"more/t.xml": `<templates><template name="dragon"/></templates>`, "bad.xml": "<templates>",
	})
	if r := levelio(t, "tiled-types", "classes.xml"); !strings.Contains(r.out, `"goblin"`) {
		t.Errorf("the nearest: %+v", r)
	}
	if r := levelio(t, "tiled-types", "--templates", "more/t.xml", "classes.xml"); !strings.Contains(r.out, `"dragon"`) || strings.Contains(r.out, "goblin") {
		t.Errorf("a given file: %+v", r)
	}
	if r := levelio(t, "tiled-types", "--templates", "bad.xml", "classes.xml"); r.code != exitFailure || !strings.Contains(r.err, "bad.xml:1:") {
		t.Errorf("a malformed file: %+v", r)
	}
}

func TestCommandsTakeAWorld(t *testing.T) {
	const world = `{"type": "world", "maps": [{"fileName": "m.tmx", "x": 64}]}`
	project(t, map[string]string{
		"a.world": world, "b.world": strings.Replace(world, "64", "96", 1), "m.tmx": tiledMap(`<object id="1" name="o" type="foe" x="3"/>`),
	})
	for _, c := range []struct{ command, want string }{
		{"get a.world m.x", "64"}, {"tree a.world", "foe"}, {"explain a.world o.x", "m.tmx:1:"}, {"diff a.world b.world", `"96"`},
		{"convert --to xml a.world -", `file="m.tmx"`}, {"infer a.world", `"foe"`}, {"check --strict .", "3 files"},
	} {
		if r := levelio(t, strings.Fields(c.command)...); !strings.Contains(r.out+r.err, c.want) {
			t.Errorf("%s: got %+v, want %s", c.command, r, c.want)
		}
	}
	writeFile(t, "b.world", world[:30])
	if r := levelio(t, "check", "."); r.code != exitFailure || !strings.Contains(r.out+r.err, "b.world:1:") {
		t.Errorf("a world that is cut short: %+v", r)
	}
}

func TestAWorldDoesNotBlockARenameInItsMaps(t *testing.T) {
	project(t, map[string]string{"a.world": `{"maps": [{"fileName": "l.xml"}]}`, "l.xml": `<level><foe name="o" hp="3"/></level>`})
	if r := levelio(t, "rename", "property", "foe.hp", "health", "."); r.code != 0 || !strings.Contains(readFile(t, "l.xml"), `health="3"`) {
		t.Errorf("%+v", r)
	}
}

func TestCheckPassesOverOtherProgramsWorlds(t *testing.T) {
	project(t, map[string]string{
		"l.xml": "<level/>", "save.world": "\x00\x01\xfe\x80\x81\x00\x02", "notes.world": "hello", "config.world": `{"seed": 4}`,
	})
	if r := levelio(t, "check", "--strict", "."); r.code != 0 {
		t.Errorf("%+v", r)
	}
}
