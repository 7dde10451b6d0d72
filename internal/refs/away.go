package refs

import (
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Held returns the node that a pinned reference is on, though that be out of the current
// state. It returns nil if there is no pin, or if the object has left the level for good.
func (p *Pins) Held(ref Ref) *tree.Node {
	r := ref.From.Rec
	if held, pinned := p.byRecord[r][r.Table().Name(ref.Slot)]; pinned && r.Own(ref.Slot) == store.Given(held.text) {
		return held.target.Node()
	}
	return nil
}

// Target returns the object that a property is pinned to, wherever that is now, or nil.
func (p *Pins) Target(r *store.Record, property string) *store.Record {
	slot, known := r.Table().Lookup(property)
	if held, pinned := p.byRecord[r][property]; known && pinned && r.Own(slot) == store.Given(held.text) {
		return held.target
	}
	return nil
}

// ToTransient returns an empty text for each reference that is saved, and is pinned to an
// object that never is.
func (p *Pins) ToTransient(t *tree.Tree) []Respelling {
	var list []Respelling
	for r := range p.byRecord {
		for _, aim := range p.Of(r) {
			if t.InTransient(p.Held(aim.Ref)) && !t.InTransient(aim.From) {
				list = append(list, Respelling{Aim: aim})
			}
		}
	}
	return list
}

// replace leaves the pins on a record that goes to another level on the one that takes its place.
func (p *Pins) replace(former, r *store.Record) {
	delete(p.byRecord, former)
	for _, pins := range p.byRecord {
		for property, held := range pins {
			if held.target == former {
				pins[property] = pin{held.text, r}
			}
		}
	}
}
