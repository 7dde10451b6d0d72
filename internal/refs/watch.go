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
	// stale has the references whose trails were out of date before the edit.
	stale map[Ref]bool
	// changed has the objects whose values the edit has set, and their ancestors. Described
	// has the words of trails that have been noted.
	changed   map[*tree.Node]bool
	described map[string]bool
}

// Watch starts an edit. References that are pinned in the current state are left to their pins.
func (x *Index) Watch(pins *Pins) *Watch {
	return &Watch{
		index: x, pins: pins, targets: map[Ref]*tree.Node{}, stale: map[Ref]bool{},
		changed: map[*tree.Node]bool{}, described: map[string]bool{},
	}
}

// BeforeSet precedes a change of an override.
func (w *Watch) BeforeSet(n *tree.Node, slot store.Slot, o store.Override) {
	w.noteTrails(n)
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
				clear(w.described)
			}
		}
	}
}

// BeforeAdd precedes the linking of a new subtree.
func (w *Watch) BeforeAdd(top *tree.Node, at tree.Spot) {
	// A last child shifts nobody's place. Only in an instance can it answer for an
	// address that was meant for the level around it.
	inInstance := at.Parent.Is(store.Instance) || tree.Home(at.Parent).Is(store.Instance)
	w.noteTrails(at.Parent)
	w.noteSubtree(top, at.Next() != nil || inInstance)
}

// BeforeRemove precedes the removal of a subtree.
func (w *Watch) BeforeRemove(top *tree.Node) {
	w.noteTrails(top.Parent)
	w.noteSubtree(top, true)
}

// BeforeMove precedes the move of a subtree to a parent.
func (w *Watch) BeforeMove(top, parent *tree.Node) {
	w.BeforeRemove(top)
	w.noteTrails(parent)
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

// Respellings yields each reference that no longer gives its object. The loop must store
// the text before it goes on.
func (w *Watch) Respellings() iter.Seq[Respelling] {
	return func(yield func(Respelling) bool) {
		// A new name in a reference is a new value of its object, which a trail may describe.
		// The blueprint comes first, since mending that mostly mends the current state too.
		for _, state := range []tree.State{tree.Blueprint, tree.Blueprint, tree.Current} {
			list := w.outdated(state)
			for _, r := range list {
				w.noteTrails(r.From)
			}
			for _, r := range list {
				if !yield(r) {
					return
				}
			}
		}
	}
}

func (w *Watch) outdated(state tree.State) []Respelling {
	var list []Respelling
	resolver, seen := w.index.resolver, map[Ref]bool{}
	for _, ref := range w.order {
		aim := Aim{Ref: ref, Target: w.targets[ref], NamesakeWillDo: true}
		if aim.Target == nil || ref.State != state || seen[ref] {
			continue
		}
		seen[ref] = true
		text, needed := resolver.Respell(aim)
		// A trail that someone else's change had outdated waits until its object is edited.
		isOurs := !w.stale[ref] || w.changed[aim.Target]
		if !needed && isOurs && state.Has(ref.From) && state.Has(aim.Target) && resolver.isStale(ref) {
			text, needed = resolver.Spell(ref, aim.Target), true
		}
		if needed {
			list = append(list, Respelling{aim, text})
		}
	}
	return list
}

// noteSubtree notes the references that could lead into a subtree: by any name in it,
// or by the class of its top.
func (w *Watch) noteSubtree(top *tree.Node, placesShift bool) {
	w.noteMentions(top.Class(), placesShift)
	for n := range tree.Either.Walk(top) {
		w.noteNames(n)
		w.noteOnce(byPresence + n.Class())
	}
}

// noteTrails notes the references whose trails may describe an object, or a group around it.
func (w *Watch) noteTrails(n *tree.Node) {
	for ; n != nil && n.Parent != nil; n = n.Parent {
		w.changed[n] = true
		w.noteOnce(byValues + n.Class())
	}
}

func (w *Watch) noteOnce(word string) {
	if !w.described[word] {
		w.described[word] = true
		w.noteMentions(word, false)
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
			if _, found := w.index.resolver.Follow(ref); len(found) == 1 {
				target = found[0]
			}
			w.aim(ref, target)
			w.stale[ref] = target != nil && w.index.resolver.isStale(ref)
		}
	}
}

func (w *Watch) aim(ref Ref, target *tree.Node) {
	w.targets[ref] = target
	w.order = append(w.order, ref)
}
