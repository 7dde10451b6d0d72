package ldtk

import (
	"errors"
	"iter"
	"slices"
	"strconv"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

type node = datatree.Node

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

// file is a project's file or a level's.
type file struct {
	*level.Source
	layout layout
}

// value is a node that is being read, which reports what is amiss with it. An absent
// value and null both read as zero.
type value struct {
	node *node
	// at is the offset to blame: the node's, or for an absent one its object's.
	at       int
	file     *file
	problems *report.Collector
}

// bulkKeys have the lists that make up most of a file.
var bulkKeys = []string{"layerInstances", "entityInstances", "intGridCsv", "intGrid", "gridTiles", "autoLayerTiles", "autoRuleGroups"}

func jsonLimits(limits level.Limits) datatree.Limits {
	const ownDepth = 16 // of the deepest value in a sound project
	return datatree.Limits{
		Depth: limits.Depth + ownDepth, Unfolded: 1 << 12, Deferred: bulkKeys,
		Objects: limits.Objects, ObjectKeys: []string{"worlds", "levels", "layerInstances", "entityInstances"},
	}
}

// parse returns a file's root, which is absent after an error.
func (r *reader) parse(src *level.Source) value {
	f := &file{Source: src, layout: layoutOf(src.Text)}
	r.files = append(r.files, f)
	root := value{file: f, problems: &r.problems}
	limits := r.limits
	if r.format.alone || r.partial { // a game's lower limit is not meant for the levels that are left out
		limits.Objects = max(limits.Objects, new(level.Source).Limits().Objects)
	}
	parsed, err := datatree.ParseJSON(src.Text, jsonLimits(limits))
	switch fault, placed := errors.AsType[*datatree.Error](err); {
	case placed:
		r.problems.Addf(src.Position(fault.Offset), diag.Error, fault.Code, "%s", fault.Message)
	case err != nil:
		r.problems.AddError(src.Name, err)
	case parsed.Root.Kind != datatree.Map:
		root.child(parsed.Root).fail("an LDtk file holds an object, not %v", parsed.Root.Kind)
	default:
		return root.child(parsed.Root)
	}
	return root
}

func (v value) child(n *node) value {
	v.node = n
	if n != nil {
		v.at = n.Start
	}
	return v
}

func (v value) absent() bool { return isNull(v.node) }

func (v value) pos() diag.Position { return v.file.Position(v.at) }

func (v value) spelling() string { return report.Quote(v.file.Text[v.node.Start:v.node.End]) }

func (v value) report(severity diag.Severity, code diag.Code, format string, args ...any) {
	v.problems.Addf(v.pos(), severity, code, format, args...)
}

func (v value) fail(format string, args ...any) { v.report(diag.Error, diag.Syntax, format, args...) }

func (v value) warn(code diag.Code, format string, args ...any) {
	v.report(diag.Warning, code, format, args...)
}

// expect reports whether the value is of a kind. Any other but null is an error.
func (v value) expect(kind datatree.Kind, wanted string) bool {
	if !v.absent() && v.node.Kind != kind {
		v.fail("LDtk has %s here, not %s", wanted, v.spelling())
	}
	return is(v.node, kind)
}

func (v value) get(key string) value { return v.child(member(v.node, key)) }

// need is get for a key that every version of LDtk writes.
func (v value) need(key string) value {
	found := v.get(key)
	if found.absent() && is(v.node, datatree.Map) {
		found.fail("this object has no value for %q, which LDtk requires", key)
	}
	return found
}

func (v value) text() string {
	v.expect(datatree.Scalar, "a single value")
	return textOf(v.node)
}

func (v value) isTrue() bool { return scalarAs[bool](v, "true or false") }

func (v value) integer() int {
	if is(v.node, datatree.Scalar) {
		// Most of a project is plain whole numbers, and this way is several times as fast.
		if n, err := strconv.ParseInt(v.node.Text, 10, 32); err == nil {
			return int(n)
		}
	}
	return int(scalarAs[int32](v, "a whole number"))
}

func (v value) number() float64 { return scalarAs[float64](v, "a number") }

func scalarAs[T any](v value, wanted string) (parsed T) {
	if !v.expect(datatree.Scalar, wanted) {
		return parsed
	}
	parsed, err := classdef.Parse[T](v.node.Text)
	if err != nil {
		v.fail("LDtk has %s here, not %s", wanted, v.spelling())
	}
	return parsed
}

func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if !v.expect(datatree.List, "a list") {
			return
		}
		for _, it := range v.node.All() {
			if !yield(v.child(it.Value)) {
				return
			}
		}
	}
}

// objects yields the items of a list that must hold only objects.
func (v value) objects() iter.Seq[value] {
	return func(yield func(value) bool) {
		for item := range v.items() {
			if !is(item.node, datatree.Map) {
				item.fail("LDtk has an object here, not %s", item.spelling())
			} else if !yield(item) {
				return
			}
		}
	}
}

func (v value) texts() []string {
	var list []string
	for item := range v.items() {
		list = append(list, item.text())
	}
	return list
}

// pair reads a list of two whole numbers.
func (v value) pair() (x, y int) {
	items := itemsOf(v.node)
	if len(items) == 2 {
		return v.child(items[0]).integer(), v.child(items[1]).integer()
	}
	if !v.absent() {
		v.fail("LDtk has a list of two numbers here, not %s", v.spelling())
	}
	return 0, 0
}

// property returns a property whose place is the value's.
func (v value) property(name, text string) level.Property {
	return level.Property{Name: name, Text: text, Pos: v.pos()}
}
