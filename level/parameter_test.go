package level_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

const camp = `<level>
	<parameter name="weight" sets="gate.density chest.density"/>
	<parameter name="pace" sets="unit[1].speed"/>
	<parameter name="aim" sets="gate.target"/>
	<crate name="gate" density="2"/>
	<crate name="chest"/>
	<unit/>
</level>
`

func camps(text string) files {
	return files{"a.xml": text, "camp.xml": camp, "templates.xml": materials}
}

func TestAParameterCountsAsAnOverride(t *testing.T) {
	options := typed()
	options.Strict = true
	lvl := camps(`<level>
	<instance name="a" file="camp.xml" weight="5" Pace="3"><override target="chest"><properties density="6"/></override></instance>
	<instance name="b" file="camp.xml"/>
</level>`).load(t, options)
	equal(t, findAs[*crate](t, lvl, "a/gate").density, 5)
	equal(t, get(t, lvl, "a/chest.density"), "6")
	equal(t, findAs[*unit](t, lvl, "a/unit[1]").Speed, 3)
	equal(t, get(t, lvl, "b/gate.density"), "2")
	origins, err := bag.Explain(find(t, lvl, "a/gate"), "density")
	must(t, err)
	top := origins[len(origins)-1]
	equal(t, top.Source, "parameter weight")
	equal(t, top.Pos.String(), "a.xml:2:37")
}

func TestAParameterFollowsPlayEditsAndSaveGames(t *testing.T) {
	const text = `<level><instance name="a" file="camp.xml" weight="5"/></level>`
	g := camps(text)
	lvl := g.load(t, typed())
	instance, gate, guard := find(t, lvl, "a"), findAs[*crate](t, lvl, "gate"), findAs[*unit](t, lvl, "a/unit[1]")

	must(t, instance.Properties().Set("weight", 7))
	must(t, instance.Properties().Set("pace", 4))
	equal(t, gate.density, 7)
	equal(t, guard.Speed, 4)
	fails(t, instance.Properties().Set("weight", 70), "parameter", "maximum")
	spawn(t, lvl, nil, "instance", level.Values{"name": "s", "file": "camp.xml", "weight": "9"})
	_, err := lvl.Spawn(nil, "instance", level.Values{"file": "camp.xml", "weight": "90"})
	fails(t, err, "maximum")
	equal(t, saved(t, lvl.Blueprint()), text)
	played := saveGame(t, lvl)
	equal(t, strings.Contains(played, "density"), false)

	lvl.Reset()
	equal(t, gate.density, 5)
	equal(t, guard.Speed, 0)
	equal(t, len(restore(t, lvl, played)), 0)
	equal(t, gate.density, 7)
	equal(t, guard.Speed, 4)
	equal(t, get(t, lvl, "s/gate.density"), "9")

	edit(t, lvl, func(e *level.Edit) error { return e.Set(instance, "weight", "8") })
	lvl.Reset()
	equal(t, gate.density, 8)
	equal(t, saved(t, lvl), strings.Replace(text, "5", "8", 1))
	lvl.Blueprint().Undo()
	equal(t, gate.density, 5)
	edit(t, lvl, func(e *level.Edit) error { return e.Unset(instance, "weight") })
	equal(t, gate.density, 2)
}

func TestAParameterFollowsReloads(t *testing.T) {
	fsys := camps(`<level><instance name="a" file="camp.xml" weight="5"/><instance name="t" file="camp.xml" template="x"/></level>`).fs()
	lvl, err := level.Load(fsys, "a.xml", typed())
	must(t, err)
	gate, other := findAs[*crate](t, lvl, "a/gate"), findAs[*crate](t, lvl, "t/gate")
	rewrite(t, lvl, fsys, "templates.xml", `<templates><template name="x" weight="11"/></templates>`)
	equal(t, other.density, 11)
	lvl.Reset()
	equal(t, other.density, 11)

	must(t, lvl.Set("a.weight", 7))
	spawn(t, lvl, nil, "instance", level.Values{"name": "s", "file": "camp.xml", "weight": "9"})
	loads := gate.loads
	rewrite(t, lvl, fsys, "camp.xml", strings.Replace(camp, " chest.density", "", 1))
	equal(t, gate.Float("density"), 7)
	equal(t, gate.loads, loads)
	equal(t, findAs[*crate](t, lvl, "a/chest").density, 1)
	equal(t, get(t, lvl, "s/gate.density"), "9")
	lvl.Reset()
	equal(t, gate.density, 5)
}

