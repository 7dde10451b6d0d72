package level

import (
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
)

// Check returns the diagnostics of the load, and what a load leaves for the
// first read: values that don't fit their declarations, and dangling references.
// It logs nothing.
func (l *Level) Check() diag.List {
	var problems report.Collector
	l.scene.check(&problems)
	return append(append(diag.List{}, l.scene.problems...), problems.List()...)
}

type checker struct {
	*scene
	out  *report.Collector
	seen map[diag.Diagnostic]bool
}

func (s *scene) check(out *report.Collector) {
	c := checker{scene: s, out: out, seen: map[diag.Diagnostic]bool{}}
	references, shapes := s.referenceSlots(), map[*store.Shape]bool{}
	for n := range s.root.Walk(notCurrent) {
		for slot, o := range n.Rec.Overrides() {
			if o.State == store.Present {
				c.value(n.Rec, slot, o.Text)
			}
		}
		if shape := n.Rec.Shape(); !shapes[shape] {
			shapes[shape] = true
			c.inherited(n)
		}
		for _, slot := range references[n.Rec.Table()] {
			c.reference(n, slot)
		}
	}
}

// inherited checks what a template or prefab gives, whether or not this object overrides it.
func (c *checker) inherited(n *node) {
	bare := new(store.Record)
	bare.Reshape(n.Rec.Shape())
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

func (c *checker) reference(n *node, slot store.Slot) {
	text, _ := n.Rec.Stored(slot)
	if strings.TrimSpace(text) == "" {
		return
	}
	if found := c.now().referents(n, text, inPrefab(n.Rec, n.Rec.Table().Name(slot))); len(found) != 1 {
		c.add(n.Rec, slot, diag.UnknownObject, func() error { return c.dangling(text, found) })
	}
}

func (c *checker) add(r *store.Record, slot store.Slot, code diag.Code, cause func() error) {
	name := r.Table().Name(slot)
	d := diag.Diagnostic{Pos: r.Where(name), Severity: diag.Warning, Code: code, Class: r.Table().Class.Name(), Property: name}
	if repeated := d.Pos.Line > 0 && c.seen[d]; !repeated && c.out.Admit(d.Severity, code) {
		c.seen[d] = true
		d.Message = r.Blame(name, cause()).Error()
		c.out.Append(d)
	}
}
