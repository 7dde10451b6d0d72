package replica

import (
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// This file puts into an update what has changed in its view.

// addArrivals adds the objects that have become relevant, with all that play has done to them.
func (u *outgoing) addArrivals() {
	for _, n := range u.view.arrivals {
		if !tree.Current.Has(n) { // a listener has removed it
			continue
		}
		switch top := spawnedAbove(n); {
		case top == n:
			u.addSpawn(n)
			u.markWhole(n, n.First != nil)
		case top == nil:
			u.addPlayed(n, isReplicated)
			u.markWhole(n, true)
		case u.view.hasShown(u.log.object(top.Rec), u.since): // or else it is part of that spawn
			u.addPlayed(n, isSentWithSpawn)
			u.addInner(n)
			u.markWhole(n, true)
		}
		for child := range n.Children(store.Spawned) {
			if tree.RemovedInPlay(child) || !tree.Current.Skips(child) && !u.sees(child) {
				u.deltaOf(child).Removed = true
			}
		}
	}
}

// markWhole is needed wherever the client may have an earlier state of an object or its children.
// A repeated spawn takes back the values of its own object anyway.
func (u *outgoing) markWhole(n *tree.Node, needed bool) {
	if needed {
		u.deltaOf(n).Whole, u.needsVersion2 = true, true
	}
}

// spawnedAbove returns the nearest object that play has spawned, from n upwards, or nil.
func spawnedAbove(n *tree.Node) *tree.Node {
	for n != nil && !n.Is(store.Spawned) {
		n = n.Parent
	}
	return n
}

// addDepartures removes the objects that have ceased to be relevant. A whole update starts from what
// files have, and so names all that they would bring.
func (u *outgoing) addDepartures() {
	for _, n := range u.view.departures {
		switch {
		case !tree.Current.Has(n):
		case !n.Is(store.Spawned):
			u.deltaOf(n).Removed = true
		case !u.isWhole() && u.log.hasID(n):
			u.addGrave(u.log.idOf(n))
		}
	}
}

// addTurnedReferences sends a reference again when its target has come or gone.
func (u *outgoing) addTurnedReferences() {
	for key, target := range u.view.references {
		if u.log.byRecord[key.from.record] != key.from || u.log.byRecord[target.record] != target {
			delete(u.view.references, key)
			continue
		}
		n := key.from.record.Node()
		if u.view.known(target.seat).at <= u.since || !u.view.hasShown(key.from, u.since) || !tree.Current.Has(n) {
			continue
		}
		slot, known := n.Rec.Table().Lookup(key.property)
		if s := key.from.findStamp(key.property); known && (s == nil || s.at <= u.since) {
			u.addChange(n, u.deltaOf(n), store.Named{Name: key.property, Override: n.Rec.Own(slot)})
		}
	}
}
