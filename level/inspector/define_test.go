package inspector_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// files returns the text of each file in the game's folder.
func (g *game) files() map[string]string {
	g.t.Helper()
	texts := map[string]string{}
	check(g.t, filepath.WalkDir(g.dir, func(path string, d os.DirEntry, err error) error {
		if name, _ := filepath.Rel(g.dir, path); err == nil && !d.IsDir() {
			texts[filepath.ToSlash(name)] = g.read(name)
		}
		return err
	}))
	return texts
}

func (g *game) wantFiles(when string, want map[string]string) {
	g.t.Helper()
	got := g.files()
	for name := range maps.Keys(want) {
		equal(g.t, name+" "+when, got[name], want[name])
	}
	equal(g.t, "the number of files "+when, len(got), len(want))
}

func (g *game) wantRefusal(verb, request, code, part string) {
	g.t.Helper()
	a := g.post(verb, request)
	if a.at("code") != code || !strings.Contains(a.at("error"), part) {
		g.t.Errorf("%s %s:\n got %s\nwant %s with %q", verb, request, a.at(), code, part)
	}
}

// withReplacements returns some files with pieces replaced, each given as a name, the old text and the new.
func withReplacements(t *testing.T, files map[string]string, replacements [][3]string) map[string]string {
	t.Helper()
	files = maps.Clone(files)
	for _, r := range replacements {
		if !strings.Contains(files[r[0]], r[1]) {
			t.Fatalf("%s has no %q", r[0], r[1])
		}
		files[r[0]] = strings.Replace(files[r[0]], r[1], r[2], 1)
	}
	return files
}

const (
	yamlTemplates = "class: templates\nchildren:\n  # Soft.\n  - class: template\n    properties: {name: rubber, friction: 0.9}\n"
	yamlLevel     = "class: level\nchildren:\n  # Mind it.\n  - class: crate\n    properties: {name: a, health: 5}\n"
	jsonLevel     = `{"class": "level", "children": [` + "\n" + `  {"class": "crate", "properties": {"name": "a", "density": 1.10}}` + "\n]}\n"
	switched      = "<level>\n\t<crate/>\n\t<crate health='5'><!-- Mine --></crate>\n\t<crate/>\n\t<switch name='s' target='/level/crate[3]'/>\n</level>\n"
)

