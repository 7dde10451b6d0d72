package inspector_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/propbag/propbag/level"
)

// campFiles is a game with subclasses, templates, records and a catalogue.
var campFiles = map[string]string{
	"classes.xml": `<classes>
	<record name="charm"><property name="power" type="int" default="1"/></record>
	<record name="drop">
		<property name="item" type="ref" in="items.xml"/>
		<property name="chance" type="float" default="1" min="0" max="1"/>
		<property name="charms" type="list" of="charm"/>
	</record>
	<record name="order"><property name="post" type="ref"/></record>
	<class name="ware"/>
	<class name="enemy">
		<property name="hp" type="int" default="10" min="0" doc="hits that it takes"/>
		<property name="speed" type="float" default="1" min="0" max="20"/>
		<property name="rank" type="enum" default="grunt" choices="grunt chief boss"/>
		<property name="flies" type="bool" default="false"/>
		<property name="weapon" type="ref" in="items.xml"/>
		<property name="rest" type="duration" default="1"/>
		<property name="pos" type="vec3" default="0 0 0"/>
		<property name="color" type="color" default="0.3 0.6 0.3"/>
		<property name="loot" type="list" of="drop"/>
		<property name="worn" type="map" of="drop"/>
		<property name="secret" type="string" default="" flags="hidden"/>
	</class>
	<class name="archer" extends="enemy"><property name="range" type="float" default="12"/></class>
	<class name="post">
		<property name="guard" type="ref"/>
		<property name="watch" type="list" default=""/>
		<property name="orders" type="list" of="order"/>
		<property name="model" type="string" default=""/>
	</class>
</classes>`,
	"templates.xml": `<templates>
	<template name="orc" hp="60" weapon="axe" loot.0.item="gold" loot.1.item="axe" loot.1.chance="0.1"/>
	<template name="warlord" extends="orc" hp="200" rank="boss"/>
	<template name="swift" speed="9.5"/>
</templates>`,
	"items.xml": `<level><ware name="gold"/><ware name="axe"/><ware name="bow"/><ware name="key"/></level>`,
	"camp.xml": `<level>
	<enemy name="orc10" template="orc" pos="1 0 4"/>
	<enemy name="orc2" template="warlord" pos="3 2 0" rest="500ms"/>
	<archer name="eye" hp="9" weapon="bow" flies="yes" pos="5 0 1" secret="crane"/>
	<enemy name="rat" hp="100" rank="chief" color="0.6 0.4 0.3" loot.0.item="key" loot.0.charms.0.power="7" loot.1.item="gold" loot.1.chance="0.5"/>
	<post name="tower" guard="eye" watch="rat eye" orders.0.post="eye" model="models/Crane.vox"/>
	<post model="models/old gate.vox"/>
</level>`,
}

func camp(t testing.TB) *game {
	t.Helper()
	return start(t, setup{level: "camp.xml", files: campFiles})
}

// column joins what one field has in each item of a list.
func (a answer) column(list string, field ...any) string {
	var texts []string
	for i := 0; a.at(list, i) != "null"; i++ {
		texts = append(texts, a.at(append([]any{list, i}, field...)...))
	}
	return strings.Join(texts, " ")
}

func (g *game) search(query string) answer {
	return g.post("search", fmt.Sprintf(`{"query":%q}`, query))
}

func TestSearchFindsWordsAndComparesByKind(t *testing.T) {
	g := camp(t)
	for query, want := range map[string]string{
		`crane`:                   "tower", // and not by a hidden value
		`ARCH`:                    "eye",
		`warlord`:                 "orc2",
		`"old gate"`:              "null",
		`hp>50`:                   "orc10 orc2 rat",
		`hp > 60`:                 "orc2 rat",
		`hp>=60 hp<=100`:          "orc10 rat",
		`HP<10`:                   "eye",
		`hp=1e2`:                  "rat",
		`hp==9`:                   "eye",
		`hp!=60`:                  "orc2 eye rat",
		`hp>50 orc !warlord`:      "orc10",
		`flies=true`:              "eye",
		`rest<1`:                  "orc2",
		`rest=0.5s`:               "orc2",
		`rank=Boss`:               "orc2",
		`weapon=""`:               "rat",
		`template="" hp>0`:        "eye rat",
		`class=enemy hp<61`:       "orc10 eye",
		`class!=archer hp<61`:     "orc10",
		`pos.y>1`:                 "orc2",
		`pos="1.0 0 4"`:           "orc10",
		`model~CRANE`:             "tower",
		`loot.*.item=key`:         "rat",
		`loot.1.chance<0.2`:       "orc10 orc2",
		`loot.length=0`:           "eye",
		`loot.*.charms.*.power>5`: "rat",
	} {
		a := g.search(query)
		equal(t, query+" "+a.at("error"), a.column("objects", "name"), want)
	}
	equal(t, "the reason", g.search("tower crane").at("objects", 0, "value"), "models/Crane.vox")
	page := g.call("search", `{"query":"hp>0","offset":1,"limit":2}`)
	equal(t, "a window", page.at("count")+" "+page.column("objects", "name"), "4 orc2 eye")
	equal(t, "among some", g.call("search", `{"query":"hp>50","object":["eye","rat",9999]}`).column("objects", "name"), "rat")
}

