package dataformat

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/internal/source"
)

// edited is a document as some changes leave it. It copies nothing, and costs by the changes.
type edited struct {
	*document
	// edits has, by index, each object with a change in, below or beside it.
	edits map[int]*edit
}

// edit is the changes to one object.
type edit struct {
	// class is "" unless it changes.
	class string
	attrs []*source.Change
	// first and last are inserted among its children, and next right after it.
	first, last, next []source.Draft
	deleted           bool
}

func (d *edited) take(c *source.Change) {
	switch {
	case c.Op == source.Delete:
		d.editOf(c.Element).deleted = true
	case c.Op == source.Insert && c.After != 0:
		d.editOf(c.After).next = c.Drafts
	case c.Op == source.Insert:
		e := d.editOf(c.Element)
		e.first = append(e.first, c.Drafts...)
	case c.Op == source.Append:
		e := d.editOf(c.Element)
		e.last = append(e.last, c.Drafts...)
	case c.Op == source.SetClass:
		d.editOf(c.Element).class = c.Name
	case c.Op != source.Collapse:
		e := d.editOf(c.Element)
		e.attrs = append(e.attrs, c)
	}
}

// editOf gives an element an edit if it has none, and so all that are around it.
func (d *edited) editOf(element source.Handle) *edit {
	own := d.find(element)
	for i := own; i != noParent && d.edits[i] == nil; i = int(d.objects[i].parent) {
		d.edits[i] = new(edit)
	}
	return d.edits[own]
}

// ref is an object of an edited document: a new one's draft, or else an index.
type ref struct {
	draft *source.Draft
	index int
}

// noKey is the key of a property that is new.
const noKey = -1

// head returns an object's class and text, and what it is a duplicate of.
func (d *edited) head(of ref) (class, text string, original source.Handle) {
	if of.draft != nil {
		return of.draft.Class, of.draft.Text, of.draft.Original
	}
	return cmp.Or(d.editAt(of.index).class, d.class(of.index)), d.text(of.index), 0
}

func (d *edited) properties(of ref) []property {
	var list []property
	if of.draft != nil {
		for _, v := range of.draft.Attrs {
			list = append(list, property{v.Name, v.Text, noKey})
		}
		return list
	}
	attrs := d.attrsOf(of.index)
	list = slices.Grow(list, len(attrs)+1)
	for _, a := range attrs {
		list = append(list, d.property(a))
	}
	e := d.edits[of.index]
	if e == nil {
		return list
	}
	for _, c := range e.attrs {
		switch i := attrIndex(attrs, c.Attr); c.Op {
		case source.SetAttr:
			list[i].text = c.Text
		case source.DeleteAttr:
			list[i].name = "" // which no property has
		default:
			list = append(list, property{c.Name, c.Text, noKey})
		}
	}
	return slices.DeleteFunc(list, func(p property) bool { return p.name == "" })
}

func (d *edited) children(of ref) []ref {
	if of.draft != nil {
		return d.appendDrafts(nil, of.draft.Children)
	}
	own := d.editAt(of.index)
	list := d.appendDrafts(nil, own.first)
	for _, i := range d.childrenOf(of.index) {
		e := d.editAt(i)
		if !e.deleted {
			list = append(list, ref{index: i})
		}
		list = d.appendDrafts(list, e.next)
	}
	return d.appendDrafts(list, own.last)
}

// editAt returns the zero edit for an object that has none.
func (d *edited) editAt(index int) edit {
	if e := d.edits[index]; e != nil {
		return *e
	}
	return edit{}
}

func (d *edited) appendDrafts(list []ref, drafts []source.Draft) []ref {
	for i := range drafts {
		if existing := drafts[i].Existing; existing != 0 {
			list = append(list, ref{index: d.find(existing)})
		} else {
			list = append(list, ref{draft: &drafts[i]})
		}
	}
	return list
}

// same reports whether an object says what another does in another edit of the document.
func (d *edited) same(ours ref, other *edited, theirs ref) bool {
	if ours == theirs && ours.draft == nil && d.edits[ours.index] == nil && other.edits[ours.index] == nil {
		return true
	}
	class, text, original := d.head(ours)
	otherClass, otherText, otherOriginal := other.head(theirs)
	sameProperty := func(p, q property) bool { return p.name == q.name && p.text == q.text }
	sameChild := func(a, b ref) bool { return d.same(a, other, b) }
	return class == otherClass && text == otherText && original == otherOriginal &&
		slices.EqualFunc(d.properties(ours), other.properties(theirs), sameProperty) &&
		slices.EqualFunc(d.children(ours), other.children(theirs), sameChild)
}
