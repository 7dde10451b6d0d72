package level

import (
	"fmt"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// setItems sets a whole list or map of records. It returns false for any other value.
func (e *Edit) setItems(n *node, property string, value any) (bool, error) {
	changes, err := n.Rec.PrepareItems(property, value)
	if changes == nil {
		return err != nil, err
	}
	for _, c := range changes {
		if e.refersToPlay(n, c) {
			return true, n.Rec.Blame(n.Rec.Table().Name(c.Slot), errRefersToPlay)
		}
	}
	e.batch.Touch(n)
	whole, own, err := e.designedAfter(n, changes...)
	if err != nil {
		return true, err
	}
	if own != whole {
		e.setDifferences(n, changes, own)
		return true, nil
	}
	for _, c := range changes {
		e.change(n, c.Slot, c.Override)
	}
	return true, nil
}

// vetItem refuses a part that is of one item in the blueprint, and may be of another in play.
func (e *Edit) vetItem(n *node, property string) error {
	t := n.Rec.Table()
	slot, isPart := t.PartSlot(property)
	if !isPart || t.Flags(slot)&classdef.Transient != 0 {
		return nil
	}
	e.batch.Touch(n)
	if !n.Rec.Displaces(e.level.tree.Record(n, tree.Blueprint), slot) {
		return nil
	}
	list, _ := t.ListOf(slot)
	return n.Rec.Blame(property, fmt.Errorf("play has changed which items %s has; reset first, or set the whole of it", t.Name(list)))
}

// refersToPlay reports whether a change would aim a reference of the blueprint at what play has spawned.
func (e *Edit) refersToPlay(n *node, c store.Change) bool {
	t := n.Rec.Table()
	if c.Text == "" || tree.FromPlay(n) || t.Property(c.Slot).Kind() != classdef.Ref || t.InCatalogue(c.Slot) {
		return false
	}
	found := e.level.loader.Refs().Find(refs.Ref{From: n, Slot: c.Slot, State: tree.Current}, c.Text)
	return len(found) == 1 && tree.FromPlay(found[0])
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
