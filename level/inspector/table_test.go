package inspector_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestATableHasSubclassesAndAColumnForEachProperty(t *testing.T) {
	g := camp(t)
	a := g.call("table", `{"class":"enemy"}`)
	equal(t, "the columns", a.column("columns", "name"), "name class template hp speed rank flies weapon rest pos color loot worn range")
	equal(t, "the rows", a.column("rows", "name"), "orc10 orc2 eye rat")
	equal(t, "hp", a.column("rows", "cells", 3, "value"), "60 200 9 100")
	equal(t, "its layers", a.column("rows", "cells", 3, "layer"), "template template override override")
	equal(t, "a catalogue's menu", a.at("columns", 7, "choices"), `["","gold","axe","bow","key"]`)
	equal(t, "the records", a.at("rows", 0, "cells", 11, "value"), "2: gold, axe")
	equal(t, "a subclass's column", a.column("rows", "cells", 13, "value"), "null null 12 null")
	equal(t, "the subclass alone", g.call("table", `{"class":"archer"}`).column("rows", "name"), "eye")
	equal(t, "a class without objects", g.call("table", `{"class":"ware"}`).at("count"), "0")
	equal(t, "a part", g.call("cells", `{"object":["rat",9999],"columns":["loot.1.chance"]}`).column("rows", "cells", 0, "value"), "0.5")
}

func TestATableSortsByKind(t *testing.T) {
	g := camp(t)
	for fields, want := range map[string]string{
		`"sort":"hp"`:                       "eye orc10 rat orc2",
		`"sort":"hp","descending":true`:     "orc2 rat orc10 eye",
		`"sort":"name"`:                     "eye orc2 orc10 rat",
		`"sort":"rank"`:                     "orc10 eye rat orc2",
		`"sort":"rest"`:                     "orc2 orc10 eye rat",
		`"sort":"flies","descending":true`:  "eye orc10 orc2 rat",
		`"sort":"weapon","descending":true`: "eye orc10 orc2 rat",
		`"sort":"pos"`:                      "rat orc10 orc2 eye",
		`"sort":"loot"`:                     "eye orc10 orc2 rat",
		`"sort":"class"`:                    "eye orc10 orc2 rat",
		`"sort":"range"`:                    "eye orc10 orc2 rat",
		`"sort":"hp","query":"hp>50","offset":1,"limit":1`: "rat",
	} {
		equal(t, fields, g.call("table", `{"class":"enemy",`+fields+`}`).column("rows", "name"), want)
	}
}

func TestUnnamedObjectsSortByWhatTheyShow(t *testing.T) {
	a := camp(t).call("table", `{"class":"post","sort":"name"}`)
	equal(t, "the old gate before the tower", a.column("rows", "name"), "null tower")
}

func TestATableOfTemplatesTellsOwnValuesFromInherited(t *testing.T) {
	g := camp(t)
	a := g.call("table", `{"templates":true,"sort":"hp","descending":true}`)
	equal(t, "the order", a.at("names"), `["warlord","orc","swift"]`)
	equal(t, "the columns", a.column("columns", "name"), "name extends hp weapon loot.0.item loot.1.item loot.1.chance rank speed")
	equal(t, "the weapons' layers", a.column("rows", "cells", 3, "layer"), "template override null")
	equal(t, "the kind, by the classes", a.at("columns", 7, "control"), "enum")
	equal(t, "a query", g.call("table", `{"templates":true,"query":"speed>5"}`).at("names"), `["swift"]`)
}

func TestCellsOfTemplatesAreSetInOneStepOrNotAtAll(t *testing.T) {
	g := camp(t)
	const cells = `{"cells":[{"template":"orc","property":"hp","value":1},{"template":"warlord","property":"speed","value":%d}]}`
	equal(t, "the refusal", g.post("setCells", fmt.Sprintf(cells, 99)).at("code"), "bad-value")
	equal(t, "the value before the refused one", g.get("orc10.hp"), "60")
	equal(t, "the steps", g.call("setCells", fmt.Sprintf(cells, 2)).at("undo"), "1")
	equal(t, "the values", g.get("orc10.hp")+" "+g.get("orc2.speed"), "1 2")
	equal(t, "the step's words", g.call("status", "").at("undoes"), "set 2 values of templates")
	g.call("undo", "")
	equal(t, "the values after undo", g.get("orc10.hp")+" "+g.get("orc2.speed"), "60 1")
}

