package level

import (
	"errors"
	"fmt"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// applier puts a tree of deltas into the current state, and reports what doesn't fit.
type applier struct {
	*scene
	news     *news
	problems report.Collector
	// update is nil for a save game.
	update *incoming
	// labelled and linking are the two ends of a save game's links.
	labelled map[int]*node
	linking  []linking
}

type linking struct {
	node  *node
	delta *delta
}

func (a *applier) skip(d *delta, code diag.Code, err error) {
	a.problems.Addf(d.pos, diag.Warning, code, "%v; what was stored for it is skipped", err)
}

// object applies a delta to its node. Fresh is true if that was just created.
func (a *applier) object(n *node, d *delta, fresh bool) {
	if a.update == nil {
		if a.labelled[d.label] = n; len(d.links) > 0 {
			a.linking = append(a.linking, linking{n, d})
		}
	}
	if d.removed && n.Parent != nil && !n.Is(store.Removed) {
		a.news.mark(n, store.Removed, true)
	}
	if d.spawn && !fresh { // a repeat, which lists all that the object has
		a.revertValues(n, d)
	}
	if !d.spawn || !fresh {
		a.values(n, d, func(slot store.Slot, o store.Override) {
			if a.update == nil || a.update.takes(n, d, slot, fresh) {
				a.news.put(n, slot, o)
			}
		})
	}
	for _, child := range d.children {
		found, err := a.find(n, child)
		switch {
		case err != nil:
			a.skip(child, diag.UnknownObject, err)
		case found != nil:
			a.object(found, child, fresh)
		case child.spawn:
			if found, err = a.spawn(n, child); err != nil {
				a.skip(child, diag.UnknownClass, err)
			} else {
				a.object(found, child, true)
			}
		}
	}
}

// relink aims each linked property at its object, or clears it if that is gone.
func (a *applier) relink() {
	for _, l := range a.linking {
		r := l.node.Rec
		for _, link := range l.delta.links {
			slot, known := r.Table().Lookup(link.property)
			if !known || r.Own(slot).State != store.Present || slot <= store.TemplateSlot {
				continue
			}
			text := ""
			if target := a.labelled[link.label]; link.label != 0 && target != nil && current(target) {
				if text = r.Own(slot).Text; !gives(a.now().referents(l.node, text, false), target) {
					text = a.now().referenceTo(l.node, target)
				}
				a.level.pins.put(r, r.Table().Name(slot), text, target.Rec)
			}
			a.news.put(l.node, slot, store.Given(text))
		}
	}
}

// find returns nil without an error for a spawned object that isn't here.
func (a *applier) find(parent *node, d *delta) (*node, error) {
	if d.id == 0 && !d.spawn {
		return a.recognise(parent, d.identity)
	}
	if r := a.level.network.ids[d.id]; a.update != nil && r != nil && r.Node() != nil && !r.Node().Is(store.Removed) {
		a.update.mentioned[r.Node()] = true
		return r.Node(), nil
	}
	return nil, nil
}

func (a *applier) spawn(parent *node, d *delta) (*node, error) {
	k, err := a.spawnable(d.class)
	if err != nil {
		return nil, err
	}
	n := a.newNode(k.table.Plain(), true)
	a.values(n, d, n.Rec.Put)
	if err := a.complete(n, true); err != nil {
		return nil, err
	}
	if err := a.fits(n, parent, true); err != nil {
		return nil, err
	}
	n.Mark(store.Deleted, true)
	a.link(n, parent, nil)
	a.mark(n, store.Spawned, true)
	for below := range n.Walk(0) {
		below.Rec.PushAll()
	}
	a.news.mark(n, store.Deleted, false)
	if a.update != nil && d.id != 0 {
		a.level.network.name(n.Rec, d.id)
		a.update.mentioned[n] = true
	}
	return n, nil
}

// values calls put with each of a delta's values that still fits the object.
func (a *applier) values(n *node, d *delta, put func(store.Slot, store.Override)) {
	t, count := n.Rec.Table(), 0
	for range n.Rec.Overrides() {
		count++
	}
	for _, v := range d.values {
		slot, known := t.Lookup(v.name)
		_, has := n.Rec.Stored(slot)
		if !known && v.name != "" && (t.Open || a.kindOf(n).instance && v.name == fileProperty) {
			slot, known = t.Add(v.name), true
		}
		if count++; count >= xmlsrc.MaxAttrs {
			a.skip(d, diag.Limit, fmt.Errorf("an object has more than the limit of %d values", xmlsrc.MaxAttrs))
			return
		}
		switch {
		case !known || !has && !t.Open && !t.Declares(slot) && (v.name != fileProperty || !a.kindOf(n).instance):
			if v.State == store.Present {
				a.skip(d, diag.UnknownProperty, t.Unknown(v.name))
			}
		case a.update == nil && t.Flags(slot)&unsaved != 0:
			a.skip(d, diag.Unused, n.Rec.Blame(v.name, errors.New("it is no longer saved")))
		case v.State == store.Masked && !n.Is(store.Inner):
			put(slot, store.Override{})
		case v.State != store.Present || a.suits(n, d, slot, v.Text):
			put(slot, v.Override)
		}
	}
}

// suits reports a text that the property's declaration doesn't allow. One that
// can be read all the same, such as a number out of range, is kept.
func (a *applier) suits(n *node, d *delta, slot store.Slot, text string) bool {
	t := n.Rec.Table()
	if slot == store.TemplateSlot && text != "" && a.templates.Find(text) == nil {
		a.skip(d, diag.UnknownTemplate, fmt.Errorf("unknown template %s", report.Quote(text)))
		return false
	}
	if t.Property(slot) == nil {
		return true
	}
	err := t.Property(slot).Check(text)
	if e, ok := errors.AsType[*classdef.ValueError](err); ok && e.Usable {
		a.problems.Addf(d.pos, diag.Warning, diag.BadValue, "%v", n.Rec.Blame(t.Name(slot), err))
	} else if err != nil {
		a.skip(d, diag.BadValue, n.Rec.Blame(t.Name(slot), err))
		return false
	}
	return true
}
