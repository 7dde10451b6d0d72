package store

// This file is the resolver: it alone knows which layer gives a property its value.
// The first of these that has the property answers:
//
//  1. a temporary property of the object
//  2. a bound variable that the game has assigned to
//  3. the object's own override
//  4. the layers of its shape, the outermost prefab first
//  5. its template
//  6. its class's default
//
// An override or a layer that is Masked has no text, and passes the question
// straight to the template. Which items a list or a map of records has is in
// resolveitems.go.
//
// Temporary properties go by name, and all else by slot. So [Read] and
// [Record.TextOf] apply step 1, [Record.Text] step 2, and [Record.resolve] the
// rest. For speed, [Shape.flatten] works out steps 4 and 5 once for all objects of
// a shape, and [Record.warm] is resolve without its searches.

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/templates"
)

// Read is [Get] with an error in place of the warning.
func Read[T any](r *Record, name string) (result T, err error) {
	if t := r.temporary(name); t != nil {
		return convert[T](&t.cell, t.cell.Load().text(), t.property)
	}
	if r.HoldsItems(name) && reflect.TypeFor[T]().Kind() != reflect.String {
		return readItems[T](r, name)
	}
	if a, ok := r.AssignedPart(name); ok {
		if a.Err != nil {
			return result, a.Err
		}
		return convert[T](nil, a.Text, a.Property)
	}
	if slot, ok := r.Table().Find(name); ok && r.flags&indirect == 0 {
		if c, text := r.resolveToConvert(slot); c != nil {
			return convert[T](c, text, r.Table().Property(slot))
		}
	}
	slot, err := r.Slot(name)
	if err != nil {
		return result, err
	}
	property := r.Table().Property(slot)
	if f := r.field(slot); f != nil {
		if p, ok := reflect.TypeAssert[*T](r.variable(f).Addr()); ok && flat(f.goType) {
			return *p, nil
		}
		if text, differs, err := r.drift(f); err != nil {
			return result, err
		} else if differs {
			return convert[T](nil, text, property)
		}
	}
	c, text := r.resolveToConvert(slot)
	return convert[T](c, text, property)
}

// TextOf returns the effective text of a property, temporary ones included.
func (r *Record) TextOf(name string) (string, error) {
	if t := r.temporary(name); t != nil {
		return t.cell.Load().text(), nil
	}
	if a, ok := r.AssignedPart(name); ok && errors.Is(a.Err, ErrUnknown) {
		return "", a.Err
	} else if ok {
		return a.Text, nil
	}
	slot, err := r.Slot(name)
	if err != nil {
		return "", err
	}
	text, _ := r.Text(slot)
	return text, nil
}

// Text returns a slot's effective text, with a bound field's live value.
func (r *Record) Text(slot Slot) (string, bool) {
	if a, ok := r.AssignedPart(r.Table().Name(slot)); ok {
		return a.Text, !errors.Is(a.Err, ErrUnknown)
	}
	if f := r.field(slot); f != nil {
		if text, differs, err := r.drift(f); err != nil {
			return fmt.Sprint(r.variable(f)), true
		} else if differs {
			return text, true
		}
	}
	return r.Stored(slot)
}

// Stored returns a slot's effective text, without a look at bound fields.
func (r *Record) Stored(slot Slot) (string, bool) {
	c, text := r.resolve(slot)
	return text, c != nil
}

// resolve returns the cell and the text of the layer that answers for a slot, or
// nil. It ignores bound fields.
func (r *Record) resolve(slot Slot) (*cell, string) {
	if p := r.Table().part(slot); p != nil {
		return r.resolvePart(slot, p)
	}
	return r.resolveLayers(slot)
}

// resolveToConvert is resolve for a cell in which a conversion may be published.
func (r *Record) resolveToConvert(slot Slot) (*cell, string) {
	c, text := r.resolve(slot)
	if c == &unread {
		c = r.ownCell(slot)
	}
	return c, text
}

