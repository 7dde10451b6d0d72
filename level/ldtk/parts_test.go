package ldtk_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/propbag/propbag/level"
)

const cellar = "split/Cellar.ldtkl"

func openSplit(t *testing.T) (lvl *level.Level, folder string) {
	t.Helper()
	folder = samples().onDisk(t)
	return must(level.Open(filepath.Join(folder, split), quiet())), folder
}

// changeOnDisk is an edit by someone else.
func changeOnDisk(folder, name, old, text string) {
	must(0, os.WriteFile(filepath.Join(folder, name), []byte(readFiles(folder).with(name, old, text)[name]), 0o644))
}

func wantChanged(t *testing.T, folder string, want ...string) {
	t.Helper()
	if got := samples().changedIn(readFiles(folder)); !slices.Equal(got, want) {
		t.Errorf("the changed files are %v, want %v", got, want)
	}
}

func TestASaveWritesTheFilesThatHoldTheEdit(t *testing.T) {
	lvl, folder := openSplit(t)
	b := lvl.Blueprint()
	set("captain", "speed", "2").apply(t, lvl)
	must(0, b.Save())
	wantChanged(t, folder, hall)
	move("hatch", "Attic/Things").apply(t, lvl)
	set("captain", "life", "2").apply(t, lvl)
	must(0, b.Save())
	wantChanged(t, folder, split, "split/Attic.ldtkl", cellar, hall)
	if b.Unsaved() {
		t.Error("the level is unsaved after a save")
	}
	for range 3 {
		b.Undo()
	}
	must(0, b.Save())
	wantChanged(t, folder)
}

func TestOneStreamCannotTakeAnEditOfALevelsFile(t *testing.T) {
	lvl, folder := openSplit(t)
	set("captain", "speed", "2").apply(t, lvl)
	_, err := lvl.WriteTo(io.Discard)
	wantError(t, err, "Hall.ldtkl, which only Save writes")
	wantError(t, lvl.SaveAs(filepath.Join(folder, "copy.ldtk")), "which only Save writes")

	exported := filepath.Join(folder, "copy.xml")
	must(0, lvl.SaveAs(exported))
	wantValues(t, must(level.Open(exported, quiet())), map[string]string{"captain.speed": "2"})
}

func TestSomeoneElsesChangeToALevelsFileIsKept(t *testing.T) {
	lvl, folder := openSplit(t)
	set("lever", "x", "7").apply(t, lvl)
	changeOnDisk(folder, hall, "[8,8]", "[9,8]")
	if err := lvl.Blueprint().Save(); !errors.Is(err, level.ErrChanged) {
		t.Errorf("the save gives %v, want ErrChanged", err)
	}
	wantChanged(t, folder, hall)
	if _, err := lvl.Reload(); !errors.Is(err, level.ErrUnsaved) {
		t.Errorf("the reload gives %v, want ErrUnsaved", err)
	}
	must(0, lvl.Revert())
	wantValues(t, lvl, map[string]string{"lever.x": "9"})
}

func TestASaveMergesWithSomeoneElsesChangeToALevelsFile(t *testing.T) {
	lvl, folder := openSplit(t)
	set("captain", "life", "2").apply(t, lvl)
	changeOnDisk(folder, hall, "[8,8]", "[9,8]")
	must(0, lvl.Blueprint().Save())
	must(0, lvl.Revert())
	wantValues(t, lvl, map[string]string{"captain.life": "2", "lever.x": "9"})
}

func TestUndoAfterAReloadBringsBackAnEntityByteForByte(t *testing.T) {
	lvl, folder := openSplit(t)
	captain := must(lvl.Find("captain"))
	must(0, lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Remove(captain) }))
	changeOnDisk(folder, cellar, "[16,0]", "[17,0]")
	must(lvl.Reload())
	lvl.Blueprint().Undo()
	if got := must(lvl.Find("captain")); got != captain {
		t.Error("the captain is another object")
	}
	must(0, lvl.Blueprint().Save())
	wantChanged(t, folder, cellar)
}

func TestAReloadKeepsEditsToOtherLevels(t *testing.T) {
	lvl, folder := openSplit(t)
	captain := must(lvl.Find("captain"))
	set("captain", "life", "2").apply(t, lvl)
	changeOnDisk(folder, cellar, "[16,0]", "[17,0]")
	if pending := must(lvl.Blueprint().Pending()); len(pending) != 2 {
		t.Errorf("%d files are pending, want the hall's and the project's", len(pending))
	}
	must(lvl.Reload())
	if must(lvl.Find("captain")) != captain || !lvl.Blueprint().Unsaved() {
		t.Error("the reload has lost the object, or that it is unsaved")
	}
	must(0, lvl.Blueprint().Save())
	wantValues(t, readFiles(folder).load(t, split), map[string]string{"captain.life": "2", "hatch.x": "17"})
}

