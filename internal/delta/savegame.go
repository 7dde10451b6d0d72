package delta

import (
	"errors"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// SaveGameFormat is the format of save games.
var SaveGameFormat = Format{Tag: "savegame", Name: "save game", Version: 1, Indented: true}

// SaveGame returns the text of a save game.
func SaveGame(l Level, pins *refs.Pins) (string, error) {
	b, nodes := NewBuilder(l), l.Tree.InOrder(l.Tree.PlayedWith())
	for _, n := range nodes {
		if tree.RemovedInPlay(n) {
			b.Of(n).Removed = true
		} else if changes := Played(l.Tree, n, (*store.Table).Saved); len(changes) > 0 || n.Is(store.Spawned) {
			d := b.Of(n)
			d.Changes, d.Spawn = changes, n.Is(store.Spawned)
		}
	}
	b.link(nodes, pins)
	return b.Encode(SaveGameFormat)
}

// link records which object each pinned reference gives, since after a patch its
// text may mean another.
func (b *Builder) link(nodes []*tree.Node, pins *refs.Pins) {
	labels := 0
	for _, n := range nodes {
		for _, aim := range pins.Of(n.Rec) {
			d, property := b.deltas[n], n.Rec.Table().Name(aim.Slot)
			if aim.Target == nil || d == nil || !slices.ContainsFunc(d.Changes, func(c store.Named) bool { return c.Name == property }) {
				continue
			}
			target := b.Of(aim.Target)
			if target.label == 0 {
				labels++
				target.label = labels
			}
			d.links = append(d.links, link{property, target.label})
		}
	}
}

// Restore applies a save game to a level that has been rewound, and returns warnings
// about what was skipped.
func Restore(l Level, b *tree.Batch, doc *Document, pins *refs.Pins) diag.List {
	r := &restoring{level: l, labelled: map[int]*tree.Node{}}
	skipped := Apply(l, b, doc.Root, r)
	for _, from := range r.linking {
		for _, link := range from.links {
			r.relink(b, pins, from.node, link)
		}
	}
	return skipped
}

// restoring is the [Rules] of a save game. It gathers the two ends of its links.
type restoring struct {
	level    Level
	labelled map[int]*tree.Node
	linking  []linking
}

type linking struct {
	node  *tree.Node
	links []link
}

func (r *restoring) Find(parent *tree.Node, d *Delta) (*tree.Node, error) {
	if d.Spawn || d.ID != 0 {
		return nil, nil
	}
	return r.level.Identities.Find(parent, d.Identity, r.level.Loader.Table(d.Class))
}

func (r *restoring) Enter(n *tree.Node, d *Delta, _ bool) {
	if d.label != 0 {
		r.labelled[d.label] = n
	}
	if len(d.links) > 0 {
		r.linking = append(r.linking, linking{n, d.links})
	}
}

func (*restoring) Refuses(t *store.Table, slot store.Slot) error {
	if !t.Saved(slot) {
		return errors.New("it is no longer saved")
	}
	return nil
}

func (*restoring) Takes(*tree.Node, *Delta, store.Slot, bool) bool { return true }

// relink pins a linked property to its object, or clears it if that is gone.
func (r *restoring) relink(b *tree.Batch, pins *refs.Pins, n *tree.Node, l link) {
	slot, known := n.Rec.Table().Lookup(l.property)
	if !known || n.Rec.Own(slot).State != store.Present || slot <= store.TemplateSlot {
		return
	}
	target := r.labelled[l.label]
	if target == nil || !tree.Current.Has(target) {
		b.Put(n, slot, store.Given(""))
		return
	}
	aim := refs.Aim{Ref: refs.Ref{From: n, Slot: slot, State: tree.Current}, Target: target}
	text, needed := aim.Respell(r.level.Tree)
	if !needed {
		text = n.Rec.Own(slot).Text
	}
	pins.Repin(refs.Respelling{Aim: aim, Text: text})
	b.Put(n, slot, store.Given(text))
}
