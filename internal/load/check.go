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
	c := checker{loader: ld, tree: ld.tree, refs: ld.refs, problems: problems, reported: map[diag.Diagnostic]bool{}}
	for _, d := range ld.Warnings() {
		if d.Code == diag.Unused { // the load has reported what is cut off
			d.Message = ""
			c.reported[d] = true
		}
	}
	checked := map[*store.Shape]bool{}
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
		references, _ := n.Rec.Table().References()
		for _, slot := range references {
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
	loader   *Loader
	tree     *tree.Tree
	refs     *refs.Resolver
	problems *report.Collector
	reported map[diag.Diagnostic]bool
}

// inherited checks what a template or prefab gives, whether or not an object overrides it.
func (c *checker) inherited(shape *store.Shape) {
	bare := bareOf(shape)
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
	text, _ := n.Rec.Stored(slot)
	if strings.TrimSpace(text) == "" {
		return
	}
	var err error
	if catalogue := c.loader.CatalogueOf(n.Rec.Table().Property(slot)); catalogue == nil {
		err = c.tree.Single(text, c.refs.Find(refs.Ref{From: n, Slot: slot, State: tree.Current}, text))
	} else if catalogue.Absent == nil { // which has its own warning
		_, err = catalogue.Find(text)
	}
	if err == nil {
		err = n.Rec.VetLink(slot, text)
	}
	if err != nil {
		c.add(n.Rec, slot, diag.UnknownObject, func() error { return err })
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
