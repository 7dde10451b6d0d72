package level

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Edit is a transaction under way; see [Blueprint.Edit]. Its changes can be read
// at once. Changes to an object that play spawned last only as long as it does.
//
// An edit keeps references right: each property of kind [classdef.Ref] gives the
// same object afterwards as before, and inside a copy the copy's.
type Edit struct {
	level      *Level
	batch      *tree.Batch
	steps      history.Edit
	references *refs.Watch
	over       bool
	// numbers has the last number that a copy was given after each stem of a name.
	numbers map[string]int
}

// run takes every step back if change fails or panics.
func (e *Edit) run(change func(*Edit) error) error {
	b, succeeded := &e.level.blueprint, false
	b.editing = true
	defer func() {
		if !succeeded {
			e.steps.Abandon(e.batch)
		}
		b.editing = false
		e.over = true
	}()
	if err := change(e); err != nil {
		return err
	}
	e.respellReferences()
	if err := e.vet(); err != nil {
		return err
	}
	succeeded = true
	return nil
}

// respellReferences rewrites each reference that no longer gives its object.
func (e *Edit) respellReferences() {
	for outdated := range e.references.Respellings() {
		scope := history.CurrentOnly
		if outdated.State == tree.Blueprint {
			scope = history.UnlessPlayed
		}
		n, slot := prefab.Holder(e.level.tree, outdated.From, outdated.Slot, outdated.State)
		e.do(history.Set(n, slot, store.Given(outdated.Text), scope))
	}
}

func (e *Edit) do(s history.Step) {
	s.Do(e.batch)
	e.steps = append(e.steps, s)
}

func (e *Edit) node(o Object) (*node, error) {
	if e.over {
		return nil, errors.New("the edit is over")
	}
	return e.level.nodeOf(o)
}

func (e *Edit) changeable(o Object, property string) (*node, error) {
	n, err := e.node(o)
	if err == nil && n.Rec.Busy() {
		err = n.Rec.Blame(property, store.ErrInHook)
	}
	if err == nil {
		err = e.level.loader.VetEdit(n, property)
	}
	if err == nil {
		err = e.vetItem(n, property)
	}
	if err != nil {
		return nil, err
	}
	return n, writable(n, property)
}

// Set is like bag.Bag.Set, but refuses a read-only property. Setting "name"
// renames the object, and setting "template" changes its template. A transient
// or temporary property changes only in the current state, the latter for good.
func (e *Edit) Set(o Object, property string, value any) error {
	n, err := e.changeable(o, property)
	if err != nil {
		return err
	}
	if n.Rec.Temporary(property) != nil {
		return o.Properties().Set(property, value)
	}
	if value == nil {
		return n.Rec.Blame(property, errors.New(`nil is not a value in an edit; "" clears a reference`))
	}
	if other, ok := value.(Object); ok && !isNil(other) && e.level.catalogueOf(n.Rec, property) != nil {
		value = recordOf(other)
	} else if ok {
		target, err := e.node(other)
		if err != nil {
			return err
		}
		return e.setReference(n, property, target)
	}
	if objects, ok := value.([]Object); ok {
		if value, err = e.listed(n, objects); err != nil {
			return n.Rec.Blame(property, err)
		}
	}
	if isWhole, err := e.setItems(n, property, value); isWhole {
		return err
	}
	slot, text, err := n.Rec.Prepare(property, value)
	if err != nil {
		return err
	}
	return e.give(n, slot, text)
}

// give is [Edit.change] for a text, which it refuses if that rests on an overlay's items.
func (e *Edit) give(n *node, slot store.Slot, text string) error {
	if n.Rec.Table().IsPart(slot) {
		if _, _, err := e.designedAfter(n, store.Change{Slot: slot, Override: store.Given(text)}); err != nil {
			return err
		}
	}
	e.change(n, slot, store.Given(text))
	return nil
}

// setReference aims a property at an object in both states.
func (e *Edit) setReference(n *node, property string, target *node) error {
	resolver, state := e.level.loader.Refs(), tree.Blueprint
	if tree.FromPlay(n) {
		state = tree.Current
	} else if !state.Has(target) {
		return n.Rec.Blame(property, errRefersToPlay)
	}
	slot, text, err := n.Rec.Prepare(property, resolver.Spell(refs.RefOf(n, property, state), target))
	if err != nil {
		return err
	}
	if err := e.give(n, slot, text); err != nil {
		return err
	}
	aim := refs.Aim{Ref: refs.Ref{From: n, Slot: slot, State: tree.Current}, Target: target}
	if played, needed := resolver.Respell(aim); needed {
		e.do(history.Set(n, slot, store.Given(played), history.CurrentOnly))
	}
	return nil
}

