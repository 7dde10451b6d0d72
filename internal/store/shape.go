package store

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/templates"
)

// State says whether a layer has a property.
type State uint8

// The states of an [Override].
const (
	Absent  State = iota
	Present       // the layer gives a text
	Masked        // the layer hides the prefab's value, so that the template or the class answers
)

// Override is what one layer says about one property.
type Override struct {
	Text  string
	State State
}

// Given returns a present override.
func Given(text string) Override { return Override{text, Present} }

type setting struct {
	slot Slot
	Override
}

// Source is a kind of layer.
type Source uint8

// The kinds of layer, in rising precedence.
const (
	FromClass Source = iota
	FromTemplate
	FromPrefab
	FromObject
	FromTemporary
)

// Layer holds values that lie between an object's template and its overrides,
// such as those of its element in a prefab. Its slots are of one table.
type Layer struct {
	Source Source
	Label  string
	// Incidental is true if the values say nothing of which object this is, as those of a
	// parameter or an overlay don't.
	Incidental bool
	values     []setting
	Below      *Layer
	Place      interface {
		Locate(t *Table, slot Slot) diag.Position
	}
	// shapes are those that have the layer.
	shapes []*Shape
}

// Get returns what this layer alone says about a slot.
func (l *Layer) Get(slot Slot) Override {
	if i, ok := l.search(slot); ok {
		return l.values[i].Override
	}
	return Override{}
}

// Put changes the layer. Shapes that have it already need [Layer.Refresh].
func (l *Layer) Put(slot Slot, o Override) {
	if i, ok := l.search(slot); ok {
		l.values[i].Override = o
	} else {
		l.values = slices.Insert(l.values, i, setting{slot, o})
	}
}

func (l *Layer) search(slot Slot) (int, bool) {
	return slices.BinarySearchFunc(l.values, slot, func(s setting, slot Slot) int { return cmp.Compare(s.slot, slot) })
}

// entry is a value that a shape has from its template or its layers.
type entry struct {
	slot Slot
	cell cell
}

// fewEntries is how many entries are sooner scanned than bisected.
const fewEntries = 32

func search(entries []entry, slot Slot) (int, bool) {
	if len(entries) > fewEntries {
		return bisect(entries, slot)
	}
	for i := range entries {
		if s := entries[i].slot; s >= slot {
			return i, s == slot
		}
	}
	return len(entries), false
}

func bisect(entries []entry, slot Slot) (int, bool) {
	low, high := 0, len(entries)
	for low < high {
		if mid := (low + high) / 2; entries[mid].slot < slot {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low, low < len(entries) && entries[low].slot == slot
}

// Shape is what objects of one class, template and prefab element share.
type Shape struct {
	Table *Table
	// cells has what cell returns for the first slots, to spare a read the search.
	cells []*cell
	// mask has bit slot%64 set for each slot of inherited.
	mask      uint64
	inherited []entry
	shapeKey
	// Template is nil if there is none, or if the one named is missing.
	Template *templates.Template
	// bare is the shape without Base, which answers for masked properties.
	bare *Shape
}

type shapeKey struct {
	// own is the object's override of its template, which needs no entry of its own.
	own   Override
	Base  *Layer
	given *templates.Template // outside a level, where names mean nothing
}

// Plain returns the shape with no template and no layers.
func (t *Table) Plain() *Shape { return t.plain }

// Shape returns the shape with that template override and those layers.
func (t *Table) Shape(template Override, base *Layer) *Shape {
	return t.shape(shapeKey{own: template, Base: base})
}

func (t *Table) shape(k shapeKey) *Shape {
	if k == (shapeKey{}) {
		return t.plain
	}
	if t.Host == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		const most = 1024 // the table lives for ever, and must not hold every template ever loaded
		if len(t.shapes) > most {
			clear(t.shapes)
		}
	}
	s := t.shapes[k]
	if s == nil {
		if t.shapes == nil {
			t.shapes = map[shapeKey]*Shape{}
		}
		s = &Shape{Table: t, shapeKey: k}
		s.flatten()
		t.shapes[k] = s
		for l := k.Base; l != nil; l = l.Below {
			l.shapes = append(l.shapes, s)
		}
	}
	return s
}

// Inherited returns the number of values that the shape holds.
func (s *Shape) Inherited() int { return len(s.inherited) }

func (s *Shape) indexCells() {
	s.cells = make([]*cell, min(s.Table.Len(), lowSlots))
	for slot := range s.cells {
		if !s.Table.IsPart(Slot(slot)) { // whose value depends on the object's other overrides
			s.cells[slot] = s.cell(Slot(slot))
		}
	}
}

// Shapes yields the shapes that have a template or layers, in no order.
func (t *Table) Shapes() iter.Seq[*Shape] { return maps.Values(t.shapes) }
