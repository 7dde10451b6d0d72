package level_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

// desk is a level on disk, whose files someone else changes too.
type desk struct {
	*level.Level
	t      *testing.T
	folder string
}

func (f files) atDesk(t *testing.T) desk {
	t.Helper()
	folder := f.onDisk(t)
	return desk{open(t, folder, typed()), t, folder}
}

func (d desk) file(name string) string { return contents(d.t, d.folder, name) }

// theyChange replaces text in a file.
func (d desk) theyChange(name, old, text string) {
	d.t.Helper()
	must(d.t, os.WriteFile(filepath.Join(d.folder, name), []byte(replaced(d.t, d.file(name), old, text)), 0o644))
}

// replaced replaces each of some texts, which must be there, once.
func replaced(t tester, text string, oldAndNew ...string) string {
	t.Helper()
	for i := 0; i < len(oldAndNew); i += 2 {
		if !strings.Contains(text, oldAndNew[i]) {
			t.Fatalf("%s\nlacks %q", text, oldAndNew[i])
		}
		text = strings.Replace(text, oldAndNew[i], oldAndNew[i+1], 1)
	}
	return text
}

func (d desk) reload() {
	d.t.Helper()
	changed, err := d.Reload()
	must(d.t, err)
	equal(d.t, changed, true)
}

func (d desk) set(at, property string, value any) {
	d.t.Helper()
	edit(d.t, d.Level, func(e *level.Edit) error { return e.Set(find(d.t, d.Level, at), property, value) })
}

func (d desk) remove(at string) level.Object {
	d.t.Helper()
	o := find(d.t, d.Level, at)
	edit(d.t, d.Level, func(e *level.Edit) error { return e.Remove(o) })
	return o
}

func (d desk) undo() { d.t.Helper(); equal(d.t, d.Blueprint().Undo(), true) }
func (d desk) redo() { d.t.Helper(); equal(d.t, d.Blueprint().Redo(), true) }
func (d desk) save() { d.t.Helper(); must(d.t, d.Blueprint().Save()) }

func (d desk) blueprint() string { return saved(d.t, d.Blueprint()) }

const (
	shedGroup = "\t<group name='shed'>\n\t\t<!-- heavy -->\n\t\t<crate  mass = '2'/>\n\t</group>\n"
	farm      = "<level>\n\t<crate name=\"a\" density=\"1\"/>\n" + shedGroup +
		"\t<crate name=\"b\" density=\"2\" template=\"steel\"/>\n\t<instance name=\"left\" file=\"tower.xml\"/>\n</level>\n"
)

func TestUndoAfterAReloadOfAnyFileRestoresNotOverridden(t *testing.T) {
	for name, change := range map[string][2]string{
		"a.xml": {`"2"`, `"3"`}, "tower.xml": {"0.7", "0.8"}, "templates.xml": {"7.8", "8"}, "classes.xml": {`"n"`, `"m"`},
	} {
		d := game(farm).with("classes.xml", boxes(`<property name="n"/>`)).atDesk(t)
		d.set("a", "friction", 0.5)
		d.theyChange(name, change[0], change[1])
		d.reload()
		equal(t, d.Blueprint().Unsaved(), true)
		d.undo()
		equal(t, d.blueprint(), d.file("a.xml"))
		equal(t, d.Blueprint().Unsaved(), false)
		d.redo()
		equal(t, d.blueprint(), replaced(t, d.file("a.xml"), `"1"`, `"1" friction="0.5"`))
	}
}

