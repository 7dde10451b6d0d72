package level

import (
	"slices"

	"github.com/propbag/propbag/internal/store"
)

// step is the smallest part of an edit. It does nothing to an object that play
// spawned and has since removed.
type step interface {
	apply(w *news, forward bool)
}

func apply(steps []step, w *news, forward bool) {
	w.level.scene.identities = nil
	for i := range steps {
		if !forward {
			i = len(steps) - 1 - i
		}
		steps[i].apply(w, forward)
	}
}

// merge appends the steps of a gesture's next edit. Where that sets the same
// properties again, it only updates them, so that a long drag stays small.
func merge(steps, next []step) []step {
	tail := steps[max(len(steps)-len(next), 0):]
	same := func(a, b step) bool {
		x, isX := a.(*valueStep)
		y, isY := b.(*valueStep)
		return isX && isY && x.node == y.node && x.slot == y.slot && x.playOnly == y.playOnly
	}
	if !slices.EqualFunc(tail, next, same) {
		return append(steps, next...)
	}
	for i, s := range next {
		if latest, ok := s.(*valueStep); ok {
			earlier, _ := tail[i].(*valueStep)
			earlier.after = latest.after
		}
	}
	return steps
}

type valueStep struct {
	node *node
	slot store.Slot
	// before is the blueprint's override, and played the current state's.
	before, played, after store.Override
	// playOnly is true if the blueprint keeps its override.
	playOnly bool
	resets   int
}

func (v *valueStep) apply(w *news, forward bool) {
	n, s := v.node, w.level.scene
	if n.Released() {
		return
	}
	w.touching(n)
	blueprint, now := v.after, v.after
	if forward {
		v.before, v.played, v.resets = s.blueprintOf(n).Own(v.slot), n.Rec.Own(v.slot), w.level.resets
	} else if blueprint, now = v.before, v.played; v.resets != w.level.resets {
		now = v.before
	}
	(*host)(s).Storing(n.Rec)
	w.put(n, v.slot, now)
	if saved := s.journal[n]; saved != nil && !v.playOnly {
		saved.Put(v.slot, blueprint)
		s.edited[n] = true
		s.rewired = s.rewired || n.Is(store.Instance) && n.Rec.Table().Name(v.slot) == fileProperty
	}
}

// removeStep leaves the subtree linked, so that undo finds its place.
type removeStep struct{ node *node }

func (r removeStep) apply(w *news, forward bool) {
	if !r.node.Released() {
		w.mark(r.node, store.Deleted, forward)
		w.level.network.restart()
	}
}

// addStep brings a linked subtree into being.
type addStep struct {
	node *node
	to   spot
}

func (a addStep) apply(w *news, forward bool) {
	if s := w.level.scene; a.node.Is(store.Undone) && !a.node.Is(store.Spawned) && !a.node.Released() {
		s.unlink(a.node)
		s.insert(a.node, a.to.parent, a.to.next())
	}
	a.node.Mark(store.Undone, !forward)
	removeStep{a.node}.apply(w, !forward)
}

// discard frees what steps that can't be redone have added.
func (s *scene) discard(steps []step) {
	for _, step := range steps {
		if a, ok := step.(addStep); ok {
			s.trash = append(s.trash, a.node)
		}
	}
}

type moveStep struct {
	node     *node
	from, to spot
	wasMoved bool
}

// spot is a place in the tree. It goes by the blueprint's sibling before it,
// since spawned ones don't last.
type spot struct{ parent, after *node }

// spotBefore returns the place before a child, or with nil at the end, as if
// moving were not there.
func spotBefore(parent, child, moving *node) spot {
	after := parent.Last()
	if child != nil {
		after = child.Previous()
	}
	for after != nil && (after == moving || after.Is(store.Spawned|store.Undone)) {
		after = after.Previous()
	}
	return spot{parent, after}
}

func (p spot) next() *node {
	if p.after != nil {
		return p.after.Next
	}
	return p.parent.First
}

func (m moveStep) apply(w *news, forward bool) {
	s, to := w.level.scene, m.to
	if !forward {
		to = m.from
	}
	for n := range m.node.Walk(notCurrent) {
		w.note(n) // play may have removed one of the two parents
	}
	s.unlink(m.node)
	s.insert(m.node, to.parent, to.next())
	s.moved[m.node] = forward || m.wasMoved
	w.moved = append(w.moved, m.node)
	w.level.network.restart()
}
