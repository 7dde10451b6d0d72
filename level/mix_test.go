package level_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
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
		if u, ok := o.(*unit); ok {
			stated, _ := classdef.Parse[int](u.String("health")) // a pushed text may be no number, which reads as 0
			equal(t, u.Health, stated)
		}
	}
}

// follower is a client that is given the server's files whenever those change, as
// an editor that serves several players would do.
type follower struct {
	client   *level.Level
	files    string
	down, up *wire
}

func (f *follower) catchUp(t tester, server *level.Level, g files) {
	if now := fmt.Sprint(g); now != f.files {
		f.files = now
		f.client, f.down, f.up = connect(t, server, g)
	}
	f.down.send(t)
	equal(t, dumpOnly(f.client, shared), dumpOnly(server, shared))
}

// aim changes a value that the client has authority over, and sends it.
func (f *follower) aim(t *rapid.T) {
	if u, ok := pickObject(t, f.client).(*unit); ok {
		u.Aim = float64(rapid.IntRange(-3, 3).Draw(t, "aim"))
		f.up.send(t)
		equal(t, findAs[*unit](t, f.up.to, f.client.Path(u)).Aim, u.Aim)
	}
}

// nestedGame has prefabs three deep, with bound fields at each depth.
func nestedGame() files {
	g := messyGame().with("a.xml", strings.Replace(messy, "</level>", `<instance name="fort" file="fort.xml"/></level>`, 1))
	return g.with("fort.xml", `<p><unit health="5"/><instance file="keep.xml"><override target="guard"><properties speed="3"/></override></instance></p>`)
}

func TestPropertyAnyMixOfOperationsKeepsFilesHooksListenersAndClientsInStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, engine, slot := nestedGame(), mirror{}, `<savegame version="1" level="yard"/>`
		lvl := engine.follow(t, g)
		var remote follower
		remote.catchUp(t, lvl.Level, g)
		touch := func(name string) {
			before, objects := dump(lvl.Level), slices.Collect(lvl.All())
			touched := g[name] + "\n"
			lvl.fsys[name].Data = []byte(touched)
			_, err := lvl.Reload()
			must(t, err)
			g = g.with(name, touched)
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
				func() { remote.aim(t) },
				func() { touch("a.xml"); lvl.Blueprint().Undo() },
				func() { touch(pick(t, "file", "a.xml", "a.xml", "keep.xml", "tower.xml", "fort.xml", "templates.xml")) })()
			blueprint := pending(t, g, lvl.Level)
			equal(t, dump(blueprint.with("a.xml", saved(t, lvl)).load(t, typed())), dump(lvl.Level))
			engine.compare(t, lvl.Level)
			remote.catchUp(t, lvl.Level, blueprint)
		})
	})
}
