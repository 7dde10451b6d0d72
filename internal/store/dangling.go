package store

// This file keeps a dangling reference with its item, when the game rearranges a collection.
//
// Such a member is nil, so nothing in the Go value says which text it had. Its item is
// known again by its other members; see itemmatch.go.

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/internal/report"
)

// dangling says what becomes of a collection's dangling references in a Go value.
type dangling struct {
	// kept goes by the names that the members have in the Go value.
	kept map[string]keptReference
	// dropped has those that may belong to one of its items, but to none for certain.
	dropped []droppedReference
}

type keptReference struct {
	text string
	pin  *Record
}

// droppedReference has a text, and one of the nil members that it may have been in.
type droppedReference struct{ text, candidate string }

func isNilObject(v reflect.Value) bool { return holdsObject(v.Type()) && targetIn(v) == nil }

// hasDangling reports whether a bound collection was last given nil for a text.
func (r *Record) hasDangling(f *field) bool {
	for name, last := range r.peekRare().held {
		if !last.dangles() {
			continue
		}
		if _, isPart := partname.Below(name, f.name); isPart {
			return true
		}
	}
	return false
}

// traceField is [Record.trace] for a bound collection.
func (r *Record) traceField(f *field) dangling {
	c, l := r.bound(f)
	if l == nil || !r.hasDangling(f) {
		return dangling{}
	}
	return r.trace(c, l, r.variable(f))
}

// tracedText returns the text of a member of a bound collection, if the member is nil and the
// game may have moved a dangling reference into or out of it. It only reads.
func (r *Record) tracedText(name string, member reflect.Value) (text string, isTraced bool) {
	if !isNilObject(member) {
		return "", false
	}
	for _, f := range r.fields() {
		if _, isPart := partname.Below(name, f.name); isPart && r.hasDangling(&f) && r.itemsDrifted(f) {
			return r.traceField(&f).kept[name].text, true
		}
	}
	return "", false
}

// trace finds the stored collection's dangling references in a Go value. It only reads.
func (r *Record) trace(c *collection, l Layout, list reflect.Value) dangling {
	if !l.holdsObjects() {
		return dangling{}
	}
	stored := reflect.New(list.Type()).Elem()
	r.decodeItems(c, l, stored, func(string, error) {}) // a bad value is zero in a variable too
	t := tracer{record: r, dangling: dangling{kept: map[string]keptReference{}}}
	t.traceItems(l, c.property.Name(), stored, c.property.Name(), list)
	return t.dangling
}

type tracer struct {
	record *Record
	dangling
}

// traceItems compares a stored list or map with a Go value, each under its own dotted name.
func (t *tracer) traceItems(l Layout, oldName string, oldList reflect.Value, newName string, newList reflect.Value) {
	old := l.portraits(oldName, oldList, func(name string, v reflect.Value) held { return t.record.unassigned(name, v.Type()) })
	now := l.portraits(newName, newList, func(_ string, v reflect.Value) held { return held{target: targetIn(v)} })
	matchItems(old, now, newList.Kind() == reflect.Map)
	for _, was := range old {
		if was.dangles && was.partner != nil {
			t.keep(l, was, was.partner)
		} else if was.dangles {
			t.drop(l, was, now)
		}
	}
}

func (t *tracer) keep(l Layout, was, is *portrait) {
	_, linker := t.record.referrer()
	for i := range l {
		m := &l[i]
		from, to := was.name+"."+m.Name, is.name+"."+m.Name
		if m.Items.holdsObjects() {
			t.traceItems(m.Items, from, m.in(was.item), to, m.in(is.item))
		}
		if !holdsObject(m.Type) {
			continue
		}
		if last := t.record.unassigned(from, m.Type); last.dangles() {
			kept := keptReference{text: last.text}
			if linker != nil {
				kept.pin = linker.Pinned(t.record, from)
			}
			t.kept[to] = kept
		}
	}
}

// drop notes the references of an item that has no partner, unless the game has plainly deleted it.
func (t *tracer) drop(l Layout, was *portrait, now []*portrait) {
	_, linker := t.record.referrer()
	candidate := firstUnmatchedNil(now)
	if candidate == "" || linker == nil {
		return
	}
	l.visitMembers(was.name, was.item, func(name string, v reflect.Value) {
		if !holdsObject(v.Type()) {
			return
		}
		if last := t.record.unassigned(name, v.Type()); last.dangles() && !linker.IsGone(t.record, name, last.text) {
			t.dropped = append(t.dropped, droppedReference{last.text, candidate})
		}
	})
}

func firstUnmatchedNil(items []*portrait) string {
	for _, p := range items {
		if p.partner == nil && p.firstNil != "" {
			return p.firstNil
		}
	}
	return ""
}

// settleDangling goes with the storing of a traced value. It moves the pins, and warns of what is dropped.
func (r *Record) settleDangling(d dangling) {
	_, linker := r.referrer()
	if linker == nil {
		return
	}
	for name, kept := range d.kept {
		linker.Pin(r, name, kept.text, kept.pin)
	}
	texts := map[string][]string{}
	for _, dropped := range d.dropped {
		texts[dropped.candidate] = append(texts[dropped.candidate], report.Quote(dropped.text))
	}
	for name, lost := range texts {
		err := r.Blame(name, fmt.Errorf("it is left empty, and may have meant %s: the game has changed the items while that was absent", strings.Join(lost, " or ")))
		r.Warn(Warning{Property: name, Cause: "dropped", Severity: diag.Warning, Code: diag.UnknownObject, Err: err, Recheck: func() error {
			if slot, known := r.Table().Lookup(name); known && r.Own(slot) == Given("") {
				return err
			}
			return nil
		}})
	}
}

// visitMembers is [Layout.Walk] for one item.
func (l Layout) visitMembers(name string, item reflect.Value, visit func(string, reflect.Value)) {
	for i := range l {
		if m := &l[i]; m.Items == nil {
			visit(name+"."+m.Name, m.in(item))
		} else {
			_ = m.Items.Walk(name+"."+m.Name, m.in(item), visit) // a sync reports a list that can't be walked
		}
	}
}

// portraits describes the items of a Go value. Holding says what a member that holds an object has.
func (l Layout) portraits(name string, list reflect.Value, holding func(string, reflect.Value) held) []*portrait {
	e, itemAt, err := goItems(list)
	if err != nil {
		return nil // a sync reports it
	}
	var all []*portrait
	for step := range e.steps() {
		p := &portrait{name: name + "." + step, step: step, item: itemAt(step)}
		p.describe(l, holding)
		all = append(all, p)
	}
	return all
}

func (p *portrait) describe(l Layout, holding func(string, reflect.Value) held) {
	var values strings.Builder
	l.visitMembers(p.name, p.item, func(name string, v reflect.Value) {
		if !holdsObject(v.Type()) {
			text, _ := classdef.Format(v.Interface()) // what has no text tells no item from another
			fmt.Fprintf(&values, "%q", text)
			return
		}
		has := holding(name, v)
		fmt.Fprintf(&values, "%p;", has.target)
		p.dangles = p.dangles || has.dangles()
		if has.target == nil && p.firstNil == "" {
			p.firstNil = name
		}
	})
	p.values = values.String()
	for i := range l {
		if m := &l[i]; holdsObject(m.Type) {
			p.objects += fmt.Sprintf("%p;", holding(p.name+"."+m.Name, m.in(p.item)).target)
		}
	}
}