// resolveLayers is resolve without asking whether a part's item is there.
func (r *Record) resolveLayers(slot Slot) (*cell, string) {
	shape := r.Shape()
	if i, ok := r.search(slot); ok {
		if o := r.overrideAt(i); o.State == Present {
			return r.cellAt(i), o.Text
		}
		if shape.Base != nil {
			shape = shape.bare
		}
	}
	c := shape.cell(slot)
	if v := c.Load(); v != nil {
		return c, v.text()
	}
	return nil, ""
}

// warm is resolve for the first slots, small enough to be inlined. It returns nil
// for any other, and for an override that has no cell yet.
func (r *Record) warm(slot Slot) *cell {
	if bit := uint64(1) << slot; r.present&bit != 0 {
		first := atomic.LoadPointer(&r.firstCell)
		if first == nil {
			return nil
		}
		return (*cell)(unsafe.Add(first, bits.OnesCount64(r.present&(bit-1))*int(unsafe.Sizeof(cell{}))))
	}
	if int(slot) < len(r.shape.cells) {
		return r.shape.cells[slot]
	}
	return nil
}

// topLayer returns the first of a shape's layers that speaks of a slot, or nil.
func (s *Shape) topLayer(slot Slot) (*Layer, Override) {
	for l := s.Base; l != nil; l = l.Below {
		if o := l.Get(slot); o.State != Absent {
			return l, o
		}
	}
	return nil, Override{}
}

// BaseText returns the value that a shape's layers give a slot.
func (s *Shape) BaseText(slot Slot) (string, bool) {
	_, o := s.topLayer(slot)
	return o.Text, o.State == Present
}

// TemplateName returns the effective text of the template property.
func (s *Shape) TemplateName() (string, bool) {
	if s.own.State == Absent {
		return s.BaseText(TemplateSlot)
	}
	return s.own.Text, s.own.State == Present
}

// flatten works out the values that a shape takes from its template and its layers.
func (s *Shape) flatten() {
	t := s.Table
	name, named := s.TemplateName()
	s.Template = s.given
	if named && t.Host != nil {
		s.Template = t.Host.Templates().Find(name)
	}
	texts := map[Slot]string{}
	for slot, v := range t.templateValues(s.Template, true) {
		texts[slot] = v.Text
	}
	for l := s.Base; l != nil; l = l.Below {
		for _, v := range l.values {
			if text, given := s.BaseText(v.slot); given && v.slot != TemplateSlot {
				texts[v.slot] = text
			}
		}
	}
	if len(t.collections) > 0 {
		s.implyExtents(texts)
	}
	if named {
		texts[TemplateSlot] = name
	}
	s.mask, s.inherited = 0, make([]entry, len(texts))
	for i, slot := range slices.Sorted(maps.Keys(texts)) {
		s.mask |= 1 << (slot % 64)
		s.inherited[i].slot = slot
		s.inherited[i].cell.Store(newText(texts[slot]))
	}
	s.indexCells()
	s.bare = t.plain
	if s.Base != nil && named {
		s.bare = t.Shape(Given(name), nil)
	}
}

// cell returns the inherited or default value of a slot, which may be empty.
func (s *Shape) cell(slot Slot) *cell {
	if s.mask&(1<<(slot%64)) != 0 {
		if i, ok := search(s.inherited, slot); ok {
			return &s.inherited[i].cell
		}
	}
	return s.Table.keys[slot].fallback
}

// templateValues yields the template's keys that the class has. Where two stand
// for one slot, the one that comes later wins.
func (t *Table) templateValues(template *templates.Template, grow bool) iter.Seq2[Slot, templates.Value] {
	return func(yield func(Slot, templates.Value) bool) {
		if template == nil {
			return
		}
		exact := map[Slot]string{}
		for v := range template.Values() {
			slot, ok := t.Lookup(v.Key)
			if !ok && grow && (t.Open || t.partNamed(v.Key) != nil) {
				slot, ok = t.Add(v.Key), true
			}
			if !ok || slot < firstDeclared || !t.Open && !t.Declares(slot) {
				continue
			}
			// Within one template, the property's own name beats another spelling.
			if v.Key == t.Name(slot) {
				exact[slot] = v.Template
			} else if exact[slot] == v.Template {
				continue
			}
			if !yield(slot, v) {
				return
			}
		}
	}
}

