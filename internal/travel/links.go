package travel

import (
	"slices"

	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// link is a reference from one traveller to another, by their stand-ins.
type link struct {
	from, to *tree.Node
	property string
}

// planLinks notes the references among the travellers, and clears those to objects that stay
// behind, since in the new level the same text might give another. One that gives nothing, or
// that a template or the class supplies, is left to mean what it will there.
func (p *Plan) planLinks() {
	slots, t := refs.Slots{}, p.from.Loader.Tree()
	defer t.ShowStreamedOut()()
	for _, n := range p.order {
		list := slices.Clone(slots.Of(n.Rec.Table()))
		for _, aim := range p.from.Pins.Of(n.Rec) {
			list = append(list, aim.Slot)
		}
		slices.Sort(list)
		for _, slot := range slices.Compact(list) {
			p.planLink(n, slot)
		}
	}
}

func (p *Plan) planLink(n *tree.Node, slot store.Slot) {
	property, standIn := n.Rec.Table().Name(slot), p.standIns[n]
	aim, pinned := p.from.Pins.Get(n.Rec, property)
	if _, found := p.from.Loader.Refs().Follow(refs.Ref{From: n, Slot: slot, State: tree.Current}); !pinned && len(found) == 1 {
		aim.Target = found[0]
	}
	there := standIn.Rec.Table().Intern(property)
	staysBehind := aim.Target != nil && aim.Target.Under(p.from.Loader.Tree().Root()) || aim.Target == nil && pinned
	if target := p.standIns[aim.Target]; target != nil {
		p.links = append(p.links, link{standIn, target, property})
	} else if staysBehind && standIn.Rec.Own(there).State == store.Present {
		standIn.Rec.Put(there, store.Given(""))
	}
}

// relink keeps the references among the travellers on their objects.
func (p *Plan) relink() {
	for _, l := range p.links {
		r := l.from.Rec
		aim := refs.Aim{Ref: refs.RefOf(l.from, l.property, tree.Current), Target: l.to}
		text, needed := p.to.Loader.Refs().Respell(aim)
		if !needed {
			text = r.Own(aim.Slot).Text
		}
		if text != "" { // a prefab's text that still fits stays the prefab's
			p.to.Pins.Repin(refs.Respelling{Aim: aim, Text: text})
			r.Push(r.Store(aim.Slot, store.Given(text)))
		}
	}
}
