package history

import (
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Scope says which states a change of a value goes into.
type Scope uint8

// The scopes.
const (
	BothStates Scope = iota
	CurrentOnly
	// UnlessPlayed is the blueprint, and the current state too where that has the same override.
	UnlessPlayed
	BlueprintOnly
)

// Set returns the step that changes an override.
func Set(n *tree.Node, slot store.Slot, o store.Override, scope Scope) Step {
	return &setValue{node: n, slot: slot, after: o, scope: scope}
}

type setValue struct {
	node  *tree.Node
	slot  store.Slot
	scope Scope
	after store.Override
	// designed and played are the overrides that the two states had before.
	designed, played store.Override
	// resets is the tree's count when the step was done. After another reset, played is out of date.
	resets int
	// addsItem is true if the slot is a member of an item that the blueprint lacked.
	addsItem bool
	// left is, for a part of a list, the current values when the edit was last done or undone. It may be nil.
	left *store.Record
}

func (s *setValue) Do(b *tree.Batch) {
	if s.node.Released() {
		return
	}
	t := b.Tree()
	b.Touch(s.node)
	s.designed = t.Record(s.node, tree.Blueprint).Own(s.slot)
	s.played = s.node.Rec.Own(s.slot)
	s.resets = t.Resets()
	_, wasThere := t.Record(s.node, tree.Blueprint).Stored(s.slot)
	s.addsItem = !wasThere && s.node.Rec.Table().IsPart(s.slot)
	s.put(b, s.after, s.after)
}

func (s *setValue) Undo(b *tree.Batch) {
	if s.node.Released() {
		return
	}
	b.Touch(s.node)
	if s.scope != CurrentOnly && !tree.FromPlay(s.node) {
		// A reload may have brought another value, which redo must give back.
		s.after = b.Tree().Record(s.node, tree.Blueprint).Own(s.slot)
	}
	if s.resets == b.Tree().Resets() && s.scope != UnlessPlayed {
		s.put(b, s.designed, s.played)
	} else {
		s.put(b, s.designed, s.designed)
	}
}

func (s *setValue) Subject() Subject {
	if s.node.Released() {
		return Subject{Verb: Sets}
	}
	return Subject{Verb: Sets, Node: s.node, Property: s.node.Rec.Table().Name(s.slot)}
}

func (s *setValue) put(b *tree.Batch, designed, current store.Override) {
	t, n := b.Tree(), s.node
	isSpared := s.scope == UnlessPlayed && n.Rec.Own(s.slot) != t.Record(n, tree.Blueprint).Own(s.slot)
	if s.scope != BlueprintOnly && !isSpared {
		b.Put(n, s.slot, current)
	}
	if s.scope != CurrentOnly {
		t.Edit(n, s.slot, designed)
	}
}

// Remove returns the step that removes a subtree. That stays linked, so that undo
// finds its place.
func Remove(n *tree.Node) Step { return remove{n} }

type remove struct{ node *tree.Node }

func (s remove) Do(b *tree.Batch)   { markDeleted(b, s.node, true) }
func (s remove) Undo(b *tree.Batch) { markDeleted(b, s.node, false) }

func (s remove) Subject() Subject { return Subject{Verb: Removes, Node: s.node} }

func markDeleted(b *tree.Batch, n *tree.Node, deleted bool) {
	if !n.Released() {
		b.Mark(n, store.Deleted, deleted)
	}
}

// Add links a new subtree, as yet in neither state, and returns the step that brings
// it into being. Below an object that play spawned it goes last, and is play's too.
func Add(t *tree.Tree, n *tree.Node, at tree.Spot) Step {
	n.Mark(store.Deleted, true)
	if tree.FromPlay(at.Parent) {
		t.Spawn(n, at.Parent)
	} else {
		t.Link(n, at.Parent, at.Next())
	}
	tree.PushFields(n)
	return add{n, at}
}

type add struct {
	node *tree.Node
	at   tree.Spot
}

func (a add) Do(b *tree.Batch) {
	if a.node.Released() {
		return
	}
	if a.node.Is(store.Undone) && !a.node.Is(store.Spawned) && canHold(a.at, a.node) {
		b.Tree().Relink(a.node, a.at)
	}
	a.node.Mark(store.Undone, false)
	markDeleted(b, a.node, false)
}

func (a add) Undo(b *tree.Batch) {
	if a.node.Released() {
		return
	}
	a.node.Mark(store.Undone, true)
	markDeleted(b, a.node, true)
}

func (a add) Subject() Subject { return Subject{Verb: Adds, Node: a.node} }

// Move returns the step that gives a subtree another place.
func Move(n *tree.Node, to tree.Spot) Step { return &move{node: n, other: to, away: true} }

// move swaps a node's place for another, each time that it is done or undone.
type move struct {
	node  *tree.Node
	other tree.Spot
	// away is false if the other place is where the node's file has it.
	away bool
}

func (m *move) Do(b *tree.Batch) {
	n := m.node
	if n.Released() || !canHold(m.other, n) {
		return
	}
	here, wasAway := tree.SpotBefore(n.Parent, n, n), b.Tree().Moved(n)
	b.Move(n, m.other, m.away)
	m.other, m.away = here, wasAway
}

func (m *move) Undo(b *tree.Batch) { m.Do(b) }
func (m *move) Subject() Subject   { return Subject{Verb: Moves, Node: m.node} }

// canHold is false if a spot's parent is gone, or if a reload has put that inside the node.
func canHold(at tree.Spot, n *tree.Node) bool { return !at.Parent.Released() && !at.Parent.Under(n) }
