package match

import (
	"iter"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// Version says which of a tree's nodes and values make up one version of a level.
type Version struct {
	Children func(*tree.Node) iter.Seq[*tree.Node]
	Record   func(*tree.Node) *store.Record
	// File is the level's own, or nil if only a prefab's objects are described.
	File *fileset.File
}

// BeforePlay returns the version of a tree that its files have, with any edits.
func BeforePlay(t *tree.Tree, file *fileset.File) Version {
	return Version{Children: tree.ChildrenBeforePlay, Record: t.BeforePlay, File: file}
}

// Described is a subtree's nodes as objects.
type Described struct {
	Root    *Object
	objects map[*tree.Node]*Object
	nodes   map[*Object]*tree.Node
}

// Describe returns the objects of a subtree in some version.
func Describe(top *tree.Node, v Version) *Described {
	d := newDescriber(v)
	d.Root, _ = d.object(top)
	d.addChildren(top, d.Root)
	return d.Described
}

// Object returns a node's object, or nil if the version lacks it.
func (d *Described) Object(n *tree.Node) *Object { return d.objects[n] }

// Node returns an object's node, or nil for nil.
func (d *Described) Node(o *Object) *tree.Node { return d.nodes[o] }

// IsPlainly reports whether a trail leads to a node for a reason that no other object
// could change: the node has the uid of its object, or the very values that singled that out.
func IsPlainly(t Trail, n *tree.Node, v Version) bool {
	s := t.last()
	if !t.IsPlain() || n.Is(store.Inner) || s.uid == "" && n.First != nil {
		return false
	}
	o, _ := newDescriber(v).object(n)
	o.digestAll()
	return s.uid != "" && o.UID == s.uid || s.ids == (ids{}) && o.deep.mark() == s.deep
}

func newDescriber(v Version) *describer {
	described := &Described{objects: map[*tree.Node]*Object{}, nodes: map[*Object]*tree.Node{}}
	return &describer{v, described, map[*fileset.File]source.Reader{}}
}

type describer struct {
	Version
	*Described
	readers map[*fileset.File]source.Reader
}

func (d *describer) addChildren(parent *tree.Node, above *Object) {
	if parent.First == nil {
		return
	}
	for n := range d.Children(parent) {
		o, prefab := d.object(n)
		above.Add(o, prefab)
		d.addChildren(n, o)
	}
}

// object describes a node, and names the prefab that has its element.
func (d *describer) object(n *tree.Node) (o *Object, prefab string) {
	o = &Object{Class: n.Class()}
	d.objects[n], d.nodes[o] = o, n
	r := d.Record(n)
	if n.Is(store.Inner) { // what the level overrides says nothing of which object of the prefab it is
		r = r.Unchanged()
	}
	t := r.Table()
	for slot, text := range r.Authored() {
		name := t.Name(slot)
		if inherited := r.Shape().Base != nil && r.Source(slot) < store.FromPrefab; !inherited || name != store.UID {
			o.Put(Value{Name: name, Text: text, Property: t.Property(slot)})
		}
	}
	if element := fileset.LowestPlace(r.Shape()); n.Is(store.Inner) {
		o.ID = d.id(element.File, element.Tags[0])
		return o, element.File.Path
	}
	if n.Is(store.InFile) && d.File != nil {
		o.ID = d.id(d.File, source.Handle(n.Start()))
	}
	return o, ""
}

func (d *describer) id(f *fileset.File, element source.Handle) string {
	if d.readers[f] == nil {
		d.readers[f] = f.Document().Reader()
	}
	return d.readers[f].ID(element)
}