var definitionEdits = map[string]struct {
	setup
	verb, request, words string
	// address has the value once the edit is made.
	address, value string
	changes        [][3]string
}{
	"a template's value": {setup{}, "setTemplate", `{"template":"rubber","property":"bounce","value":0.5}`, "set bounce of template rubber",
		"crate1.bounce", "0.5", [][3]string{{"templates.xml", `bounce="0.8"`, `bounce="0.5"`}}},
	"a value under its former name": {setup{files: map[string]string{"templates.xml": `<templates><template name="steel" mass='7'/></templates>`}},
		"setTemplate", `{"template":"steel","property":"density","value":8}`, "set mass of template steel",
		"gate.density", "8", [][3]string{{"templates.xml", `mass='7'`, `mass='8'`}}},
	"a value less": {setup{}, "unsetTemplate", `{"template":"rubber","property":"density"}`, "remove density from template rubber",
		"crate1.density", "1.0", [][3]string{{"templates.xml", ` density="1.1"`, ``}}},
	"a template from an object": {setup{}, "addTemplate", `{"name":"slick","object":"crate1"}`, "make template slick from crate1",
		"crate1.template", "slick", [][3]string{
			{"templates.xml", "</templates>", "\t<template name=\"slick\" extends=\"rubber\">\n\t\t<properties friction=\".2\"/>\n\t</template>\n</templates>"},
			{"yard.xml", `template="rubber" pos="-4 0.5 2" friction=".2"`, `template="slick" pos="-4 0.5 2"`},
		}},
	"a template in YAML": {setup{level: "y/a.yaml", files: map[string]string{"y/a.yaml": yamlLevel, "y/templates.yaml": yamlTemplates}},
		"addTemplate", `{"name":"frail","object":"a"}`, "make template frail from a", "a.health", "5", [][3]string{
			{"y/templates.yaml", "0.9}\n", "0.9}\n  - class: template\n    properties: {name: frail, health: 5}\n"},
			{"y/a.yaml", "health: 5", "template: frail"},
		}},
	"a template from a prefab's object": {setup{}, "addTemplate", `{"name":"beam","object":"right/lamp","properties":["glare"]}`, "make template beam from lamp",
		"right/lamp.glare", "0.4", [][3]string{
			{"templates.xml", "</templates>", "\t<template name=\"beam\">\n\t\t<properties glare=\"0.4\"/>\n\t</template>\n</templates>"},
			{"yard.xml", `pos="9 0 -5"/>`, "pos=\"9 0 -5\">\n\t\t<override target=\"lamp\" unset=\"glare\">\n\t\t\t<properties template=\"beam\"/>\n\t\t</override>\n\t</instance>"},
		}},
	"a class file from Windows": {setup{files: map[string]string{
		"classes.xml": "\ufeff<classes>\r\n  <class name='orc'/> <!-- Grr -->\r\n</classes>\r\n", "yard.xml": `<level><orc name="a"/></level>`,
	}}, "addProperty", `{"class":"orc","name":"cry","default":"Ärgh"}`, "add cry to class orc", "a.cry", "Ärgh",
		[][3]string{{"classes.xml", "<class name='orc'/>", "<class name='orc'>\r\n    <property name='cry' default='Ärgh'/>\r\n  </class>"}}},
	"a class": {setup{}, "addClass", `{"name":"barrel","extends":"body","doc":"It rolls & floats"}`, "add class barrel", "crate1.health", "100",
		[][3]string{{"classes.xml", "</classes>", "\t<class name=\"barrel\" extends=\"body\" doc=\"It rolls &amp; floats\"/>\n</classes>"}}},
	"a property": {setup{}, "addProperty", `{"class":"sign","name":"wood","kind":"enum","default":"red oak","choices":["pine","red oak"],"doc":"its make","min":""}`,
		"add wood to class sign", "right/flag.wood", "red oak", [][3]string{{"classes.xml", `"string" default=""/>`,
			`"string" default=""/>` + "\n\t\t" + `<property name="wood" type="enum" default="red oak" choices="pine &quot;red oak&quot;" doc="its make"/>`}}},
	"a default": {setup{}, "setProperty", `{"class":"crate","name":"health","default":50,"min":"","max":99}`, "set health of class crate",
		"crate1.health", "50", [][3]string{{"classes.xml", `default="100" min="0"`, `default="50" max="99"`}}},
	"an inherited default": {setup{}, "setProperty", `{"class":"door","name":"bounce","default":0}`, "set bounce of class door", "gate.bounce", "0",
		[][3]string{{"classes.xml", `"duration" default="0.5"/>`, `"duration" default="0.5"/>` + "\n\t\t" + `<property name="bounce" default="0"/>`}}},
	"the parent's default again": {setup{}, "unsetProperty", `{"class":"floor","name":"fixed"}`, "revert fixed of class floor", "ground.fixed", "false",
		[][3]string{{"classes.xml", "\t\t" + `<property name="fixed" default="true"/>` + "\n", ""}}},
	"an object's class": {setup{}, "setClass", `{"object":"gate","class":"crate"}`, "change the class of gate to crate", "gate.health", "100",
		[][3]string{{"yard.xml", "<door ", "<crate "}}},
	"a class that a reference counts": {setup{files: map[string]string{"yard.xml": switched}}, "setClass", `{"object":"/level/crate[2]","class":"door"}`,
		"change the class of crate to door", "/level/door[1].health", "5", [][3]string{
			{"yard.xml", "<crate health='5'><!-- Mine --></crate>", "<door health='5'><!-- Mine --></door>"}, {"yard.xml", "crate[3]", "crate[2]"},
		}},
	"a class in JSON": {setup{level: "a.json", files: map[string]string{"a.json": jsonLevel}}, "setClass", `{"object":"a","class":"door"}`,
		"change the class of a to door", "a.open", "false", [][3]string{{"a.json", `"crate"`, `"door"`}}},
	"a class in YAML": {setup{level: "a.yaml", files: map[string]string{"a.yaml": yamlLevel}}, "setClass", `{"object":"a","class":"door"}`,
		"change the class of a to door", "a.health", "5", [][3]string{{"a.yaml", "crate", "door"}}},
}

