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

// planLinks notes the references among the travellers, and clears the others, since in the new
// level the same text might give another object. One that a template, the class or a travelling
// prefab supplies is left to mean what it will there, unless it meant a traveller that play has removed.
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
	ref := refs.Ref{From: n, Slot: slot, State: tree.Current}
	text, found := p.from.Loader.Refs().Follow(ref)
	if !pinned && len(found) == 1 {
		aim.Target = found[0]
	}
	if target := p.standIns[aim.Target]; target != nil {
		p.links = append(p.links, link{standIn, target, property})
		return
	}
	if text == "" {
		return
	}
	there := standIn.Rec.Table().Intern(property)
	if standIn.Rec.Own(there).State == store.Present || aim.Target == nil && p.meantRemovedTraveller(ref, text) {
		standIn.Rec.Put(there, store.Given(""))
	}
}

// meantRemovedTraveller reports whether a text would give an object below the travellers, had
// play not removed that.
func (p *Plan) meantRemovedTraveller(ref refs.Ref, text string) bool {
	ref.State = tree.Either
	return slices.ContainsFunc(p.from.Loader.Refs().Find(ref, text), func(meant *tree.Node) bool {
		return slices.ContainsFunc(p.tops, meant.Under)
	})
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
