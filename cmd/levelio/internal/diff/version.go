package diff

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/slab"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// version is one of two levels, with its objects as the matcher takes them. They are described
// by what their files say, so that an edit of a template or a class makes none look like another.
type version struct {
	*level.Level
	// classes and templates give the later names. In the later version they are empty.
	classes, templates *definitions
	// nodes are in document order.
	nodes []node
	file  *match.File

	loader    *load.Loader
	readers   map[*fileset.File]*elementReader
	inherited map[*store.Shape][]slotValue
	scratch   []match.Value
	lists     slab.Of[match.Value]
	families  slab.Of[*match.Object]
	children  slab.Of[*node]
}

type slotValue struct {
	slot store.Slot
	bag.Value
}

func newVersion(lvl *level.Level, classes, templates *definitions) *version {
	v := &version{
		Level: lvl, classes: classes, templates: templates, loader: game.HostOf(lvl).Loader(),
		readers: map[*fileset.File]*elementReader{}, inherited: map[*store.Shape][]slotValue{},
	}
	count := 0
	for range lvl.All() {
		count++
	}
	v.nodes = make([]node, 0, count) // which must not grow, since nodes point at each other
	v.file = match.NewFile(&v.describe(lvl.Root(), nil).Object)
	return v
}

func (v *version) root() *node { return &v.nodes[0] }

// describe adds an object and all below it.
func (v *version) describe(o level.Object, parent *node) *node {
	v.nodes = v.nodes[:len(v.nodes)+1]
	n := &v.nodes[len(v.nodes)-1]
	n.object, n.parent, n.Number = o, parent, len(v.nodes)-1
	n.Class = v.classes.later(o.Properties().Class().Name())
	n.Values = v.scratch[:0]
	v.putValues(n)
	prefab := v.readElement(n)
	v.scratch, n.Values = n.Values, v.lists.Clone(n.Values)
	if parent != nil {
		parent.Add(&n.Object, prefab)
	}

	count := 0
	for child := n.record().Node().First; child != nil; child = child.Next {
		count++
	}
	if count > 0 {
		n.Children, n.children = v.families.Make(count)[:0], v.children.Make(count)[:0]
		v.describeChildren(n)
	}
	return n
}

func (v *version) describeChildren(n *node) {
	for child := range v.Children(n.object) {
		below := v.describe(child, n)
		below.place = len(n.children)
		n.children = append(n.children, below)
	}
}

// putValues gives a node the values of [bag.List] that are its name, its own or a prefab's.
func (v *version) putValues(n *node) {
	r := n.record()
	put := func(value bag.Value) {
		value = v.renamed(n.object, value)
		n.Put(match.Value{Name: value.Name, Text: value.Text, Property: value.Property})
	}
	table := r.Table()
	if table.HasLists() { // which items there are depends on all layers together
		for value := range bag.List(n.object) {
			if isAuthored(value) {
				put(value)
			}
		}
		return
	}
	inherited := v.authoredInShape(r)
	for slot, own := range r.Overrides() {
		for ; len(inherited) > 0 && inherited[0].slot <= slot; inherited = inherited[1:] {
			if inherited[0].slot < slot {
				put(inherited[0].Value)
			}
		}
		if own.State == store.Present {
			put(bag.Value{Name: table.Name(slot), Text: own.Text, Property: table.Property(slot)})
		}
	}
	for _, value := range inherited {
		put(value.Value)
	}
}

func isAuthored(v bag.Value) bool { return v.Layer >= bag.Prefab || v.Name == "name" }

// authoredInShape returns what putValues takes for an object without overrides, by slot.
func (v *version) authoredInShape(r *store.Record) []slotValue {
	if r.Shape().Base == nil {
		return nil
	}
	list, known := v.inherited[r.Shape()]
	if known {
		return list
	}
	for value := range bag.List(inheritanceOf(r)) {
		if slot, _ := r.Table().Find(value.Name); isAuthored(value) {
			list = append(list, slotValue{slot, value})
		}
	}
	v.inherited[r.Shape()] = list
	return list
}

func inheritanceOf(r *store.Record) level.Object { return (*bag.Bag)(r.Inheritance()) }

// renamed returns a value of an object as the later version would name it.
func (v *version) renamed(o level.Object, value bag.Value) bag.Value {
	if value.Name == "template" {
		value.Text = v.templates.later(value.Text)
	}
	if len(v.classes.properties) > 0 {
		value.Name = cmp.Or(v.classes.properties[member{o.Properties().Class().Name(), value.Name}], value.Name)
	}
	return value
}

// values returns an object's effective values, under their later names.
func (v *version) values(o level.Object) []bag.Value {
	values := make([]bag.Value, 0, min(game.RecordOf(o).Table().Len(), usualValues))
	values = slices.AppendSeq(values, bag.List(o))
	for i := range values {
		values[i] = v.renamed(o, values[i])
	}
	return values
}

const usualValues = 32

// readElement gives a node its element's text and id, and names the prefab that has the element.
func (v *version) readElement(n *node) (prefab string) {
	inTree := n.record().Node()
	place := v.loader.ElementOf(inTree)
	if place.File == nil {
		n.text = v.Text(n.object)
	} else {
		reader := v.readerOf(place.File)
		n.ID, n.text = reader.ID(place.Tags[0]), reader.text(place.Tags[0])
	}
	if n.text != "" {
		n.Put(match.Value{Text: n.text})
	}
	if inTree.Is(store.Inner) {
		return place.Start().File
	}
	return ""
}

// elementReader reads only those elements for a text that may have one.
type elementReader struct {
	source.Reader
	// withText is nil if the format doesn't tell.
	withText map[source.Handle]bool
}

func (v *version) readerOf(f *fileset.File) *elementReader {
	reader := v.readers[f]
	if reader == nil {
		reader = &elementReader{Reader: f.Document().Reader()}
		if doc, tells := f.Document().(interface{ WithText() map[source.Handle]bool }); tells {
			reader.withText = doc.WithText()
		}
		v.readers[f] = reader
	}
	return reader
}

func (r *elementReader) text(element source.Handle) string {
	if r.withText != nil && !r.withText[element] {
		return ""
	}
	return r.Text(element)
}