func TestADefinitionIsOneStepAndChangesOnlyItsOwnBytes(t *testing.T) {
	for name, c := range definitionEdits {
		t.Run(name, func(t *testing.T) {
			g := start(t, c.setup)
			before := g.files()
			after := withReplacements(t, before, c.changes)
			st := g.call(c.verb, c.request)
			equal(t, "the step", st.at("undo")+" "+st.at("undoes"), "1 "+c.words)
			equal(t, c.address, g.get(c.address), c.value)
			g.wantFiles("before a save", before)
			equal(t, "unsaved after undo", g.call("undo", "").at("unsaved"), "false")
			equal(t, "the diff after undo", g.call("diff", "").at("files"), "[]")
			equal(t, "unsaved after redo", g.call("redo", "").at("unsaved"), "true")
			equal(t, "the diff names the file", strings.Contains(g.call("diff", "").at("files"), filepath.Base(c.changes[0][0])), true)
			equal(t, "unsaved after a save", g.call("save", "").at("unsaved"), "false")
			g.wantFiles("after a save", after)
			g.reload()
			g.call("undo", "")
			g.call("save", "")
			g.wantFiles("after undo and a second save", before)
		})
	}
}

func TestTheJournalKeepsADefinition(t *testing.T) {
	for name, c := range definitionEdits {
		t.Run(name, func(t *testing.T) {
			journal := t.TempDir()
			c.options = journalled(journal)
			g := start(t, c.setup)
			after := withReplacements(t, g.files(), c.changes)
			g.call(c.verb, c.request)
			g = g.again(c.setup, journal)
			equal(t, "unsaved", g.call("status", "").at("unsaved"), "true")
			equal(t, c.address, g.get(c.address), c.value)
			g.call("save", "")
			g.wantFiles("after a save", after)
		})
	}
}

func TestADefinitionOutlastsAChangeOfItsFile(t *testing.T) {
	theirs := [][3]string{
		{"classes.xml", "kg per litre", "heaviness"}, {"templates.xml", `glare="0.6"`, `glare="0.7"`}, {"yard.xml", "ring twice", "knock"},
	}
	for name, c := range definitionEdits {
		if c.files != nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			g := start(t, c.setup)
			changed := withReplacements(t, g.files(), theirs)
			g.call(c.verb, c.request)
			for _, r := range theirs {
				g.change(r[0], r[1], r[2])
			}
			g.reload()
			check(t, g.reloadErr)
			equal(t, c.address, g.get(c.address), c.value)
			equal(t, "unsaved after undo", g.call("undo", "").at("unsaved"), "false")
			g.call("redo", "")
			g.call("save", "")
			g.wantFiles("after a save", withReplacements(t, changed, c.changes))
		})
	}
}

func TestDefinitionsAndObjectsShareOneHistory(t *testing.T) {
	g := start(t, setup{})
	before := g.files()
	id := g.call("find", `{"address":"gate"}`).at("objects", 0, "id")
	steps := [][2]string{
		{"remove", `{"object":"right/flag"}`}, {"remove", `{"object":"ground"}`},
		{"push", `{"object":"left/lamp","property":"color","to":"prefab"}`},
		{"set", `{"object":"gate","property":"open","value":true}`},
		{"addClass", `{"name":"barrel","extends":"body"}`},
		{"addProperty", `{"class":"barrel","name":"litres","kind":"float","default":5}`},
		{"spawn", `{"class":"barrel","values":{"name":"keg","litres":9}}`},
		{"addTemplate", `{"name":"big","object":"keg"}`},
		{"setTemplate", `{"template":"big","property":"litres","value":12}`},
		{"set", `{"object":"keg","property":"bounce","value":0.3}`},
		{"push", `{"object":"keg","property":"bounce","to":"template"}`},
		{"setClass", `{"object":"gate","class":"barrel"}`},
		{"move", `{"object":"gate","parent":"stack"}`},
	}
	var diffs []string
	for _, step := range steps {
		diffs = append(diffs, g.call("diff", "").at("files"))
		g.call(step[0], step[1])
	}
	diffs = append(diffs, g.call("diff", "").at("files"))
	for range 2 {
		for i := len(steps) - 1; i >= 0; i-- {
			g.call("undo", "")
			equal(t, "the diff before "+steps[i][0], g.call("diff", "").at("files"), diffs[i])
		}
		for i, step := range steps {
			g.call("redo", "")
			equal(t, "the diff after "+step[0], g.call("diff", "").at("files"), diffs[i+1])
		}
	}
	equal(t, "keg.litres", g.get("keg.litres"), "12")
	equal(t, "the gate's id", g.call("find", `{"address":"gate"}`).at("objects", 0, "id"), id)
	g.wantFiles("without a save", before)
}