func TestUndoOfARemovalAfterReloadsBringsBackTheObjectWithItsCommentsAndSpelling(t *testing.T) {
	for _, savedFirst := range []bool{false, true} {
		d := game(farm).atDesk(t)
		inner := find(t, d.Level, "shed/crate[1]")
		shed := d.remove("shed")
		if savedFirst {
			d.save()
		}
		d.theyChange("a.xml", `density="1"`, `density="4"`)
		d.reload()
		d.theyChange("a.xml", `density="2"`, `density="5"`)
		d.reload()
		without, heard := d.blueprint(), record(d.Level)
		d.undo()
		equal(t, heard(), "added shed; added ")
		equal(t, find(t, d.Level, "shed"), shed)
		equal(t, find(t, d.Level, "shed/crate[1]"), inner)
		equal(t, d.blueprint(), replaced(t, farm, `density="1"`, `density="4"`, `density="2"`, `density="5"`))
		equal(t, d.Blueprint().Unsaved(), savedFirst)
		d.redo()
		equal(t, d.blueprint(), without)
	}
}

func TestRedoOfASpawnAndOfACopyAfterAReload(t *testing.T) {
	d := game(farm).atDesk(t)
	var spawned level.Object
	edit(t, d.Level, func(e *level.Edit) (err error) {
		spawned, err = e.Spawn(find(t, d.Level, "shed"), "unit", level.Values{"name": "u"})
		return err
	})
	edit(t, d.Level, func(e *level.Edit) error { _, err := e.Duplicate(find(t, d.Level, "b")); return err })
	d.set("u", "health", 5)
	edited := d.blueprint()
	for range 3 {
		d.undo()
	}
	d.theyChange("a.xml", `density="1"`, `density="4"`)
	d.reload()
	equal(t, d.Blueprint().Unsaved(), false)
	for range 3 {
		d.redo()
	}
	equal(t, d.blueprint(), replaced(t, edited, `density="1"`, `density="4"`))
	equal(t, find(t, d.Level, "u"), spawned)
	equal(t, findAs[*unit](t, d.Level, "u").Health, 5)
}

func TestUndoOfARemovalInAPrefabAfterAReloadTakesTheRemoveOut(t *testing.T) {
	d := game(farm).atDesk(t)
	d.set("lamp", "density", 3)
	d.remove("top")
	d.theyChange("tower.xml", "0.7", "0.8")
	d.reload()
	d.undo()
	equal(t, get(t, d.Level, "lamp.density"), "3")
	d.undo()
	equal(t, d.blueprint(), farm)
}

func TestRedoGivesBackTheValueThatAReloadBroughtAndUndoTookAway(t *testing.T) {
	d := game(farm).atDesk(t)
	d.set("a", "density", 7)
	d.save()
	d.theyChange("a.xml", `"7"`, `"8"`)
	d.reload()
	d.undo()
	equal(t, get(t, d.Level, "a.density"), "1")
	d.redo()
	equal(t, get(t, d.Level, "a.density"), "8")
}

func TestAStepWhoseObjectIsGoneIsDroppedAndLandsOnNoOther(t *testing.T) {
	d := game(farm).atDesk(t)
	d.set("b", "density", 6)
	d.set("a", "density", 7)
	d.remove("shed/crate[1]")
	d.save()
	d.theyChange("a.xml", `<crate name="a" density="7"/>`, `<unit name="a"/>`)
	d.theyChange("a.xml", "\t<group name='shed'>\n\t\t<!-- heavy -->\n\t</group>\n", "")
	d.reload()
	equal(t, fmt.Sprint(d.Blueprint().History()), "1 0")
	d.undo()
	equal(t, d.blueprint(), replaced(t, d.file("a.xml"), `"6"`, `"2"`))
}

func TestUndoDoesNotDoubleAnObjectThatSomeoneHasPutBack(t *testing.T) {
	d := game(farm).atDesk(t)
	shed := d.remove("shed")
	d.save()
	d.theyChange("a.xml", d.file("a.xml"), farm)
	d.reload()
	equal(t, find(t, d.Level, "shed"), shed)
	equal(t, d.Blueprint().Undo(), false)
}

