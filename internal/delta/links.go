package delta

import (
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// A reference's text may mean another object in the level that reads it: after a patch, or on a
// client that has only some of the objects. So a link names the target's own delta, by a label.

type link struct {
	property string
	label    int
}

// Link says that a property among one delta's changes refers to the object of another.
func (b *Builder) Link(from *Delta, property string, target *Delta) {
	if target.label == 0 {
		b.labels++
		target.label = b.labels
	}
	from.links = append(from.links, link{property, target.label})
}

// Links gathers the two ends of links while deltas are applied. The zero value has none.
type Links struct {
	labelled map[int]*tree.Node
	starts   []linkStart
}

type linkStart struct {
	node *tree.Node
	link
}

// Enter notes the object that a delta has found.
func (k *Links) Enter(n *tree.Node, d *Delta) {
	if d.label != 0 {
		if k.labelled == nil {
			k.labelled = map[int]*tree.Node{}
		}
		k.labelled[d.label] = n
	}
	for _, l := range d.links {
		k.starts = append(k.starts, linkStart{n, l})
	}
}

// Pin pins each wanted property to its object, or clears it if that is gone.
func (k *Links) Pin(l Level, b *tree.Batch, pins *refs.Pins, wanted func(*tree.Node, store.Slot) bool) {
	for _, start := range k.starts {
		n, target := start.node, k.labelled[start.label]
		slot, known := n.Rec.Table().Lookup(start.property)
		if !known || n.Rec.Own(slot).State != store.Present || slot <= store.TemplateSlot || !wanted(n, slot) {
			continue
		}
		if target == nil || !tree.Current.Has(target) {
			b.Put(n, slot, store.Given(""))
			continue
		}
		aim := refs.Aim{Ref: refs.Ref{From: n, Slot: slot, State: tree.Current}, Target: target}
		text, needed := l.Loader.Refs().Respell(aim)
		if !needed {
			text = n.Rec.Own(slot).Text
		}
		pins.Repin(refs.Respelling{Aim: aim, Text: text})
		b.Put(n, slot, store.Given(text))
		n.Rec.Push([]string{n.Rec.Table().Name(slot)}) // the same text may have given another object
	}
}
