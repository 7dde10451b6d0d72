package level_test

import (
	"sync"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

const huntingCamp = `<level>
	<parameter name="prize" sets="g.weapon"/>
	<parameter name="quarry" sets="t.home"/>
	<hunter name="g" prey="h" home="/level/group[1]" weapon="sword" pack.0.item="iron" pack.0.from="h"/>
	<hunter name="t" template="stalker"/>
	<hunter name="h"/>
	<group/>
</level>`

func loadCamps(t tester, text string) *level.Level { return campsWith(t, text).lvl }

func campsWith(t tester, text string) huntingParty {
	options := hunting()
	options.Strict = true
	fsys := files{
		"a.xml": text, "camp.xml": huntingCamp,
		"outer.xml":     `<level><parameter name="reward" sets="inner.prize"/><instance name="inner" file="camp.xml"/></level>`,
		"items.xml":     `<level><ware name="potion"/><ware name="sword"/><ware name="iron"/></level>`,
		"templates.xml": `<templates><template name="stalker" prey="h"/></templates>`,
	}.fs()
	return huntingParty{fsys: fsys, lvl: loadFrom(t, fsys, "a.xml", options)}
}

func isWholeCamp(t tester, lvl *level.Level, at string) {
	t.Helper()
	g, h := findAs[*hunter](t, lvl, at+"/g"), findAs[*hunter](t, lvl, at+"/h")
	equal(t, g.Prey, h)
	equal(t, g.Pack[0].From, h)
	equal(t, g.Home, find(t, lvl, at+"/group[1]"))
	equal(t, findAs[*hunter](t, lvl, at+"/t").Prey, h)
	equal(t, messages(lvl.Diagnostics()), "")
}

func TestFieldsInPrefabsHoldTheirOwnInstancesObjects(t *testing.T) {
	p := campsWith(t, `<level><group/><instance name="c" file="camp.xml"/><instance name="o" file="outer.xml"/></level>`)
	lvl := p.lvl
	spawn(t, lvl, nil, "instance", level.Values{"name": "s", "file": "camp.xml"})
	reload := func() {
		replaceIn(p.fsys, "camp.xml", `<hunter name="h"/>`, `<hunter name="new"/><hunter name="h"/>`)
		reloaded(t, lvl)
	}
	for _, step := range []func(){func() {}, func() { p.restore(t, p.saveGame(t)) }, reload} {
		step()
		for _, at := range []string{"c", "o/inner", "s"} {
			isWholeCamp(t, lvl, at)
		}
	}

	g, outside := findAs[*hunter](t, lvl, "c/g"), p.spawn(t)
	g.Prey, g.Pack[0].From = outside, nil
	home, err := bag.Read[string](g, "home")
	must(t, err)
	equal(t, home, "/level/group[1]")
	p.restore(t, p.saveGame(t))
	equal(t, level.Object(g.Prey), find(t, lvl, "/level/hunter[1]"))
	equal(t, g.Pack[0].From, nil)
	lvl.Reset()
	isWholeCamp(t, lvl, "c")
}

func TestFieldsInPrefabsFollowUnnamedObjectsThroughEdits(t *testing.T) {
	lvl := loadCamps(t, `<level><hunter/><hunter/><instance name="c" file="camp.xml"/></level>`)
	g, second := findAs[*hunter](t, lvl, "c/g"), findAs[*hunter](t, lvl, "/level/hunter[2]")
	edit(t, lvl, func(e *level.Edit) error { return e.Set(g, "prey", second) })
	edit(t, lvl, func(e *level.Edit) error { return e.Set(second, "home", g.Home) })
	edit(t, lvl, func(e *level.Edit) error { return e.Remove(find(t, lvl, "/level/hunter[1]")) })
	equal(t, g.Prey, second)

	again := loadCamps(t, saved(t, lvl.Blueprint()))
	g = findAs[*hunter](t, again, "c/g")
	equal(t, g.Prey, findAs[*hunter](t, again, "/level/hunter[1]"))
	equal(t, g.Prey.Home, g.Home)
}

func TestFieldsCanBeReadConcurrently(t *testing.T) {
	lvl := loadCamps(t, `<level><instance name="c" file="camp.xml"/></level>`)
	g := findAs[*hunter](t, lvl, "c/g")
	must(t, lvl.StreamOut(g.Prey))
	g.Pack = append([]carriedWare{{From: g}}, g.Pack...)
	dumps := make([]string, 4)
	var readers sync.WaitGroup
	for i := range dumps {
		readers.Go(func() { dumps[i] = g.String("pack.1.from") + dump(lvl) })
	}
	readers.Wait()
	for _, got := range dumps {
		equal(t, got, "h"+dump(lvl))
	}
}

func TestAParameterTakesACataloguesObjectOrNil(t *testing.T) {
	lvl := loadCamps(t, `<level><instance name="c" file="camp.xml"/><instance name="o" file="outer.xml"/></level>`)
	p := huntingParty{lvl: lvl}
	potion, iron := p.ware(t, "potion"), p.ware(t, "iron")
	weapon := func(at string) *ware { return findAs[*hunter](t, lvl, at+"/g").Weapon }

	must(t, lvl.Set("c.prize", potion))
	equal(t, weapon("c"), potion)
	equal(t, level.Ref(find(t, lvl, "c"), "prize"), level.Object(potion))
	edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "o"), "reward", iron) })
	equal(t, weapon("o"), iron)
	for name, prize := range map[string]*ware{"s": potion, "none": nil} {
		_, err := level.SpawnAs[level.Object](lvl, nil, "instance", level.Props{"name": name, "file": "outer.xml", "reward": prize})
		must(t, err)
		equal(t, weapon(name), prize)
	}
	p.restore(t, p.saveGame(t))
	equal(t, weapon("c"), potion)
	equal(t, weapon("s"), potion)
	equal(t, weapon("none"), nil)
	must(t, lvl.Set("c.prize", nil))
	equal(t, weapon("c"), nil)
	equal(t, messages(lvl.Diagnostics()), "")

	fails(t, lvl.Set("c.prize", find(t, lvl, "c/h")), "only to an object of the catalogue")
	fails(t, lvl.Set("c.quarry", potion), "its own level")
	_, err := level.SpawnAs[level.Object](lvl, nil, "instance", level.Props{"file": "camp.xml", "quarry": potion})
	fails(t, err, "instance.quarry", "its own level")
	_, err = level.SpawnAs[level.Object](lvl, nil, "instance", level.Props{"file": "camp.xml", "prize": find(t, lvl, "c/h")})
	fails(t, err, "only to an object of the catalogue")
}

