package level_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestEditDuringPlaySurvivesResetAndIsSavedWithoutThePlay(t *testing.T) {
	folder := game(`<level><crate name="a"/><crate name="b"/></level>`).onDisk(t)
	lvl := open(t, folder, typed())
	must(t, errors.Join(lvl.Set("a.friction", 9), lvl.Remove(find(t, lvl, "b"))))
	spawn(t, lvl, nil, "unit", nil)
	equal(t, lvl.Blueprint().Unsaved(), false)
	edit(t, lvl, func(e *level.Edit) error { return e.Set(find(t, lvl, "a"), "density", 2) })
	equal(t, lvl.Blueprint().Unsaved(), true)
	must(t, lvl.Blueprint().Save())
	equal(t, lvl.Blueprint().Unsaved(), false)
	equal(t, contents(t, folder, "a.xml"), `<level><crate name="a" density="2"/><crate name="b"/></level>`)
	lvl.Reset()
	equal(t, get(t, lvl, "a.density")+" "+get(t, lvl, "a.friction"), "2 0.5")
}

func TestEditIsAllOrNothingAndHooksHearOnlyTheOutcome(t *testing.T) {
	const text = `<level><crate name="a"/></level>`
	lvl := game(text).load(t, typed())
	a, heard := findAs[*crate](t, lvl, "a"), record(lvl)
	fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error {
		_, err := e.Spawn(nil, "crate", nil)
		return errors.Join(err, e.Set(a, "friction", 1), e.Set(a, "density", 21))
	}), "above the maximum")
	equal(t, fmt.Sprint(saved(t, lvl), a.loads, heard(), lvl.Blueprint().Undo()), text+"1false")
	edit(t, lvl, func(e *level.Edit) error { return errors.Join(e.Set(a, "friction", 1), e.Set(a, "density", 2)) })
	equal(t, fmt.Sprint(a.loads, " ", heard()), "2 changed a density friction")
}

func TestUndoRestoresExactlyNotOverriddenAndUnknownDataIncluded(t *testing.T) {
	const text = "<level>\n <crate name='a' odd = '&#65;'/>\n <ufo><!-- hum --></ufo>\n</level>"
	lvl := game(text).load(t, typed())
	before, a := dump(lvl), find(t, lvl, "a")
	edit(t, lvl, func(e *level.Edit) error {
		return errors.Join(e.Set(a, "density", "1.0"), e.Unset(a, "odd"), e.Remove(find(t, lvl, "/level/ufo")))
	})
	after := saved(t, lvl)
	equal(t, after, "<level>\n <crate name='a' density = '1.0'/>\n</level>")
	equal(t, lvl.Blueprint().Undo(), true)
	equal(t, saved(t, lvl)+dump(lvl), text+before)
	equal(t, lvl.Blueprint().Redo(), true)
	equal(t, saved(t, lvl), after)
}

func TestOneDragIsOneUndoStep(t *testing.T) {
	lvl := game(`<crate/>`).load(t, typed())
	for i := range 20 {
		must(t, lvl.Blueprint().Edit(fmt.Sprint("drag", i/10), func(e *level.Edit) error { return e.Set(lvl.Root(), "density", i) }))
	}
	equal(t, fmt.Sprint(lvl.Blueprint().History()), "2 0")
	lvl.Blueprint().Undo()
	equal(t, saved(t, lvl), `<crate density="9"/>`)
	lvl.Blueprint().Undo()
	equal(t, saved(t, lvl), `<crate/>`)
}

func TestMoveKeepsBytesAndCommentsAndReindents(t *testing.T) {
	lvl := game("<level>\n\t<group name='a'>\n\t\t<!-- c -->\n\t\t<crate friction='1\n\t\t2'/>\n\t</group>\n\t<group name='b'/>\n</level>").load(t, typed())
	a, b := find(t, lvl, "a"), find(t, lvl, "b")
	edit(t, lvl, func(e *level.Edit) error { return e.Move(a, b, nil) })
	equal(t, saved(t, lvl), "<level>\n\t<group name='b'>\n\t\t<group name='a'>\n\t\t\t<!-- c -->\n\t\t\t<crate friction='1\n\t\t2'/>\n\t\t</group>\n\t</group>\n</level>")
	fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Move(b, a, nil) }), "into itself")
}

func TestACopysInnerReferencesPointInsideTheCopyAndOuterOnesStay(t *testing.T) {
	lvl := game(`<level><group name="room"><crate name="door"/><crate target="door"/><crate target="key"/></group><crate name="key" target="door"/></level>`).load(t, typed())
	edit(t, lvl, func(e *level.Edit) error {
		_, err := e.Duplicate(find(t, lvl, "room"))
		return err
	})
	equal(t, strings.SplitAfter(saved(t, lvl), "</group>")[1], `<group name="room2"><crate name="door2"/><crate target="door2"/><crate target="key"/></group>`)
	equal(t, findAs[*crate](t, lvl, "room2/crate[2]").target, find(t, lvl, "door2"))
	equal(t, get(t, lvl, "key.target"), "door")
}

