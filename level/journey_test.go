package level_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// lasting lists what a save game must bring back. It streams all in, and so ends the level's use.
func lasting(t tester, lvl *level.Level) string {
	for out := lvl.StreamedOut(); len(out) > 0; out = lvl.StreamedOut() {
		must(t, lvl.StreamIn(out[0]))
	}
	for _, o := range slices.Collect(lvl.All()) {
		if o.Properties().Class().Name() == "spark" && level.Of(o) != nil {
			_ = lvl.Remove(o) // it may have gone with another
		}
	}
	// A reference may be spelled anew.
	return dumpOnly(lvl, func(v bag.Value) bool {
		return v.Flags&(classdef.Transient|classdef.ReadOnly) == 0 && v.Name != "target"
	})
}

func TestPropertyTravelAndStreamingKeepSaveGamesListenersAndClientsInStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, engines := nestedGame(), [...]mirror{{}, {}}
		levels := [...]*level.Level{engines[0].follow(t, g).Level, engines[1].follow(t, g).Level}
		var remotes [2]follower
		repeat(t, 12, func() {
			i := rapid.IntRange(0, 1).Draw(t, "level")
			lvl, other := levels[i], levels[1-i]
			if o := pickObject(t, lvl); o != lvl.Root() {
				play := func() { playAtRandom(t, lvl) }
				bring := func() { _ = other.Bring(pickObject(t, other), o) } // refused for a class that is part of an instance's grammar
				pick(t, "step", play, play, bring, bring, lvl.Reset,
					func() { must(t, lvl.StreamOut(o)) },
					func() {
						if out := lvl.StreamedOut(); len(out) > 0 {
							must(t, lvl.StreamIn(pick(t, "out", out...)))
						}
					},
					func() { _, _ = level.SpawnTransient[level.Object](lvl, o, "spark", nil) },
					func() { must(t, lvl.Revert()) },
					func() { restoreCleanly(t, lvl, saveGame(t, lvl)) })()
			}
			for i, lvl := range levels {
				saveGame(t, lvl) // which tells the listeners of assigned fields
				engines[i].compare(t, lvl)
				remotes[i].catchUp(t, lvl, g)
			}
		})
		for _, lvl := range levels {
			later := g.load(t, typed())
			restoreCleanly(t, later, saveGame(t, lvl))
			equal(t, lasting(t, later), lasting(t, lvl))
		}
	})
}
