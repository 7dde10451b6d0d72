package store

import (
	"slices"

	"github.com/propbag/propbag/diag"
)

// Origin is what one layer says about a property.
type Origin struct {
	Source Source
	Label  string
	Override
	Pos  diag.Position
	Wins bool
}

// Source returns the kind of layer that answers for a slot.
func (r *Record) Source(slot Slot) Source {
	own := r.Own(slot)
	if own.State == Present || r.drifted(slot) {
		return FromObject
	}
	shape := r.Shape()
	for l := shape.Base; l != nil && own.State == Absent; l = l.Below {
		if own = l.Get(slot); own.State == Present {
			return l.Source
		}
	}
	if c, _ := r.resolve(slot); c == shape.Table.keys[slot].fallback {
		return FromClass
	}
	return FromTemplate
}

// Origins returns each layer that speaks of a slot, in rising precedence.
func (r *Record) Origins(slot Slot) []Origin {
	shape := r.Shape()
	t := shape.Table
	var below, above []Origin
	if p := t.Property(slot); p != nil {
		below = append(below, Origin{Source: FromClass, Label: t.Class.Name(), Override: Given(p.Default()), Pos: p.Pos()})
	}
	var fromTemplate []Origin
	for s, v := range t.templateValues(shape.Template, false) {
		if s == slot {
			fromTemplate = []Origin{{Source: FromTemplate, Label: v.Template, Override: Given(v.Text), Pos: v.Pos}}
		}
	}
	below = append(below, fromTemplate...)

	if own := r.Own(slot); r.drifted(slot) {
		text, _ := r.Text(slot)
		above = append(above, Origin{Source: FromObject, Override: Given(text)})
	} else if own.State != Absent {
		o := Origin{Source: FromObject, Override: own}
		if t.Host != nil && r.Node() != nil {
			o.Pos, _ = t.Host.Locate(r, slot)
		}
		above = append(above, o)
	}
	for l := shape.Base; l != nil; l = l.Below {
		if o := l.Get(slot); o.State != Absent {
			above = append(above, Origin{Source: l.Source, Label: l.Label, Override: o, Pos: l.Place.Locate(t, slot)})
		}
	}
	if len(above) > 0 && above[0].State == Present {
		above[0].Wins = true
	} else if len(below) > 0 {
		below[len(below)-1].Wins = true
	}
	slices.Reverse(above)
	return append(below, above...)
}

// Differences returns the names of the properties whose effective values differ
// between two records, which may be of different tables.
func Differences(before, after *Record) []string {
	var changed []string
	compare := func(from, to *Record, both bool) {
		for slot := range from.Slots() {
			name := from.Table().Name(slot)
			text, _ := from.Stored(slot)
			other, has := "", false
			if there, ok := to.Table().Find(name); ok {
				other, has = to.Stored(there)
			}
			if !has || both && text != other {
				changed = append(changed, name)
			}
		}
	}
	compare(after, before, true)
	compare(before, after, false)
	return changed
}

// Reshaped returns the names of the properties whose effective values differ
// from what the record's overrides give over another shape of its table.
func (r *Record) Reshaped(was *Shape) []string {
	before := Record{shape: was, first: r.first, count: r.count}
	var changed []string
	for _, s := range [...]*Shape{r.shape, was} {
		for i := range s.inherited {
			slot := s.inherited[i].slot
			if _, seen := search(r.shape.inherited, slot); seen && s == was {
				continue
			}
			old, had := before.Stored(slot)
			if text, has := r.Stored(slot); has != had || text != old {
				changed = append(changed, s.Table.Name(slot))
			}
		}
	}
	return changed
}