// Source returns the kind of layer that answers for a slot.
func (r *Record) Source(slot Slot) Source {
	source, _ := r.answer(slot)
	return source
}

// standsApart reports whether a slot's value comes from the object or its layers, so that
// another object of its class and template would not have it.
func (r *Record) standsApart(slot Slot) bool {
	source, layer := r.answer(slot)
	return source >= FromPrefab || layer != nil
}

// inheritsAlike reports whether another record has a slot's value from a layer that its
// format has resolved, and this one's layers give the same.
func (r *Record) inheritsAlike(other *Record, slot Slot) bool {
	own, known := r.Table().Lookup(other.Table().Name(slot))
	if !known || other.Source(slot) >= FromPrefab {
		return false
	}
	text, _ := other.Text(slot)
	inherited, given := r.Shape().BaseText(own)
	return given && inherited == text
}

// Layer returns the shape's layer that answers for a slot, or nil if none of those does.
func (r *Record) Layer(slot Slot) *Layer {
	_, l := r.answer(slot)
	return l
}

// StoredLayer is [Record.Layer] without a look at bound fields. Following a reference must use
// this one, since a look at a field that holds an object follows the reference.
func (r *Record) StoredLayer(slot Slot) *Layer {
	_, l := r.storedAnswer(slot)
	return l
}

// answer is [Record.Source] with the shape's layer, where one of those answers.
func (r *Record) answer(slot Slot) (Source, *Layer) {
	if r.Own(slot).State != Present && r.drifted(slot) {
		return FromObject, nil
	}
	return r.storedAnswer(slot)
}

func (r *Record) storedAnswer(slot Slot) (Source, *Layer) {
	own := r.Own(slot)
	if own.State == Present {
		return FromObject, nil
	}
	if source, isImplied := r.extentSource(slot); isImplied {
		return source, nil
	}
	if l, o := r.Shape().topLayer(slot); own.State == Absent && o.State == Present {
		return l.Source, l
	}
	if c, _ := r.resolveLayers(slot); c == r.Table().keys[slot].fallback {
		return FromClass, nil
	}
	return FromTemplate, nil
}

// Origin is what one layer says about a property.
type Origin struct {
	Source Source
	Label  string
	Override
	Pos  diag.Position
	Wins bool
}

// Origins returns each layer that speaks of a slot, in rising precedence.
func (r *Record) Origins(slot Slot) []Origin {
	shape, t := r.Shape(), r.Table()
	winner, winningLayer := r.answer(slot)
	var list []Origin
	add := func(o Origin, l *Layer) {
		o.Wins = o.Source == winner && l == winningLayer && o.State == Present
		list = append(list, o)
	}
	if own := r.ownOrigin(slot); own.State != Absent {
		add(own, nil)
	}
	for l := shape.Base; l != nil; l = l.Below {
		if o := l.Get(slot); o.State != Absent {
			add(Origin{Source: l.Source, Label: l.Label, Override: o, Pos: l.Place.Locate(t, slot)}, l)
		}
	}
	var fromTemplate Origin
	for s, v := range t.templateValues(shape.Template, false) {
		if s == slot {
			fromTemplate = Origin{Source: FromTemplate, Label: v.Template, Override: Given(v.Text), Pos: v.Pos}
		}
	}
	if fromTemplate.State == Present {
		add(fromTemplate, nil)
	}
	if p := t.Property(slot); p != nil {
		add(Origin{Source: FromClass, Label: t.Class.Name(), Override: Given(p.Default()), Pos: p.Pos()}, nil)
	}
	slices.Reverse(list)
	return r.withImplied(slot, list)
}

// ownOrigin returns what the object itself says of a slot, by a bound variable or
// an override.
func (r *Record) ownOrigin(slot Slot) Origin {
	if r.drifted(slot) {
		text, _ := r.Text(slot)
		return Origin{Source: FromObject, Override: Given(text)}
	}
	o := Origin{Source: FromObject, Override: r.Own(slot)}
	if host := r.Table().Host; o.State != Absent && host != nil && r.Node() != nil {
		o.Pos, _ = host.Locate(r, slot)
	}
	return o
}
