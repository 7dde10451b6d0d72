package load

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/refs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Check returns what a load leaves for the first read: values of the current state
// that don't fit their declarations, and dangling references.
func (ld *Loader) Check() diag.List {
	var problems report.Collector
	ld.checkValues(&problems)
	ld.checkUIDs(&problems)
	return problems.List()
}

func (ld *Loader) checkValues(problems *report.Collector) {
	c := checker{tree: ld.tree, refs: ld.refs, problems: problems, reported: map[diag.Diagnostic]bool{}}
	references, checked := refs.Slots{}, map[*store.Shape]bool{}
	for n := range tree.Current.Walk(ld.tree.Root()) {
		for slot, o := range n.Rec.Overrides() {
			if o.State == store.Present {
				c.value(n.Rec, slot, o.Text)
			}
		}
		c.beyondExtent(n.Rec)
		if shape := n.Rec.Shape(); !checked[shape] {
			checked[shape] = true
			c.inherited(shape)
		}
		for _, slot := range references.Of(n.Rec.Table()) {
			c.reference(n, slot)
		}
	}
}

// checkUIDs notes each uid that two objects of the level's own file have, as a copy by
// hand leaves them. Such a uid tells nothing.
func (ld *Loader) checkUIDs(problems *report.Collector) {
	holders := map[string]*tree.Node{}
	for n := range tree.Current.Walk(ld.tree.Root()) {
		uid := n.Rec.OwnText(store.UID)
		if uid == "" || n.Is(store.Inner) {
			continue
		}
		first := holders[uid]
		if first == nil {
			holders[uid] = n
		} else if problems.Admit(diag.Note, diag.Repeated) {
			problems.Append(diag.Diagnostic{
				Pos: n.Rec.Where(store.UID), Severity: diag.Note, Code: diag.Repeated, Class: n.Class(), Property: store.UID,
				Message: fmt.Sprintf("uid %s is also that of %s; delete the copy's, and run levelio stamp", report.Quote(uid), diag.Printable(ld.tree.Path(first))),
			})
		}
	}
}

type checker struct {
	tree     *tree.Tree
	refs     *refs.Resolver
	problems *report.Collector
	reported map[diag.Diagnostic]bool
}

// inherited checks what a template or prefab gives, whether or not an object overrides it.
func (c *checker) inherited(shape *store.Shape) {
	bare := new(store.Record)
	bare.Reshape(shape)
	c.beyondExtent(bare)
	for slot := range bare.Slots() {
		if text, _ := bare.Stored(slot); bare.Source(slot) != store.FromClass {
			c.value(bare, slot, text)
		}
	}
}

func (c *checker) value(r *store.Record, slot store.Slot, text string) {
	if p := r.Table().Property(slot); p != nil && p.Kind() != classdef.Untyped {
		if err := p.Check(text); err != nil {
			c.add(r, slot, diag.BadValue, func() error { return err })
		}
	}
}

func (c *checker) reference(n *tree.Node, slot store.Slot) {
	ref := refs.Ref{From: n, Slot: slot, State: tree.Current}
	if text, found := c.refs.Follow(ref); strings.TrimSpace(text) != "" && len(found) != 1 {
		c.add(n.Rec, slot, diag.UnknownObject, func() error { return c.tree.Single(text, found) })
	}
}

// add reports a problem, but once for a place that many objects take a value from.
func (c *checker) add(r *store.Record, slot store.Slot, code diag.Code, cause func() error) {
	name := r.Table().Name(slot)
	d := diag.Diagnostic{Pos: r.Where(name), Severity: diag.Warning, Code: code, Class: r.Table().Class.Name(), Property: name}
	if repeated := d.Pos.Line > 0 && c.reported[d]; !repeated && c.problems.Admit(d.Severity, code) {
		c.reported[d] = true
		d.Message = r.Blame(name, cause()).Error()
		c.problems.Append(d)
	}
}
