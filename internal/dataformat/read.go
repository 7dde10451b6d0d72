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
	game    *level.Source
	file    *datatree.File
	limits  level.Limits
	purpose purpose
	root    *record
	// room is how many more bytes names and lists may expand to.
	room              int64
	stopped           bool
	problems, omitted report.Collector
	// spareLeaves is room for the next object's.
	spareLeaves []leaf
}

// purpose decides what a reader keeps.
type purpose uint8

const (
	forLoad     purpose = iota // an index
	forElements                // elements with the positions of all things
	forEditing                 // leaves, paths, and the positions of objects
	forChecking                // elements without positions
)

func (d Dialect) newReader(src, game *level.Source, limits level.Limits, why purpose) *reader {
	return &reader{Dialect: d, src: src, game: game, limits: limits, purpose: why, room: limits.Bytes}
}

// record is an object with the nodes that it was read from.
type record struct {
	// item is the object in its parent's list.
	item                              datatree.Item
	class, properties, text, children member
	// shadows is true if the object has a key twice, perhaps through a merge.
	shadows bool

	className, content    string
	comments, endComments []string
	// leaves has the hidden ones too in an edit, and visible counts the others.
	leaves  []leaf
	visible int

	element *level.Element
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
	if r.isEditorList(root.Kind, root.Start) {
		r.offspring(rec, root, 1)
	}
	return rec
}

func (r *reader) isEditorList(root datatree.Kind, at int) bool {
	if root != datatree.List {
		r.fail(at, "a map editor's file is a list of objects, not %v", root)
	}
	return root == datatree.List
}

// start returns where a node's own text begins, after any comments above it.
func start(n *node) int {
	if n.Style == datatree.Block && n.Target == nil && len(n.Items) > 0 {
		return n.Items[0].Start
	}
	return n.Start
}

// object returns the record of an object and those below it, with their elements.
func (r *reader) object(item datatree.Item, depth int) *record {
	rec := &record{item: item, leaves: r.spareLeaves}
	children := r.own(rec, depth)
	rec.element = r.elementOf(rec)
	if r.purpose != forEditing {
		r.spareLeaves, rec.leaves = rec.leaves[:0], nil
	}
	if children != nil {
		r.offspring(rec, children, depth)
	}
	return rec
}

func (r *reader) elementOf(rec *record) *level.Element {
	e := &level.Element{Class: rec.className, Text: rec.content, Comments: rec.comments, EndComments: rec.endComments}
	if r.purpose != forChecking {
		e.Pos = r.src.Position(start(rec.item.Value))
	}
	e.Properties = slices.Grow(e.Properties, rec.visible)
	for _, l := range rec.leaves {
		p := level.Property{Name: l.name, Text: l.text}
		if r.purpose == forElements {
			p.Pos = r.src.Position(l.key.Start)
		}
		if !l.hidden {
			e.Properties = append(e.Properties, p)
		}
	}
	return e
}

// own reads all of an object but its children. It returns their list, or nil.
func (r *reader) own(rec *record, depth int) *node {
	n := rec.item.Value
	switch {
	case depth > r.limits.Depth:
		r.stop(start(n), "objects nest deeper than the limit of %d", r.limits.Depth)
	case n.Kind != datatree.Map:
		r.fail(start(n), "expected an object, which is a map with a %q, but found %v", r.classKey(), n.Kind)
	case depth == 1 && !r.hasNearKey(n):
		r.fail(start(n), "the file is no level and no templates file: its root has no %q", r.classKey())
	default:
		return r.fill(rec)
	}
	return nil
}

func (r *reader) hasNearKey(n *node) bool {
	for m := range r.members(n, nil) {
		if known(r.keys(), m.key.Text) != "" || diag.Suggest(m.key.Text, slices.Values(r.keys())) != "" {
			return true
		}
	}
	return false
}

func (r *reader) fill(rec *record) (children *node) {
	n := rec.item.Value
	var fields fields
	fields, rec.shadows = r.fields(n, nil, r.keys())
	rec.class, rec.properties, rec.children = fields[0], fields[1], fields[2]
	if absent(rec.class.value) {
		r.fail(start(n), "this object has no %q", r.classKey())
	} else if r.has(rec.class, datatree.Scalar) {
		rec.className = rec.class.value.Text
	}
	if r.has(rec.properties, datatree.Map) {
		r.values(rec, "", rec.properties, r.MapEditor, 0)
	}
	if !r.MapEditor {
		if rec.text = fields[3]; r.has(rec.text, datatree.Scalar) {
			rec.content = rec.text.value.Text
		}
		rec.comments, rec.endComments = r.remarks(fields[4]), r.remarks(fields[5])
	}
	if r.has(rec.children, datatree.List) {
		return rec.children.value
	}
	return nil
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
