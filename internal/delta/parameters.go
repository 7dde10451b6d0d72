package delta

import (
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// An instance may have any property, so a value for a parameter that is gone would look like
// one that never was for any. A save game therefore says which of its values are for parameters.

// noteParameters follows the setting of a delta's changes.
func (d *Delta) noteParameters(n *tree.Node) {
	for _, c := range d.Changes {
		if c.State == store.Present && prefab.HasParameter(n, c.Name) {
			d.parameters = append(d.parameters, c.Name)
		}
	}
}

// skipLostParameters takes back the values for parameters that an instance's prefab no longer has.
func (a *applier) skipLostParameters(n *tree.Node, d *Delta) {
	for _, c := range d.Changes {
		if !slices.Contains(d.parameters, c.Name) || prefab.HasParameter(n, c.Name) {
			continue
		}
		t := n.Rec.Table()
		if slot, known := t.Lookup(c.Name); known && !t.Declares(slot) && n.Rec.Own(slot) == c.Override { // or else it has been reported
			a.batch.Put(n, slot, a.level.Tree.BeforePlay(n).Own(slot))
			a.skip(d, diag.UnknownProperty, prefab.LostParameter(n, c.Name))
		}
	}
}
