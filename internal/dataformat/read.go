package dataformat

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

type reader struct {
	Dialect
	src *level.Source
	// game is the source that knows the classes. A text that is read back has none of its own.
	game   *level.Source
	file   *datatree.File
	limits level.Limits
	// editing is true if records are to have their leaves.
	editing bool
	root    *record
	// room is how many more bytes names and lists may expand to.
	room              int64
	stopped           bool
	problems, omitted report.Collector
}

// record ties an element to the nodes that it was read from.
type record struct {
	element *level.Element
	// item is the object in its parent's list.
	item                              datatree.Item
	class, properties, text, children member
	// shadows is true if the object has a key twice, perhaps through a merge.
	shadows bool
	leaves  []leaf
	records []*record
}

func (r *reader) fail(at int, format string, args ...any) {
	r.problems.Addf(r.src.Position(at), diag.Error, diag.Syntax, format, args...)
}

func (r *reader) warn(at int, code diag.Code, format string, args ...any) {
	r.problems.Addf(r.src.Position(at), diag.Warning, code, format, args...)
}

// stop ends the reading at a limit.
func (r *reader) stop(at int, format string, args ...any) {
	if !r.stopped {
		r.problems.Addf(r.src.Position(at), diag.Error, diag.Limit, format, args...)
	}
	r.stopped = true
}

func (r *reader) document() *record {
	root := r.file.Root
	item := datatree.Item{Value: root, Start: root.Start}
	if !r.MapEditor {
		return r.object(item, 1)
	}
	rec := &record{item: item, element: &level.Element{Class: editorRoot, Pos: r.src.Position(root.Start)}}
	if root.Kind != datatree.List {
		r.fail(root.Start, "a map editor's file is a list of objects, not %v", root.Kind)
	} else {
		r.offspring(rec, root, 1)
	}
	return rec
}

// start returns where a node's own text begins, after any comments above it.
func start(n *node) int {
	if n.Style == datatree.Block && n.Target == nil && len(n.Items) > 0 {
		return n.Items[0].Start
	}
	return n.Start
}

func (r *reader) object(item datatree.Item, depth int) *record {
	n := item.Value
	e := &level.Element{Pos: r.src.Position(start(n))}
	rec := &record{element: e, item: item}
	switch {
	case depth > r.limits.Depth:
		r.stop(start(n), "objects nest deeper than the limit of %d", r.limits.Depth)
	case n.Kind != datatree.Map:
		r.fail(start(n), "expected an object, which is a map with a %q, but found %v", r.classKey(), n.Kind)
	case depth == 1 && !slices.ContainsFunc(r.members(n, nil), func(m member) bool { return r.nearKey(m.key.Text) }):
		r.fail(start(n), "the file is no level and no templates file: its root has no %q", r.classKey())
	default:
		r.fill(rec, depth)
	}
	return rec
}

func (r *reader) nearKey(spelling string) bool {
	return known(r.keys(), spelling) != "" || diag.Suggest(spelling, slices.Values(r.keys())) != ""
}

func (r *reader) fill(rec *record, depth int) {
	e, n := rec.element, rec.item.Value
	var fields []member
	fields, rec.shadows = r.fields(n, nil, r.keys())
	rec.class, rec.properties, rec.children = fields[0], fields[1], fields[2]
	if absent(rec.class.value) {
		r.fail(start(n), "this object has no %q", r.classKey())
	} else if r.has(rec.class, datatree.Scalar) {
		e.Class = rec.class.value.Text
	}
	if r.has(rec.properties, datatree.Map) {
		r.values(rec, "", rec.properties, r.MapEditor, 0)
	}
	if !r.MapEditor {
		if rec.text = fields[3]; r.has(rec.text, datatree.Scalar) {
			e.Text = rec.text.value.Text
		}
		e.Comments, e.EndComments = r.remarks(fields[4]), r.remarks(fields[5])
	}
	if r.has(rec.children, datatree.List) {
		r.offspring(rec, rec.children.value, depth)
	}
}

func (r *reader) offspring(rec *record, list *node, depth int) {
	for _, item := range list.All() {
		if r.stopped {
			return
		}
		child := r.object(item, depth+1)
		if item.Value.Kind != datatree.Map {
			continue // it was refused
		}
		rec.records, rec.element.Children = append(rec.records, child), append(rec.element.Children, child.element)
	}
}

func absent(n *node) bool {
	return n == nil || n.Kind == datatree.Null || n.Kind == datatree.Scalar && n.Text == ""
}

// has reports whether a member has a value, and fails if that is of another kind.
func (r *reader) has(m member, kind datatree.Kind) bool {
	if absent(m.value) {
		return false
	}
	if m.value.Kind != kind && m.value.Empty() && m.value.Kind != datatree.Scalar {
		return false // Lua and PHP don't tell an empty map from an empty list
	}
	if m.value.Kind != kind {
		r.fail(start(m.value), "%s takes %v, not %v", report.Quote(m.key.Text), kind, m.value.Kind)
	}
	return m.value.Kind == kind
}

// remarks reads comments that are stored as data, since plain JSON has none.
func (r *reader) remarks(m member) []string {
	if !absent(m.value) && m.value.Kind == datatree.Scalar {
		return []string{padded(m.value.Text)}
	}
	var list []string
	if r.has(m, datatree.List) {
		for _, it := range m.value.All() {
			if r.has(member{key: m.key, value: it.Value}, datatree.Scalar) {
				list = append(list, padded(it.Value.Text))
			}
		}
	}
	return list
}

// padded spaces a comment as XML's usually are.
func padded(comment string) string { return " " + strings.TrimSpace(comment) + " " }