func TestASearchThatIsMalformedOrMisspeltSaysSo(t *testing.T) {
	g := camp(t)
	for query, want := range map[string]string{
		`hp>`:            `bad-query hp> needs a value`,
		`>50`:            `bad-query ">50" needs a property`,
		`hp=>50`:         `bad-query "=>" is no comparison; did you mean ">="?`,
		`hp>>5`:          `bad-query ">>" is no comparison`,
		`hp>many`:        `bad-query hp> needs one number`,
		`speed>1,5`:      `bad-query speed> needs one number`,
		`"old gate`:      `bad-query the quote before "old gate" is not closed`,
		`!hp>5`:          `bad-query ! goes before a word`,
		`sped>1`:         `unknown-property nothing here has a property "sped"; did you mean "speed"?`,
		`crane sped!=1`:  `did you mean "speed"?`,
		`loot.*.chanc<1`: `did you mean "loot.*.chance"?`,
		`loot=gold`:      `loot has parts; name one, as in loot.*.chance`,
		`orders~eye`:     `orders has parts; name one, as in orders.*.post`,
		`worn>0`:         `worn has parts; name one, as in worn.keys`,
		`poss.y>1`:       `did you mean "pos.y"?`,
		`crame`:          `nothing has "crame"; did you mean "Crane"?`,
		`rank=bos`:       `nothing has rank=bos; did you mean "boss"?`,
		`class=enemi`:    `did you mean "enemy"?`,
		`pos>1`:          `pos is several numbers; compare one, as in pos.x`,
		`weapon>1`:       `weapon is no number`,
		`hp>1000`:        `nothing has hp>1000`,
		`crane hp>50`:    `nothing fits them all`,
	} {
		a := g.search(query)
		got := a.at("hint")
		if a.status != http.StatusOK {
			got = a.at("code") + " " + a.at("error")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", query, got, want)
		}
	}
}

func TestTheTreeSearchesValuesAndKeepsUp(t *testing.T) {
	g := camp(t)
	p := open(t, g.url)
	const rows = `[...document.querySelectorAll('.node:not(.context)')].map(e => e.querySelector('.label').textContent + ' ' + e.querySelector('.about').textContent).join()`
	p.fill("#search", "hp>60")
	p.await(rows, "orc2 hp: 200,rat hp: 100")
	p.shoot("search")
	g.between(func() { check(t, g.level.Set("eye.hp", 70)) })
	p.await(rows, "orc2 hp: 200,eye hp: 70,rat hp: 100")
	p.choose("rat")
	p.press(input.ControlLeft, input.KeyD)
	p.awaitSelection("rat2")
	p.awaitText("#count", "4 of 8")

	p.fill("#search", "hpp>60")
	p.awaitText("#search-message", `did you mean "hp"?`)
	p.awaitOf("#search", "ariaInvalid", "true")
	p.enter("#search", "crane")
	p.awaitSelection("tower")
	p.await(rows, "tower model: …/Crane.vox")
	p.awaitOf("#search-message", "textContent", "")
}

func TestAnUnnamedObjectShowsItsMostTellingValue(t *testing.T) {
	g := start(t, setup{files: map[string]string{"classes.xml": "<classes/>", "yard.xml": `<scene>
		<vox id_="45" pos="0 0 0" tags="heavy" prop="true" file="MOD/vox/crane.vox"/>
		<vox file="LEVEL\house.vox" object="table"/>
		<vox name="mine" file="a.vox"/>
		<joint pos="1e-3 0 0" collide="true" axis="up" type="hinge"/>
		<light color="#ffaa00" scale="2" targets="f80ee800-66b0-11ec-b121-9b6ebb5b8d6e f80ee801-66b0-11ec-b121-9b6ebb5b8d6e"/>
		<box brush="x/wall.png" material="wood"/>
		<sign text="Keep out&#10;or else"/>
	</scene>`}})
	p := open(t, g.url)
	const abouts = `[...document.querySelectorAll('.node .about')].map(e => e.textContent).join()`
	p.await(abouts, ",crane.vox,table · house.vox,,hinge,,wall.png,Keep out…")
	g.set("/scene/vox[1]", "file", "tower.vox")
	g.set("mine", "name", "")
	p.await(abouts, ",tower.vox,table · house.vox,a.vox,hinge,,wall.png,Keep out…")
}

