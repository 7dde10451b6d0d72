package dataformat

import (
	"cmp"
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/level"
)

// patch returns a file with the changes that make it read as root. It reads the
// result back, so that no turn of YAML's grammar can cost a value. Game is the source
// that knows the classes and the limits.
func (w *writer) patch(root *level.Element, previous, game *level.Source) (splice.Text, error) {
	// What was loaded under the limits may have grown beyond them since.
	limits := game.Limits()
	limits.Objects, limits.Depth = 1<<31-1, max(limits.Depth, height(root))
	var err error
	w.old, err = w.read(previous, game, limits, forEditing)
	if err != nil {
		return splice.Text{}, err
	}
	w.old.file.Manner = w.manner
	w.emptyMaps = map[*node]bool{}
	w.records = map[diag.Position]*record{}
	w.survey(w.old.root)
	var tree *node
	if w.MapEditor {
		tree = w.reviseList(w.old.file.Root, w.old.root, root)
	} else {
		tree = w.revise(w.old.root, root)
	}
	fault := root
	for _, quoteBlocks := range []bool{false, true} {
		text := w.old.file.Reprint(tree, quoteBlocks)
		if again, err := w.read(&level.Source{Name: previous.Name, Text: text.String()}, game, limits, forChecking); err == nil {
			if fault = difference(root, again.root.element); fault == nil {
				return text, nil
			}
		}
	}
	return splice.Text{}, report.Errorf(cmp.Or(fault.Pos, previous.Position(0)), diag.Dropped,
		"the change can't be written into the file as it is laid out here; make it by hand, or have levelio convert write the file afresh")
}

func height(e *level.Element) int {
	below := 0
	for _, child := range e.Children {
		below = max(below, height(child))
	}
	return below + 1
}

func textsByName(e *level.Element) map[string]string {
	texts := make(map[string]string, len(e.Properties))
	for _, p := range e.Properties {
		texts[p.Name] = p.Text
	}
	return texts
}

func sameValues(a, b *level.Element) bool {
	same := func(p, q level.Property) bool { return p.Name == q.Name && p.Text == q.Text }
	return slices.EqualFunc(a.Properties, b.Properties, same) || maps.Equal(textsByName(a), textsByName(b))
}

// difference returns the first element of want that got doesn't have, or nil.
func difference(want, got *level.Element) *level.Element {
	if want.Class != got.Class || want.Text != got.Text || len(want.Children) != len(got.Children) || !sameValues(want, got) {
		return want
	}
	for i, child := range want.Children {
		if e := difference(child, got.Children[i]); e != nil {
			return e
		}
	}
	return nil
}

// survey indexes the old objects, and sees whether the file quotes its numbers.
func (w *writer) survey(rec *record) {
	if w.records[rec.element.Pos] == nil {
		w.records[rec.element.Pos] = rec
	}
	for _, l := range rec.leaves {
		w.bare = w.bare || l.isBare()
		if l.value.Kind == datatree.Map {
			w.emptyMaps[l.value] = true
		}
	}
	for _, child := range rec.records {
		w.survey(child)
	}
}

// items returns the list items of an element's children. Those from the old file
// are its own items, and new ones look like the old sibling before them.
func (w *writer) items(parent *level.Element, was *record) []datatree.Item {
	var (
		own   map[diag.Position]*record // through an alias, one place can be several objects'
		model *node
	)
	if was != nil && len(was.records) > 0 {
		own, model = make(map[diag.Position]*record, len(was.records)), was.records[0].item.Value
		for _, rec := range was.records {
			own[rec.element.Pos] = rec
		}
	}
	items := make([]datatree.Item, len(parent.Children))
	for i, e := range parent.Children {
		if rec := cmp.Or(own[e.Pos], w.records[e.Pos]); rec != nil && rec != w.old.root {
			items[i], model = rec.item, rec.item.Value
			items[i].Value = w.revise(rec, e)
			continue
		}
		items[i] = datatree.Item{Value: w.object(e), Comments: e.Comments}
		if model != nil {
			w.imitate(items[i].Value, model)
		}
	}
	return items
}

// imitate puts a new object, or its properties, on one line if the model has it so.
func (w *writer) imitate(n, model *node) {
	if w.old.file.OneLine(model) {
		n.Style = datatree.Flow
		return
	}
	for _, theirs := range model.Items {
		if at := w.entry(n, theirs.Key.Text); at != nil && (*at).Kind == datatree.Map && len(theirs.Value.Items) > 0 && w.old.file.OneLine(theirs.Value) {
			(*at).Style = datatree.Flow
		}
	}
}

// reviseList returns the list of an old object's children: itself if none has changed.
func (w *writer) reviseList(list *node, was *record, e *level.Element) *node {
	items := w.items(e, was)
	if list == nil || list.Kind != datatree.List {
		list = &node{Kind: datatree.List}
	}
	if !slices.EqualFunc(items, list.Items, func(a, b datatree.Item) bool { return a.Value == b.Value }) {
		list = list.Edit()
		list.Items = items
	}
	return list
}
