package level

import (
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/splice"
)

// Revise makes changes to a decoded file's elements, for its [Encoder]. The result
// shares each element that has no change in or below it.
func (a *adapter) Revise(changes []source.Change) source.Revision {
	r := reviser{adapter: a, changes: map[int][]*source.Change{}, after: map[int][]source.Draft{}, deleted: map[int]bool{}, affected: map[int]bool{}}
	for i := range changes {
		index := a.index(changes[i].Element)
		switch c := &changes[i]; {
		case c.Op == source.Delete:
			r.deleted[index] = true
			index = a.entries[index].parent
		case c.Op == source.Insert && c.After != 0:
			sibling := a.index(c.After)
			r.after[sibling] = c.Drafts
			index = a.entries[sibling].parent
		default:
			r.changes[index] = append(r.changes[index], c)
		}
		for ; index >= 0 && !r.affected[index]; index = a.entries[index].parent {
			r.affected[index] = true
		}
	}
	return &revisedElements{a, r.element(0)}
}

// reviser goes by the indexes of the adapter's entries.
type reviser struct {
	*adapter
	changes map[int][]*source.Change
	// after has what is inserted after an element.
	after map[int][]source.Draft
	// affected has the elements with a change in or below them.
	deleted, affected map[int]bool
}

func (r *reviser) element(index int) *Element {
	old := &r.entries[index]
	if !r.affected[index] {
		return old.Element
	}
	e := *old.Element
	e.Properties, e.Children = r.properties(index), r.children(index)
	for _, c := range r.changes[index] {
		if c.Op == source.SetClass {
			e.Class = c.Name
		}
	}
	return &e
}

func (r *reviser) properties(index int) []Property {
	old := &r.entries[index]
	list := slices.Clone(old.Properties)
	for _, c := range r.changes[index] {
		switch c.Op {
		case source.SetAttr:
			list[c.Attr-old.at-1].Text = c.Text
		case source.DeleteAttr:
			list[c.Attr-old.at-1].Name = "" // which no property has
		case source.AddAttr:
			list = append(list, Property{Name: c.Name, Text: c.Text})
		default:
		}
	}
	return slices.DeleteFunc(list, func(p Property) bool { return p.Name == "" })
}

func (r *reviser) children(index int) []*Element {
	var list, appended []*Element
	for _, c := range r.changes[index] {
		switch c.Op {
		case source.Insert:
			list = append(list, r.drafts(c.Drafts)...)
		case source.Append:
			appended = append(appended, r.drafts(c.Drafts)...)
		default:
		}
	}
	for i := index + 1; i < r.entries[index].end; i = r.entries[i].end {
		if !r.deleted[i] {
			list = append(list, r.element(i))
		}
		list = append(list, r.drafts(r.after[i])...)
	}
	return append(list, appended...)
}

func (r *reviser) drafts(drafts []source.Draft) []*Element {
	var list []*Element
	for _, d := range drafts {
		if d.Existing != 0 {
			list = append(list, r.element(r.index(d.Existing)))
		} else {
			e := r.newElement(d)
			e.Children = r.drafts(d.Children)
			list = append(list, e)
		}
	}
	return list
}

// newElement returns the element of a draft, without children.
func (a *adapter) newElement(d source.Draft) *Element {
	e := &Element{Class: d.Class, Properties: propertiesOf(d.Attrs), Text: d.Text}
	if d.Original != 0 {
		e.extras.Original = a.entries[a.index(d.Original)].Element
		e.Inherited = e.extras.Original.Inherited
	}
	for _, layer := range d.Inherited {
		e.Inherited = append(e.Inherited, Inherited{Layer: bag.Layer(layer.Kind), Source: layer.Label, Properties: propertiesOf(layer.Values)})
	}
	return e
}

// revisedElements is a decoded file with changes: a [source.Revision].
type revisedElements struct {
	from *adapter
	root *Element
}

func (r *revisedElements) Equal(other source.Revision) bool {
	o, ok := other.(*revisedElements)
	return ok && sameElements(r.root, o.root)
}

func sameElements(a, b *Element) bool {
	sameProperty := func(p, q Property) bool { return p.Name == q.Name && p.Text == q.Text }
	return a == b || a.Class == b.Class && a.Text == b.Text && a.extras.Original == b.extras.Original && a.extras.Nonce == b.extras.Nonce &&
		slices.EqualFunc(a.Properties, b.Properties, sameProperty) && slices.EqualFunc(a.Children, b.Children, sameElements)
}

func (r *revisedElements) Encode() (splice.Text, error) {
	if r.from.rewriter != nil {
		return r.textOf(r.from.source().file).Encode()
	}
	encoder, ok := r.from.format.(Encoder)
	if !ok {
		return splice.Text{}, r.from.Writable()
	}
	text, dropped, err := encoder.Encode(r.root.cloneForEncoder(new(report.Collector)), r.from.source())
	if err == nil {
		err = refuseLoss(dropped)
	}
	return splice.Whole(text), err
}

// cloneForEncoder returns a tree that an encoder may change, with each property once.
func (e *Element) cloneForEncoder(problems *report.Collector) *Element {
	clone := *e
	clone.Properties = propertiesOf(source.Distinct(valuesOf(e.Properties), problems))
	clone.Children = nil
	for _, child := range e.Children {
		clone.Children = append(clone.Children, child.cloneForEncoder(problems))
	}
	return &clone
}

func (r *revisedElements) Document() source.Document {
	if r.root == r.from.entries[0].Element {
		return r.from
	}
	// Only a level that has grown to its limits is refused, and that is read no further.
	revised, err := adapt(&Document{Root: r.root}, r.from.format, r.from.source)
	if err != nil {
		return r.from
	}
	return revised
}

// Relocate can't tell, since an [Encoder] doesn't say where it has put things.
func (*revisedElements) Relocate(pos diag.Position) diag.Position { return pos }

func refuseLoss(dropped diag.List) error {
	problems := report.Collector{Strict: true}
	problems.Add(dropped...)
	return problems.List().Err()
}
