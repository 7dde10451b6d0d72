package xmlsrc

import (
	"slices"
	"strings"
)

// Draft is an element as it should be: a new one, or one of a file with changes. The
// same element may be the origin of several drafts, and in any place. See [Redraft].
type Draft struct {
	// Origin is nil for a new element.
	Origin *Element
	name   string
	// order has the names of attributes in the order that new ones keep to.
	order []string
	attrs []attrChange
	text  *string
	// children is nil while they are the origin's.
	children []*Draft
}

type attrChange struct {
	name, text string
	removed    bool
}

// NewDraft returns an element to change. Origin may be nil, and its name is kept. A new
// attribute goes before the first that order has later.
func NewDraft(origin *Element, name string, order []string) *Draft {
	return &Draft{Origin: origin, name: name, order: order}
}

// Set gives an attribute a text. Call it, or Remove, once for a name.
func (d *Draft) Set(name, text string) { d.attrs = append(d.attrs, attrChange{name: name, text: text}) }

// Remove removes an attribute in any letter case.
func (d *Draft) Remove(name string) { d.attrs = append(d.attrs, attrChange{name: name, removed: true}) }

// SetText replaces all that is inside the element, unless it is then given children.
func (d *Draft) SetText(text string) { d.text = &text }

// SetChildren replaces the child elements.
func (d *Draft) SetChildren(children []*Draft) { d.children = append([]*Draft{}, children...) }

// rank returns an attribute's place in the order. Unknown ones come last.
func (d *Draft) rank(name string) int {
	if i := slices.Index(d.order, strings.ToLower(name)); i >= 0 {
		return i
	}
	return len(d.order)
}

func (d *Draft) sortedAttrs() []attrChange {
	return slices.SortedStableFunc(slices.Values(d.attrs), func(a, b attrChange) int { return d.rank(a.name) - d.rank(b.name) })
}

// Descendant returns the element that starts at an offset, or nil.
func (e *Element) Descendant(start int) *Element {
	for e.Start != start {
		i, found := e.childIndex(start)
		if !found {
			i--
		}
		if i < 0 {
			return nil
		}
		e = e.Children[i]
	}
	return e
}

func (e *Element) childIndex(start int) (int, bool) {
	return slices.BinarySearchFunc(e.Children, start, func(child *Element, start int) int { return child.Start - start })
}

// HasComments reports whether a comment stands directly inside the element.
func (e *Element) HasComments() bool {
	from := e.OpenEnd
	for _, child := range e.Children {
		if strings.Contains(e.File.Text[from:child.Start], "<!--") {
			return true
		}
		from = child.End
	}
	return strings.Contains(e.File.Text[from:max(from, e.CloseStart)], "<!--")
}
