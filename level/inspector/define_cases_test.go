package inspector_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

const loneLevel = "<level>\n\t<orc name=\"a\" hp=\"5\" x=\"1\"/>\n</level>\n"

// startLone starts a game that has one level and nothing else.
func startLone(t *testing.T, journal string) *game {
	t.Helper()
	return start(t, setup{dir: t.TempDir(), files: map[string]string{"yard.xml": loneLevel}, options: journalled(journal)})
}

func defineFirst(g *game) {
	g.call("addClass", `{"name":"orc"}`)
	g.call("addProperty", `{"class":"orc","name":"rage","kind":"int","default":3}`)
	g.call("addTemplate", `{"name":"weak","object":"a"}`)
}

func TestAGamesFirstDefinitionsMakeTheirFilesAtASave(t *testing.T) {
	journal := t.TempDir()
	g := startLone(t, journal)
	defineFirst(g)
	g.reload()
	equal(t, "a.rage", g.get("a.rage"), "3")
	equal(t, "the problems", g.call("problems", "").at("problems"), "[]")
	for range 3 {
		g.call("undo", "")
	}
	g.call("save", "")
	g.wantFiles("after undo", map[string]string{"yard.xml": loneLevel})
	for range 3 {
		g.call("redo", "")
	}
	g = g.again(setup{}, journal)
	equal(t, "unsaved", g.call("status", "").at("unsaved"), "true")
	equal(t, "a.hp after a restart", g.get("a.hp"), "5")
	g.call("save", "")
	g.wantFiles("after a save", map[string]string{
		"yard.xml": strings.Replace(loneLevel, `hp="5" x="1"`, `x="1" template="weak"`, 1),
		"classes.xml": "<classes>\n\t<class name=\"orc\">\n\t\t<property name=\"hp\"/>\n\t\t<property name=\"x\"/>\n" +
			"\t\t<property name=\"rage\" type=\"int\" default=\"3\"/>\n\t</class>\n</classes>\n",
		"templates.xml": "<templates>\n\t<template name=\"weak\">\n\t\t<properties hp=\"5\"/>\n\t</template>\n</templates>\n",
	})
}

func TestUndoEmptiesAFileThatASaveHasMade(t *testing.T) {
	g := startLone(t, "off")
	g.call("addClass", `{"name":"orc"}`)
	g.call("save", "")
	g.call("undo", "")
	g.call("save", "")
	equal(t, "classes.xml", g.read("classes.xml"), "<classes>\n</classes>\n")
}

func TestAFileThatSomeoneElseHasMadeMeanwhileIsMerged(t *testing.T) {
	g := startLone(t, "off")
	defineFirst(g)
	g.write("classes.xml", "<classes>\n\t<class name=\"elf\"/>\n</classes>\n")
	g.call("save", "")
	g.wantIn("classes.xml", `<class name="elf"/>`)
	g.wantIn("classes.xml", `<property name="rage"`)
}

func TestRedoGivesBackWhatUndoHasOverruledInAChangedFile(t *testing.T) {
	g := start(t, setup{})
	g.call("setProperty", `{"class":"crate","name":"health","default":50}`)
	g.call("save", "")
	g.change("classes.xml", `default="50"`, `default="60"`)
	g.reload()
	g.call("undo", "")
	equal(t, "health after undo", g.get("crate1.health"), "100")
	equal(t, "unsaved after redo", g.call("redo", "").at("unsaved"), "false")
	equal(t, "health after redo", g.get("crate1.health"), "60")
}

func TestRedoIsRefusedIfTheLevelWouldNotLoad(t *testing.T) {
	g := start(t, setup{})
	g.call("addClass", `{"name":"poster","extends":"sign"}`)
	g.call("undo", "")
	g.write("classes.xml", "<classes>\n</classes>\n")
	g.reload()
	g.wantRefusal("redo", "", "refused", "extends unknown class")
	equal(t, "the step", g.call("status", "").at("redoes"), "add class poster")
}

func TestAFormatThatCannotChangeAClassLeavesNoStep(t *testing.T) {
	g := startKeep(t)
	g.wantRefusal("setClass", `{"object":"captain","class":"crate"}`, "refused", "")
	st := g.call("status", "")
	equal(t, "undo, redo and unsaved", st.at("undo")+st.at("redo")+st.at("unsaved"), "00false")
}

