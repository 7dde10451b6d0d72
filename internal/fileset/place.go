package fileset

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
)

// Place is the tags in a file that hold one layer of an object's values: its element,
// the <properties> of its overrides, or a template's. The zero value is nowhere.
type Place struct {
	File *File
	Tags []source.Handle
}

// Start returns the position of the first tag.
func (p Place) Start() diag.Position {
	if len(p.Tags) == 0 {
		return diag.Position{}
	}
	return p.File.Locate(p.Tags[0])
}

// Find returns the attribute that gives a slot its value.
func (p Place) Find(t *store.Table, slot store.Slot) (source.Attr, bool) {
	_, a, ok := p.find(t, slot)
	return a, ok
}

func (p Place) find(t *store.Table, slot store.Slot) (tag source.Handle, found source.Attr, ok bool) {
	for _, at := range p.Tags {
		attrs := p.File.doc.Reader().Attrs(at)
		for _, a := range attrs {
			// The last attribute wins, but the property's own name beats any other.
			if s, known := t.LookupOn(attrs, a.Name); known && s == slot && (a.Name == t.Name(slot) || found.Name != t.Name(slot)) {
				tag, found, ok = at, a, true
			}
		}
	}
	return tag, found, ok
}

// Locate returns the position of a slot's value, or else of the first tag.
func (p Place) Locate(t *store.Table, slot store.Slot) diag.Position {
	if a, ok := p.Find(t, slot); ok {
		return p.File.Locate(a.At)
	}
	return p.Start()
}

// PushOf returns the push that gives a slot a text: on the tag that has the property
// already, or else on the last.
func (p Place) PushOf(t *store.Table, slot store.Slot, text string) Push {
	if tag, a, ok := p.find(t, slot); ok {
		return Push{Tag: tag, Name: a.Name, Text: text}
	}
	return Push{Tag: p.Tags[len(p.Tags)-1], Name: t.Name(slot), Text: text}
}

// LowestPlace returns the element in a prefab that a shape's objects come from.
func LowestPlace(shape *store.Shape) Place {
	var lowest Place
	for l := shape.Base; l != nil; l = l.Below {
		if p, ok := l.Place.(Place); ok {
			lowest = p
		}
	}
	return lowest
}
