package ldtk

import (
	"slices"

	"github.com/propbag/propbag/internal/datatree"
)

// A load reads values where they stand in the text. Nodes are built only for what a save changes.
type node = datatree.Node

// part is an object or a list that a save may have to change. The zero value is absent.
type part struct {
	file *file
	span datatree.Span
}

func (v value) part() part {
	if v.absent() {
		return part{}
	}
	return part{v.file, v.Span}
}

func (p part) absent() bool { return p.file == nil }

// node builds the part's nodes, or returns nil if it is absent.
func (p part) node() *node {
	if p.absent() {
		return nil
	}
	v := p.file.rescan().Root()
	for v.Exists() && v.Span != p.span {
		v = holderOf(v, p.span)
	}
	return v.Node()
}

// holderOf returns the member or item that a span lies in.
func holderOf(collection datatree.Value, span datatree.Span) datatree.Value {
	for _, member := range collection.Members() {
		if member.End >= span.End {
			return member
		}
	}
	for item := range collection.Items() {
		if item.End >= span.End {
			return item
		}
	}
	return datatree.Value{}
}

// member returns the value of a key, or nil. As in LDtk, the last of a repeated key wins.
func member(object *node, key string) *node {
	if object == nil || object.Kind != datatree.Map {
		return nil
	}
	for _, it := range slices.Backward(object.Items) {
		if it.Key.Text == key {
			return it.Value
		}
	}
	return nil
}

func is(n *node, kind datatree.Kind) bool { return n != nil && n.Kind == kind }

func isNull(n *node) bool { return n == nil || n.Kind == datatree.Null }

// textOf returns a single value's text, and "" for anything else.
func textOf(n *node) string {
	if !is(n, datatree.Scalar) {
		return ""
	}
	return n.Text
}

// itemsOf returns a list's items, and none for anything else.
func itemsOf(list *node) []*node {
	if !is(list, datatree.List) {
		return nil
	}
	var items []*node
	for _, it := range list.All() {
		items = append(items, it.Value)
	}
	return items
}
