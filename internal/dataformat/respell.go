package dataformat

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/datatree"
)

// respell returns a new text in the style of the value that it replaces.
func (w *writer) respell(old *node, text string) *node {
	n := w.scalar(text)
	switch {
	case old.Target != nil:
	case old.Kind == datatree.List:
		return cmp.Or(w.relist(old, text), n)
	case old.Style != datatree.Bare && old.Style != datatree.Block, old.Style == datatree.Bare && !w.YAML:
		n.Style = old.Style
	case old.Style == datatree.Bare && datatree.YAMLStyle(old.Text) == datatree.DoubleQuoted && n.Style != datatree.Block:
		n.Style = datatree.Bare // the author doesn't quote such texts
	}
	return n
}

// reword is like respell for a class or a text, which may not have been there.
func (w *writer) reword(old *node, text string) *node {
	if absent(old) || old.Kind != datatree.Scalar {
		return w.word(text)
	}
	return w.respell(old, text)
}

// relist returns a list with the items of a text, or nil if it can't spell that text.
func (w *writer) relist(old *node, text string) *node {
	items, err := classdef.Parse[[]string](text)
	notLiteral := func(text string) bool { return !datatree.IsLiteral(text) }
	numbers := !old.Empty() && !slices.ContainsFunc(texts(old), notLiteral)
	if err != nil || len(items) == 0 || joined(items) != text || !w.YAML && numbers && slices.ContainsFunc(items, notLiteral) {
		return nil
	}
	list, model := old.Edit(), &node{}
	if len(old.Items) == 0 {
		list.Style = datatree.Flow
	}
	list.Items = append(list.Items, make([]datatree.Item, max(len(items)-len(list.Items), 0))...)[:len(items)]
	for i, item := range items {
		if i < len(old.Items) {
			model = old.Items[i].Value
		}
		if i >= len(old.Items) || model.Kind != datatree.Scalar || model.Text != item {
			list.Items[i].Value = w.respell(model, item)
		}
	}
	return list
}
