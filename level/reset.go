package level

import (
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// Reset returns the current state to the blueprint. Spawned objects go, removed
// ones return in their places, and pointers to loaded objects stay valid.
//
// Every object then has its bound fields written, loses its temporary
// properties, and has its [Resetter] and its hook called, touched or not, since
// the game may have changed a cached field. Without any of those, the cost grows
// with what changed and not with the level.
func (l *Level) Reset() {
	w := l.news()
	l.rewind(w)
	w.restart()
}

// rewind is the part of a reset that runs none of the game's code.
func (l *Level) rewind(w *news) {
	s := l.scene
	l.resets++
	l.pins = nil
	for _, n := range bySerial(s.spawned) {
		if !n.Is(store.Removed) {
			w.mark(n, store.Removed, true)
		}
	}
	for _, n := range bySerial(s.removed) {
		if in(n, store.Spawned) {
			w.mark(n, store.Removed, false)
		}
	}
	if len(l.listeners) > 0 {
		for _, n := range s.inOrder(slices.Collect(maps.Keys(s.journal))) {
			w.before[n] = n.Rec.Snapshot()
			w.note(n)
		}
	}
	for n, saved := range s.journal {
		if n.Rec.Adopt(saved); n.Is(store.Refiled) {
			s.names.refile(n)
		}
	}
	s.journal = map[*node]*store.Record{}
	if s.lively {
		for n := range s.root.Walk(0) {
			n.Rec.DropTemporaries()
			n.Rec.PushAll()
		}
	}
	l.network.rewound()
}

func bySerial(nodes map[*node]int) []*node {
	return slices.SortedFunc(maps.Keys(nodes), func(a, b *node) int { return nodes[a] - nodes[b] })
}

// restart is publish for a reset, after which every object's hook runs.
func (w *news) restart() {
	l := w.level
	left, came, stayed := w.sort()
	l.expect(came)
	l.report(Removed, left)
	l.scene.sweep()
	if l.scene.lively {
		l.runHooks(slices.Collect(l.scene.root.Walk(notCurrent)), true)
	}
	l.report(Added, came)
	for _, n := range stayed {
		if before := w.before[n]; before != nil && len(l.listeners) > 0 {
			if changed := store.Differences(before, n.Rec); len(changed) > 0 {
				l.tell(Change{Kind: Changed, Object: objectOf(n), Properties: changed})
			}
		}
	}
}

// Commit makes the current state the blueprint, and clears the undo history. It
// fails inside an edit, and if a bound field holds what no text can, such as NaN.
func (l *Level) Commit() error {
	s := l.scene
	if l.blueprint.editing {
		return errEditing
	}
	if err := s.sync(); err != nil {
		return err
	}
	for n := range s.journal {
		s.edited[n] = true
	}
	for n := range s.removed {
		n.Mark(store.Deleted, true)
		if !n.Is(store.Inner) { // an instance needs the node to write its <remove>
			s.trash = append(s.trash, n)
		}
	}
	for _, list := range []map[*node]int{s.spawned, s.removed} {
		for n := range list {
			n.Mark(store.Spawned|store.Removed, false)
		}
	}
	s.journal, s.spawned, s.removed = map[*node]*store.Record{}, map[*node]int{}, map[*node]int{}
	s.identities, l.savedPlay = nil, nil
	l.blueprint.forget()
	l.network.restart()
	s.sweep()
	return nil
}