// Unset is like bag.Bag.Unset, on the terms of [Edit.Set].
func (e *Edit) Unset(o Object, property string) error {
	n, err := e.changeable(o, property)
	if err != nil {
		return err
	}
	if n.Rec.Temporary(property) != nil {
		return n.Rec.Unset(property)
	}
	slot, err := n.Rec.Slot(property)
	if err != nil {
		return err
	}
	cleared := n.Rec.Cleared(slot)
	if e.level.tree.Record(n, tree.Blueprint).Own(slot).State == store.Present {
		cleared = store.Override{}
	}
	e.change(n, slot, cleared)
	return nil
}

// Inherit removes all that the level says about a property, so that it is the
// prefab's again even if [Edit.Unset] has hidden that.
func (e *Edit) Inherit(o Object, property string) error {
	n, err := e.changeable(o, property)
	if err != nil {
		return err
	}
	slot, err := n.Rec.Slot(property)
	if err == nil {
		e.change(n, slot, store.Override{})
	}
	return err
}

func (e *Edit) change(n *node, slot store.Slot, o store.Override) {
	e.batch.Touch(n)
	scope, differs := history.CurrentOnly, n.Rec.Own(slot) != o
	if n.Rec.Table().Flags(slot)&classdef.Transient == 0 {
		scope = history.BothStates
		differs = differs || e.level.tree.Record(n, tree.Blueprint).Own(slot) != o
	}
	e.changeConsequences(n, slot, o, scope)
	if differs {
		e.references.BeforeSet(n, slot, o)
		e.do(history.Set(n, slot, o, scope))
	}
	for _, detail := range e.level.details(n.Rec, slot) {
		e.change(n, detail, store.Override{})
	}
}

// Spawn is like [Level.Spawn], but refuses a value for a read-only property.
func (e *Edit) Spawn(parent Object, class string, values Values) (Object, error) {
	if _, err := e.node(e.level.Root()); err != nil {
		return nil, err
	}
	n, p, err := e.level.create(parent, class, values)
	if err != nil {
		return nil, err
	}
	for name := range values {
		if err := writable(n, name); err != nil {
			return nil, err
		}
	}
	if err := e.level.loader.VetEdit(p, ""); err != nil {
		return nil, err
	}
	e.level.stampSpawned(n)
	if err := e.level.complete(n, p); err != nil {
		return nil, err
	}
	e.add(n, p, nil)
	return objectOf(n), nil
}

// add links a new subtree before a child, or with nil as the last.
func (e *Edit) add(n, parent, before *node) {
	at := tree.SpotBefore(parent, before, nil)
	e.references.BeforeAdd(n, at)
	e.do(history.Add(e.level.tree, n, at))
}

// Remove removes an object and all below it.
func (e *Edit) Remove(o Object) error {
	n, err := e.branch(o)
	if err == nil {
		e.references.BeforeRemove(n)
		e.do(history.Remove(n))
	}
	return err
}

// branch returns the node of an object that is about to be removed, moved or copied.
func (e *Edit) branch(o Object) (*node, error) {
	n, err := e.node(o)
	if err == nil {
		err = e.level.loader.VetEdit(n, "")
	}
	if err != nil {
		return nil, err
	}
	return e.level.removable(o)
}

// ownBranch is branch for an object that must be in the level's own file.
func (e *Edit) ownBranch(o Object, verb string) (*node, error) {
	n, err := e.branch(o)
	switch {
	case err != nil:
		return nil, err
	case n.Is(store.Inner):
		return nil, fmt.Errorf("an object of a prefab can be %s only in the prefab's own file", verb)
	case tree.FromPlay(n):
		return nil, fmt.Errorf("an object that play spawned is not in the blueprint, and can't be %s", verb)
	}
	return n, nil
}

// Move makes an object a child of parent, or with nil of the root. It goes before
// another child, or with nil last.
func (e *Edit) Move(o, parent, before Object) error {
	n, err := e.ownBranch(o, "moved")
	if err != nil {
		return err
	}
	p, err := e.node(cmp.Or(parent, e.level.Root()))
	if err != nil {
		return err
	}
	var next *node
	if before != nil {
		if next, err = e.node(before); err != nil {
			return err
		}
	}
	switch {
	case p.Under(n):
		return errors.New("an object can't be moved into itself")
	case tree.FromPlay(p):
		return errors.New("the new parent was spawned by play, and is not in the blueprint")
	case next != nil && (next.Parent != p || next.Is(store.Inner)):
		return errors.New("an object can be placed only before one of the new parent's own children")
	}
	if err := cmp.Or(e.level.loader.VetEdit(p, ""), e.level.loader.Fits(n, p)); err != nil {
		return err
	}
	if to := tree.SpotBefore(p, next, n); to != tree.SpotBefore(n.Parent, n, n) {
		e.references.BeforeMove(n, p)
		e.do(history.Move(n, to))
	}
	return nil
}
