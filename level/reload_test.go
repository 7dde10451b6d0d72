package level_test

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/propbag/propbag/level"
)

// live is a level whose files can change under it.
type live struct {
	*level.Level
	t    tester
	fsys fstest.MapFS
}

func (f files) live(t tester, options level.Options) live {
	t.Helper()
	fsys := f.fs()
	lvl, err := level.Load(fsys, "a.xml", options)
	must(t, err)
	return live{lvl, t, fsys}
}

// rewrite replaces text in a file, and reloads.
func (l live) rewrite(name, old, text string) error {
	l.t.Helper()
	if f := l.fsys[name]; f != nil {
		text = strings.Replace(string(f.Data), old, text, 1)
	}
	l.fsys[name] = &fstest.MapFile{Data: []byte(text)}
	changed, err := l.Reload()
	equal(l.t, changed, err == nil)
	return err
}

func TestReloadNotifiesExactlyTheObjectsWhoseValuesChanged(t *testing.T) {
	lvl := game(`<level><crate name="a" template="rubber"/><crate name="b" template="wet"/>
<crate name="c" template="rubber" density="5"/><crate name="d" template="steel"/><instance file="tower.xml"/></level>`).live(t, typed())
	heard := record(lvl.Level)
	must(t, lvl.rewrite("templates.xml", "1.1", "1.2"))
	equal(t, heard(), "changed a density; changed b density")
	equal(t, fmt.Sprint(findAs[*crate](t, lvl.Level, "b").density, findAs[*crate](t, lvl.Level, "c").loads), "1.2 1")
	must(t, lvl.rewrite("tower.xml", "0.7", "0.8"))
	equal(t, heard(), "changed base friction")
	must(t, lvl.rewrite("a.xml", `<crate name="d" template="steel"/>`, `<!-- gone --><crate name="e"/>`))
	equal(t, heard(), "removed d; added e")
	changed, err := lvl.Reload()
	equal(t, fmt.Sprint(changed, err), "false <nil>")
}

func TestReloadKeepsIdentityAndLiveStateAndABadFileLeavesTheLastGoodData(t *testing.T) {
	lvl := game("<level>\n<crate pos='1 0 0'/>\n<crate pos='2 0 0'/>\n<unit name='u'/>\n</level>").live(t, typed())
	second, u := find(t, lvl.Level, "/level/crate[2]"), findAs[*unit](t, lvl.Level, "u")
	extra := spawn(t, lvl.Level, second, "crate", nil)
	must(t, second.Properties().Set("friction", 9))
	u.Health = 5
	must(t, lvl.rewrite("a.xml", "<level>", "<level><crate pos='0 0 0'/>"))
	must(t, lvl.rewrite("a.xml", "2 0 0", "3 0 0"))
	must(t, lvl.rewrite("a.xml", "'u'", "'u' speed='2' health='50'"))
	equal(t, find(t, lvl.Level, "/level/crate[3]"), second)
	equal(t, lvl.Parent(extra), second)
	equal(t, fmt.Sprint(second.Properties().Vec3("pos"), second.Properties().Int("friction"), u.Health, u.Speed), "[3 0 0] 9 5 2")

	good := dump(lvl.Level)
	fails(t, lvl.rewrite("templates.xml", "</template>", "</templte>"), "templates.xml:2:")
	fails(t, lvl.rewrite("a.xml", "</level>", ""), "a.xml:1:1")
	equal(t, dump(lvl.Level), good)
	lvl.Reset()
	equal(t, u.Health, 50)
}

func TestReloadTakesInClassesAndFilesThatArrive(t *testing.T) {
	lvl := files{"a.xml": `<level><box name="b" template="steel"/><instance file="tower.xml"/></level>`}.live(t, quiet())
	b := find(t, lvl.Level, "b")
	equal(t, slices.Contains(lvl.Files(), "tower.xml"), true)
	must(t, errors.Join(lvl.rewrite("Tower.XML", "", tower), lvl.rewrite("templates.xml", "", materials)))
	equal(t, messages(lvl.Diagnostics()), "")
	must(t, lvl.rewrite("classes.xml", "", boxes(`<property name="density"/><property name="n" default="4"/>`)))
	equal(t, b.Properties().Float("density")+b.Properties().Float("n"), 11.8)
	must(t, lvl.rewrite("templates.xml", "steel", "steal"))
	equal(t, strings.Contains(messages(lvl.Diagnostics()), `a.xml:1:22: warning: unknown template "steel"; did you mean "steal"?`), true)
}

