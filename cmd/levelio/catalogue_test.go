package main

import "testing"

func shopGame(t *testing.T) {
	t.Helper()
	project(t, map[string]string{
		"data/classes.xml": `<classes><record name="prize"><property name="item" type="ref" in="items.xml"/></record><class name="ware"/>
			<class name="chest"><property name="key" type="ref" in="items.xml"/><property name="prizes" type="list" of="prize"/></class></classes>`,
		"data/items.xml":     `<level><ware name="sword"/><ware name="iron"/></level>`,
		"data/templates.xml": `<templates><template name="rich" prizes.0.item="iron"/></templates>`,
		"data/box.xml":       `<level><chest key="sword"/></level>`,
		"data/maps/a.xml":    `<level><chest name="sword" key="sword" prizes.0.item="sword"/><chest template="rich"/><instance file="../box.xml"/></level>`,
	})
}

func TestCheckLooksIntoCatalogues(t *testing.T) {
	shopGame(t)
	levelio(t, "check", "--strict", ".").says(t, 0, "5 files checked: no problems")
	writeFile(t, "elsewhere/b.xml", `<level><chest key="swrod"/></level>`)
	levelio(t, "check", "--strict", "--classes", "data/classes.xml", "elsewhere").says(t, 1, "elsewhere/b.xml:1:15", "in data/items.xml", `did you mean "sword"`)
	writeFile(t, "data/items.xml", `<level><ware`)
	levelio(t, "check", "data").says(t, 1, "data/items.xml:1:", "1 error")
}

func TestRenameFollowsAnObjectOfACatalogue(t *testing.T) {
	shopGame(t)
	levelio(t, "rename", "object", "--forget", "data/maps/a.xml", "sword", "trunk", ".").says(t, 0)
	levelio(t, "rename", "object", "--forget", "data/items.xml", "sword", "sabre", ".").says(t, 0)
	for name, want := range map[string]string{
		"data/box.xml":    `<level><chest key="sabre"/></level>`,
		"data/maps/a.xml": `<level><chest name="trunk" key="sabre" prizes.0.item="sabre"/><chest template="rich"/><instance file="../box.xml"/></level>`,
	} {
		if got := readFile(t, name); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
		}
	}
	levelio(t, "rename", "object", "--forget", "data/items.xml", "iron", "steel", ".").says(t, 1, "data/templates.xml:1:", "would no longer name its object")
	levelio(t, "rename", "object", "data/items.xml", "iron", "steel", ".").says(t, 0, "data/templates.xml:1:", "by the former name")
	levelio(t, "check", "--strict", ".").says(t, 0, "no problems")
}
