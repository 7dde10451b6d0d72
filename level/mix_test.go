package level_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// mirror is an engine that knows a level only through a sink and a listener.
type mirror map[level.Object]string

func textsOf(o level.Object) string {
	var texts []string
	for v := range bag.List(o) {
		texts = append(texts, v.Name+"="+v.Text)
	}
	slices.Sort(texts)
	return fmt.Sprint(texts)
}

func (m mirror) follow(t tester, g files) live {
	options := typed()
	options.Sinks = []level.Sink{level.On("", func(o level.Object) {
		equal(t, m[o], "")
		m[o] = textsOf(o)
	}, func(o level.Object) {
		equal(t, m[o] != "", true)
		delete(m, o)
	})}
	lvl := g.live(t, options)
	lvl.OnChange(func(c level.Change) {
		if c.Kind == level.Changed {
			m[c.Object] = textsOf(c.Object)
		}
	})
	return lvl
}

func (m mirror) compare(t tester, lvl *level.Level) {
	all := slices.Collect(lvl.All())
	equal(t, len(m), len(all))
	for _, o := range all {
		equal(t, m[o], textsOf(o))
		equal(t, find(t, lvl, lvl.Path(o)), o)
		if c, ok := o.(*crate); ok {
			equal(t, c.density, c.Float("density"))
		}
	}
}

func TestPropertyAnyMixOfOperationsKeepsFilesHooksAndListenersInStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, engine, slot := messyGame(), mirror{}, `<savegame version="1" level="yard"/>`
		lvl := engine.follow(t, g)
		touch := func(name string) {
			before, objects := dump(lvl.Level), slices.Collect(lvl.All())
			if lvl.fsys[name].Data = []byte(g[name] + " "); !lvl.Blueprint().Unsaved() || name == "keep.xml" {
				if _, err := lvl.Reload(); err == nil {
					g = g.with(name, g[name]+" ")
				}
			}
			lvl.fsys[name].Data = []byte(g[name])
			equal(t, dump(lvl.Level), before)
			equal(t, slices.Equal(objects, slices.Collect(lvl.All())), true)
		}
		play, design := func() { playAtRandom(t, lvl.Level) }, func() { editAtRandom(t, lvl.Level) }
		repeat(t, 12, func() {
			pick(t, "step", play, design, play, design, play, design, lvl.Reset,
				func() { lvl.Blueprint().Undo() }, func() { lvl.Blueprint().Redo() },
				func() { must(t, lvl.Commit()) }, func() { must(t, lvl.Revert()) },
				func() { slot = saveGame(t, lvl.Level) },
				func() { _, _ = lvl.Restore(strings.NewReader(slot)) }, // refused if an edit has renamed the level
				func() { touch(pick(t, "file", "keep.xml", "tower.xml", "templates.xml")) })()
			text := saved(t, lvl)
			equal(t, dump(pending(t, g, lvl.Level).with("a.xml", text).load(t, typed())), dump(lvl.Level))
			engine.compare(t, lvl.Level)
		})
	})
}
