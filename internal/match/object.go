// Package match finds which object in one version of a level is which in another version.
//
// It may answer that it doesn't know. A caller then drops the object's state with a warning, which
// does far less harm than giving that state to the wrong object. The evidence is, strongest first:
//
//  1. An id that is unique in its file. Different ids mean different objects.
//  2. The class, and a name that is unique in its file or else among its siblings.
//  3. The class and the values, and for a group its contents. A rare value counts for more.
//  4. The place between neighbours that are matched already. It never overrules other evidence.
//
// There are three ways to ask:
//
//   - [Pair] matches two whole versions, for a reload, a diff or a merge.
//   - [File.Find] looks for one object by its [Sketch], a short description. That is all that a
//     save game, an override or a reference keeps of the old version. Like Pair, it weighs values
//     by the rules in likeness.go.
//   - [Identities] weighs no evidence, and accepts only an exact match. It serves updates, and save
//     games of version 1.
package match

import (
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/store"
)

// Object is what a file says of one object.
type Object struct {
	Class, Name string
	// UID is its own uid, and ID the id that its format gives it. Either may be empty.
	UID, ID     string
	FormerNames []string
	// Values leaves out the properties above.
	Values []Value

	// Parent and Children are within one file.
	Parent   *Object
	Children []*Object
	// Prefab is a stand-in for the root of the prefab that the object brings in, or nil.
	Prefab *Object
	// Partner is the same object in the other version, once [Pair] has found it.
	Partner *Object
	// Number is the caller's own, to find what it has made the object from.
	Number int

	// node is what [Describe] has made it from, or nil.
	node *store.Node
	// file names the prefab that has the object, and instance is what brought that in.
	file     string
	instance *Object
	// index is its place among its parent's children, and order that in its file, from 0.
	index, order int
	// shallow and deep are digests of its values, and of those and all below it.
	shallow, deep digest
	traits        *traits
}

// Value is a property that stands on an object's own element.
type Value struct {
	Name, Text string
	// Property is the declaration, or nil.
	Property *classdef.Property
	// text is the digest of Text, once [Object.Put] has the value.
	text digest
}

// Put gives the object a property, as whichever of its fields that is.
func (o *Object) Put(v Value) {
	switch v.Name {
	case "name":
		o.Name = v.Text
	case store.UID:
		o.UID = v.Text
	case store.FormerNames:
		o.FormerNames, _ = classdef.Parse[[]string](v.Text) // what can't be read names nothing
	default:
		if !isAddressByPlace(v.Text) {
			v.text = digestText(v.Text)
			o.Values = append(o.Values, v)
		}
	}
}

// isAddressByPlace is true of a text such as "/level/crate[2]", which changes whenever
// something happens to other objects, and so says nothing of its own.
func isAddressByPlace(text string) bool {
	if !strings.HasSuffix(text, "]") && !strings.HasSuffix(text, "}") || !strings.Contains(text, "/") {
		return false
	}
	a, err := address.Parse(text)
	return err == nil && a.Property == "" && a.EndsInPlace()
}

// Add makes child the object's last child. Prefab names the file that has the child's
// element, or is "" for the level's own. Each file's objects form a tree of their own:
// a child from another file goes to the object's Prefab, or to the instance in the
// outer file that has added it.
func (o *Object) Add(child *Object, prefab string) {
	parent := o
	for parent != nil && parent.file != prefab {
		parent = parent.instance
	}
	if parent == nil {
		if o.Prefab == nil {
			o.Prefab = &Object{file: prefab, instance: o}
		}
		parent = o.Prefab
	}
	child.Parent, child.file, child.instance = parent, parent.file, parent.instance
	child.index = len(parent.Children)
	parent.Children = append(parent.Children, child)
}

// Instance returns the object whose prefab has this one, or nil.
func (o *Object) Instance() *Object { return o.instance }

// HasID reports whether the object, or an instance around it, has an id of either kind.
func (o *Object) HasID() bool {
	for ; o != nil && o.Parent != nil; o = o.instance {
		if o.UID != "" || o.ID != "" {
			return true
		}
	}
	return false
}

// walk visits the objects below o in its file, in document order.
func (o *Object) walk(visit func(*Object)) {
	for _, child := range o.Children {
		visit(child)
		child.walk(visit)
	}
}

// sibling returns the child of the object's parent at a distance from it, or nil.
func (o *Object) sibling(distance int) *Object {
	if i := o.index + distance; i >= 0 && i < len(o.Parent.Children) {
		return o.Parent.Children[i]
	}
	return nil
}

// isBare reports whether the file says nothing of the object but its class.
func (o *Object) isBare() bool { return o.Name == "" && len(o.Values)+len(o.Children) == 0 }

// ids is an object's ids, as they are compared.
type ids struct{ uid, id string }