func TestRenamingAnObjectKeepsTheReferencesAndPrefabOverridesAimedAtIt(t *testing.T) {
	g := game(`<level><instance name="left" file="tower.xml"><override target="base"><properties density="5"/></override></instance><crate name="c" target="left/base"/></level>`)
	lvl := g.load(t, typed())
	edit(t, lvl, func(e *level.Edit) error {
		return errors.Join(e.Set(find(t, lvl, "base"), "name", "foot"), e.Set(find(t, lvl, "left"), "name", "west"))
	})
	g["a.xml"] = saved(t, lvl.Blueprint())
	lvl = g.load(t, typed())
	equal(t, messages(lvl.Check()), "")
	foot := find(t, lvl, "west/foot")
	equal(t, foot.Properties().Float("density"), 5)
	equal(t, findAs[*crate](t, lvl, "c").target, foot)
	equal(t, findAs[*crate](t, lvl, "lamp").target, foot)
}

func TestOneTunedValueCanBePushedUpIntoItsTemplate(t *testing.T) {
	folder := game(`<level><crate name="a" template="rubber" density="3"/><crate name="b" template="wet"/><crate name="c"/></level>`).onDisk(t)
	lvl := open(t, folder, typed())
	heard := record(lvl)
	edit(t, lvl, func(e *level.Edit) error { return e.PushToTemplate(find(t, lvl, "a"), "density") })
	equal(t, heard(), "changed b density")
	must(t, lvl.Blueprint().Save())
	equal(t, contents(t, folder, "templates.xml"), strings.Replace(materials, "1.1", "3", 1))
	equal(t, strings.Contains(contents(t, folder, "a.xml"), "density"), false)
	lvl.Blueprint().Undo()
	must(t, lvl.Blueprint().Save())
	equal(t, contents(t, folder, "templates.xml"), materials)
	fails(t, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.PushToTemplate(find(t, lvl, "c"), "density") }), "no template")
}

func TestValueIsPushedIntoItsPrefab(t *testing.T) {
	folder := game(twoTowers).onDisk(t)
	lvl := open(t, folder, typed())
	must(t, lvl.Set("left/lamp.friction", 0.25))
	edit(t, lvl, func(e *level.Edit) error { return e.PushToPrefab(find(t, lvl, "left/lamp"), "friction") })
	equal(t, get(t, lvl, "right/lamp.friction"), "0.25")
	must(t, lvl.Blueprint().Save())
	equal(t, contents(t, folder, "tower.xml"), strings.Replace(tower, `target="base"`, `target="base" friction="0.25"`, 1))
	equal(t, contents(t, folder, "a.xml"), twoTowers)
}

func TestChildrenCanBeMovedAwayInALoop(t *testing.T) {
	lvl := game(`<level><group name="g"><crate/><unit/></group></level>`).load(t, typed())
	edit(t, lvl, func(e *level.Edit) (err error) {
		for child := range lvl.Children(find(t, lvl, "g")) {
			err = errors.Join(err, e.Move(child, nil, nil))
		}
		return err
	})
	equal(t, saved(t, lvl), `<level><group name="g"></group><crate/><unit/></level>`)
}

func TestDuplicateKeepsTextAndReadOnlyValues(t *testing.T) {
	lvl := game(`<level><unit name="u" serial="5">a &lt; b</unit></level>`).load(t, typed())
	edit(t, lvl, func(e *level.Edit) error {
		_, err := e.Duplicate(find(t, lvl, "u"))
		return err
	})
	equal(t, strings.HasSuffix(saved(t, lvl), `<unit name="u2" serial="5">a &lt; b</unit></level>`), true)
}

func TestPushedValueIsNeverLeftBehind(t *testing.T) {
	folder := game(`<crate template="steel" friction="4"/>`).onDisk(t)
	lvl := open(t, folder, typed())
	push := func(e *level.Edit) error { return e.PushToTemplate(lvl.Root(), "friction") }
	must(t, lvl.Set("/crate.template", "wet"))
	fails(t, lvl.Blueprint().Edit("", push), "play has changed")
	lvl.Reset()
	edit(t, lvl, push)
	fails(t, lvl.SaveAs(folder+"/b.xml"), "templates.xml first")
	must(t, lvl.Save())
	equal(t, get(t, open(t, folder, typed()), "/crate.friction"), "4")
}

func TestNothingIsSavedOrCommittedInsideAnEdit(t *testing.T) {
	lvl := open(t, game(`<crate/>`).onDisk(t), typed())
	edit(t, lvl, func(*level.Edit) error {
		fails(t, lvl.Blueprint().Save(), "under way")
		fails(t, lvl.Commit(), "under way")
		return nil
	})
}

func TestUnsetHidesAPrefabsValueAndInheritBringsItBack(t *testing.T) {
	lvl := game(`<a><instance file="tower.xml"><override target="base" unset="friction"><properties density="3"/></override></instance></a>`).load(t, typed())
	base := find(t, lvl, "base")
	edit(t, lvl, func(e *level.Edit) error { return errors.Join(e.Unset(base, "density"), e.Unset(base, "friction")) })
	equal(t, saved(t, lvl), `<a><instance file="tower.xml"><override target="base" unset="friction"></override></instance></a>`)
	edit(t, lvl, func(e *level.Edit) error { return e.Inherit(base, "friction") })
	equal(t, saved(t, lvl), `<a><instance file="tower.xml"/></a>`)
}
