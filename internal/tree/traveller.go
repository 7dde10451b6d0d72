package tree

import "github.com/propbag/propbag/internal/store"

// Traveller is what a tree knows of an object that has come from another level.
type Traveller struct {
	// Fixed has the read-only and transient values that its first level's file gave it.
	Fixed []store.Named
}

// Traveller returns nil for an object that has not travelled.
func (t *Tree) Traveller(n *Node) *Traveller { return t.travellers[n] }

// MakeTraveller says that a node's object has come from another level.
func (t *Tree) MakeTraveller(n *Node, traveller *Traveller) { t.travellers[n] = traveller }

// Replace gives a node another record with the same values, so that its own can leave.
func (t *Tree) Replace(n *Node, r *store.Record) {
	former := n.Rec
	r.Adopt(former)
	n.Hold(r)
	r.PushAll()
	t.tell(Event{Kind: Replaced, Node: n, Former: former})
}

// Inherit gives a node, before it is marked Removed, what another tree knows of the node that
// it succeeds: whether that is transient, streamed out, or a traveller.
func (t *Tree) Inherit(n *Node, from *Tree, former *Node) {
	if from.transient[former] {
		t.transient[n] = true
	}
	if from.streamedOut[former] {
		t.streamedOut[n] = true
	}
	if traveller := from.travellers[former]; traveller != nil && FromPlay(n) {
		t.travellers[n] = traveller
	}
}
