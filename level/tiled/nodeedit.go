package tiled

import (
	"iter"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

// A node that was read never changes. An edit changes a copy, which keeps the position
// by which a writer finds its bytes. New nodes and properties have no position.

// editable returns a copy of a node whose lists may be changed, but not what is in them.
func (n *node) editable() *node {
	c := *n
	c.attrs, c.custom, c.children = slices.Clone(n.attrs), slices.Clone(n.custom), slices.Clone(n.children)
	return &c
}

func (n *node) has(name string) bool {
	_, found := n.find(name)
	return found
}

func (n *node) set(name, text string) {
	n.remove(name)
	n.attrs = append(n.attrs, level.Property{Name: name, Text: text})
}

func (n *node) remove(name string) {
	n.attrs = slices.DeleteFunc(n.attrs, func(a level.Property) bool { return a.Name == name })
}

// editableChild returns the child of a tag for changing, and adds one if need be.
func (n *node) editableChild(tag string) *node {
	i := slices.IndexFunc(n.children, func(c *node) bool { return c.tag == tag })
	if i < 0 {
		i = len(n.children)
		n.children = append(n.children, &node{tag: tag})
	}
	n.children[i] = n.children[i].editable()
	return n.children[i]
}

func (n *node) removeChild(tag string) {
	n.children = slices.DeleteFunc(n.children, func(c *node) bool { return c.tag == tag })
}

// changedAttrs yields each attribute in which a node differs from an older one, with its
// text, or with nil if it is gone.
func changedAttrs(old, n *node) iter.Seq2[string, *string] {
	return func(yield func(string, *string) bool) {
		for _, a := range old.attrs {
			if !n.has(a.Name) && !yield(a.Name, nil) {
				return
			}
		}
		for _, a := range n.attrs {
			was, had := old.find(a.Name)
			if text := n.attr(a.Name); (!had || was.Text != text) && !yield(a.Name, &text) {
				return
			}
		}
	}
}

func sameProperty(a, b property) bool {
	return a.name == b.name && a.text == b.text && a.kind == b.kind && a.typeName == b.typeName && sameProperties(a.parts, b.parts)
}

func sameProperties(a, b []property) bool { return slices.EqualFunc(a, b, sameProperty) }

// withOriginals yields each property with what it was in an older list. That is the zero
// value for a new one.
func withOriginals(list, old []property) iter.Seq2[property, property] {
	originals := make(map[diag.Position]property, len(old))
	for _, p := range old {
		originals[p.pos] = p
	}
	return func(yield func(property, property) bool) {
		for _, p := range list {
			if !yield(p, originals[p.pos]) {
				return
			}
		}
	}
}

func (p property) isCompound() bool { return p.kind == "class" || p.kind == "list" }

// lastNamed returns the index of the property of a name that counts, or -1.
func lastNamed(list []property, name string) int {
	for i, p := range slices.Backward(list) {
		if p.name == name {
			return i
		}
	}
	return -1
}

// withProperty returns a list in which a property has replaced its namesake, or has been
// added in Tiled's order, which is by name.
func withProperty(list []property, p property) []property {
	list = slices.Clone(list)
	if i := lastNamed(list, p.name); i >= 0 {
		list[i] = p
		return list
	}
	at := len(list)
	for at > 0 && list[at-1].name > p.name {
		at--
	}
	return slices.Insert(list, at, p)
}

func withoutProperty(list []property, name string) []property {
	return slices.DeleteFunc(slices.Clone(list), func(p property) bool { return p.name == name })
}
