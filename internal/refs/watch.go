package refs

import (
	"iter"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

var bothStates = [...]tree.State{tree.Blueprint, tree.Current}

// Watch keeps references on their targets through one edit. Before each change of
// names or structure it notes what the references give that the change could affect.
type Watch struct {
	index *Index
	pins  *Pins
	// targets has nil for a reference that gave no single object.
	targets map[Ref]*tree.Node
	order   []Ref
}

// Watch starts an edit. References that are pinned in the current state are left to their pins.
func (x *Index) Watch(pins *Pins) *Watch {
	return &Watch{index: x, pins: pins, targets: map[Ref]*tree.Node{}}
}

// BeforeSet precedes a change of an override.
func (w *Watch) BeforeSet(n *tree.Node, slot store.Slot, o store.Override) {
	if slot == store.NameSlot {
		fromPrefab, _ := n.Rec.Shape().BaseText(slot)
		w.noteNames(n)
		w.noteMentions(o.Text, false)
		w.noteMentions(fromPrefab, false)
		return
	}
	// The reference will mean something else, and is meant to.
	t := w.index.tree
	for _, s := range w.index.slots.Of(n.Rec.Table()) {
		for _, state := range bothStates {
			if s == slot || slot == store.TemplateSlot && t.Record(n, state).Own(s).State != store.Present {
				delete(w.targets, Ref{n, s, state})
			}
		}
	}
}

// BeforeAdd precedes the linking of a new subtree.
func (w *Watch) BeforeAdd(top *tree.Node, at tree.Spot) {
	// A last child shifts nobody's place. Only in an instance can it answer for an
	// address that was meant for the level around it.
	inInstance := at.Parent.Is(store.Instance) || tree.Home(at.Parent).Is(store.Instance)
	w.noteSubtree(top, at.Next() != nil || inInstance)
}

// BeforeRemove precedes the removal of a subtree.
func (w *Watch) BeforeRemove(top *tree.Node) { w.noteSubtree(top, true) }

// BeforeMove precedes the move of a subtree.
func (w *Watch) BeforeMove(top *tree.Node) {
	w.noteSubtree(top, true)
	w.noteInside(top)
}

// BeforeCopy precedes the linking of a copy. It aims the copy's references like the
// original's, but inside the copy where those point inside the original.
func (w *Watch) BeforeCopy(top *tree.Node, copies map[*tree.Node]*tree.Node) {
	w.noteInside(top)
	for original := range tree.Blueprint.Walk(top) {
		for _, slot := range w.index.slots.Of(original.Rec.Table()) {
			target := w.targets[Ref{original, slot, tree.Blueprint}]
			if copies[target] != nil {
				target = copies[target]
			}
			for _, state := range bothStates {
				w.aim(Ref{copies[original], slot, state}, target)
			}
		}
	}
}

// Respellings yields each reference that no longer gives its object. The loop should
// store the text before it goes on, since that may mend the other state too.
func (w *Watch) Respellings() iter.Seq[Respelling] {
	return func(yield func(Respelling) bool) {
		for _, ref := range w.order {
			aim := Aim{Ref: ref, Target: w.targets[ref], NamesakeWillDo: true}
			if aim.Target == nil {
				continue
			}
			if text, needed := aim.Respell(w.index.tree); needed && !yield(Respelling{aim, text}) {
				return
			}
		}
	}
}

// noteSubtree notes the references that could lead into a subtree: by any name in it,
// or by the class of its top.
func (w *Watch) noteSubtree(top *tree.Node, placesShift bool) {
	w.noteMentions(top.Class(), placesShift)
	for n := range tree.Either.Walk(top) {
		w.noteNames(n)
	}
}

func (w *Watch) noteNames(n *tree.Node) {
	current, designed := tree.Name(n), w.index.tree.View(tree.Blueprint).Name(n)
	w.noteMentions(current, false)
	if designed != current {
		w.noteMentions(designed, false)
	}
}

func (w *Watch) noteMentions(word string, anyPlace bool) {
	if word == "" {
		return
	}
	for _, n := range w.index.mentioning(word, anyPlace) {
		w.note(n)
	}
}

func (w *Watch) noteInside(top *tree.Node) {
	for n := range tree.Either.Walk(top) {
		w.note(n)
	}
}

// note records what an object's references give, unless that is known from before.
func (w *Watch) note(n *tree.Node) {
	for _, slot := range w.index.slots.Of(n.Rec.Table()) {
		for _, state := range bothStates {
			ref := Ref{n, slot, state}
			if _, known := w.targets[ref]; known || !state.Has(n) {
				continue
			}
			if _, pinned := w.pins.Get(n.Rec, n.Rec.Table().Name(slot)); pinned && state == tree.Current {
				continue
			}
			var target *tree.Node
			if _, found := ref.Follow(w.index.tree); len(found) == 1 {
				target = found[0]
			}
			w.aim(ref, target)
		}
	}
}

func (w *Watch) aim(ref Ref, target *tree.Node) {
	w.targets[ref] = target
	w.order = append(w.order, ref)
}
