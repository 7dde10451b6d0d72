package main

import (
	"maps"
	"strings"
	"testing"
)

const lootClasses = `<classes>
<record name="charm"><property name="power" type="float" default="1"/></record>
<record name="drop">
 <property name="item" type="string"/>
 <property name="chance" type="float" default="1" min="0" max="1"/>
 <property name="charms" type="list" of="charm"/>
</record>
<class name="enemy">
 <property name="speed" type="float" default="1"/>
 <property name="loot" type="list" of="drop"/>
 <property name="worn" type="map" of="drop"/>
 <property name="prize" type="record" of="drop"/>
</class>
<class name="boss" extends="enemy"><property name="loot.0.item" default="crown"/></class>
</classes>`

// lootGame has the names loot, item and charms in every form that a file can give them.
var lootGame = map[string]string{
	"classes.xml":   lootClasses,
	"templates.xml": `<templates><template name="rich" loot.0.item="gold" loot.0.charms.0.power="2" loot.length="2"/></templates>`,
	"camp.xml":      `<level><parameter name="gift" sets="guard.loot.0.item"/><enemy name="guard" loot.0.item="key" loot.1.item="map"/></level>`,
	"a.xml": `<level><boss name="b" template="rich" loot.1.item="gem" worn.head.item="cap" prize.item="cup"/><enemy loot=""/>
<instance file="camp.xml" gift="orb"><override target="guard" unset="loot.1.item"><properties loot.2.item="rope"/></override></instance></level>`,
	"b.json": `{"class": "level", "children": [{"class": "enemy", "properties": {"name": "e",
  "loot": [{"item": "a", "charms": [{"power": 3}, {"power": 4}]}, {"chance": 0.50, "item": "b"}], "loot.2.item": "c"}}]}`,
	"c.yaml": `class: level
children:
  - class: enemy
    properties:
      loot:
        # KEPT
        - item: a # first
          charms:
            - power: 3
        - {item: b}
      worn: {head: {item: cap}}
`,
	"d.tmx": `<map version="1.12" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><objectgroup id="1" name="g">
<object id="1" name="e" type="enemy" x="0" y="0"><properties><property name="loot" type="list">
<item type="class" propertytype="drop"><properties><property name="item" value="a"/></properties></item>
</property><property name="worn.head.item" value="cap"/></properties></object></objectgroup></map>`,
	"e.tmj": `{"type": "map", "version": "1.12", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "tilesets": [],
"layers": [{"type": "objectgroup", "id": 1, "name": "g", "objects": [{"id": 1, "name": "e", "type": "enemy", "x": 0, "y": 0,
"properties": [{"name": "loot", "type": "list", "value": [{"type": "class", "propertytype": "drop", "value": {"item": "a"}}]}]}]}]}`,
}

func TestRenameFollowsThePartsOfRecords(t *testing.T) {
	for _, c := range []struct{ owner, old, name string }{
		{"enemy", "loot", "spoils"}, {"drop", "item", "ware"}, {"drop", "charms", "runes"}, {"charm", "power", "might"}, {"enemy", "prize", "award"},
	} {
		t.Run(c.old, func(t *testing.T) {
			project(t, lootGame)
			checkWants(t, ".")
			want := map[string]string{}
			replacer := strings.NewReplacer("<item", "<item", "</item", "</item", c.old, c.name)
			for name, text := range lootGame {
				want[name] = replacer.Replace(text)
			}
			renameRuns(t, "property --strict "+c.owner+"."+c.old+" "+c.name+" .")
			renameSame(t, renameSnapshot(t, "."), want)
			checkWants(t, ".")

			for _, name := range []string{"templates.xml", "a.xml", "b.json"} { // as if it had been interrupted
				writeFile(t, name, lootGame[name])
			}
			renameRuns(t, "property "+c.owner+"."+c.old+" "+c.name+" .")
			renameSame(t, renameSnapshot(t, "."), want)
		})
	}
}

func TestRenameKeepsATemplatesPartForAnotherClass(t *testing.T) {
	game := maps.Clone(lootGame)
	game["classes.xml"] = strings.Replace(lootClasses, "</classes>", `<class name="chest"><property name="loot" of="drop"/></class></classes>`, 1)
	game["f.xml"] = `<level><chest name="c" template="rich" loot.1.item="pearl"/></level>`
	project(t, game)
	renameRuns(t, "property enemy.loot spoils .")
	checkHas(t, levelio(t, "get", "f.xml", "c.loot.0.item").out, "gold")
	checkHas(t, levelio(t, "get", "f.xml", "c.loot.1.item").out, "pearl")
	checkHas(t, levelio(t, "get", "a.xml", "b.spoils.0.item").out, "gold")
}

