package infer

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// mostPlaced is how many values of an object get places of their own. More share the object's.
const mostPlaced = 256

// appendValues adds what each layer but the class says of each property, as [bag.Explain] has it.
func (s *surveyor) appendValues(list []value, o level.Object, of *object) []value {
	r := game.RecordOf(o)
	s.slots = slices.AppendSeq(s.slots[:0], r.Slots())
	if len(s.slots) > mostPlaced {
		for v := range bag.List(o) {
			list = appendValue(list, v.Name, store.Origin{Source: store.Source(v.Layer), Override: store.Given(v.Text), Pos: of.pos})
		}
		return list
	}
	table, attrs, inherited := r.Table(), s.attributesOf(r), s.inheritedBy(r.Shape())
	for _, slot := range s.slots {
		name, own := table.Name(slot), r.Own(slot)
		pos, isPlain := s.locate(r, slot, attrs, own)
		if !isPlain || table.IsPart(slot) {
			for _, from := range r.Origins(slot) {
				list = appendValue(list, name, from)
			}
			continue
		}
		below, known := inherited[slot]
		if !known {
			below = valuesBelow(r, slot)
			inherited[slot] = below
		}
		list = append(list, below...)
		if own.State == store.Present && !isAboutXML(name) {
			list = append(list, value{name: name, text: own.Text, pos: pos, layer: bag.Override, once: of.once})
		}
	}
	return list
}

func appendValue(list []value, name string, from store.Origin) []value {
	if from.State == store.Masked || from.Source == store.FromClass || isAboutXML(name) {
		return list
	}
	return append(list, value{name: name, text: from.Text, pos: from.Pos, layer: bag.Layer(from.Source), source: from.Label})
}

func isAboutXML(name string) bool {
	return strings.HasPrefix(name, "xmlns") || strings.HasPrefix(name, "xsi:")
}

// valuesBelow returns what all objects of a record's shape inherit in a slot.
func valuesBelow(r *store.Record, slot store.Slot) []value {
	var list []value
	origins := r.Inheritance().Origins(slot)
	if slot == store.TemplateSlot && r.Own(slot).State != store.Absent { // a shape has this override in it
		origins = origins[:len(origins)-1]
	}
	for _, from := range origins {
		list = appendValue(list, r.Table().Name(slot), from)
	}
	return list
}

func (s *surveyor) inheritedBy(shape *store.Shape) map[store.Slot][]value {
	bySlot := s.inherited[shape]
	if bySlot == nil {
		bySlot = map[store.Slot][]value{}
		s.inherited[shape] = bySlot
	}
	return bySlot
}

// attributesOf reads an object's element in the level's file, once for all of its values.
func (s *surveyor) attributesOf(r *store.Record) []source.Attr {
	if !r.Node().Is(store.InFile) {
		return nil
	}
	element := s.loader.PlaceOf(r.Node())
	s.main = element.File
	if s.reader == nil {
		s.reader = s.main.Document().Reader()
	}
	return s.reader.Attrs(element.Tags[0])
}

// locate returns the place of an override, and whether that is plain to see: there is no
// override, or it is an attribute of the very name and text.
func (s *surveyor) locate(r *store.Record, slot store.Slot, attrs []source.Attr, own store.Override) (diag.Position, bool) {
	if own.State != store.Present {
		return diag.Position{}, true
	}
	if _, patched := s.loader.PatchOf(r, slot); !patched {
		name := r.Table().Name(slot)
		for i := len(attrs) - 1; i >= 0; i-- {
			if a := &attrs[i]; a.Name == name {
				return s.main.Locate(a.At), a.Text == own.Text
			}
		}
	}
	return diag.Position{}, false
}
