package match

import (
	"iter"
	"slices"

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

// BeforePlay returns the version of a tree that its files have, with any edits, and
// without what overlays change or remove.
func BeforePlay(t *tree.Tree, file *fileset.File) Version {
	record := func(n *tree.Node) *store.Record { return t.Unpatched(n, t.BeforePlay(n)) }
	return Version{Children: t.UnpatchedChildren, Record: record, File: file}
}

// Described is a subtree's nodes as objects.
type Described struct {
	Root    *Object
	objects map[*tree.Node]*Object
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
func (d *Described) Node(o *Object) *tree.Node {
	if o == nil {
		return nil
	}
	return o.node
}

// IsPlainly reports whether a trail leads to a node for a reason that no other object
// could change: the node has the uid of its object, or the very values that singled that out.
func IsPlainly(t Trail, n *tree.Node, v Version) bool {
	s := t.last()
	if !t.IsPlain() || n.Is(store.Inner) || s.uid == "" && n.First != nil {
		return false
	}
	d := newDescriber(v)
	o := d.alone(n)
	if s.ids != (ids{}) {
		return s.uid != "" && o.UID == s.uid
	}
	return o.deep.mark() == s.deep && d.hasAncestors(n, t[0])
}

// hasAncestors reports whether what is above a node is as the steps that lead to it say.
func (d *describer) hasAncestors(n *tree.Node, steps []step) bool {
	for _, s := range slices.Backward(steps[:len(steps)-1]) {
		n = n.Parent
		if n == nil {
			return false
		}
		if o := d.alone(n); o.Name != s.Name || o.UID != s.uid || o.ID != s.id {
			return false
		}
	}
	switch first := steps[0]; {
	case n.Parent == nil:
		return false
	case first.underRoot:
		return n.Parent.Parent == nil
	default:
		return first.above == 0 || d.alone(n.Parent).badge() == first.above
	}
}

// alone describes a node without its children.
func (d *describer) alone(n *tree.Node) *Object {
	o, _ := d.object(n)
	o.digestAll()
	return o
}

func newDescriber(v Version) *describer {
	described := &Described{objects: map[*tree.Node]*Object{}}
	return &describer{Version: v, Described: described, readers: map[*fileset.File]source.Reader{}}
}

type describer struct {
	Version
	*Described
	readers map[*fileset.File]source.Reader
	// scratch gathers an object's values, so that it keeps a list of just their size.
	scratch []Value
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
	o = &Object{Class: n.Class(), node: n}
	d.objects[n] = o
	r := d.Record(n)
	if n.Is(store.Inner) { // what the level overrides says nothing of which object of the prefab it is
		r = r.Unchanged()
	}
	t := r.Table()
	o.Values = d.scratch[:0]
	for slot, text := range r.Authored() {
		name := t.Name(slot)
		if inherited := r.Shape().Base != nil && r.Source(slot) < store.FromPrefab; !inherited || name != store.UID {
			o.Put(Value{Name: name, Text: text, Property: t.Property(slot)})
		}
	}
	d.scratch, o.Values = o.Values, append([]Value(nil), o.Values...)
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
