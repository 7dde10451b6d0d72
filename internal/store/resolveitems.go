package store

// This file is the resolver's rule for which items a collection has. The layers speak in
// rising precedence:
//
//   - A layer that gives the length or the keys says which items there are.
//   - Any other adds each item that it gives a member of, and in a list all before that.
//     If it also gives the collection's own name, as an empty list in JSON does, it first
//     drops the items of the layers below.
//
// The members of an item that is there are resolved like any property. Those of one that
// is not have no value, whatever a layer says of them.

import (
	"fmt"
	"iter"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// implyExtents adds the lengths and keys that a shape's layers come to.
func (s *Shape) implyExtents(texts map[Slot]string) {
	t := s.Table
	given := map[*collection]string{}
	for _, layer := range s.layersOfParts() {
		stated, grown := map[*collection]bool{}, map[*collection]extent{}
		for _, v := range layer {
			if p := t.part(v.slot); p.isExtent(v.slot) {
				given[p.list], stated[p.list] = v.Text, true
			} else if p.isWhole(v.slot) && p.list.property.Check(v.Text) == nil {
				grown[p.list] = extent{}
			}
		}
		for _, v := range layer {
			for it := t.part(v.slot).in; it != nil; it = it.of.in {
				e, known := grown[it.of]
				if text, isGiven := given[it.of]; !known && isGiven {
					e = it.of.parse(text)
				} else if !known {
					e = it.of.parse(t.Property(it.of.extent).Default())
				}
				grown[it.of] = e.with(it)
			}
		}
		for c, e := range grown {
			if !stated[c] {
				given[c] = c.format(e)
			}
		}
	}
	for _, c := range sortedBySlot(given) {
		texts[c.extent] = given[c]
		t.addItems(c, c.parse(given[c]))
	}
}

// sortedBySlot keeps the numbering of new slots from depending on a map's order.
func sortedBySlot(given map[*collection]string) []*collection {
	var all []*collection
	for c := range given {
		all = append(all, c)
	}
	slices.SortFunc(all, func(a, b *collection) int { return int(a.extent) - int(b.extent) })
	return all
}

// layersOfParts returns the parts that each template and layer of a shape gives, the lowest first.
func (s *Shape) layersOfParts() [][]setting {
	var layers [][]setting
	template := ""
	for slot, v := range s.Table.templateValues(s.Template, false) {
		if !s.Table.IsPart(slot) {
			continue
		}
		if v.Template != template || layers == nil {
			template, layers = v.Template, append(layers, nil)
		}
		layers[len(layers)-1] = append(layers[len(layers)-1], setting{slot, Given(v.Text)})
	}
	firstLayer := len(layers)
	for l := s.Base; l != nil; l = l.Below {
		layers = append(layers, slices.DeleteFunc(slices.Clone(l.values), func(v setting) bool {
			_, isGiven := s.BaseText(v.slot)
			return !isGiven || v.State != Present || !s.Table.IsPart(v.slot)
		}))
	}
	slices.Reverse(layers[firstLayer:])
	return layers
}

// resolvePart is [Record.resolve] for a part.
func (r *Record) resolvePart(slot Slot, p *part) (*cell, string) {
	isOwn := r.Own(slot).State == Present
	for it := p.in; it != nil; it = it.of.in {
		if !r.hasItem(it, isOwn) {
			return nil, ""
		}
	}
	c, text := r.resolveLayers(slot)
	if isOwn || !p.isExtent(slot) {
		return c, text
	}
	if implied := r.impliedExtent(p.list); implied != nil {
		c = new(cell)
		c.Store(newText(p.list.format(*implied)))
		return c, c.Load().text()
	}
	return c, text
}

// hasItem reports whether an item is in its collection. IsOverridden is true if the
// object is known to override a part of it.
func (r *Record) hasItem(it *item, isOverridden bool) bool {
	c := it.of
	switch {
	case r.Own(c.extent).State == Present:
		return r.givenExtent(c).has(it)
	case isOverridden, !r.clears(c) && r.givenExtent(c).has(it):
		return true
	}
	return r.extent(c).has(it)
}

// clears reports whether the object drops the items that it would inherit.
func (r *Record) clears(c *collection) bool {
	own := r.Own(c.whole)
	return own.State == Present && c.property.Check(own.Text) == nil
}

// extent returns the items that a collection has.
func (r *Record) extent(c *collection) extent {
	if r.Own(c.extent).State != Present {
		if implied := r.impliedExtent(c); implied != nil {
			return *implied
		}
	}
	return r.givenExtent(c)
}

// givenExtent returns the object's own length or keys, or else its shape's.
func (r *Record) givenExtent(c *collection) extent {
	from, text := r.resolveLayers(c.extent)
	if e := cached[extent](from); e != nil {
		return *e
	}
	if from == &unread {
		from = r.ownCell(c.extent)
	}
	parsed := c.parse(text)
	publish(from, text, newConverted(parsed))
	return parsed
}

// impliedExtent returns what the object's overrides make of the items that it inherits,
// or nil if they change nothing.
func (r *Record) impliedExtent(c *collection) *extent {
	e, changed := r.givenExtent(c), false
	if r.clears(c) {
		e, changed = extent{}, true
	}
	for i, slot := range r.ownSlots() {
		if len(c.items) == 0 {
			break
		}
		if it := r.Table().part(slot).itemOf(c); it != nil && !e.has(it) && r.cellAt(i).Load() != masked {
			e, changed = e.with(it), true
		}
	}
	if !changed {
		return nil
	}
	return &e
}

// extentSource returns the kind of layer that implies a length or keys which no layer
// gives as they are. It returns false if one does.
func (r *Record) extentSource(slot Slot) (Source, bool) {
	p, shape := r.Table().part(slot), r.Shape()
	if !p.isExtent(slot) || r.Own(slot).State == Present {
		return 0, false
	}
	if r.impliedExtent(p.list) != nil {
		return FromObject, true
	}
	if shape.Base == nil || r.Own(slot).State == Masked {
		return 0, false
	}
	_, text := r.resolveLayers(slot)
	if given, isGiven := shape.BaseText(slot); isGiven {
		return shape.Base.Source, given != text
	}
	return shape.Base.Source, shape.bare.cell(slot).Load().text() != text
}

// withImplied completes the origins of a length or keys, if the items have implied them.
func (r *Record) withImplied(slot Slot, origins []Origin) []Origin {
	text, has := r.Text(slot)
	if !has || !r.Table().part(slot).isExtent(slot) || slices.ContainsFunc(origins, func(o Origin) bool { return o.Wins && o.Text == text }) {
		return origins
	}
	implied := Origin{Source: r.Source(slot), Override: Given(text), Wins: true}
	switch shape := r.Shape(); {
	case implied.Source == FromObject:
	case implied.Source == FromTemplate && shape.Template != nil:
		implied.Label, implied.Pos = shape.Template.Name(), shape.Template.Pos()
	case shape.Base != nil:
		implied.Label = shape.Base.Label
	}
	for i := range origins {
		origins[i].Wins = false
	}
	return append(origins, implied)
}

// visitParts yields a collection's extent, and the members of each item that it has.
func (r *Record) visitParts(c *collection, yield func(Slot) bool) bool {
	if text, _ := r.Stored(c.whole); c.property.Check(text) != nil && !yield(c.whole) { // a mistake, which must be seen
		return false
	}
	if !yield(c.extent) {
		return false
	}
	for step := range r.extent(c).steps() {
		it := c.items[step]
		if it == nil { // beyond mostImplied
			continue
		}
		for _, slot := range it.members {
			if inner := r.Table().part(slot).list; inner != nil && !r.visitParts(inner, yield) || inner == nil && !yield(slot) {
				return false
			}
		}
	}
	return true
}

// CutOff yields each member that is given beside a length or keys which leave its item out,
// and why: by an object itself, or for a record of no object, by its shape.
func (r *Record) CutOff() iter.Seq2[Slot, error] {
	return func(yield func(Slot, error) bool) {
		t := r.Table()
		if len(t.collections) == 0 {
			return
		}
		layers := r.Shape().layersOfParts
		if r.Node() != nil {
			layers = r.ownParts
		}
		for _, layer := range layers() {
			stated := map[*collection]extent{}
			for _, v := range layer {
				if p := t.part(v.slot); p.isExtent(v.slot) && t.Property(v.slot).Check(v.Text) == nil {
					stated[p.list] = p.list.parse(v.Text)
				}
			}
			for _, v := range layer {
				if err := t.cutOff(v.slot, stated); err != nil && !yield(v.slot, err) {
					return
				}
			}
		}
	}
}

func (r *Record) ownParts() [][]setting {
	var own []setting
	for slot, o := range r.Overrides() {
		if o.State == Present && r.Table().IsPart(slot) {
			own = append(own, setting{slot, o})
		}
	}
	return [][]setting{own}
}

func (t *Table) cutOff(slot Slot, stated map[*collection]extent) error {
	for it := t.part(slot).in; it != nil; it = it.of.in {
		if e, ok := stated[it.of]; ok && !e.has(it) {
			return fmt.Errorf("it is ignored, since %s is %s", diag.Printable(t.Name(it.of.extent)), report.Quote(it.of.format(e)))
		}
	}
	return nil
}

// Consequences yields the other overrides that go with a change of a part:
//
//   - A member of a new item lengthens a list whose length the object gives.
//   - A length, or keys, take away the object's members of the items that are gone.
//   - A change of the collection itself takes away all that the object says of it.
//
// It is worked out at once, so that the changes may be made while it yields.
func (r *Record) Consequences(slot Slot, o Override) iter.Seq2[Slot, Override] {
	var changes []setting
	if p := r.Table().part(slot); p != nil {
		changes = slices.Concat(r.lengthenings(p, o), r.leftovers(slot, p, o))
	}
	return func(yield func(Slot, Override) bool) {
		for _, c := range changes {
			if !yield(c.slot, c.Override) {
				return
			}
		}
	}
}

func (r *Record) lengthenings(p *part, o Override) []setting {
	var changes []setting
	for it := p.in; it != nil && o.State == Present; it = it.of.in {
		if c := it.of; r.Own(c.extent).State == Present && !r.givenExtent(c).has(it) {
			changes = append(changes, setting{c.extent, Given(c.format(r.givenExtent(c).with(it)))})
		}
	}
	return changes
}

func (r *Record) leftovers(slot Slot, p *part, o Override) []setting {
	var (
		changes []setting
		kept    extent
	)
	switch {
	case p.isExtent(slot) && o.State == Present:
		kept = p.list.parse(o.Text)
	case !p.isWhole(slot):
		return nil
	case r.Own(p.list.extent).State != Absent:
		changes = append(changes, setting{slot: p.list.extent})
	}
	for _, own := range r.ownSlots() {
		if it := r.Table().part(own).itemOf(p.list); it != nil && !kept.has(it) {
			changes = append(changes, setting{slot: own})
		}
	}
	return changes
}

// extentsAround returns the text of each length and keys that a change of a slot may change too.
func (r *Record) extentsAround(slot Slot) []Named {
	p := r.Table().part(slot)
	if p == nil {
		return nil
	}
	var around []Named
	add := func(c *collection) {
		text, _ := r.Stored(c.extent)
		around = append(around, Named{r.Table().Name(c.extent), Given(text)})
	}
	if p.isWhole(slot) {
		add(p.list)
	}
	for it := p.in; it != nil; it = it.of.in {
		add(it.of)
	}
	return around
}
