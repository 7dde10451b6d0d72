package level_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

const (
	cave = `<level>
	<crate name="box" template="rubber" density="2"/>
	<crate pos="1 0 0"/>
	<crate pos="2 0 0"/>
	<crate pos="3 0 0" target="/level/crate[3]"/>
	<instance name="left" file="tower.xml"/>
</level>
`
	cavePatch = `<patch>
	<override target="box"><properties density="9" friction="0.1"/><unit name="rider"/></override>
	<remove target="crate[2]"/>
	<remove target="lamp"/>
	<override target="left/base"><properties density="8"/></override>
	<unit name="boss" health="900"/>
	<instance name="right" file="tower.xml"><override target="base"><properties density="6"/></override></instance>
</patch>
`
)

func overlaid(folders ...string) level.Options {
	options := typed()
	options.Overlays = folders
	return options
}

func hardCave() files {
	g := game(cave)
	g["hard/a.xml"] = cavePatch
	return g
}

func explained(t tester, lvl *level.Level, at, property string) string {
	origins, err := bag.Explain(find(t, lvl, at), property)
	must(t, err)
	var rows []string
	for _, o := range origins {
		if o.Layer != bag.Default {
			rows = append(rows, o.Text+"@"+o.Pos.File)
		}
	}
	return strings.Join(rows, " ")
}

func TestAPatchHoldsWhatAnInstanceMay(t *testing.T) {
	g := hardCave()
	g["mod/A.XML"] = `<patch><override target="box"><properties density="10"/></override>
		<override target="boss"><properties speed="3"/></override><override target="crate[4]" unset="pos"/></patch>`
	options := overlaid("hard", "mod")
	options.Strict = true
	lvl := g.load(t, options)
	equal(t, findAs[*crate](t, lvl, "box").density, 10)
	equal(t, explained(t, lvl, "box", "density"), "1.1@templates.xml 2@a.xml 9@hard/a.xml 10@mod/A.XML")
	equal(t, findAs[*unit](t, lvl, "boss").Health, 900)
	equal(t, findAs[*unit](t, lvl, "boss").Speed, 3)
	equal(t, lvl.Path(find(t, lvl, "rider")), "/level/crate[1]/unit[1]")
	equal(t, get(t, lvl, "left/base.density"), "8")
	equal(t, get(t, lvl, "right/base.density"), "6")
	equal(t, lvl.Path(find(t, lvl, "lamp")), "/level/instance[2]/group[1]/crate[1]")
	equal(t, get(t, lvl, "/level/crate[3].pos"), "0 0 0")
	equal(t, findAs[*crate](t, lvl, "/level/crate[3]").target.Properties().String("pos"), "2 0 0")
}

func TestAnOverlayNeverLeaksIntoASave(t *testing.T) {
	g := hardCave()
	folder := g.onDisk(t)
	lvl := open(t, folder, overlaid(filepath.Join(folder, "hard")))
	box, boss := find(t, lvl, "box"), find(t, lvl, "boss")
	equal(t, lvl.Blueprint().Unsaved(), false)
	equal(t, saved(t, lvl), cave)
	for want, change := range map[string]func(*level.Edit) error{
		"an overlay gives this value": func(e *level.Edit) error { return e.Set(box, "density", 3) },
		"an overlay gives":            func(e *level.Edit) error { return e.PushToTemplate(box, "friction") },
		"an overlay adds this unit":   func(e *level.Edit) error { return e.Set(boss, "speed", 3) },
		"an overlay adds":             func(e *level.Edit) error { return e.Remove(boss) },
		"an overlay changes": func(e *level.Edit) error {
			_, err := e.Duplicate(box)
			return err
		},
	} {
		fails(t, lvl.Blueprint().Edit("", change), want)
	}
	edit(t, lvl, func(e *level.Edit) error { return e.Set(box, "pos", "5 5 5") })
	edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "left/base"), "friction", "0.2") })
	spawn(t, lvl, nil, "unit", nil)
	must(t, lvl.Commit())
	must(t, lvl.Save())
	want := strings.NewReplacer(`density="2"`, `density="2" pos="5 5 5"`, `file="tower.xml"/>`, `file="tower.xml">
		<override target="base">
			<properties friction="0.2"/>
		</override>
	</instance>
	<unit/>`).Replace(cave)
	equal(t, contents(t, folder, "a.xml"), want)
	equal(t, contents(t, folder, "hard/a.xml"), cavePatch)
}