func TestParametersPassThroughNestedPrefabs(t *testing.T) {
	g := camps(`<level>
	<instance name="plain" file="fort.xml"/>
	<instance name="passed" file="fort.xml" load="4"/>
	<instance name="deep" file="fort.xml"><override target="east"><properties weight="12"/></override></instance>
	<instance name="kind" file="heavy.xml"/>
	<instance name="light" file="heavy.xml" weight="1"/>
</level>`)
	g["heavy.xml"] = `<instance file="camp.xml" weight="19"/>`
	g["fort.xml"] = `<level>
	<parameter name="load" sets="west.weight"/>
	<instance name="west" file="camp.xml" weight="3"/>
	<instance name="east" file="camp.xml" weight="6"><override target="chest"><properties density="9"/></override></instance>
</level>`
	lvl := g.load(t, typed())
	equal(t, messages(lvl.Check()), "")
	for at, want := range map[string]string{
		"plain/west/gate": "3", "plain/east/gate": "6", "plain/east/chest": "9", "passed/west/gate": "4", "passed/east/gate": "6",
		"deep/east/chest": "12", "kind/gate": "19", "light/gate": "1",
	} {
		equal(t, at+"="+get(t, lvl, at+".density"), at+"="+want)
	}
	must(t, lvl.Set("plain.load", 8))
	equal(t, findAs[*crate](t, lvl, "plain/west/chest").density, 8)
}

func TestAnEditKeepsAParameterOnItsObject(t *testing.T) {
	lvl := camps(`<level><crate name="lever"/><instance file="camp.xml" aim="lever"/></level>`).load(t, typed())
	edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "lever"), "name", "switch") })
	equal(t, saved(t, lvl), `<level><crate name="switch"/><instance file="camp.xml" aim="switch"/></level>`)
}

func TestMistakesInParametersAreReported(t *testing.T) {
	for _, c := range []struct{ prefab, attribute, want string }{
		{camp, `wieght="5"`, `no parameter "wieght"; did you mean "weight"`},
		{camp, `weight="50"`, `a.xml:1:34: warning: crate.density`},
		{strings.Replace(camp, "chest.", "chets.", 1), "", `did you mean "chest"`},
		{strings.Replace(camp, "chest.density", "chest.densty", 1), "", `did you mean "density"`},
		{strings.Replace(camp, "chest.density", "chest", 1), "", `names no property`},
		{strings.Replace(camp, "chest.density", "chest.name", 1), "", `no parameter can set "name"`},
		{`<crate><unit/></crate>`, "", `has a Go type, but a prefab's root is no object`},
		{`<level template="steel"/>`, "", `has a template, but a prefab's root is no object`},
	} {
		g := camps(`<level><instance file="camp.xml" ` + c.attribute + `/></level>`)
		g["camp.xml"] = c.prefab
		if got := g.load(t, typed()).Check().Error(); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q in it", got, c.want)
		}
	}
}

func TestADeclaredInstanceClassTakesParameters(t *testing.T) {
	g := camps(`<level><instance name="a" file="camp.xml" pos="1 2" weight="5"/></level>`)
	g["classes.xml"] = `<classes><class name="instance"><property name="pos" type="vec2"/></class></classes>`
	options := typed()
	options.Strict = true
	must(t, g.load(t, options).Set("a.pace", 2))

	g["a.xml"] = `<level/>`
	lvl := g.load(t, options)
	spawn(t, lvl, nil, "instance", level.Values{"file": "camp.xml", "aim": "chest", "weight": "9"})
	again := g.load(t, options)
	equal(t, messages(restore(t, again, saveGame(t, lvl))), "")
	equal(t, get(t, again, "gate.density"), "9")
}

func TestAParameterElementIsAnObjectWithoutSetsOrWithAClass(t *testing.T) {
	lvl := files{"a.xml": `<level><parameter name="p" value="1"/></level>`}.load(t, quiet())
	equal(t, get(t, lvl, "p.value"), "1")
	lvl = files{
		"a.xml":       `<level><parameter name="p" sets="x"/></level>`,
		"classes.xml": `<classes><class name="parameter"><property name="sets"/></class></classes>`,
	}.load(t, quiet())
	equal(t, get(t, lvl, "p.sets"), "x")
}

func TestSavingAPrefabKeepsItsParameters(t *testing.T) {
	lvl := files{"a.xml": camp}.load(t, typed())
	edit(t, lvl, func(e *level.Edit) error {
		_, err := e.Spawn(nil, "crate", nil)
		return err
	})
	equal(t, saved(t, lvl), strings.Replace(camp, "</level>", "\t<crate/>\n</level>", 1))
}

func TestPastValuesOfAParameterAreFreed(t *testing.T) {
	lvl := camps(`<level><instance name="a" file="camp.xml"/></level>`).load(t, typed())
	before := liveHeap()
	for i := range 5000 {
		must(t, lvl.Set("a.pace", strconv.Itoa(i)))
	}
	if grown := liveHeap() - before; grown > 1<<20 {
		t.Errorf("5,000 values kept %d bytes, want under 1 MiB", grown)
	}
	equal(t, findAs[*unit](t, lvl, "a/unit[1]").Speed, 4999)
}
