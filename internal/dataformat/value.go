package dataformat

import (
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// mostSegments bounds how deeply a property's dotted name nests.
const mostSegments = 32

// leaf is a property with the member that gives it.
type leaf struct {
	member
	name, text string
}

func (l leaf) isBare() bool { return l.value.Style == datatree.Bare && l.value.Kind != datatree.Map }

// values reads the entries of a map, or the numbered ones of a list, as properties.
// If they are wrapped, each map among them is a map editor's parameter.
func (r *reader) values(rec *record, prefix string, group member, wrapped bool, depth int) {
	if depth >= mostSegments {
		r.stop(start(group.value), "properties nest deeper than the limit of %d", mostSegments)
		return
	}
	if group.value.Kind == datatree.Map {
		for m := range r.members(group.value, group.path) {
			if !r.entry(rec, prefix, group, m, wrapped, depth) {
				return
			}
		}
		return
	}
	r.numbered(rec, prefix, group, wrapped, depth)
}

// numbered reads the items of a list with their numbers as keys.
func (r *reader) numbered(rec *record, prefix string, list member, wrapped bool, depth int) {
	for i, it := range list.value.All() {
		key := &node{Text: strconv.Itoa(i), Span: datatree.Span{Start: it.Start}}
		if !r.entry(rec, prefix, list, member{key: key, value: it.Value, path: r.pathTo(list.path, i)}, wrapped, depth) {
			return
		}
	}
}

// entry reads one of a group's values, and reports whether the reading goes on.
func (r *reader) entry(rec *record, prefix string, group, m member, wrapped bool, depth int) bool {
	r.spend(m.key.Start, len(prefix)+len(m.key.Text))
	if r.stopped {
		return false
	}
	m.merged, m.hidden = m.merged || group.merged, m.hidden || group.hidden
	if name := prefix + m.key.Text; wrapped && m.value.Kind == datatree.Map {
		r.parameter(rec, name, m, depth)
	} else {
		r.value(rec, name, m, depth)
	}
	return true
}

func (r *reader) spend(at, size int) {
	if r.room -= int64(size); r.room < 0 {
		r.stop(at, "the level expands to more than the limit of %d bytes", r.limits.Bytes)
	}
}

func (r *reader) parameter(rec *record, name string, m member, depth int) {
	fields, _ := r.fields(m.value, m.path, parameterKeys)
	if m.path != nil {
		m.path.parameter = true
	}
	if fields[0].value == nil && fields[1].value == nil && len(m.value.Items) > 0 {
		r.warn(m.key.Start, diag.Unused, "parameter %s is ignored, since it has no %q and no %q", report.Quote(name), valueKey, childrenKey)
	}
	if value := fields[0]; value.value != nil {
		value.key = m.key
		r.value(rec, name, value, depth)
	}
	if children := fields[1]; !absent(children.value) && (children.value.Kind == datatree.List || r.has(children, datatree.Map)) {
		r.values(rec, name+".", children, true, depth+1)
	}
}

func (r *reader) value(rec *record, name string, m member, depth int) {
	n := m.value
	text, flat := r.flat(n, 0)
	switch {
	case n.Kind == datatree.Null:
		if !r.MapEditor && !m.hidden {
			r.warn(m.key.Start, diag.Unused, "property %s is null, and so is not set; for a text, put it in quotes", report.Quote(name))
		}
		return
	case n.Kind == datatree.Map && len(n.Items) == 0 && r.holdsRecords(rec.className, name):
		text = "" // which drops the inherited items, as an empty list does
	case !flat:
		r.values(rec, name+".", m, false, depth+1)
		return
	case n.Kind == datatree.List && names.Alike(name, "extends") && names.Alike(rec.className, "template"):
		text = strings.Join(texts(n), ", ")
	case r.YAML && n.Start == n.End:
		r.suspectComment(name, n)
	}
	r.spend(n.Start, len(text))
	if !m.hidden || r.purpose == forEditing {
		rec.leaves = append(rec.leaves, leaf{m, name, text})
	}
	if !m.hidden {
		rec.visible++
	}
	if rec.visible > xmlsrc.MaxAttrs {
		at := start(rec.item.Value)
		r.stop(at, "%v", datatree.TooManyProperties(at, xmlsrc.MaxAttrs))
	}
}

// holdsRecords reports whether a property is a list or a map of records. Any other empty map says
// nothing. A template or an override has no class of the game's, and may be for any.
func (r *reader) holdsRecords(class, property string) bool {
	holds := func(c *classdef.Class) bool {
		p := c.Property(property)
		return p != nil && p.Of() != nil
	}
	if own := r.game.Class(class); own != nil {
		return holds(own)
	}
	isForAny := names.Alike(class, "template") || names.Alike(class, "properties") || names.Alike(class, "patch")
	return isForAny && slices.ContainsFunc(private.Classes(r.game), holds)
}

// suspectComment warns of "color: #ff0000", which has no value in YAML.
func (r *reader) suspectComment(name string, empty *node) {
	for _, c := range r.file.CommentsIn(empty.End, r.file.Trailing(empty)) {
		if comment := r.file.Text[c.Start:c.End]; len(comment) > 1 && comment[1] != ' ' {
			r.warn(c.Start, diag.BadValue, `property %s is empty, since "#" starts a comment in YAML; write %s in quotes`,
				report.Quote(name), report.Quote(strings.Fields(comment)[0]))
		}
	}
}

// flat returns the text of a scalar, a list of scalars or a list of such lists.
func (r *reader) flat(n *node, depth int) (string, bool) {
	if n.Kind != datatree.List || depth == 2 {
		return n.Text, n.Kind == datatree.Scalar
	}
	return r.flatList(n, depth)
}

func (r *reader) flatList(n *node, depth int) (string, bool) {
	// Items are joined a batch at a time, since a string takes more room than a number's text.
	const batchSize = 1 << 10
	var batches []string
	batch := make([]string, 0, min(len(n.Items), batchSize))
	for _, it := range n.All() {
		text, ok := r.flat(it.Value, depth+1)
		if !ok {
			return "", false
		}
		if len(batch) == batchSize {
			batches = append(batches, joined(batch))
			batch = batch[:0]
		}
		batch = append(batch, text)
	}
	return strings.Join(append(batches, joined(batch)), " "), true
}

func joined(items []string) string {
	text, _ := classdef.Format(items) // a list of strings always has a text
	return text
}

func texts(list *node) []string {
	items := make([]string, 0, len(list.Items))
	for _, it := range list.All() {
		items = append(items, it.Value.Text)
	}
	return items
}
