package level

import (
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// setItems sets a whole list or map of records. It returns false for any other value.
func (e *Edit) setItems(n *node, property string, value any) (bool, error) {
	changes, err := n.Rec.PrepareItems(property, value)
	for _, c := range changes {
		e.change(n, c.Slot, c.Override)
	}
	return changes != nil || err != nil, err
}

// changeConsequences precedes a change of a part of a list or a map. Play may have given
// that other items than the blueprint has, so each state has its own consequences.
func (e *Edit) changeConsequences(n *node, slot store.Slot, o store.Override, scope history.Scope) {
	if !n.Rec.Table().IsPart(slot) {
		return
	}
	apply := func(from *store.Record, scope history.Scope) {
		for other, with := range from.Consequences(slot, o) {
			e.references.BeforeSet(n, other, with)
			e.do(history.Set(n, other, with, scope))
		}
	}
	if scope == history.BothStates {
		apply(e.level.tree.Record(n, tree.Blueprint), history.UnlessPlayed)
	}
	apply(n.Rec, history.CurrentOnly)
}
