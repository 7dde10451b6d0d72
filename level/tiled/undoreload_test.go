package tiled_test

import (
	"testing"

	"github.com/propbag/propbag/level"
)

func reloadAfter(t *testing.T, lvl *level.Level, folder, name, text string) {
	t.Helper()
	writeIn(t, folder, name, text)
	if changed, err := lvl.Reload(); !changed {
		t.Fatalf("the reload of %s gives %v, want a change", name, err)
	}
}

func TestUndoAndRedoOfEveryKindOfStepAfterAReload(t *testing.T) {
	game := samples(t, nil)
	for name, template := range templateOf {
		folder := game.onDisk(t)
		lvl := openIn(t, folder, name)
		edit(t, lvl, func(e *editor) { e.push("hoard.coins") })
		edit(t, lvl, func(e *editor) { e.duplicate("loot") })
		edit(t, lvl, func(e *editor) { e.remove("loot") })
		save(t, lvl)
		edited, pushed := readIn(t, folder, name), readIn(t, folder, template)
		reloadAfter(t, lvl, folder, template, pushed+"\n")
		lvl.Blueprint().Undo()
		lvl.Blueprint().Undo()
		reloadAfter(t, lvl, folder, template, pushed+"\n\n")
		lvl.Blueprint().Undo()
		save(t, lvl)
		wantLines(t, game[template]+"\n\n", readIn(t, folder, template), "")
		wantAsReported(t, game.load(t, name), openIn(t, folder, name))
		for lvl.Blueprint().Redo() {
		}
		save(t, lvl)
		wantLines(t, edited, readIn(t, folder, name), "")
		wantLines(t, pushed+"\n\n", readIn(t, folder, template), "")
	}
}