func TestReloadNeverDropsUnsavedEditsSilently(t *testing.T) {
	lvl := game(twoTowers).live(t, typed())
	edit(t, lvl.Level, func(e *level.Edit) error { return e.Set(find(t, lvl.Level, "left/base"), "density", 9) })
	must(t, lvl.rewrite("templates.xml", "7.8", "8"))
	equal(t, fmt.Sprint(lvl.Blueprint().History()), "1 0")
	must(t, lvl.rewrite("tower.xml", "0.7", "0.8"))
	lvl.Reset()
	equal(t, fmt.Sprint(get(t, lvl.Level, "left/base.density"), lvl.Blueprint().Unsaved()), "9true")
	must(t, lvl.rewrite("a.xml", "right", "east"))
	edit(t, lvl.Level, func(e *level.Edit) error { return e.Set(find(t, lvl.Level, "east"), "name", "west") })
	equal(t, errors.Is(lvl.rewrite("a.xml", "east", "north"), level.ErrUnsaved), true)
	must(t, lvl.Revert())
	equal(t, get(t, lvl.Level, "left/base.density")+get(t, lvl.Level, "north/base.density"), "22")
}

func TestReloadBringsInThePrefabThatAnEditNamed(t *testing.T) {
	lvl := game(twoTowers).with("hut.xml", `<p><crate name="roof"/></p>`).live(t, typed())
	edit(t, lvl.Level, func(e *level.Edit) error { return e.Set(find(t, lvl.Level, "left"), "file", "hut.xml") })
	changed, err := lvl.Reload()
	equal(t, fmt.Sprint(changed, err, lvl.Blueprint().Unsaved()), "true <nil> true")
	equal(t, lvl.Path(find(t, lvl.Level, "roof")), "/level/instance[1]/crate[1]")
}

func TestOwnSaveIsNoReasonToReload(t *testing.T) {
	lvl := open(t, game(`<a/>`).onDisk(t), quiet())
	must(t, errors.Join(lvl.Set("/a.x", 1), lvl.Save()))
	changed, err := lvl.Reload()
	equal(t, fmt.Sprint(changed, err), "false <nil>")
}

func TestReloadAfterASaveDoesNotApplyThePlayTwice(t *testing.T) {
	folder := game(`<level v="1"><unit/><unit/><crate name="a"/></level>`).onDisk(t)
	lvl := open(t, folder, typed())
	extra := spawn(t, lvl, nil, "crate", level.Values{"name": "new"})
	must(t, errors.Join(lvl.Remove(find(t, lvl, "/level/unit[1]")), lvl.Set("a.density", 2), lvl.Save(), lvl.Set("new.friction", 9)))
	must(t, os.WriteFile(folder+"/a.xml", []byte(strings.Replace(contents(t, folder, "a.xml"), `"2"`, `"3"`, 1)), 0o644))
	_, err := lvl.Reload()
	must(t, err)
	equal(t, saved(t, lvl), `<level v="1"><unit/><crate name="a" density="3"/><crate name="new" friction="9"/></level>`)
	equal(t, find(t, lvl, "new"), extra)
}

func TestSpawnedInstanceOutlivesABrokenOrDeletedPrefab(t *testing.T) {
	lvl := game(`<level><crate name="a"/></level>`).live(t, typed())
	must(t, lvl.Remove(find(t, lvl.Level, "a")))
	instance := spawn(t, lvl.Level, nil, "instance", level.Values{"file": "tower.xml"})
	_, sent, err := lvl.Update(level.Server, 0)
	must(t, err)
	fails(t, lvl.rewrite("tower.xml", "</prefab>", ""), "tower.xml:1:1")
	update, _, err := lvl.Update(level.Server, sent)
	equal(t, fmt.Sprint(len(update), err), "0 <nil>")
	delete(lvl.fsys, "tower.xml")
	_, err = lvl.Reload()
	must(t, err)
	equal(t, lvl.Path(instance)+" "+messages(lvl.Diagnostics()), `/level/instance[1] a.xml: warning: prefab "tower.xml" is missing`)
}

func TestUndoAfterATemplateReloadBringsBackFreshFields(t *testing.T) {
	lvl := files{"a.xml": `<a><unit name="u" template="t"/></a>`, "templates.xml": `<templates><template name="t" health="1"/></templates>`}.live(t, typed())
	u := findAs[*unit](t, lvl.Level, "u")
	edit(t, lvl.Level, func(e *level.Edit) error { return errors.Join(e.Set(u, "speed", 2), e.Remove(u)) })
	must(t, lvl.rewrite("templates.xml", `"1"`, `"2"`))
	lvl.Blueprint().Undo()
	equal(t, u.Health, 2)
}

func TestReloadsLeaveTheHeapFlat(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, `<box name="b%d" pos="1 2 3"/>`, i)
	}
	lvl := files{"a.xml": "<level>" + text.String() + "</level>"}.live(t, quiet())
	var heaps []int64
	for i := range 12 {
		must(t, lvl.rewrite("a.xml", fmt.Sprintf(`<box name="b%d" pos="1 2 3"/>`, i), "<group/>"))
		heaps = append(heaps, liveHeap())
	}
	if grown := heaps[11] - heaps[1]; grown > int64(text.Len()) {
		t.Errorf("ten reloads left %d bytes", grown)
	}
	runtime.KeepAlive(lvl)
}