func TestRenameOfRecordsIsRefusedWhereAValueWouldBeLost(t *testing.T) {
	project(t, lootGame)
	for args, why := range map[string]string{
		"drop.item chance":        `"chance" stands for "chance" already`,
		"enemy.loot speed":        `"speed" stands for "speed" already`,
		"enemy.speed loot":        `enemy has a property "loot" already`,
		"enemy.speed loot.pace":   `would be read as a part of "loot"`,
		"enemy.loot.0.item ware":  `a member is renamed in its record, as drop.MEMBER`,
		"boss.loot spoils":        `rename enemy.loot`,
		"drop.iten ware":          `did you mean "drop.item"`,
		"drop.chance charms.odds": `would be read as a part of "charms"`,
	} {
		renameRefused(t, "property "+args+" .", why)
	}
	writeFile(t, "f.xml", `<level><enemy loot.0.item="a" loot.0.ware="b"/></level>`)
	renameRefused(t, "property drop.item ware .", `both "loot.0.item" and "loot.0.ware"`)
	writeFile(t, "f.xml", `<level/>`)
	writeFile(t, "e.tmj", strings.Replace(lootGame["e.tmj"], `"drop"`, `"LootEntry"`, 1))
	renameRefused(t, "property drop.item ware .", `add was="item"`)
}

func TestRenameMendsAMisspeltMember(t *testing.T) {
	project(t, map[string]string{"classes.xml": lootClasses, "a.xml": `<level><enemy loot.0.item="a" loot.1.iten="b"/></level>`})
	renameRuns(t, "property drop.iten item .")
	checkHas(t, readFile(t, "a.xml"), `loot.0.item="a" loot.1.item="b"`)
}

func TestCheckKnowsThePartsOfRecords(t *testing.T) {
	project(t, map[string]string{
		"classes.xml":   lootClasses,
		"templates.xml": `<templates><template name="t" loot.3.iten="a" loot.0.chance="often" worn.head.item="cap"/></templates>`,
		"a.xml":         `<level><enemy loot.0.chance="2" worn.feet.chanse="1"/><enemy loot.length="1" loot.1.item="x"/></level>`,
	})
	r := levelio(t, "check", ".")
	checkHas(t, r.err, `did you mean "loot.3.item"`, `"often"`, `above the maximum`, `did you mean "worn.feet.chance"`, `since loot.length is "1"`)
	if count := strings.Count(r.err, `key "loot.3.iten"`); count != 1 {
		t.Errorf("the stray key is reported %d times, want once:\n%s", count, r.err)
	}
	if strings.Contains(r.err, `"worn.head.item"`) {
		t.Errorf("a sound key is reported:\n%s", r.err)
	}
}

func TestInferFindsListsOfRecords(t *testing.T) {
	project(t, map[string]string{
		"a.json": `{"class": "level", "children": [{"class": "enemy", "properties": {"name": "e", "frames.0": 1, "frames.1.time": 2,
"loot": [{"item": "a", "chance": 0.5, "charms": [{"power": 1.5}]}, {"item": "b", "chance": 0.25}]}}]}`,
		"b.xml": `<level><enemy loot.length="3" loot.2.item="c"/></level>`,
	})
	r := levelio(t, "infer", ".")
	checkHas(t, r.out, `<record name="loot">`, `name="chance" type="float"`, `name="charms" type="list" of="charms"`, `name="loot" type="list" of="loot"`, `name="frames.1.time"`)
	writeFile(t, "classes.xml", r.out)
	checkWants(t, ".")
	checkHas(t, levelio(t, "get", "a.json", "e.loot.length").out, "2")
}

func TestTheToolEditsComparesAndConvertsRecords(t *testing.T) {
	project(t, lootGame)
	writeFile(t, "before.json", lootGame["b.json"])
	if r := levelio(t, "set", "b.json", "e.loot.1.charms.0.power", "7"); r.code != 0 {
		t.Fatalf("set: %+v", r)
	}
	checkHas(t, levelio(t, "diff", "before.json", "b.json").out, "loot.1.charms.0.power")
	for _, name := range []string{"out.xml", "out.yaml"} {
		if r := levelio(t, "convert", "b.json", name); r.code != 0 {
			t.Fatalf("convert: %+v", r)
		}
		if r := levelio(t, "diff", "b.json", name); r.code != 0 {
			t.Errorf("%s differs from its source: %+v", name, r)
		}
	}
	checkHas(t, levelio(t, "get", "a.xml", "b.loot").err, "get one of its parts")
	checkHas(t, levelio(t, "explain", "a.xml", "b.loot.0.item").out, `"crown"`, `* template rich`)
}

func TestDiffNamesAChangeToARecord(t *testing.T) {
	const objects = `<level><enemy name="e" loot.0.item="a"/></level>`
	project(t, map[string]string{
		"a/classes.xml": lootClasses, "a/l.xml": objects, "b/l.xml": objects,
		"b/classes.xml": strings.Replace(lootClasses, `default="1" min="0"`, `default="0.5" min="0"`, 1),
	})
	checkHas(t, levelio(t, "diff", "a", "b").out, "record drop", "chance", "0.5", "loot.0.chance")
}