func TestUndoOfAMoveAfterItsNeighbourHasGoneOrItsParentIsInsideIt(t *testing.T) {
	const text = `<level><crate name="a"/><crate name="b"/><group name="c"/><group name="g"><crate name="d"/></group></level>`
	d := game(text).atDesk(t)
	edit(t, d.Level, func(e *level.Edit) error { return e.Move(find(t, d.Level, "c"), find(t, d.Level, "g"), nil) })
	d.save()
	d.theyChange("a.xml", `<crate name="b"/>`, "")
	d.reload()
	d.undo()
	equal(t, d.blueprint(), replaced(t, text, `<crate name="b"/>`, ""))

	d.save()
	const nested = `<level><group name="c"><group name="g"/></group></level>`
	d.theyChange("a.xml", d.file("a.xml"), nested)
	d.reload()
	d.redo()
	equal(t, d.blueprint(), nested)
}

func TestUndoOfAPushAfterItsFileHasChanged(t *testing.T) {
	for _, savedFirst := range []bool{false, true} {
		d := game(farm).atDesk(t)
		d.set("b", "friction", 0.25)
		d.set("base", "density", 9)
		edit(t, d.Level, func(e *level.Edit) error {
			return errors.Join(e.PushToTemplate(find(t, d.Level, "b"), "friction"), e.PushToPrefab(find(t, d.Level, "base"), "density"))
		})
		if savedFirst {
			d.save()
		}
		d.theyChange("templates.xml", "1.1", "1.2")
		d.theyChange("tower.xml", "0.7", "0.8")
		d.reload()
		equal(t, get(t, d.Level, "b.friction"), "0.25")
		for range 3 {
			d.undo()
		}
		d.save()
		equal(t, d.file("templates.xml"), replaced(t, materials, "1.1", "1.2"))
		equal(t, d.file("tower.xml"), replaced(t, tower, "0.7", "0.8"))
		equal(t, d.file("a.xml"), farm)
		for range 3 {
			d.redo()
		}
		d.save()
		equal(t, d.file("templates.xml"), replaced(t, materials, "1.1", "1.2", `"7.8"`, `"7.8" friction="0.25"`))
		equal(t, d.file("tower.xml"), replaced(t, tower, "0.7", "0.8", `"2"`, `"9"`))
	}
}

func TestUndoAndTypingTheOldPathBringBackAnInstancesOldContents(t *testing.T) {
	d := game(farm).with("hut.xml", `<p><crate name="roof"/></p>`).atDesk(t)
	d.set("base", "density", 9)
	withTower := dump(d.Level)
	d.set("left", "file", "hut.xml")
	d.reload()
	withHut := dump(d.Level)
	find(t, d.Level, "left/roof")
	d.undo()
	equal(t, dump(d.Level), withTower)
	d.redo()
	equal(t, dump(d.Level), withHut)
	d.set("left", "file", "tower.xml")
	d.reload()
	equal(t, dump(d.Level), withTower)
}

func TestRevertDropsTheHistory(t *testing.T) {
	d := game(farm).atDesk(t)
	d.remove("shed")
	must(t, d.Revert())
	equal(t, d.Blueprint().Undo(), false)
}

func TestNextSaysWhatUndoAndRedoWouldTouch(t *testing.T) {
	d := game(farm).atDesk(t)
	a := find(t, d.Level, "a")
	edit(t, d.Level, func(e *level.Edit) error { return errors.Join(e.Set(a, "density", 3), e.Set(a, "friction", 4)) })
	shed := d.remove("shed")
	d.theyChange("tower.xml", "0.7", "0.8")
	d.reload()
	undo, redo := private.Level(d.Level).NextChanges()
	equal(t, len(redo), 0)
	equal(t, len(undo), 1)
	equal(t, undo[0].Kind, level.Removed)
	equal(t, undo[0].Object, shed)
	d.undo()
	undo, redo = private.Level(d.Level).NextChanges()
	equal(t, redo[0].Object, shed)
	equal(t, undo[0].Object, a)
	equal(t, strings.Join(undo[0].Properties, " "), "density friction")
}
