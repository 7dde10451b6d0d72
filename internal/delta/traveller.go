package delta

import (
	"slices"

	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// An object that has come from another level has no element in this one's file. So its delta
// carries what a file would have given it, and a spawned object could not have: values that are
// read-only or transient, and those that its class doesn't declare, such as a format's own.

// NoteOrigin says in a delta that has its changes whether its object is transient or has travelled.
func (d *Delta) NoteOrigin(t *tree.Tree, n *tree.Node) {
	d.transient = t.Transient(n)
	traveller := t.Traveller(n)
	if traveller == nil {
		return
	}
	d.travelled, d.carried = true, slices.Clone(traveller.Fixed)
	table := n.Rec.Table()
	var declared []store.Named
	for _, c := range d.Changes {
		if slot, _ := table.Find(c.Name); table.Takes(slot) || c.State != store.Present {
			declared = append(declared, c)
		} else {
			d.carried = append(d.carried, c)
		}
	}
	d.Changes = declared
}

// Withhold takes the secret ones out of the values that [Delta.NoteOrigin] has made a delta carry.
func (d *Delta) Withhold(isSecret func(name string) bool) {
	d.carried = slices.DeleteFunc(d.carried, func(c store.Named) bool { return isSecret(c.Name) })
}

func (d *Delta) isTraveller() bool { return d.Spawn && d.travelled }

// unpack gives a new object what its delta carries.
func (d *Delta) unpack(n *tree.Node, put func(store.Slot, store.Override)) {
	for _, c := range d.carried {
		put(n.Rec.Table().Intern(c.Name), c.Override)
	}
}

// tellOrigin is the reverse of [Delta.NoteOrigin], for a new object that is in the tree.
func (d *Delta) tellOrigin(t *tree.Tree, n *tree.Node) {
	if d.transient && d.Spawn {
		t.MakeTransient(n)
	}
	if d.travelled {
		table := n.Rec.Table()
		isSaved := func(c store.Named) bool { return table.Saved(table.Intern(c.Name)) }
		t.MakeTraveller(n, &tree.Traveller{Fixed: slices.DeleteFunc(slices.Clone(d.carried), isSaved)})
	}
}
