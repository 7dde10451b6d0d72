package level_test

import (
	"errors"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/propbag/propbag/level"
)

func TestALoadsWarningGoesWhenAnEditMendsItAndReturnsWithUndo(t *testing.T) {
	for text, mend := range map[string]func(*level.Edit, level.Object) error{
		`<crate name="x" densty="2"/>`:                                             func(e *level.Edit, o level.Object) error { return e.Unset(o, "densty") },
		`<crate name="x" mass="2"/>`:                                               func(e *level.Edit, o level.Object) error { return e.Unset(o, "density") },
		`<crate name="x" template="steal"/>`:                                       func(e *level.Edit, o level.Object) error { return e.Set(o, "template", "steel") },
		`<instance name="x" file="towr.xml"/>`:                                     func(e *level.Edit, o level.Object) error { return e.Set(o, "file", "tower.xml") },
		`<crat name="x"/>`:                                                         (*level.Edit).Remove,
		`<group name="x"><crate a="1"/></group>`:                                   (*level.Edit).Remove,
		`<instance name="x" file="tower.xml"><remove target="nobody"/></instance>`: (*level.Edit).Remove,
	} {
		t.Run(text, func(t *testing.T) {
			lvl := game("<level>"+text+"</level>").load(t, typed())
			warned := messages(lvl.Diagnostics())
			equal(t, len(lvl.Diagnostics()), 1)
			edit(t, lvl, func(e *level.Edit) error { return mend(e, find(t, lvl, "x")) })
			equal(t, messages(lvl.Diagnostics()), "")
			equal(t, messages(lvl.Check()), "")
			lvl.Blueprint().Undo()
			equal(t, messages(lvl.Diagnostics()), warned)
			equal(t, messages(lvl.Check()), warned)
		})
	}
}

func TestPlayThatRemovesAnObjectMendsNothingInItsFile(t *testing.T) {
	lvl := game(`<level><crat name="x"/></level>`).load(t, typed())
	must(t, lvl.Remove(find(t, lvl, "x")))
	equal(t, len(lvl.Diagnostics()), 1)
}

func TestAReadsWarningGoesWhenMendedAndIsLoggedAgainIfTheFaultReturns(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	options := typed()
	options.Logger = zap.New(core)
	lvl := game(`<level><crate name="a" density="heavy" target="nobody"/></level>`).live(t, options)
	a := find(t, lvl.Level, "a")
	equal(t, len(lvl.Diagnostics()), 2)

	edit(t, lvl.Level, func(e *level.Edit) error { return errors.Join(e.Set(a, "density", 2), e.Unset(a, "target")) })
	equal(t, messages(lvl.Diagnostics()), "")
	lvl.Blueprint().Undo()
	equal(t, len(lvl.Diagnostics()), 2)
	equal(t, logs.Len(), 4)

	must(t, lvl.rewrite("a.xml", "<level>", "<level>\n<unit name='nobody'/>\n"))
	equal(t, messages(lvl.Diagnostics()), `a.xml:3:17: warning: crate.density: "heavy" is not a number`)
	must(t, lvl.rewrite("a.xml", "heavy", "3"))
	equal(t, messages(lvl.Diagnostics()), "")
	equal(t, logs.Len(), 4)
	must(t, lvl.rewrite("a.xml", `"3"`, `"light"`))
	equal(t, messages(lvl.Diagnostics()), `a.xml:3:17: warning: crate.density: "light" is not a number`)
	equal(t, logs.Len(), 5)
}

func TestAWarningAboutATemplatesValueGoesWithAReloadOfTheTemplates(t *testing.T) {
	lvl := game(`<level><crate template="steel"/></level>`).live(t, typed())
	must(t, lvl.rewrite("templates.xml", "7.8", "dense"))
	equal(t, len(lvl.Diagnostics()), 1)
	must(t, lvl.rewrite("templates.xml", "dense", "7.9"))
	equal(t, messages(lvl.Diagnostics()), "")
}

func TestOneMendedObjectDoesNotHideTheSameFaultInAnother(t *testing.T) {
	lvl := game(`<level><box name="a" n="x"/><box name="b" n="y"/></level>`).load(t, quiet())
	find(t, lvl, "a").Properties().Int("n")
	must(t, lvl.Set("a.n", 1))
	equal(t, messages(lvl.Diagnostics()), "")
	find(t, lvl, "b").Properties().Int("n")
	equal(t, messages(lvl.Diagnostics()), `a.xml:1:43: warning: box.n: "y" is not a number`)
}

func TestWarningsFollowTheirLinesThroughASave(t *testing.T) {
	folder := game("<level>\n\t<group name='gone'/>\n\t<crate name='a' densty='1' density='x'/>\n</level>").onDisk(t)
	lvl := open(t, folder, typed())
	edit(t, lvl, func(e *level.Edit) error { return e.Remove(find(t, lvl, "gone")) })
	must(t, lvl.Save())
	reopened := open(t, folder, typed())
	equal(t, len(lvl.Diagnostics()), 2)
	equal(t, messages(lvl.Diagnostics()), messages(reopened.Diagnostics()))
	equal(t, messages(lvl.Check()), messages(reopened.Check()))
	equal(t, lvl.Info(find(t, lvl, "a")).Pos.Line, 2)
}

func TestAWarningPassesToTheNextObjectThatWasRead(t *testing.T) {
	for name, mend := range map[string]func(*level.Edit, level.Object) error{
		"set":    func(e *level.Edit, o level.Object) error { return e.Set(o, "n", 1) },
		"remove": (*level.Edit).Remove,
	} {
		t.Run(name, func(t *testing.T) {
			const ofA, ofB = `a.xml:1:22: warning: box.n: "x" is not a number`, `a.xml:1:43: warning: box.n: "y" is not a number`
			lvl := game(`<level><box name="a" n="x"/><box name="b" n="y"/></level>`).load(t, quiet())
			a, b := find(t, lvl, "a"), find(t, lvl, "b")
			a.Properties().Int("n")
			b.Properties().Int("n")
			equal(t, messages(lvl.Diagnostics()), ofA)
			edit(t, lvl, func(e *level.Edit) error { return mend(e, a) })
			equal(t, messages(lvl.Diagnostics()), ofB)
			edit(t, lvl, func(e *level.Edit) error { return mend(e, b) })
			equal(t, messages(lvl.Diagnostics()), "")
			lvl.Blueprint().Undo()
			equal(t, messages(lvl.Diagnostics()), ofB)
			lvl.Blueprint().Undo()
			equal(t, messages(lvl.Diagnostics()), ofA)
		})
	}
}

func TestAReadsWarningReturnsWithAReloadAndGoesWithItsObject(t *testing.T) {
	lvl := game(`<level><box name="a" n="x"/></level>`).live(t, quiet())
	find(t, lvl.Level, "a").Properties().Int("n")
	must(t, lvl.rewrite("a.xml", `"x"`, `"1"`))
	equal(t, messages(lvl.Diagnostics()), "")
	must(t, lvl.rewrite("a.xml", `"1"`, `"z"`))
	equal(t, messages(lvl.Diagnostics()), `a.xml:1:22: warning: box.n: "z" is not a number`)
	must(t, lvl.rewrite("a.xml", `<box name="a" n="z"/>`, ""))
	equal(t, messages(lvl.Diagnostics()), "")
}