func (g *game) referrers(object string) string {
	g.t.Helper()
	a := g.call("referrers", fmt.Sprintf(`{"object":%q}`, object))
	var all []string
	for i := 0; a.at("referrers", i) != "null"; i++ {
		all = append(all, fmt.Sprintf("%s.%s (%s)", a.at("referrers", i, "name"), a.at("referrers", i, "property"), a.at("referrers", i, "by")))
	}
	return strings.Join(all, ", ")
}

func TestReferrersOfEachKind(t *testing.T) {
	g := camp(t)
	equal(t, "in a level", g.referrers("eye"), "tower.guard (ref), tower.watch (list), tower.orders.0.post (ref)")
	equal(t, "of nothing", g.referrers("orc2"), "")
	g.set("orc2", "name", "axe")
	equal(t, "of a catalogue's namesake", g.referrers("axe"), "")
	g.call("set", `{"object":"tower","property":"guard","target":"/level/post[2]"}`)
	equal(t, "of an unnamed object", g.referrers("/level/post[2]"), "tower.guard (ref)")

	g = startLever(t)
	equal(t, "Tiled's id, and not a count that looks like it", g.referrers("door"), "lever.opens (id)")
	g.call("duplicate", `{"object":["lever","door"]}`)
	equal(t, "a copy's id", g.referrers("door2"), "lever2.opens (id)")

	g = startKeep(t)
	equal(t, "LDtk's", g.referrers("hatch"), "captain.post (ref), lever.opens (list)")
}

func TestReferrersInAndAroundPrefabs(t *testing.T) {
	g := start(t, setup{files: map[string]string{
		"classes.xml": "<classes/>",
		"cell.xml":    `<level><parameter name="lock" sets="gate.key"/><door name="gate" key="red" hp="1" wet="no" old="yes"/><lever name="pull" opens="gate"/></level>`,
		"prison.xml":  `<level><instance name="inner" file="cell.xml" lock="blue"><override target="gate"><properties hp="2"/></override></instance></level>`,
		"yard.xml": `<level><instance name="a" file="prison.xml"><override target="inner/gate" unset="old"><properties wet="yes"/></override></instance>
			<instance name="b" file="cell.xml"/></level>`,
	}})
	equal(t, "the nested gate", g.referrers("a/inner/gate"), "inner.hp (override), inner.lock (parameter), a.wet (override), a.old (override), pull.opens (name)")
	g.between(func() { check(t, g.level.Set("b/gate.hp", 5)) })
	equal(t, "its namesake, which only play has changed", g.referrers("b/gate"), "b.lock (parameter), pull.opens (name)")
}

func TestACatalogueThatRefersToItselfHasReferrers(t *testing.T) {
	g := start(t, setup{level: "items.xml", files: map[string]string{
		"classes.xml": `<classes><class name="ware"><property name="from" type="ref" in="items.xml"/></class></classes>`,
		"items.xml":   `<level><ware name="ore"/><ware name="iron" from="ore"/></level>`,
	}})
	equal(t, "the referrers", g.referrers("ore"), "iron.from (ref)")
}

func TestAReferrerIsAClickAway(t *testing.T) {
	g := camp(t)
	p := open(t, g.url)
	p.choose("eye")
	p.awaitText(".referrers", "Referred to by 3")
	p.box(".referrer")
	p.shoot("referrers")
	g.set("tower", "watch", "rat")
	p.awaitText(".referrers", "Referred to by 2")
	p.click(".referrer")
	p.awaitSelection("tower")
	p.awaitText(".referrers", "Referred to by nothing")
}

func TestAScanSurvivesWhatPlayDoesBetweenItsFrames(t *testing.T) {
	g := start(t, setup{files: map[string]string{
		"classes.xml": "<classes/>", "yard.xml": "<level>" + strings.Repeat(`<rat hp="1" a="b" c="d"/>`, 20_000) + `<rat name="last" hp="2"/></level>`,
	}})
	var spawned level.Object
	g.between(func() {
		g.play = func() {
			if spawned != nil {
				_ = g.level.Remove(spawned) // it is in the level
			}
			spawned, _ = g.level.Spawn(nil, "rat", level.Values{"hp": "0"})
		}
	})
	equal(t, "the search", g.search("hp>1").column("objects", "name"), "last")
	equal(t, "the table", g.call("table", `{"class":"rat","sort":"hp","descending":true,"limit":1}`).column("rows", "name"), "last")
	equal(t, "the referrers", g.referrers("last"), "")
}
