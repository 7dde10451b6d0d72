package ldtk_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/propbag/propbag/level"
)

func TestAReferenceToTheWrongLayerIsAWarningThatAnEditMends(t *testing.T) {
	for _, wrong := range [][2]string{{`"layerIid": "cellar-things"`, `"layerIid": "attic-things"`}, {`"levelIid": "cellar", "w`, `"levelIid": "attic", "w`}} {
		f := samples().with(hall, wrong[0], wrong[1])
		lvl := f.load(t, split)
		wantWarning(t, lvl, `but it is in layer "cellar-things" of level "cellar"`)
		if lvl.Blueprint().Unsaved() {
			t.Error("the level is unsaved after a load")
		}
		set("hatch", "x", "0").apply(t, lvl)
		wantSameText(t, f.saved(t, lvl)[hall], samples()[hall])
	}
}

func TestAReloadKeepsReferencesInStepWithMoves(t *testing.T) {
	// The two changes touch different files.
	base := samples()
	lvl := base.load(t, split)
	all(unset("captain", "post"), set("lever", "opens", "gate")).apply(t, lvl)
	base = base.saved(t, lvl)
	moving, referring := move("hatch", "Attic/Things"), set("lever", "opens", "gate hatch")

	for _, order := range [][2]change{{moving, referring}, {referring, moving}} {
		folder := base.onDisk(t)
		ours, theirs := must(level.Open(filepath.Join(folder, split), quiet())), must(level.Open(filepath.Join(folder, split), quiet()))
		order[0].apply(t, ours)
		order[1].apply(t, theirs)
		must(0, theirs.Save())
		must(ours.Reload())
		wantSound(t, ours)
		must(0, ours.Blueprint().Save())
		after := readFiles(folder)
		readPlain(after, split).wantInStep(t)
		wantSound(t, after.load(t, split))
		wantValues(t, after.load(t, split), map[string]string{"lever.opens": "gate hatch", "Attic/Things/Door[1].iid": "hatch"})
	}
}

func TestAReferenceIntoAnotherLevelCanBeChangedWithOneLoaded(t *testing.T) {
	for _, c := range []struct {
		edit change
		play func(*level.Level) error
		want string
	}{
		{unset("captain", "post"), func(l *level.Level) error { return l.Unset("captain.post") }, ""},
		{set("captain", "post", ""), func(l *level.Level) error { return l.Set("captain.post", "") }, ""},
		{set("captain", "post", "gate"), func(l *level.Level) error { return l.Set("captain.post", "gate") }, "gate"},
	} {
		lvl := must(samples().tryLoad(keep, only("Hall")))
		wantChange := func() {
			t.Helper()
			for _, at := range []string{"captain.post.iid", "captain.post.level"} {
				if text, _ := lvl.Get(at); text != "" {
					t.Errorf("%s is still %q", at, text)
				}
			}
			wantValues(t, written(lvl).load(t, keep), map[string]string{"captain.post": c.want})
		}
		c.edit.apply(t, lvl)
		wantChange()
		lvl.Blueprint().Undo()
		wantSameText(t, written(lvl)[keep], samples()[keep])
		must(0, c.play(lvl))
		wantChange()
		var game bytes.Buffer
		must(0, lvl.SaveGame(&game))
		lvl.Reset()
		wantValues(t, lvl, map[string]string{"captain.post.iid": "hatch", "captain.post.level": "Cellar"})
		if problems := must(lvl.Restore(&game)); len(problems) > 0 {
			t.Errorf("the restore has problems: %v", problems)
		}
		wantChange()
	}
	lvl := samples().load(t, hall)
	wantError(t, set("captain", "post.level", "Attic").try(lvl), "only in LDtk")
	wantError(t, unset("captain", "post.iid").try(lvl), "only in LDtk")
}

// written returns the current state of a level from keep.
func written(lvl *level.Level) files {
	var out strings.Builder
	must(lvl.WriteTo(&out))
	return files{keep: out.String()}
}

func TestAnArrayOfReferencesTakesObjectsAndAddresses(t *testing.T) {
	lvl := samples().load(t, keep)
	lever, want := must(lvl.Find("lever")), map[string]string{"lever.opens": "hatch recruit"}
	for _, value := range []any{
		[]level.Object{must(lvl.Find("hatch")), must(lvl.Find("recruit"))},
		"Cellar/Things/Door[1] /project/level[1]/layer[1]/Guard[2]",
		[]string{"hatch", "Hall/Things/Guard[2]"},
	} {
		must(0, lever.Properties().Set("opens", value))
		wantValues(t, written(lvl).load(t, keep), want)
		lvl.Reset()
		change(func(e *level.Edit, _ *level.Level) error { return e.Set(lever, "opens", value) }).apply(t, lvl)
		wantValues(t, lvl, want)
		readPlain(written(lvl), keep).wantInStep(t)
		lvl.Blueprint().Undo()
	}
}

func TestAnArrayOfReferencesRefusesAnEntityWithoutAnIID(t *testing.T) {
	lvl := samples().load(t, keep)
	door := must(lvl.Spawn(must(lvl.Find("Attic/Things")), "Door", nil))
	for _, value := range []any{door, []level.Object{door}, "gate Attic/Things/Door[1]"} {
		wantError(t, lvl.Set("lever.opens", value), "has none of its own")
	}
	wantError(t, lvl.Set("lever.opens", []level.Object{nil}), "in its own level")
	edit := change(func(e *level.Edit, _ *level.Level) error {
		return e.Set(must(lvl.Find("lever")), "opens", []level.Object{door})
	})
	wantError(t, edit.try(lvl), "play spawned")
	wantValues(t, written(lvl).load(t, keep), map[string]string{"lever.opens": "gate hatch"})
}