func TestABadDefinitionIsRefusedWithItsCause(t *testing.T) {
	g := start(t, setup{})
	for _, c := range [][4]string{
		{"setTemplate", `{"template":"rubbr","property":"bounce","value":1}`, "not-found", `did you mean "rubber"`},
		{"setTemplate", `{"template":"rubber","property":"bounce","value":7}`, "bad-value", "crate.bounce"},
		{"setTemplate", `{"template":"rubber","property":"bonce","value":1}`, "unknown-property", `did you mean "bounce"`},
		{"setTemplate", `{"template":"rubber","property":"name","value":"x"}`, "refused", "a meaning of its own"},
		{"unsetTemplate", `{"template":"wet","property":"bounce"}`, "refused", "no value of its own"},
		{"addTemplate", `{"name":"Rubber"}`, "refused", "already"},
		{"addTemplate", `{"name":"a,b"}`, "refused", "comma"},
		{"addTemplate", `{"name":"x","extends":["steal"]}`, "not-found", `did you mean "steel"`},
		{"addTemplate", `{"name":"x","values":{"health":"lots"}}`, "bad-value", "crate.health"},
		{"addTemplate", `{"name":"x","object":"crate1","properties":["helth"]}`, "unknown-property", `did you mean "health"`},
		{"addClass", `{"name":"Crate"}`, "refused", "already"},
		{"addClass", `{"name":" "}`, "refused", "needs a name"},
		{"addClass", `{"name":"instance"}`, "refused", "a meaning of its own"},
		{"addClass", `{"name":"x","extends":"bdy"}`, "not-found", `did you mean "body"`},
		{"addProperty", `{"class":"crate","name":"mass"}`, "refused", `"density" already`},
		{"addProperty", `{"class":"crate","name":"x","kind":"flaot"}`, "refused", `did you mean "float"`},
		{"addProperty", `{"class":"crate","name":"x","kind":"int","default":9,"max":5}`, "refused", "its default"},
		{"addProperty", `{"class":"crate","name":"x","doc":"\u0001"}`, "refused", `"doc"`},
		{"setProperty", `{"class":"crate","name":"health","default":"lots"}`, "bad-value", "crate.health"},
		{"unsetProperty", `{"class":"crate","name":"health"}`, "refused", "no inherited"},
		{"setClass", `{"object":"gate","class":"crat"}`, "not-found", `did you mean "crate"`},
		{"setClass", `{"object":"left/lamp","class":"crate"}`, "refused", "prefab's own file"},
		{"setClass", `{"object":"left","class":"crate"}`, "refused", "an instance"},
	} {
		g.wantRefusal(c[0], c[1], c[2], c[3])
	}
	st := g.call("status", "")
	equal(t, "steps and unsaved", st.at("undo")+" "+st.at("unsaved"), "0 false")
}

type orc struct {
	bag.Bag
	Rage int `prop:"rage"`
}

func startOrc(t *testing.T) *game {
	t.Helper()
	registry := new(level.Registry)
	level.RegisterIn(registry, func() *orc {
		o := &orc{Rage: 1}
		bag.Declare(o, "orc", o)
		return o
	})
	return start(t, setup{registry: registry, files: map[string]string{"yard.xml": `<level><orc name="a" rage="4"/><crate name="b"/></level>`}})
}

func TestAClassOfGoSaysSoAndCanBeExtended(t *testing.T) {
	g := startOrc(t)
	class := g.call("definitions", "")
	equal(t, "the class", class.at("classes", 5, "name")+" "+class.at("classes", 5, "origin"), "orc go")
	g.wantRefusal("addProperty", `{"class":"orc","name":"x"}`, "refused", "declared in Go")
	g.wantRefusal("setProperty", `{"class":"orc","name":"rage","default":2}`, "refused", "declared in Go")
	g.call("addClass", `{"name":"chief","extends":"orc"}`)
	g.call("setProperty", `{"class":"chief","name":"rage","default":9}`)
	g.call("setClass", `{"object":"b","class":"chief"}`)
	g.between(func() {
		b, err := g.level.Find("b")
		check(t, err)
		chief, _ := b.(*orc)
		equal(t, "the Go object has the default", chief != nil && chief.Rage == 9, true)
	})
	equal(t, "what a crate lacks", g.call("setClass", `{"object":"a","class":"crate"}`).at("undeclared"), `["rage"]`)
	equal(t, "a.rage", g.get("a.rage"), "4")
}

func TestReachLeavesOutObjectsWhoseValueIsFromElsewhere(t *testing.T) {
	g := start(t, setup{})
	for request, want := range map[string]string{
		`{"template":"rubber"}`:                       "2 null",
		`{"template":"rubber","property":"bounce"}`:   "2 null",
		`{"template":"rubber","property":"friction"}`: "0 2", // one has its own, and one that of "wet"
		`{"template":"wet","property":"bounce"}`:      "1 null",
		`{"class":"crate","property":"density"}`:      "1 3",
		`{"class":"body","property":"fixed"}`:         "5 3",
	} {
		a := g.call("reach", request)
		equal(t, request, a.at("count")+" "+a.at("hidden"), want)
	}
	equal(t, "the counts", g.call("reach", `{"template":"rubber"}`).at("properties"), `{"bounce":2,"density":2}`)
	gate := g.call("find", `{"address":"gate"}`).at("objects", 0, "id")
	equal(t, "the ids", g.call("reach", `{"class":"door"}`).at("objects"), "["+gate+"]")
}

func TestPlayStaysThroughADefinition(t *testing.T) {
	g := start(t, setup{})
	g.between(func() { check(t, g.level.Set("crate1.friction", "0.7")) })
	g.call("addTemplate", `{"name":"slick","object":"crate1"}`)
	g.call("setClass", `{"object":"crate1","class":"door"}`)
	equal(t, "the played value", g.get("crate1.friction"), "0.7")
	g.call("reset", "")
	equal(t, "the designer's", g.get("crate1.friction"), ".2")
}

func TestAnObjectOfTiledChangesItsClass(t *testing.T) {
	g := startTiled(t)
	g.call("setClass", `{"object":"bat","class":"crate"}`)
	equal(t, "bat.health", g.get("bat.health"), "100")
	g.call("save", "")
	g.wantIn("cave.tmx", `type="crate"`)
}

func TestADefinitionUnderAnOverlayLeavesTheOverlayAlone(t *testing.T) {
	g := start(t, setup{overlay: "hard", files: map[string]string{
		"hard/classes.xml": `<classes><class name="crate"><property name="health" default="500"/></class></classes>`,
	}})
	before := g.files()
	g.wantRefusal("setProperty", `{"class":"crate","name":"health","default":5}`, "refused", "an overlay declares")
	g.call("setProperty", `{"class":"door","name":"delay","default":2}`)
	equal(t, "crate1.health", g.get("crate1.health"), "500")
	g.call("save", "")
	g.wantFiles("after a save", withReplacements(t, before, [][3]string{{"classes.xml", `"duration" default="0.5"`, `"duration" default="2"`}}))
}