func TestAParameterTakesAnObjectOfItsLevel(t *testing.T) {
	lvl := loadCamps(t, `<level><group/><hunter name="h"/><instance name="c" file="camp.xml"/></level>`)
	for _, at := range []string{"/level/group[1]", "/level/hunter[1]"} {
		target := find(t, lvl, at)
		must(t, lvl.Set("c.quarry", target))
		equal(t, findAs[*hunter](t, lvl, "c/t").Home, target)
		spawned, err := level.SpawnAs[level.Object](lvl, nil, "instance", level.Props{"file": "camp.xml", "quarry": target})
		must(t, err)
		equal(t, findAs[*hunter](t, lvl, lvl.Path(spawned)+"/t").Home, target)
	}
}

func TestNilMeansNoObject(t *testing.T) {
	p := newHunt(t)
	must(t, p.ann.Set("prey", (*hunter)(nil)))
	must(t, p.ann.Set("home", nil))
	must(t, p.ann.Set("pack.0.from", nil))
	must(t, p.lvl.Set("ann.weapon", (*ware)(nil)))
	equal(t, p.ann.Prey, nil)
	equal(t, p.ann.Home, nil)
	equal(t, p.ann.Pack[0].From, nil)
	equal(t, p.ann.Weapon, nil)

	h, err := level.SpawnAs[*hunter](p.lvl, nil, "hunter", level.Props{"prey": p.ann.Prey, "home": p.ann.Home, "weapon": p.ann.Weapon})
	must(t, err)
	equal(t, h.String("prey")+h.String("home")+h.String("weapon"), "")
	fails(t, p.lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(p.ann, "prey", nil) }), `"" clears a reference`)
	fails(t, p.ann.Set("pack.0.count", nil), "nil is not a value")
	fails(t, p.ann.Set("name", p.ann.Prey), "nil is not a value")
	fails(t, p.ann.Set("template", p.ann.Prey), "nil is not a value")
	fails(t, p.ann.Set("pack", p.ann.Prey), "nil is not a value")
}

func TestATravellersDeadReferencesFindNoNamesakes(t *testing.T) {
	for name, lose := range map[string]func(huntingParty){
		"removed":      func(p huntingParty) { must(t, p.lvl.Remove(p.bob)) },
		"streamed out": func(p huntingParty) { must(t, p.lvl.StreamOut(p.bob)) },
		"renamed":      func(p huntingParty) { must(t, p.bob.Set("name", "rob")) },
		"ambiguous":    func(p huntingParty) { spawn(t, p.lvl, nil, "hunter", level.Values{"name": "bob"}) },
		"travelled":    func(p huntingParty) { must(t, newHunt(t).lvl.Bring(nil, p.bob)) },
		"patched away": func(p huntingParty) {
			replaceIn(p.fsys, "maps/a.xml", `<hunter name="bob"/>`, "")
			reloaded(t, p.lvl)
		},
	} {
		t.Run(name, func(t *testing.T) {
			here, there := newHunt(t), newHunt(t)
			lose(here)
			must(t, there.lvl.Bring(nil, here.ann))
			equal(t, here.ann.Prey, nil)
			equal(t, here.ann.Pack[0], carriedWare{Item: there.ware(t, "potion")})
			equal(t, messages(there.lvl.Diagnostics()), "")
		})
	}
}

func TestATravellingInstancesDeadReferencesFindNoNamesakes(t *testing.T) {
	for _, isSpawned := range []bool{false, true} {
		here, there := loadCamps(t, `<level><instance name="c" file="camp.xml"/></level>`), loadCamps(t, `<level><hunter name="h"/></level>`)
		at := "c"
		if isSpawned {
			must(t, here.Remove(find(t, here, "c")))
			spawn(t, here, nil, "instance", level.Values{"name": at, "file": "camp.xml"})
		}
		g, stalker := findAs[*hunter](t, here, at+"/g"), findAs[*hunter](t, here, at+"/t")
		must(t, here.Remove(g.Prey))
		must(t, there.Bring(nil, find(t, here, at)))
		equal(t, g.Prey, nil)
		equal(t, g.Pack[0].From, nil)
		equal(t, stalker.Prey, nil)
		equal(t, g.Home, find(t, there, at+"/group[1]"))
	}
}