func TestSavedPlayIsNotDoubledByAReload(t *testing.T) {
	lvl, folder := openSplit(t)
	must(lvl.Spawn(must(lvl.Find("Cellar/Things")), "Guard", nil))
	must(0, lvl.Set("captain.speed", 3))
	must(0, lvl.Save())
	changeOnDisk(folder, cellar, "[16,0]", "[17,0]")
	must(lvl.Reload())
	wantSameObjects(t, lvl, readFiles(folder).load(t, split))
	wantValues(t, lvl, map[string]string{"captain.speed": "3", "hatch.x": "17"})
}

func TestAProjectIsAPrefabThatTakesNoPush(t *testing.T) {
	f := samples()
	f["game.xml"] = `<level><instance file="split.ldtk"/></level>`
	lvl := f.load(t, "game.xml")
	set("captain", "life", "2").apply(t, lvl)
	push := change(func(e *level.Edit, lvl *level.Level) error { return e.PushToPrefab(must(lvl.Find("captain")), "life") })
	wantError(t, push.try(lvl), "can't be pushed into a file that is saved together with others")
	if changed := f.changedIn(f.saved(t, lvl)); !slices.Equal(changed, []string{"game.xml"}) {
		t.Errorf("the changed files are %v, want only the level's", changed)
	}
}

func TestSaveAsRefusesACopyThatWouldNotLoadAlike(t *testing.T) {
	lvl, folder := openSplit(t)
	elsewhere := filepath.Join(t.TempDir(), "copy.ldtk")
	wantError(t, lvl.SaveAs(elsewhere), "a copy must lie in that too")
	wantError(t, samples().load(t, split).SaveAs(elsewhere), "Attic.ldtkl, which is not found from there")
	alone := must(level.Open(filepath.Join(folder, keep), only("Hall")))
	wantError(t, alone.SaveAs(filepath.Join(folder, "one.ldtkl")), "never made into a .ldtkl file")
	room := must(level.Open(filepath.Join(folder, hall), quiet()))
	wantError(t, room.SaveAs(filepath.Join(folder, "split", "one.ldtk")), "never made into a .ldtk file")

	must(0, samples().load(t, keep).SaveAs(elsewhere))
	for _, source := range []*level.Level{lvl, samples().load(t, split)} {
		must(0, source.SaveAs(filepath.Join(folder, "copy.ldtk")))
		wantSameObjects(t, readFiles(folder).load(t, "copy.ldtk"), lvl)
	}
}

func TestAMistypedOverrideOfAProjectIsAWarning(t *testing.T) {
	overriding := func(file, values string) string {
		return `<level><instance file="` + file + `"><override target="captain"><properties ` + values + `/></override></instance></level>`
	}
	f := samples()
	f["typo.xml"] = overriding(keep, `lif="9"`)
	wantWarning(t, f.load(t, "typo.xml"), `Guard has no property "lif"; did you mean "life"?`)
	strict := quiet()
	strict.Strict = true
	_, err := f.tryLoad("typo.xml", strict)
	wantError(t, err, `"lif"`)

	f["sound.xml"] = overriding(hall, `life="9" name="boss" uid="7" post.level="Attic"`)
	wantSound(t, f.load(t, "sound.xml"))
}

func TestTheFirstIIDOfASpawnedEntitySticks(t *testing.T) {
	lvl, folder := openSplit(t)
	attic := must(lvl.Find("Attic/Things"))
	earlier, door := must(lvl.Spawn(attic, "Door", nil)), must(lvl.Spawn(attic, "Door", nil))
	savedIID := func() string {
		must(0, lvl.Save())
		return must(readFiles(folder).load(t, split).Get(lvl.Path(door) + ".iid"))
	}
	first := savedIID()
	for i, step := range []func() error{
		func() error { return door.Properties().Set("x", 8) },
		func() error { return lvl.Remove(earlier) },
		lvl.Commit,
		func() error { return move(lvl.Path(door), "Cellar/Things").try(lvl) },
	} {
		must(0, step())
		if got := savedIID(); got != first {
			t.Errorf("after step %d the iid is %s, want %s", i, got, first)
		}
	}
	must(lvl.Reload())
	if got := door.Properties().String("iid"); got != "" {
		t.Errorf("the iid reads %q though no file was read", got)
	}
	changeOnDisk(folder, hall, "[8,8]", "[9,8]")
	must(lvl.Reload())
	wantValues(t, lvl, map[string]string{lvl.Path(door) + ".iid": first})
}
