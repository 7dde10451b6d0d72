package tiled

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
)

// jsonDraft is a JSON value as it should be: a new one, or one of the file with changes.
type jsonDraft struct {
	// origin is nil for a new value.
	origin *datatree.Node
	kind   datatree.Kind
	// text is a new single value, which stands in quotes unless it is bare.
	text string
	bare bool
	// items replace the origin's, once opened is true.
	items  []jsonItem
	opened bool
	// rowLength, unless it is 0, is how many items of a new list share a line.
	rowLength int
}

// jsonItem is a member of an object, or without a key an item of a list.
type jsonItem struct {
	key   string
	value *jsonDraft
	// index is its place in the object that it was read from, or -1.
	index int
}

func jsonString(text string) *jsonDraft { return &jsonDraft{text: text} }

// jsonLiteral returns a number or a boolean. Any other text becomes a string.
func jsonLiteral(text string) *jsonDraft {
	return &jsonDraft{text: text, bare: datatree.IsLiteral(text)}
}

func keptJSON(origin *datatree.Node) *jsonDraft { return &jsonDraft{origin: origin, kind: origin.Kind} }

// jsonObject returns an object to change, which is new unless origin is an object.
func jsonObject(origin *datatree.Node) *jsonDraft {
	d := &jsonDraft{kind: datatree.Map, opened: true}
	if origin == nil || origin.Kind != datatree.Map {
		return d
	}
	d.origin = origin
	for i, it := range origin.Items {
		d.items = append(d.items, jsonItem{it.Key.Text, keptJSON(it.Value), i})
	}
	return d
}

// jsonList returns a list of values, in the place of origin, which may be nil.
func jsonList(origin *datatree.Node, values []*jsonDraft) *jsonDraft {
	d := &jsonDraft{kind: datatree.List, opened: true}
	if origin != nil && origin.Kind == datatree.List {
		d.origin = origin
	}
	for _, v := range values {
		d.items = append(d.items, jsonItem{value: v, index: d.indexOf(v.origin)})
	}
	return d
}

// indexOf returns the place of a value among the origin's, or -1.
func (d *jsonDraft) indexOf(value *datatree.Node) int {
	if d.origin == nil || value == nil {
		return -1
	}
	if i := itemAround(d.origin, value.Start); i >= 0 && d.origin.Items[i].Value == value {
		return i
	}
	return -1
}

// itemAround returns the index of the last item that starts at or before an offset, or -1.
func itemAround(collection *datatree.Node, offset int) int {
	i, found := slices.BinarySearchFunc(collection.Items, offset, func(it datatree.Item, offset int) int { return it.Start - offset })
	if found {
		return i
	}
	return i - 1
}

// member returns the value that the origin has for one of Tiled's keys, or nil.
func (d *jsonDraft) member(key string) *datatree.Node {
	if d.origin == nil {
		return nil
	}
	for _, it := range slices.Backward(d.origin.Items) {
		if strings.EqualFold(it.Key.Text, key) {
			return it.Value
		}
	}
	return nil
}

// put sets the member for one of Tiled's keys, which go by any letter case.
func (d *jsonDraft) put(key string, value *jsonDraft) {
	for _, it := range d.items {
		if strings.EqualFold(it.key, key) {
			key = it.key
		}
	}
	d.putExactly(key, value)
}

// putExactly sets a member. A new one goes where Tiled's order, which is by key, has it.
func (d *jsonDraft) putExactly(key string, value *jsonDraft) {
	for i, it := range slices.Backward(d.items) {
		if it.key == key {
			d.items[i].value = value
			return
		}
	}
	at := len(d.items)
	if slices.IsSortedFunc(d.items, func(a, b jsonItem) int { return strings.Compare(a.key, b.key) }) {
		at, _ = slices.BinarySearchFunc(d.items, key, func(it jsonItem, key string) int { return strings.Compare(it.key, key) })
	}
	d.items = slices.Insert(d.items, at, jsonItem{key, value, -1})
}

func (d *jsonDraft) remove(key string) {
	d.items = slices.DeleteFunc(d.items, func(it jsonItem) bool { return strings.EqualFold(it.key, key) })
}
