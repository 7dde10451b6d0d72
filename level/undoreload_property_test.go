package level_test

import (
	"testing"

	"pgregory.net/rapid"
)

func TestPropertyUndoAndRedoPassThroughTheSameBlueprintsAcrossReloads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := messyGame()
		lvl := g.live(t, typed())
		b := lvl.Blueprint()
		blueprint := func() string { return dump(pending(t, g, lvl.Level).load(t, typed())) }
		// states has the blueprint after each number of edits.
		states := []string{blueprint()}
		design := func() {
			before, _ := b.History()
			editWithGesture(t, lvl.Level, "")
			if after, _ := b.History(); after > before {
				states = append(states[:after], blueprint())
			}
		}
		reload := func() {
			name := pick(t, "file", "a.xml", "tower.xml", "templates.xml")
			undo, redo := b.History()
			lvl.fsys[name].Data = []byte(g[name] + "\n")
			_, err := lvl.Reload()
			must(t, err)
			g = g.with(name, g[name]+"\n")
			undoAfter, redoAfter := b.History()
			equal(t, undoAfter, undo)
			equal(t, redoAfter, redo)
		}
		check := func() {
			undo, _ := b.History()
			equal(t, blueprint(), states[undo])
			equal(t, dump(lvl.Level), states[undo])
		}
		undo, redo := func() { b.Undo() }, func() { b.Redo() }
		repeat(t, 14, func() {
			pick(t, "step", design, design, design, reload, reload, undo, undo, redo)()
			check()
		})
		for b.Undo() {
			check()
		}
		for b.Redo() {
			check()
		}
	})
}
