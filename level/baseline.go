package level

import (
	"iter"
	"slices"

	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/store"
)

// savedPlay is how a level that was saved with its current state differs from
// its blueprint.
type savedPlay struct {
	values map[*store.Record][]deltaValue
	// present says of spawned and removed objects whether the file has them.
	present map[*store.Record]bool
}

func (s *scene) playSoFar() *savedPlay {
	p := &savedPlay{map[*store.Record][]deltaValue{}, map[*store.Record]bool{}}
	for _, n := range s.playedWith() {
		p.values[n.Rec], p.present[n.Rec] = s.playedValues(n, isSaved), !n.Is(store.Removed)
	}
	return p
}

func isSaved(t *store.Table, slot store.Slot) bool { return t.Flags(slot)&unsaved == 0 }

// baseline is the state that a changed file descends from: the blueprint, or
// what Level.Save wrote. What differs from it is play, which a reload carries over.
type baseline struct {
	*scene
	saved *savedPlay
}

func (b baseline) has(n *node) bool {
	if b.saved != nil && !n.Is(store.Deleted) {
		if present, known := b.saved.present[n.Rec]; known {
			return present
		}
	}
	return !n.Is(notBlueprint)
}

func (b baseline) children(n *node) []*node {
	return slices.DeleteFunc(slices.Collect(n.Children(store.Deleted)), func(child *node) bool { return !b.has(child) })
}

func (b baseline) values(n *node) *store.Record {
	r := b.origin(n)
	if b.saved != nil && len(b.saved.values[n.Rec]) > 0 {
		r = r.Snapshot()
		for _, v := range b.saved.values[n.Rec] {
			r.Put(r.Table().Intern(v.name), v.Override)
		}
	}
	return r
}

func (b baseline) item(n *node) match.Item {
	r := b.values(n)
	item := match.Item{Class: n.Class()}
	item.Name, _ = r.Stored(store.NameSlot)
	for slot, text := range authored(r) {
		item.Values = append(item.Values, match.Hash(r.Table().Name(slot), text))
	}
	return item
}

// authored yields the values that stand on an object's own element, in the level
// or in its prefab.
func authored(r *store.Record) iter.Seq2[store.Slot, string] {
	return func(yield func(store.Slot, string) bool) {
		if r.Shape().Base == nil {
			for slot, o := range r.Overrides() {
				if o.State == store.Present && !yield(slot, o.Text) {
					return
				}
			}
			return
		}
		for slot := range r.Slots() {
			_, inherited := r.Shape().BaseText(slot)
			if own := r.Own(slot).State; own == store.Present || own == store.Absent && inherited {
				if text, _ := r.Stored(slot); !yield(slot, text) {
					return
				}
			}
		}
	}
}

// played yields the overrides in which a record differs from its blueprint, or
// with nil all that it has.
func played(r, blueprint *store.Record) iter.Seq2[store.Slot, store.Override] {
	return func(yield func(store.Slot, store.Override) bool) {
		if r == blueprint {
			return
		}
		if blueprint == nil {
			blueprint = new(store.Record)
		}
		for slot, o := range r.Overrides() {
			if blueprint.Own(slot) != o && !yield(slot, o) {
				return
			}
		}
		for slot := range blueprint.Overrides() {
			if r.Own(slot).State == store.Absent && !yield(slot, store.Override{}) {
				return
			}
		}
	}
}