func TestABadRequestForATableSaysWhy(t *testing.T) {
	g := camp(t)
	for request, want := range map[string]string{
		`table {}`:                                                 `either "class" or "templates"`,
		`table {"class":"enemi"}`:                                  `did you mean "enemy"?`,
		`table {"class":"enemy","sort":"sped"}`:                    `did you mean "speed"?`,
		`table {"class":"enemy","query":"guard=eye"}`:              `nothing here has a property "guard"`,
		`table {"templates":true,"query":"hq>1"}`:                  `did you mean "hp"?`,
		`table {"class":"enemy","limit":5000}`:                     `"limit" is from 0 to 1000`,
		`cells {"object":"rat"}`:                                   `"columns"`,
		`cells {"object":[{"from":1,"to":5000}],"columns":["hp"]}`: `1000 objects at most`,
		`setCells {"cells":[{"object":"rat","property":"hp","value":1},{"object":"eye","property":"hp","value":"x"}]}`: `eye: archer.hp: "x"`,
	} {
		verb, body, _ := strings.Cut(request, " ")
		if got := g.post(verb, body).at("error"); !strings.Contains(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", request, got, want)
		}
	}
	equal(t, "the cell before the refused one", g.get("rat.hp"), "100")
}

func TestATableOfAnOpenClassHasABoundedNumberOfColumns(t *testing.T) {
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, `<odd p%d="1"/>`, i)
	}
	g := start(t, setup{files: map[string]string{"classes.xml": "<classes/>", "yard.xml": "<level>" + text.String() + "</level>"}})
	a := g.call("table", `{"class":"odd","limit":1}`)
	equal(t, "the last column, and that there are more", a.at("columns", 199, "name")+" "+a.at("columns", 200)+" "+a.at("moreColumns"), "p197 null true")
}

func TestReadOnlyColumnsComeLast(t *testing.T) {
	g := start(t, setup{files: map[string]string{
		"classes.xml": `<classes><class name="rat"><property name="serial" type="int" flags="readonly"/><property name="hp" type="int"/></class></classes>`,
		"yard.xml":    `<level><rat serial="7" hp="3"/></level>`,
	}})
	a := g.call("table", `{"class":"rat"}`)
	last := strings.Count(a.column("columns", "name"), " ")
	equal(t, "the last column and its cell", a.at("columns", last, "name")+" "+a.at("rows", 0, "cells", last, "value"), "serial 7")
}

func TestARefusedNameLeavesNoProblem(t *testing.T) {
	g := camp(t)
	before := g.call("problems", "").at("problems")
	equal(t, "set", g.post("set", `{"object":"rat","property":"hpp","value":1}`).at("code"), "unknown-property")
	equal(t, "setCells", g.post("setCells", `{"cells":[{"object":"rat","property":"loot.0.itme","value":1}]}`).at("code"), "unknown-property")
	equal(t, "the problems", g.call("problems", "").at("problems"), before)
}

func TestAPastedNameKeepsTheReferencesToACatalogue(t *testing.T) {
	e := startTool(t, toolSetup{files: campFiles})
	e.call("files", "")
	items := e.in("items.xml")
	const bow, axe = `{"object":"bow","property":"name","value":"longbow"}`, `{"object":"axe","property":"name","value":"hatchet"}`
	refusal := items.post("setCells", `{"cells":[`+bow+`,`+axe+`]}`).at("error")
	equal(t, refusal, strings.Contains(refusal, "one name at a time"), true)
	items.call("setCells", `{"cells":[`+bow+`]}`)
	e.call("saveall", "")
	e.holds("camp.xml", `weapon="longbow"`)
	e.holds("items.xml", `name="axe"`)
}

func TestPastedReferencesGoByThePastedNames(t *testing.T) {
	g := camp(t)
	g.call("setCells", `{"cells":[{"object":"tower","property":"guard","value":"rat"},
		{"object":"rat","property":"name","value":"mouse"},{"object":"orc2","property":"name","value":"rat"}]}`)
	equal(t, "the pasted one, and the hp of its object", g.get("tower.guard")+" "+g.get("rat.hp"), "rat 200")
}
