package tiled_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled"
)

const (
	foeTemplates = `<templates><template name="goblin" hp="7" loot="rags"/><template name="dragon" hp="900"/></templates>`
	foeClasses   = `<classes><class name="foe"><property name="hp" type="int" default="1"/><property name="loot" default=""/></class></classes>`
)

func picking(name string) string { return `<property name="template" value="` + name + `"/>` }

func TestACustomPropertyPicksATemplate(t *testing.T) {
	for name, more := range map[string]files{
		"undeclared":  {},
		"by the game": {"classes.xml": foeClasses},
		"by Tiled":    {"g.tiled-project": project(`{"name": "foe", "useAs": ["object"], "members": [{"name": "hp", "type": "int", "value": 1}]}`)},
	} {
		t.Run(name, func(t *testing.T) {
			more["templates.xml"] = foeTemplates
			more["m.tmx"] = objects(with("foe", picking("goblin")+`<property name="loot" value="key"/>`))
			lvl := more.clean(t, "m.tmx")
			want := map[string]string{"o.template": "goblin", "o.custom.template": "goblin", "o.hp": "7", "o.loot": "key"}
			wantValues(t, lvl, want)
			more["m.xml"] = toXML(t, lvl)
			wantValues(t, more.load(t, "m.xml"), want)
		})
	}
}

func TestTheHighestChoiceOfTemplateCounts(t *testing.T) {
	lvl := files{
		"templates.xml": foeTemplates, "classes.xml": foeClasses,
		"t.tx": `<template><object type="foe"><properties>` + picking("goblin") + `<property name="loot" value="gem"/></properties></object></template>`,
		"m.tmx": objects(`<object name="a" template="t.tx"/><object name="b" template="t.tx"><properties>` + picking("dragon") + `</properties></object>
			<object name="c" template="t.tx"><properties>` + picking("") + `</properties></object>`),
	}.clean(t, "m.tmx")
	wantValues(t, lvl, map[string]string{"a.hp": "7", "a.loot": "gem", "b.hp": "900", "c.hp": "1", "c.template": ""})
}

func TestAValueThatNamesNoTemplateIsData(t *testing.T) {
	game := files{"templates.xml": foeTemplates, "m.tmx": objects(with("foe", picking("Dear {name},")))}
	wantValues(t, game.clean(t, "m.tmx"), map[string]string{"o.template": "", "o.custom.template": "Dear {name},"})

	game["m.tmx"] = objects(with("foe", picking("gobiln")))
	lvl := game.strict(t, "m.tmx")
	wantValues(t, lvl, map[string]string{"o.template": "", "o.custom.template": "gobiln"})
	wantDiagnostics(t, lvl.Check(), `m.tmx:2:*note: unknown template "gobiln"; did you mean "goblin"?`)
}

func TestAChoiceLeavesReferencesWhole(t *testing.T) {
	wantValues(t, files{
		"templates.xml": foeTemplates, "classes.xml": switches,
		"m.tmx": objects(with("switch", `<property name="target" type="object" value="1"/>`+picking("goblin"))),
	}.strict(t, "m.tmx"), map[string]string{"o.target": "o"})
}

func TestAMapAsAPrefabPicksATemplateThatArrives(t *testing.T) {
	fsys := files{"templates.xml": "<templates/>", "m.tmx": objects(with("foe", picking("goblin"))), "l.xml": `<level><instance file="m.tmx"/></level>`}.fs()
	lvl, err := level.Load(fsys, "l.xml", quiet())
	if err != nil {
		t.Fatal(err)
	}
	fsys["templates.xml"] = &fstest.MapFile{Data: []byte(foeTemplates)}
	if _, err := lvl.Reload(); err != nil {
		t.Fatal(err)
	}
	wantValues(t, lvl, map[string]string{"o.hp": "7"})
}

func TestExportedTemplatesAreAMenu(t *testing.T) {
	game := files{"templates.xml": foeTemplates, "classes.xml": foeClasses, "m.tmx": objects(`<object name="plain" type="foe"/>` +
		with("foe", `<property name="template" propertytype="template" value="dragon"/>`))}
	before := game.clean(t, "m.tmx")
	var types strings.Builder
	if err := tiled.WriteTypesWithTemplates(&types, before.Templates(), before.Classes()...); err != nil {
		t.Fatal(err)
	}
	if want := `"values":["","dragon","goblin"]`; !strings.Contains(strings.Join(strings.Fields(types.String()), ""), want) {
		t.Errorf("got %s, want %s in it", &types, want)
	}
	game["propertytypes.json"] = types.String()
	want := map[string]string{"o.hp": "900", "plain.hp": "1", "plain.template": ""}
	wantValues(t, game.clean(t, "m.tmx"), want)
	delete(game, "classes.xml")
	wantValues(t, game.clean(t, "m.tmx"), want)

	game["templates.xml"] = `<templates><template name="goblin"/></templates>`
	wantDiagnostics(t, game.load(t, "m.tmx").Check(), `note: unknown template "dragon"`)
}
