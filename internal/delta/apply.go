package delta

import (
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Rules are what differs between applying a save game and applying an update.
type Rules interface {
	// Find returns the object that a child's delta is about. It returns nil without
	// an error for a spawned one that isn't here. If the parent was lost, the
	// nearest ancestor that was found stands for it.
	Find(parent *tree.Node, d *Delta) (*tree.Node, error)
	// Enter is called for each object before its delta is applied. Created is true if
	// it, or the instance that it is in, has just been made.
	Enter(n *tree.Node, d *Delta, created bool)
	// Refuses returns why a slot may no longer be stored, or nil.
	Refuses(t *store.Table, slot store.Slot) error
	// Takes reports whether a sound value is put into an object that is in the tree.
	Takes(n *tree.Node, d *Delta, slot store.Slot, created bool) bool
}

// Apply puts a tree of deltas into the current state, and returns warnings about
// what doesn't fit and was skipped.
func Apply(l Level, b *tree.Batch, root *Delta, rules Rules) diag.List {
	a := applier{level: l, batch: b, rules: rules}
	a.object(l.Tree.Root(), root, false)
	return a.problems.List()
}

type applier struct {
	level    Level
	batch    *tree.Batch
	rules    Rules
	problems report.Collector
}

func (a *applier) skip(d *Delta, code diag.Code, err error) {
	a.problems.Addf(d.pos, diag.Warning, code, "%v; what was stored for it is skipped", err)
}

func (a *applier) object(n *tree.Node, d *Delta, created bool) {
	if d.Removed && n.Parent != nil && !n.Is(store.Removed) {
		a.batch.Mark(n, store.Removed, true)
	}
	a.rules.Enter(n, d, created)
	if created {
		d.tellOrigin(a.level.Tree, n)
	}
	if madeWithItsValues := d.Spawn && created; !madeWithItsValues {
		if created {
			d.unpack(n, func(slot store.Slot, o store.Override) { a.batch.Put(n, slot, o) })
		}
		a.putTaken(n, d, created)
	}
	a.skipLostParameters(n, d)
	for _, child := range d.Children {
		a.child(n, child, created)
	}
}

// putTaken makes those of a delta's changes that the rules take.
func (a *applier) putTaken(n *tree.Node, d *Delta, created bool) {
	var parts []store.Change
	a.eachSound(n, d, func(slot store.Slot, o store.Override) {
		switch {
		case !a.rules.Takes(n, d, slot, created):
		case n.Rec.Table().IsPart(slot):
			parts = append(parts, store.Change{Slot: slot, Override: o})
		default:
			a.batch.Put(n, slot, o)
		}
	})
	a.batch.PutParts(n, parts)
}

func (a *applier) child(parent *tree.Node, d *Delta, created bool) {
	n, err := a.rules.Find(parent, d)
	switch {
	case err != nil:
		a.lost(parent, d, err)
	case n != nil:
		a.object(n, d, created)
	case d.Spawn:
		if n, err := a.spawn(parent, d); err != nil {
			a.skip(d, diag.UnknownClass, err)
			a.rescue(parent, d)
		} else {
			a.object(n, d, true)
		}
	}
}

// lost reports a delta whose object wasn't found. With sketches, those below it may be all
// the same, and a group that had nothing stored for itself is then no loss. Travellers go to
// above, the nearest ancestor that was found, since no file could give them back.
func (a *applier) lost(above *tree.Node, d *Delta, err error) {
	isSpawn := func(child *Delta) bool { return child.Spawn && !child.isTraveller() }
	if d.sketch == nil || d.Removed || d.label != 0 || len(d.Changes) > 0 || slices.ContainsFunc(d.Children, isSpawn) {
		a.skip(d, diag.UnknownObject, err)
	}
	for _, child := range d.Children {
		if child.sketch != nil || child.isTraveller() {
			a.child(above, child, false)
		}
	}
}

// rescue gives the travellers below an object that can't be spawned to its parent. What is
// below a traveller is its own, and goes with it.
func (a *applier) rescue(parent *tree.Node, d *Delta) {
	if d.travelled {
		return
	}
	for _, child := range d.Children {
		if child.isTraveller() {
			a.child(parent, child, false)
		} else {
			a.rescue(parent, child)
		}
	}
}

func (a *applier) spawn(parent *tree.Node, d *Delta) (*tree.Node, error) {
	loader := a.level.Loader
	newObject := loader.NewObject
	if d.travelled {
		newObject = loader.NewTraveller
	}
	n, err := newObject(d.Class)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(d.Changes, func(c store.Named) bool { return c.Name == prefab.FileAttr }); i >= 0 {
		loader.LearnParameters(n, d.Changes[i].Text)
	}
	d.unpack(n, n.Rec.Put)
	a.eachSound(n, d, n.Rec.Put)
	if err := loader.Expand(n); err != nil {
		return nil, err
	}
	if err := loader.Fits(n, parent); err != nil {
		return nil, err
	}
	a.batch.Spawn(n, parent)
	return n, nil
}

// eachSound calls put with each of a delta's changes that still fits the object.
func (a *applier) eachSound(n *tree.Node, d *Delta, put func(store.Slot, store.Override)) {
	count := 0
	for range n.Rec.Overrides() {
		count++
	}
	for _, c := range d.Changes {
		count++
		if count >= xmlsrc.MaxAttrs {
			a.skip(d, diag.Limit, fmt.Errorf("an object has more than the limit of %d values", xmlsrc.MaxAttrs))
			return
		}
		slot, known := a.slotFor(n, d, c.Name)
		if !known {
			if c.State == store.Present {
				a.skip(d, diag.UnknownProperty, n.Rec.Table().Unknown(c.Name))
			}
			continue
		}
		switch err := a.rules.Refuses(n.Rec.Table(), slot); {
		case err != nil:
			a.skip(d, diag.Unused, n.Rec.Blame(c.Name, err))
		case c.State == store.Masked && !n.Is(store.Inner):
			put(slot, store.Override{})
		case c.State != store.Present || a.suits(n, d, slot, c.Text):
			put(slot, c.Override)
		}
	}
}

// slotFor returns the slot of a property that the object has or can take.
func (a *applier) slotFor(n *tree.Node, d *Delta, name string) (store.Slot, bool) {
	t := n.Rec.Table()
	needsNoDeclaration := name == prefab.FileAttr && prefab.IsInstance(n.Class()) || d.Spawn && a.level.Loader.IsBuiltin(name)
	if name != "" && (t.Open || t.Class.Property(name) != nil || store.IsIdentity(name) || needsNoDeclaration) {
		return t.Intern(name), true
	}
	slot, known := t.Lookup(name)
	_, has := n.Rec.Stored(slot)
	return slot, known && (has || t.Takes(slot))
}

// suits reports a text that the property's declaration doesn't allow. One that can be
// read all the same, such as a number out of range, is kept.
func (a *applier) suits(n *tree.Node, d *Delta, slot store.Slot, text string) bool {
	t := n.Rec.Table()
	if slot == store.TemplateSlot && text != "" && a.level.Loader.Templates().Find(text) == nil {
		a.skip(d, diag.UnknownTemplate, fmt.Errorf("unknown template %s", report.Quote(text)))
		return false
	}
	err := t.Property(slot).Check(text)
	if err == nil {
		err = t.Host.Vet(n.Rec, slot, text)
	}
	if e, ok := errors.AsType[*classdef.ValueError](err); ok && e.Usable {
		a.problems.Addf(d.pos, diag.Warning, diag.BadValue, "%v", n.Rec.Blame(t.Name(slot), err))
	} else if err != nil {
		a.skip(d, diag.BadValue, n.Rec.Blame(t.Name(slot), err))
		return false
	}
	return true
}
