package tiled

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/slab"
	"github.com/propbag/propbag/level"
)

// memory spares a reader most allocations of a map's objects.
type memory struct {
	nodes      nodeMemory
	elements   slab.Of[level.Element]
	properties slab.Of[level.Property]
	inherited  slab.Of[level.Inherited]

	// These are filled anew for each thing.
	attributes []value
	view       []level.Property
	sheets     []*sheet
	layers     []level.Inherited
	own        sheet
}

// nodeMemory is apart from that of elements, since a load keeps only those.
type nodeMemory struct {
	slab.Of[node]
	attrs  slab.Of[level.Property]
	custom slab.Of[property]
}

func (m *nodeMemory) reuse() {
	m.Reuse()
	m.attrs.Reuse()
	m.custom.Reuse()
}

// ownSheet returns an empty sheet for an object's own values. Unless the reader is observed,
// nothing keeps that, and all objects take turns with one.
func (r *reader) ownSheet() *sheet {
	if r.observe != nil {
		return &sheet{layer: bag.Override}
	}
	s := &r.room.own
	const mostCleared = 64 // clearing a map costs as much as it has ever held
	if len(s.roots) > mostCleared {
		s.roots = nil
	}
	clear(s.roots)
	*s = sheet{layer: bag.Override, values: s.values[:0], attributes: s.attributes[:0], roots: s.roots}
	return s
}
