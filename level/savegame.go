package level

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
)

const saveGameTag = "savegame"

// title is what a save game or an update knows its level by: the root's name, or
// else the file's without its extensions.
func (l *Level) title() string {
	if name, _ := l.scene.blueprintOf(l.scene.root).Stored(store.NameSlot); name != "" {
		return name
	}
	stem, _ := gamefs.Split(l.path)
	return diag.Printable(stem)
}

// SaveGame writes what play has changed: the current state minus the blueprint,
// less transient, read-only and temporary properties.
func (l *Level) SaveGame(w io.Writer) error {
	s := l.scene
	if err := s.sync(); err != nil {
		return err
	}
	tree, nodes := s.deltaTree(), s.inOrder(s.playedWith())
	for _, n := range nodes {
		if values := s.playedValues(n, isSaved); n.Is(store.Removed) {
			tree.of(n).removed = true
		} else if len(values) > 0 || n.Is(store.Spawned) {
			d := tree.of(n)
			d.values, d.spawn = values, n.Is(store.Spawned)
		}
	}
	tree.link(nodes)
	text, err := tree.of(s.root).encode(saveGameTag, true, "level", l.title())
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

// link records which object each pinned reference gives, since after a patch its
// text may mean another.
func (t deltaTree) link(nodes []*node) {
	labels := 0
	for _, n := range nodes {
		for _, property := range slices.Sorted(maps.Keys(t.scene.level.pins[n.Rec])) {
			target, _ := t.scene.level.pins.get(n.Rec, property)
			if d := t.nodes[n]; target == nil || d == nil || !slices.ContainsFunc(d.values, func(v deltaValue) bool { return v.name == property }) {
				continue
			}
			if t.of(target).label == 0 {
				labels++
				t.of(target).label = labels
			}
			t.of(n).links = append(t.of(n).links, deltaLink{property, t.of(target).label})
		}
	}
}

// SaveGameTo is [Level.SaveGame] to a file, which it replaces atomically.
func (l *Level) SaveGameTo(path string) error {
	var text strings.Builder
	if err := l.SaveGame(&text); err != nil {
		return err
	}
	return atomicfile.Write(path, text.String())
}

// playedWith returns the nodes that may differ from the blueprint, spawned ones
// first and in order. It leaves out those below a removed one.
func (s *scene) playedWith() []*node {
	nodes := bySerial(s.spawned)
	for _, top := range nodes {
		if top.Is(store.Instance) {
			nodes = slices.AppendSeq(nodes, top.Walk(store.Spawned))
		}
	}
	nodes = slices.AppendSeq(append(nodes, bySerial(s.removed)...), maps.Keys(s.journal))
	return slices.DeleteFunc(distinct(nodes), func(n *node) bool {
		return n.Is(store.Deleted) || n.Is(store.Spawned) && n.Is(store.Removed) || !in(n.Parent, notCurrent)
	})
}

// playedValues returns those wanted overrides in which a node differs from the blueprint.
func (s *scene) playedValues(n *node, wanted func(*store.Table, store.Slot) bool) []deltaValue {
	var values []deltaValue
	t := n.Rec.Table()
	for slot, o := range played(n.Rec, s.origin(n)) {
		if wanted(t, slot) || n.Is(store.Spawned) && n.Is(store.Instance) && t.Name(slot) == fileProperty {
			values = append(values, deltaValue{t.Name(slot), o})
		}
	}
	return values
}

// Restore resets the level and applies a save game; hooks run once, as for
// [Level.Reset]. The level may have been patched since: what no longer fits is
// skipped, and returned and logged as warnings. A save game that is damaged, too
// new or of another level is an error, and changes nothing.
//
// Spawned objects are back before the hooks run, so a hook that spawns should
// look first whether it has done so.
func (l *Level) Restore(r io.Reader) (diag.List, error) {
	const what = "save game"
	if l.blueprint.editing {
		return nil, errEditing
	}
	raw, err := textfile.ReadAll(what, r, 0, l.options.Limits.Bytes)
	if err != nil {
		return nil, err
	}
	_, root, err := l.decodeDelta(raw, saveGameTag, what)
	if err != nil {
		return nil, err
	}
	a := applier{scene: l.scene, news: l.news(), labelled: map[int]*node{}}
	l.rewind(a.news)
	a.object(l.scene.root, root, false)
	a.relink()
	a.news.restart()
	l.log(a.problems.List())
	return a.problems.List(), nil
}