func TestSaveGamesAreAsWithoutAnOverlay(t *testing.T) {
	g := files{
		"a.xml":      `<level><crate/><crate/><crate/><crate density="4"/></level>`,
		"hard/a.xml": `<patch><remove target="crate[1]"/><override target="crate[4]"><properties density="9"/></override><unit/></patch>`,
	}
	plain, hard := g.load(t, typed()), g.load(t, overlaid("hard"))
	must(t, plain.Set("/level/crate[1].friction", 0.1))
	must(t, plain.Set("/level/crate[2].friction", 0.2))
	must(t, plain.Set("/level/crate[4].friction", 0.4))
	equal(t, messages(restore(t, hard, saveGame(t, plain))), "")
	equal(t, get(t, hard, "/level/crate[1].friction"), "0.2")
	equal(t, get(t, hard, "/level/crate[3].friction"), "0.4")
	equal(t, get(t, hard, "/level/crate[3].density"), "9")

	equal(t, messages(restore(t, plain, saveGame(t, hard))), "")
	equal(t, get(t, plain, "/level/crate[2].friction"), "0.2")
	equal(t, get(t, plain, "/level/crate[4].density"), "4")

	findAs[*unit](t, hard, "unit[1]").Health = 5
	again := g.load(t, overlaid("hard"))
	equal(t, messages(restore(t, again, saveGame(t, hard))), "")
	equal(t, findAs[*unit](t, again, "unit[1]").Health, 5)
}

func TestOverlaysChangeTemplatesAndClasses(t *testing.T) {
	g := files{
		"game/maps/a.xml":    `<level><orc name="o" template="wet"/><troll name="t" template="ice"/></level>`,
		"game/templates.xml": materials,
		"game/classes.xml": `<classes><class name="orc"><property name="hp" type="int" default="5" max="50"/>
			<property name="friction"/><property name="density"/></class></classes>`,
		"hard/templates.xml": `<templates><template name="rubber" density="3"/><template name="ice" extends="steel"/></templates>`,
		"hard/classes.xml": `<classes><class name="orc"><property name="hp" default="20"/><property name="rage" default="1"/></class>
			<class name="troll" extends="orc"/></classes>`,
	}
	options := overlaid("hard")
	options.Root, options.Strict = "game", true
	lvl, err := level.Load(g.fs(), "game/maps/a.xml", options)
	must(t, err)
	equal(t, explained(t, lvl, "o", "density"), "3@hard/templates.xml")
	equal(t, get(t, lvl, "o.friction"), "0.3")
	equal(t, get(t, lvl, "t.density"), "7.8")
	equal(t, get(t, lvl, "t.hp"), "20")
	equal(t, get(t, lvl, "t.rage"), "1")
	fails(t, lvl.Set("o.hp", 51), "maximum")
	fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.PushToTemplate(find(t, lvl, "o"), "density") }), "can't be pushed into the game's")
}

func TestAnOverlayReplacesAndAddsFiles(t *testing.T) {
	g := game(cave)
	g["mod/a.xml"] = `<level><instance name="i" file="tower.xml"/><instance file="new/hut.xml"/></level>`
	g["mod/new/hut.xml"] = `<level><instance name="hut" file="../tower.xml"/></level>`
	g["mod/tower.xml"] = `<patch><override target="base"><properties density="7"/></override><remove target="top"/><unit name="guard"/></patch>`
	folder := g.onDisk(t)
	options := overlaid(filepath.Join(folder, "mod"))
	options.Strict = true
	lvl := open(t, folder, options)
	equal(t, get(t, lvl, "hut/base.density"), "7")
	equal(t, findAs[*unit](t, lvl, "i/guard").Health, 100)
	edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "i"), "name", "j") })
	must(t, lvl.Blueprint().Save())
	equal(t, contents(t, folder, "a.xml"), cave)
	equal(t, contents(t, folder, "mod/a.xml"), strings.Replace(g["mod/a.xml"], `"i"`, `"j"`, 1))
	changed, err := lvl.Reload()
	must(t, err)
	equal(t, changed, false)
}

