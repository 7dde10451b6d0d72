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
	// ValueKey, unless it is empty, is the only key whose values count among those.
	ValueKey string
	// Unfolded, unless it is 0, is how many values a list may hold and not be folded.
	// See [Node.Fold].
	Unfolded int
	// Deferred has the keys of JSON lists that are folded whatever they hold, so that
	// a reader pays only for the items that it looks at, and for one at a time.
	Deferred []string
	// Dense is for JSON that is mostly short keys and numbers. Its index may take four times
	// the size of the text before that has proved sound, which saves a second pass.
	Dense bool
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
	earlierProperties       int
}

// part is a collection that is open.
type part struct {
	role  role
	start int
	// singles counts the single values of a list among the properties. They are one
	// property together, unless a map or null has made the list mixed, and each its own.
	singles int
	mixed   bool
}

// role is what a collection is to a level.
type role uint8

const (
	otherData role = iota
	object
	objectList
	propertyMap
	propertyList
	// innerList is a list in a propertyList, with which it may be one property.
	innerList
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
		t.open = append(t.open, part{role: own, start: start})
	}
	switch {
	case t.Objects > 0 && t.objects > t.Objects:
		return TooManyObjects(start, t.Objects)
	case t.Properties > 0 && t.properties > t.Properties:
		return TooManyProperties(t.objectStart, t.Properties)
	}
	return nil
}

// Totals returns how many objects and properties have been counted.
func (t *Tally) Totals() (objects, properties int) {
	return t.objects, t.earlierProperties + t.properties
}

// isIdle reports whether the values of the innermost collection count for nothing.
func (t *Tally) isIdle() bool { return t.open[len(t.open)-1].role == otherData }

// ignoresSingles reports whether the single values of the innermost map count for nothing.
func (t *Tally) ignoresSingles() bool { return t.isIdle() || t.open[len(t.open)-1].role == object }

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
			t.earlierProperties += t.properties
			t.properties, t.objectStart = 0, parent.start
			return propertyMap
		}
	case propertyMap:
		if t.ValueKey != "" && !isKey(t.ValueKey) {
			return pick(kind, propertyMap, otherData)
		}
		if kind == Scalar {
			t.properties++
		}
		return pick(kind, propertyMap, propertyList)
	case propertyList, innerList:
		t.countItem(parent, kind)
		return pick(kind, propertyMap, innerList)
	default:
	}
	return otherData
}

func (t *Tally) countItem(list *part, kind Kind) {
	before := list.properties()
	if kind == Scalar {
		list.singles++
	}
	list.mixed = list.mixed || kind == Map || kind == Null
	t.properties += list.properties() - before
}

// properties returns how many a list's own single values are sure to give.
func (p *part) properties() int {
	switch {
	case p.mixed:
		return p.singles
	case p.role == propertyList:
		return min(p.singles, 1)
	}
	return 0
}

func pick(kind Kind, ofMap, ofList role) role {
	if kind == Map {
		return ofMap
	}
	return ofList
}
