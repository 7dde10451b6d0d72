package dataformat

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/level"
)

// objectEdit is an old object's map while it is being changed.
type objectEdit struct {
	*writer
	*record
	node *node
}

// revise returns an old object's map: itself if nothing in it has changed.
func (w *writer) revise(was *record, e *level.Element) *node {
	v := objectEdit{w, was, was.item.Value}
	if e.Class != was.element.Class {
		v.assign(was.class, w.classKey(), w.reword(was.class.value, e.Class))
	}
	if !sameValues(e, was.element) {
		v.reviseValues(e)
	}
	if e.Text != was.element.Text {
		v.assign(was.text, textKey, w.reword(was.text.value, e.Text))
	}
	switch list := w.reviseList(was.children.value, was, e); {
	case list == was.children.value, len(was.records)+len(e.Children) == 0:
	case len(e.Children) == 0 && !w.MapEditor:
		v.remove(was.children.path)
	default:
		v.assign(was.children, childrenKey, list)
	}
	// A new key for properties goes before the children, which may be many.
	if items := v.node.Items; was.properties.value == nil && was.children.value != nil && !was.children.merged {
		at := was.children.path.index
		if i := slices.IndexFunc(items, func(it datatree.Item) bool { return it.Key.Text == w.propertiesKey() }); i > at {
			v.node.Items = slices.Concat(items[:at], items[i:i+1], items[at:i], items[i+1:])
		}
	}
	return v.node
}

// at returns a pointer to the value at a path, having made all above it editable.
func (v *objectEdit) at(p *path) **node {
	if p == nil {
		return &v.node
	}
	return &v.edit(p.parent).Items[p.index].Value
}

func (v *objectEdit) edit(p *path) *node {
	at := v.at(p)
	*at = (*at).Edit()
	return *at
}

// assign gives a key of the object a value of its own.
func (v *objectEdit) assign(m member, key string, value *node) {
	if m.value == nil || m.merged {
		v.edit(nil).Put(key, value)
	} else {
		*v.at(m.path) = value
	}
}

// remove takes out the item at a path, and the collections that it leaves empty.
// A parameter with neither value nor children counts as empty.
func (v *objectEdit) remove(p *path) {
	at := v.at(p)
	if p.parent == nil && (v.shadows || v.MapEditor) && (p == v.properties.path || p == v.children.path) {
		// The key stays for the editor's sake, or to go on hiding another.
		*at = &node{Kind: (*at).Kind}
		return
	}
	if *at = nil; p.parent == nil {
		return
	}
	isLive := func(it datatree.Item) bool { return it.Value != nil }
	if list := v.edit(p.parent); list.Kind == datatree.List && slices.ContainsFunc(list.Items[p.index:], isLive) {
		*v.at(p) = &node{Kind: datatree.Map} // or the items after it would get other numbers
		return
	}
	for _, it := range slices.Backward(v.edit(p.parent).Items) {
		if it.Value != nil && (!p.parent.parameter || known(parameterKeys, it.Key.Text) != "") {
			return
		}
	}
	v.remove(p.parent)
}

func (v *objectEdit) reviseValues(e *level.Element) {
	wanted, winners := textsByName(e), map[string]leaf{}
	for _, l := range v.leaves {
		if !l.hidden {
			winners[l.name] = l
		}
	}
	var added []level.Property
	for _, p := range e.Properties {
		switch l, old := winners[p.Name]; {
		case old && l.text == p.Text:
		case old && (!l.merged || v.properties.merged || strings.Contains(l.name, ".")):
			*v.at(l.path) = v.respell(l.value, p.Text)
		default:
			added = append(added, p)
		}
	}
	if len(added) > 0 {
		into := &node{Kind: datatree.Map}
		if old := v.properties.value; old != nil && old.Kind == datatree.Map {
			into = v.edit(v.properties.path)
		} else {
			v.assign(v.properties, v.propertiesKey(), into)
		}
		for _, p := range added {
			v.insert(into, p.Name, v.scalar(p.Text))
		}
	}
	for _, l := range slices.Backward(v.leaves) {
		if _, stays := wanted[l.name]; !stays {
			v.remove(l.path)
		}
	}
}
