package dataformat

import (
	"slices"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

// Longer lists than these are folded. An edit of a folded list writes all of it
// again, so an edit spends more memory before it gives up on the layout.
const (
	unfoldedInALoad  = 1 << 12
	unfoldedInAnEdit = 1 << 20
)

// Limits returns what a load's limits mean for the dialect's maps and lists.
func (d Dialect) Limits(limits level.Limits) datatree.Limits {
	own := datatree.Limits{
		// An object takes two levels, a map and a list, and its values take some more.
		Depth:   2*limits.Depth + 2*mostSegments + 8,
		Objects: limits.Objects, ObjectKeys: []string{childrenKey},
		Properties: xmlsrc.MaxAttrs, PropertiesKey: d.propertiesKey(),
		Unfolded: unfoldedInALoad,
	}
	if d.MapEditor { // whose parameters hold more than their values
		own.ValueKey = valueKey
	}
	return own
}

func (d Dialect) parse(text string, limits level.Limits, editing bool) (*datatree.File, error) {
	own := d.Limits(limits)
	if editing {
		own.Unfolded = unfoldedInAnEdit
	}
	f, err := d.Parse(text, own)
	if err != nil || !d.YAML {
		return f, err
	}
	// The parser has counted an alias as one object, whatever it stands for.
	room := limits.Objects
	if beyond := objectBeyond(f.Root, &room, limits.Depth); beyond != nil {
		return nil, datatree.TooManyObjects(start(beyond), limits.Objects)
	}
	return f, nil
}

// objectBeyond takes an object and those below it from the room, down to a depth,
// and returns the first that finds none.
func objectBeyond(object *node, room *int, depth int) *node {
	if *room == 0 {
		return object
	}
	*room--
	list := childrenOf(object)
	if list == nil || list.Kind != datatree.List || depth == 0 {
		return nil
	}
	for _, it := range list.Items {
		if beyond := objectBeyond(it.Value, room, depth-1); beyond != nil {
			return beyond
		}
	}
	return nil
}

// childrenOf returns the children of a YAML map, its own or merged ones, or those
// of the first map in a merge key's list that has any.
func childrenOf(n *node) *node {
	for _, it := range slices.Backward(n.Items) {
		if it.Key != nil && names.Alike(it.Key.Text, childrenKey) {
			return it.Value
		}
	}
	for _, it := range n.Items {
		if it.Key != nil && !isMergeKey(it.Key) {
			continue
		}
		if list := childrenOf(it.Value); list != nil {
			return list
		}
	}
	return nil
}
