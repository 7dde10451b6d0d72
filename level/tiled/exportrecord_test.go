package tiled_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/level/tiled"
)

func TestExportedRecordsFillAList(t *testing.T) {
	game := files{
		"classes.xml": `<classes>
<record name="drop"><property name="item" type="string"/><property name="size" type="enum" choices="small big"/></record>
<class name="foe"><property name="loot" of="drop"/><property name="worn" type="map" of="drop"/></class>
<class name="boss" extends="foe"><property name="loot.0.item" default="crown"/></class></classes>`,
		"templates.xml": `<templates><template name="rich" loot.0.item="gold"/></templates>`,
		"m.tmx": objects(`<object name="plain" type="boss"/><object name="rich" type="foe"><properties>` + picking("rich") + `</properties></object>` +
			with("foe", `<property name="loot" type="list">
<item type="class" propertytype="drop"><properties><property name="item" value="gem"/></properties></item>
<item type="class" propertytype="drop"><properties><property name="size" propertytype="drop.size" value="big"/></properties></item></property>`)),
	}
	var types strings.Builder
	if err := tiled.WriteTypes(&types, game.load(t, "m.tmx").Classes()...); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]bool{`"drop"`: true, `"drop.size"`: true, `"list"`: true, `"worn"`: false, `"loot.0.item"`: false} {
		if strings.Contains(types.String(), part) != want {
			t.Errorf("want %s to be there: %v, in %s", part, want, &types)
		}
	}
	game["propertytypes.json"] = types.String()
	wantValues(t, game.clean(t, "m.tmx"), map[string]string{
		"o.loot.length": "2", "o.loot.0.item": "gem", "o.loot.0.size": "small", "o.loot.1.size": "big",
		"plain.loot.0.item": "crown", "rich.loot.length": "1", "rich.loot.0.item": "gold",
	})
}

func TestAnEmptyListOfRecordsGrowsInTiledsOwnForm(t *testing.T) {
	game := files{
		"classes.xml": `<classes><record name="drop"><property name="count" type="int"/></record><class name="foe"><property name="loot" of="drop"/></class></classes>`,
		"m.tmx":       objects(with("foe", `<property name="loot" type="list"/>`)),
	}
	text := game.rewritten(t, "m.tmx", setting("o.loot.1.count", "3"))
	if count := strings.Count(text, `<item type="class" propertytype="drop"`); count != 2 {
		t.Errorf("the list has %d items of the record's class, want 2:\n%s", count, text)
	}
	wantValues(t, game.with("m.tmx", text).clean(t, "m.tmx"), map[string]string{"o.loot.length": "2", "o.loot.1.count": "3"})
}
