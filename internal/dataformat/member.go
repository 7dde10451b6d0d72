package dataformat

import (
	"iter"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
)

type node = datatree.Node

// path leads from an object's map to a value below it, by the indexes of items.
// The nil path is that map.
type path struct {
	parent *path
	index  int
	// parameter is true if the value is a map editor's wrapping.
	parameter bool
}

// member is an entry of a map, which may have come through a YAML merge key.
type member struct {
	key, value *node
	path       *path
	// merged is true of one from a merge key, and hidden if another takes its place.
	merged, hidden bool
}

func (r *reader) isMerge(key *node) bool { return r.YAML && isMergeKey(key) }

func isMergeKey(key *node) bool { return key.Style == datatree.Bare && key.Text == "<<" }

// pathTo returns nil unless the file is being edited, since only that needs paths.
func (r *reader) pathTo(parent *path, index int) *path {
	if r.purpose != forEditing {
		return nil
	}
	return &path{parent: parent, index: index}
}

// members yields a map's entries, with each merge key replaced by what it brings.
func (r *reader) members(n *node, at *path) iter.Seq[member] {
	return func(yield func(member) bool) {
		if r.YAML && slices.ContainsFunc(n.Items, func(it datatree.Item) bool { return isMergeKey(it.Key) }) {
			for _, m := range r.mergedMembers(n, at) {
				if !yield(m) {
					return
				}
			}
			return
		}
		for i := range n.Items {
			if !yield(member{key: n.Items[i].Key, value: n.Items[i].Value, path: r.pathTo(at, i)}) {
				return
			}
		}
	}
}

func (r *reader) mergedMembers(n *node, at *path) []member {
	list := r.expand(make([]member, 0, len(n.Items)), n, at, false)
	if !slices.ContainsFunc(list, func(m member) bool { return m.merged }) {
		return list
	}
	taken := map[string]bool{}
	for _, m := range list {
		taken[m.key.Text] = taken[m.key.Text] || !m.merged
	}
	for i, m := range list {
		if m.merged {
			list[i].hidden, taken[m.key.Text] = taken[m.key.Text], true
		}
	}
	return list
}

// expand lists merged entries strongest first, since among them the first wins.
func (r *reader) expand(list []member, n *node, at *path, merged bool) []member {
	if n.Kind != datatree.Map {
		r.fail(n.Start, `"<<" takes a map or a list of maps, not %v`, n.Kind)
		return list
	}
	var later []member
	for i, it := range n.Items {
		here := r.pathTo(at, i)
		if !r.isMerge(it.Key) {
			list = append(list, member{key: it.Key, value: it.Value, path: here, merged: merged})
			continue
		}
		into := &list
		if merged {
			into = &later
		}
		if it.Value.Kind != datatree.List {
			*into = r.expand(*into, it.Value, here, true)
			continue
		}
		for j, source := range it.Value.All() {
			*into = r.expand(*into, source.Value, r.pathTo(here, j), true)
		}
	}
	return append(list, later...)
}

// isExtension is true of keys that by custom belong to editors and other tools.
func isExtension(key string) bool {
	return strings.HasPrefix(key, "$") || strings.HasPrefix(key, "x-") || strings.HasPrefix(key, ".")
}

// fields has room for the most keys that any map may have.
type fields [6]member

// fields returns a map's members in the order of the keys that it may have, and
// reports the others. A key that is absent has a nil value.
func (r *reader) fields(n *node, at *path, keys []string) (fields fields, shadows bool) {
	for m := range r.members(n, at) {
		spelling := m.key.Text
		i := slices.Index(keys, known(keys, spelling))
		if i < 0 {
			r.foreign(m.key, keys)
			continue
		}
		if shadows = shadows || m.hidden || fields[i].value != nil; m.hidden {
			continue
		}
		if fields[i].value != nil {
			r.warn(m.key.Start, diag.Repeated, "key %s is repeated; the last one wins", report.Quote(spelling))
		} else if spelling != keys[i] {
			r.problems.Addf(r.src.Position(m.key.Start), diag.Note, diag.Spelling, "key %s is taken as %q", report.Quote(spelling), keys[i])
		}
		fields[i] = m
	}
	return fields, shadows
}

// foreign reports a key that is not read. A map editor has keys of its own, so
// there only a near miss is worth a warning at every load.
func (r *reader) foreign(key *node, keys []string) {
	pos := r.src.Position(key.Start)
	r.omitted.Addf(pos, diag.Warning, diag.Dropped, "key %s is left out", report.Quote(key.Text))
	if isExtension(key.Text) {
		return
	}
	hint := diag.DidYouMean(key.Text, slices.Values(keys))
	if hint == "" && !r.MapEditor {
		hint = `; values go in "properties"`
	}
	if hint != "" {
		r.warn(key.Start, diag.Unused, "key %s is ignored%s", report.Quote(key.Text), hint)
	}
}
