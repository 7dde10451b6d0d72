package datatree

import (
	"slices"

	"github.com/propbag/propbag/internal/names"
)

// Limits are what a parser holds a file to before it builds any node.
type Limits struct {
	// Depth is how deeply maps and lists nest.
	Depth int
	// Objects, unless it is 0, bounds the number of objects. The root is one, and so
	// is each item of a root that is a list, or of an object's list under one of ObjectKeys.
	Objects    int
	ObjectKeys []string
	// Properties, unless it is 0, bounds the values below an object's PropertiesKey.
	Properties    int
	PropertiesKey string
	// Unfolded, unless it is 0, is how many values a list may hold and not be folded.
	// See [Node.Fold].
	Unfolded int
}

// Folds reports whether a list of so many values, with those of the lists in it,
// is to be folded.
func (l Limits) Folds(values int) bool { return l.Unfolded > 0 && values > l.Unfolded }

// Tally counts the objects and properties of a file as a parser goes over it, in
// memory that grows only with the depth.
type Tally struct {
	Limits
	open    []part
	objects int
	// properties counts those of the object that starts at objectStart.
	properties, objectStart int
}

// part is a collection that is open.
type part struct {
	role  role
	start int
}

// role is what a collection is to a level.
type role uint8

const (
	otherData role = iota
	object
	objectList
	propertyMap
	// propertyList is a list that gives a property if it starts with a single value.
	propertyList
	// countedList is a list among the properties in which only maps give more.
	countedList
)

// Depth returns the number of collections that are open.
func (t *Tally) Depth() int { return len(t.open) }

// Value counts a value that starts at an offset, under a key or with "" in a list.
// A map or a list stays open until [Tally.Close].
func (t *Tally) Value(key string, kind Kind, start int) error {
	var own role
	if len(t.open) == 0 {
		t.objects++
		own = pick(kind, object, objectList)
	} else {
		own = t.count(&t.open[len(t.open)-1], key, kind)
	}
	if kind == Map || kind == List {
		t.open = append(t.open, part{own, start})
	}
	switch {
	case t.Objects > 0 && t.objects > t.Objects:
		return TooManyObjects(start, t.Objects)
	case t.Properties > 0 && t.properties > t.Properties:
		return TooManyProperties(t.objectStart, t.Properties)
	}
	return nil
}

// Close ends the innermost collection.
func (t *Tally) Close() { t.open = t.open[:len(t.open)-1] }

// count counts a value inside a collection, and returns the value's own role.
func (t *Tally) count(parent *part, key string, kind Kind) role {
	isKey := func(name string) bool { return names.Alike(key, name) }
	switch parent.role {
	case objectList:
		t.objects++
		return pick(kind, object, otherData)
	case object:
		if kind == List && slices.ContainsFunc(t.ObjectKeys, isKey) {
			return objectList
		}
		if kind == Map && t.PropertiesKey != "" && isKey(t.PropertiesKey) {
			t.properties, t.objectStart = 0, parent.start
			return propertyMap
		}
	case propertyMap:
		if kind == Scalar {
			t.properties++
		}
		return pick(kind, propertyMap, propertyList)
	case propertyList:
		if kind == Scalar {
			t.properties++
		}
		parent.role = countedList
		return pick(kind, propertyMap, countedList)
	case countedList:
		return pick(kind, propertyMap, countedList)
	default:
	}
	return otherData
}

func pick(kind Kind, ofMap, ofList role) role {
	if kind == Map {
		return ofMap
	}
	return ofList
}
