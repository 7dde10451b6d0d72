package ldtk_test

import (
	"path/filepath"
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
