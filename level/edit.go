package level

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/store"
)

// Edit is a transaction under way; see [Blueprint.Edit]. Its changes can be read
// at once. Changes to an object that play spawned last only as long as it does.
//
// An edit keeps references right: each property of kind [classdef.Ref] gives the
// same object afterwards as before, and inside a copy the copy's.
type Edit struct {
	level *Level
	news  *news
	steps []step
	over  bool
	// numbers has the last number that a copy was given after each stem of a name.
	numbers map[string]int
	links
}

func (e *Edit) run(change func(*Edit) error) (err error) {
	b, succeeded := &e.level.blueprint, false
	b.editing = true
	defer func() {
		if !succeeded {
			apply(e.steps, e.news, false)
			e.level.scene.discard(e.steps)
		}
		b.editing, e.over = false, true
	}()
	if err = change(e); err == nil {
		e.relink()
		succeeded = true
	}
	return err
}

func (e *Edit) do(s step) {
	apply([]step{s}, e.news, true)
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
	if other, ok := value.(Object); ok {
		target, err := e.node(other)
		if err != nil {
			return err
		}
		return e.setLink(n, property, target)
	}
	slot, text, err := n.Rec.Prepare(property, value)
	if err == nil && n.Is(store.Instance) && n.Rec.Table().Name(slot) == fileProperty {
		err = e.level.scene.vetPrefab(n, text)
	}
	if err == nil {
		e.change(n, slot, store.Given(text))
	}
	return err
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
	if e.level.scene.blueprintOf(n).Own(slot).State == store.Present {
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
	if slot == store.NameSlot {
		e.watchLinks()
	}
	e.news.touching(n)
	playOnly := n.Rec.Table().Flags(slot)&classdef.Transient != 0
	if n.Rec.Own(slot) != o || !playOnly && e.level.scene.blueprintOf(n).Own(slot) != o {
		e.do(&valueStep{node: n, slot: slot, after: o, playOnly: playOnly})
		e.watchLink(n, slot)
	}
}

// Spawn is like [Level.Spawn], but refuses a value for a read-only property.
func (e *Edit) Spawn(parent Object, class string, values Values) (Object, error) {
	if _, err := e.node(e.level.Root()); err != nil {
		return nil, err
	}
	p, n, err := e.level.create(parent, class, values)
	if err != nil {
		return nil, err
	}
	for name := range values {
		if err := writable(n, name); err != nil {
			return nil, err
		}
	}
	e.watchLinks()
	e.add(n, p, nil)
	e.watchLinksBelow(n)
	return objectOf(n), nil
}

// add links a new subtree before a child, or with nil as the last.
func (e *Edit) add(n, parent, before *node) {
	s := e.level.scene
	played := !in(parent, store.Spawned)
	to := spotBefore(parent, before, nil)
	if !played {
		before = to.next()
	}
	n.Mark(store.Deleted, true)
	s.link(n, parent, before)
	if played {
		s.mark(n, store.Spawned, true)
	}
	for below := range n.Walk(0) {
		below.Rec.PushAll()
	}
	e.do(addStep{n, to})
}

// Remove removes an object and all below it.
func (e *Edit) Remove(o Object) error {
	n, err := e.branch(o)
	if err == nil {
		e.do(removeStep{n})
	}
	return err
}

// branch returns the node of an object that is about to be removed, moved or copied.
func (e *Edit) branch(o Object) (*node, error) {
	if _, err := e.node(o); err != nil {
		return nil, err
	}
	e.watchLinks()
	return e.level.removable(o)
}

// loose is branch for an object that must be the level's own.
func (e *Edit) loose(o Object, verb string) (*node, error) {
	n, err := e.branch(o)
	switch {
	case err != nil:
		return nil, err
	case n.Is(store.Inner):
		return nil, fmt.Errorf("an object of a prefab can be %s only in the prefab's own file", verb)
	case !in(n, store.Spawned):
		return nil, fmt.Errorf("an object that play spawned is not in the blueprint, and can't be %s", verb)
	}
	return n, nil
}

// Move makes an object a child of parent, or with nil of the root. It goes before
// another child, or with nil last.
func (e *Edit) Move(o, parent, before Object) error {
	n, err := e.loose(o, "moved")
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
	s := e.level.scene
	switch {
	case p.Under(n):
		return errors.New("an object can't be moved into itself")
	case !in(p, store.Spawned):
		return errors.New("the new parent was spawned by play, and is not in the blueprint")
	case next != nil && (next.Parent != p || next.Is(store.Inner)):
		return errors.New("an object can be placed only before one of the new parent's own children")
	}
	if err := s.fits(n, p, false); err != nil {
		return err
	}
	if from, to := spotBefore(n.Parent, n, n), spotBefore(p, next, n); from != to {
		e.do(moveStep{n, from, to, s.moved[n]})
	}
	return nil
}
