package projectmerge

import (
	"image"
	"slices"
	"strconv"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge/outline"
)

type node = datatree.Node

// get returns the value of a key in its exact letter case, or nil. The map may be nil.
func get(n *node, key string) *node {
	if n == nil || n.Kind != datatree.Map {
		return nil
	}
	for _, it := range slices.Backward(n.Items) {
		if it.Key.Text == key {
			return it.Value
		}
	}
	return nil
}

func textOf(n *node) string {
	if n == nil || n.Kind != datatree.Scalar {
		return ""
	}
	return n.Text
}

// numberOf takes what is no whole number for 0.
func numberOf(n *node) int {
	number, _ := strconv.ParseInt(textOf(n), 10, 32)
	return int(number)
}

// itemsOf returns a list's items, and none for anything else.
func itemsOf(list *node) (items []*node) {
	if list == nil || list.Kind != datatree.List {
		return nil
	}
	for _, it := range list.All() {
		items = append(items, it.Value)
	}
	return items
}

// oneOrMany returns the items of a list, or else the value alone.
func oneOrMany(n *node) []*node {
	if n != nil && n.Kind != datatree.List {
		return []*node{n}
	}
	return itemsOf(n)
}

func pointOf(list *node) image.Point {
	if items := itemsOf(list); len(items) == 2 {
		return image.Pt(numberOf(items[0]), numberOf(items[1]))
	}
	return image.Point{}
}

// meaningOf spells values without their layout. What is absent counts as null.
func meaningOf(values ...*node) (meaning string) {
	for _, n := range values {
		if n != nil && n.Kind != datatree.Null {
			meaning += outline.ValueOf(n)
		}
		meaning += "\n"
	}
	return meaning
}

func isNull(n *node) bool { return n == nil || n.Kind == datatree.Null }

func newNull() *node { return &node{Kind: datatree.Null, Text: "null"} }

func newInt(number int) *node { return &node{Text: strconv.Itoa(number)} }

func newString(text string) *node { return &node{Text: text, Style: datatree.DoubleQuoted} }

func newPoint(p image.Point) *node { return newList(newInt(p.X), newInt(p.Y)) }

func newList(items ...*node) *node {
	list := &node{Kind: datatree.List}
	for _, item := range items {
		list.Items = append(list.Items, datatree.Item{Value: item})
	}
	return list
}

// with returns a copy of a map in which a key, if the map has it, has another value.
func with(object *node, key string, value *node) *node {
	changed := &node{Kind: object.Kind, Style: object.Style, Text: object.Text, Items: slices.Clone(object.Items)}
	for i, it := range changed.Items {
		if it.Key != nil && it.Key.Text == key && value != nil {
			changed.Items[i].Value = value
		}
	}
	return changed
}
