package dataformat

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/partname"
)

// keyIndex finds the keys among the first so many items of a map.
type keyIndex struct {
	places  map[string]int
	covered int
}

// entry returns a pointer to the value of a key of an editable map, or nil.
func (w *writer) entry(n *node, key string) **node {
	if i := w.find(n, key); i >= 0 && n.Items[i].Value != nil {
		return &n.Items[i].Value
	}
	return nil
}

// find returns the last item with a key, or -1. Only a large map is worth an index.
func (w *writer) find(n *node, key string) int {
	if i := len(n.Items) - 1; i < 32 {
		for i >= 0 && n.Items[i].Key.Text != key {
			i--
		}
		return i
	}
	index := w.indexes[n]
	if index == nil {
		index = &keyIndex{places: map[string]int{}}
		w.indexes[n] = index
	}
	for ; index.covered < len(n.Items); index.covered++ {
		index.places[n.Items[index.covered].Key.Text] = index.covered
	}
	if i, ok := index.places[key]; ok {
		return i
	}
	return -1
}

// set gives a key of an editable map a value.
func (w *writer) set(n *node, key string, value *node) {
	if at := w.entry(n, key); at != nil {
		*at = value
	} else {
		n.Put(key, value)
	}
}

// submap returns the map under a key of an editable map for editing, and makes it
// if there is none.
func (w *writer) submap(n *node, key string) *node {
	sub := &node{Kind: datatree.Map}
	if at := w.entry(n, key); at != nil && (*at).Kind == datatree.Map {
		sub = (*at).Edit()
	}
	w.set(n, key, sub)
	return sub
}

// insert adds a property to an editable map. A dotted name goes into the nested
// maps that are there, which for a map editor are made.
func (w *writer) insert(into *node, name string, value *node) {
	if w.old == nil && !w.MapEditor {
		into.Put(name, value)
		return
	}
	segments := strings.Split(name, ".")
	if len(segments) > mostSegments || slices.Contains(segments, "") {
		segments = []string{name}
	}
	for ; len(segments) > 1 && w.nests(into, segments[0]); segments = segments[1:] {
		if into = w.submap(into, segments[0]); w.MapEditor {
			if into.Style == datatree.Flow && w.old == nil {
				into.Style = datatree.Bare
			}
			into = w.submap(into, childrenKey)
		}
	}
	if item := w.itemFor(into, segments); item != nil {
		w.insert(item, strings.Join(segments[2:], "."), value)
		return
	}
	name = strings.Join(segments, ".")
	if at := w.entry(into, name); at != nil && w.MapEditor && (*at).Kind == datatree.Map {
		w.set(w.submap(into, name), valueKey, value)
		return
	} else if w.MapEditor {
		wrapped := &node{Kind: datatree.Map, Style: datatree.Flow}
		wrapped.Put(valueKey, value)
		value = wrapped
	}
	if at := w.entry(into, name); at != nil && !(*at).Empty() {
		into.Put(name, value) // beside the properties that are nested under that name
	} else {
		w.set(into, name, value)
	}
}

// itemFor returns, for editing, the map in a list of maps that a name such as "loot.2.item"
// goes into, or nil. That may be a new last item.
func (w *writer) itemFor(into *node, segments []string) *node {
	at := w.entry(into, segments[0])
	if len(segments) < 3 || w.MapEditor || at == nil || (*at).Kind != datatree.List || (*at).Target != nil {
		return nil
	}
	index, isIndex := partname.Index(segments[1])
	list := (*at).Edit()
	isNoPlainMap := func(it datatree.Item) bool {
		return it.Value == nil || it.Value.Kind != datatree.Map || it.Value.Target != nil
	}
	if !isIndex || len(list.Items) == 0 || index > len(list.Items) || slices.ContainsFunc(list.Items, isNoPlainMap) {
		return nil
	}
	*at = list
	if index == len(list.Items) {
		list.Items = append(list.Items, datatree.Item{Value: &node{Kind: datatree.Map}})
	}
	list.Items[index].Value = list.Items[index].Value.Edit()
	return list.Items[index].Value
}

// nests reports whether the rest of a dotted name goes below a key.
func (w *writer) nests(n *node, key string) bool {
	at := w.entry(n, key)
	if !w.MapEditor {
		return at != nil && (*at).Kind == datatree.Map && (*at).Target == nil && !w.emptyMaps[*at]
	}
	if at == nil || (*at).Kind != datatree.Map {
		return at == nil
	}
	return !slices.ContainsFunc((*at).Items, func(it datatree.Item) bool {
		return it.Key.Text == childrenKey && it.Value != nil && it.Value.Kind == datatree.List && !it.Value.Empty()
	})
}
