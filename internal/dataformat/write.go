package dataformat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

type writer struct {
	Dialect
	// bare is true if JSON's numbers and booleans go without quotes.
	bare    bool
	dropped report.Collector
	// indexes has the keys of the maps that properties are being put into.
	indexes map[*node]*keyIndex

	// The file that is being changed, if any, and its objects by their places.
	old     *reader
	records map[diag.Position]*record
	// manner is that of the file which the old one is an excerpt of, or nil.
	manner *datatree.Manner
	// emptyMaps has the old maps that are values, and would cease to be if anything were put into them.
	emptyMaps map[*node]bool
}

func (d Dialect) newWriter() *writer {
	return &writer{Dialect: d, bare: d.MapEditor, indexes: map[*node]*keyIndex{}}
}

func (w *writer) document(root *level.Element) *node {
	if w.MapEditor {
		return w.list(root)
	}
	return w.object(root)
}

func (w *writer) scalar(text string) *node {
	if w.bare && !w.YAML {
		return &node{Text: text}
	}
	return w.word(text)
}

// word is a scalar that is never a number in JSON.
func (w *writer) word(text string) *node {
	if w.YAML {
		return &node{Text: text, Style: datatree.YAMLStyle(text)}
	}
	return &node{Text: text, Style: datatree.DoubleQuoted}
}

// object returns a new element's map.
func (w *writer) object(e *level.Element) *node {
	n := &node{Kind: datatree.Map, EndComments: e.EndComments}
	n.Put(w.classKey(), w.word(e.Class))
	w.putRemarks(n, commentsKey, e.Comments)
	if len(e.Properties) > 0 || w.MapEditor {
		properties := &node{Kind: datatree.Map}
		for _, p := range e.Properties {
			w.insert(properties, p.Name, w.scalar(p.Text))
		}
		n.Put(w.propertiesKey(), properties)
	}
	if e.Text != "" && !w.MapEditor {
		n.Put(textKey, w.word(e.Text))
	}
	if len(e.Children) > 0 || w.MapEditor {
		n.Put(childrenKey, w.list(e))
	}
	w.putRemarks(n, endCommentsKey, e.EndComments)
	return n
}

func (w *writer) putRemarks(n *node, key string, comments []string) {
	if len(comments) == 0 || w.YAML || w.MapEditor {
		return
	}
	list := &node{Kind: datatree.List}
	if len(comments) == 1 {
		list.Style = datatree.Flow
	}
	for _, c := range comments {
		list.Items = append(list.Items, datatree.Item{Value: w.word(strings.TrimSpace(c))})
	}
	n.Put(key, list)
}

func (w *writer) list(parent *level.Element) *node {
	return &node{Kind: datatree.List, Items: w.items(parent, nil)}
}

// reportLoss warns of what a map editor's file has no room for. A file that is
// changed in place keeps its comments.
func (w *writer) reportLoss(root *level.Element, afresh bool) {
	drop := func(pos diag.Position, format string, args ...any) {
		w.dropped.Addf(pos, diag.Warning, diag.Dropped, format, args...)
	}
	if root.Class != editorRoot {
		drop(root.Pos, "the root's class %s is left out; in mapjson the root is always a %q", report.Quote(root.Class), editorRoot)
	}
	for _, p := range root.Properties {
		drop(cmp.Or(p.Pos, root.Pos), "the root's property %s is left out; in mapjson the root has none", report.Quote(p.Name))
	}
	var visit func(e *level.Element)
	visit = func(e *level.Element) {
		if e.Text != "" {
			drop(e.Pos, "the text %s is left out; in mapjson an object has none", report.Quote(e.Text))
		}
		for _, c := range slices.Concat(e.Comments, e.EndComments) {
			if afresh {
				drop(e.Pos, "the comment %s is left out; mapjson has none", report.Quote(strings.TrimSpace(c)))
			}
		}
		for _, child := range e.Children {
			visit(child)
		}
	}
	visit(root)
}