func TestOverlayFilesMayComeChangeAndGo(t *testing.T) {
	g := game(cave)
	g["hard/.keep"] = ""
	fsys := g.fs()
	lvl, err := level.Load(fsys, "a.xml", overlaid("hard"))
	must(t, err)
	equal(t, slices.Contains(lvl.Files(), "hard/tower.xml"), true)
	equal(t, slices.Contains(private.Level(lvl).Searches(), fileset.Search{Folder: "hard", Pattern: "templates.*"}), true)
	box := findAs[*crate](t, lvl, "box")
	edit(t, lvl, func(e *level.Edit) error { return e.Set(box, "pos", "7 7 7") })

	rewrite(t, lvl, fsys, "hard/templates.xml", `<templates><template name="rubber" friction="0.6"/></templates>`)
	equal(t, box.Float("friction"), 0.6)
	rewrite(t, lvl, fsys, "hard/templates.xml", `<templates><template name="rubber" friction="0.7"/></templates>`)
	equal(t, box.Float("friction"), 0.7)
	rewrite(t, lvl, fsys, "hard/a.xml", cavePatch)
	equal(t, box.density, 9)
	boss := findAs[*unit](t, lvl, "boss")
	boss.Speed = 2
	rewrite(t, lvl, fsys, "hard/a.xml", strings.Replace(cavePatch, "900", "800", 1))
	equal(t, boss.Health, 800)
	equal(t, boss.Speed, 2)

	delete(fsys, "hard/a.xml")
	rewrite(t, lvl, fsys, "hard/tower.xml", `<level><crate name="base" density="13"/></level>`)
	equal(t, box.density, 2)
	equal(t, get(t, lvl, "base.density"), "13")
	equal(t, saved(t, lvl.Blueprint()), strings.Replace(cave, `density="2"`, `density="2" pos="7 7 7"`, 1))
}

func TestMistakesInOverlaysAreReported(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"hard/a.xml", `<patch><remove target="bxo"/></patch>`, `hard/a.xml:1:24: warning: the file has no object "bxo"; did you mean "box"`},
		{"hard/a.xml", `<patch><override target="box"><properties densty="1"/></override></patch>`, `did you mean "density"`},
		{"hard/a.xml", `<patch><override target="box"><properties density="99"/></override></patch>`, `hard/a.xml:1:43: warning: crate.density`},
		{"hard/a.xml", `<patch><override target="left"><properties file="x.xml"/></override></patch>`, `can't change an instance's file`},
		{"hard/a.xml", `<patch><remove target="box"></patch>`, `hard/a.xml:1:`},
		{"hard/tower.xml", `<patch><instance file="tower.xml"/></patch>`, `prefab of itself`},
		{"hard/templates.xml", `<templates><template name="ruber" density="1"/></templates>`, `did you mean "rubber"`},
		{"hard/assets/a.xml", `<patch/>`, `no name in common`},
		{"hrad/a.xml", `<patch/>`, `hard: warning: this overlay is missing`},
	} {
		g := game(cave)
		g[c.name] = c.text
		lvl, err := level.Load(g.fs(), "a.xml", overlaid("hard"))
		if err == nil {
			err = lvl.Check()
		}
		fails(t, err, c.want)
	}
	_, err := level.Load(files{"hard/a.xml": `<patch/>`}.fs(), "a.xml", overlaid("hard"))
	fails(t, err, "hard/a.xml: error: this patch is for a.xml")
}

func TestUnsavedEditsMergeOnlyWithTheirOwnFile(t *testing.T) {
	const text = "<level>\n<crate name=\"a\"/>\n<crate name=\"b\"/>\n</level>\n"
	folder := files{"a.xml": "<level/>", "mod/a.xml": text}.onDisk(t)
	modded := filepath.Join(folder, "mod", "a.xml")
	lvl := open(t, folder, overlaid(filepath.Join(folder, "mod")))
	edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "a"), "density", "2") })
	must(t, os.WriteFile(modded, []byte(strings.Replace(text, `"b"`, `"b" density="3"`, 1)), 0o644))
	must(t, lvl.Blueprint().Save())
	equal(t, contents(t, folder, "mod/a.xml"), strings.NewReplacer(`"a"`, `"a" density="2"`, `"b"`, `"b" density="3"`).Replace(text))
	equal(t, contents(t, folder, "a.xml"), "<level/>")

	must(t, os.Remove(modded))
	reloaded(t, lvl)
	edit(t, lvl, func(e *level.Edit) error { return e.Set(lvl.Root(), "name", "mine") })
	must(t, os.WriteFile(modded, []byte(text), 0o644))
	_, err := lvl.Reload()
	equal(t, errors.Is(err, level.ErrUnsaved), true)
	fails(t, err, "an overlay has come to replace")
}

func TestUndoGoesOnAfterAReloadUnderAPatch(t *testing.T) {
	fsys := hardCave().fs()
	lvl := loadFrom(t, fsys, "a.xml", overlaid("hard"))
	before := dump(lvl)
	edit(t, lvl, func(e *level.Edit) error { return e.Remove(find(t, lvl, "/level/crate[2]")) })
	edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "box"), "pos", "5 5 5") })
	rewrite(t, lvl, fsys, "hard/a.xml", cavePatch+"\n")
	lvl.Blueprint().Undo()
	lvl.Blueprint().Undo()
	equal(t, dump(lvl), before)
	equal(t, saved(t, lvl.Blueprint()), cave)
}
