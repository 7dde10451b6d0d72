// Package prefab defines what the elements inside an instance of a prefab mean. Some are objects.
// Others are directives, such as <override> and <remove>, which change the prefab's object that
// their target names.
//
//	<instance file="tower.xml">
//		<override target="lamp" unset="tint"><properties glow="2"/><moth/></override>
//		<remove target="flag"/>
//		<guard/>
//	</instance>
//
// All code that reads or writes these elements asks [RoleOf] what each one is.
package prefab

import (
	"strings"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
)

// The names of the grammar's elements and attributes.
const (
	InstanceClass = "instance"
	FileAttr      = "file"
	OverrideTag   = "override"
	RemoveTag     = "remove"
	PropertiesTag = "properties"
	// PatchTag is the root of an overlay's file that changes a level as an instance does a prefab.
	PatchTag   = "patch"
	TargetAttr = "target"
	// LikeAttr describes a target that has no name, so that it is found when the prefab changes.
	LikeAttr  = "like"
	UnsetAttr = "unset"
)

// Role is what an element is.
type Role uint8

// The roles.
const (
	Object     Role = iota
	Instance        // an object that brings in a prefab
	Override        // changes one of the prefab's objects, and may give it children
	Remove          // removes one of the prefab's objects
	Properties      // holds the values of an Override
	Ignored         // stands inside an element that has no content
)

// IsObject reports whether an element of that role makes an object.
func (r Role) IsObject() bool { return r == Object || r == Instance }

// RoleOf returns the role of an element of a class, given its parent's. For a root
// that is Object.
func RoleOf(parent Role, class string) Role {
	switch {
	case parent == Remove, parent == Properties, parent == Ignored:
		return Ignored
	case parent == Override && strings.EqualFold(class, PropertiesTag):
		return Properties
	case parent == Instance && strings.EqualFold(class, OverrideTag):
		return Override
	case parent == Instance && strings.EqualFold(class, RemoveTag):
		return Remove
	case IsInstance(class):
		return Instance
	}
	return Object
}

// IsInstance reports whether objects of a class bring in prefabs.
func IsInstance(class string) bool {
	return len(class) >= len(InstanceClass) && names.Alike(class, InstanceClass)
}

// NamesPrefab reports whether a slot is the file of an instance.
func NamesPrefab(n *store.Node, slot store.Slot) bool {
	return n.Is(store.Instance) && strings.EqualFold(n.Rec.Table().Name(slot), FileAttr)
}

// ContainerOf returns the role of the element that holds a node's own children in
// the level's file.
func ContainerOf(n *store.Node) Role {
	switch {
	case n.Is(store.Inner):
		return Override
	case n.Is(store.Instance):
		return Instance
	}
	return Object
}

// Directives are the elements that a file aims at one object of a prefab.
type Directives struct {
	Overrides, Properties, Removals []source.Handle
	// Described has those of its overrides and removals that have a like attribute.
	Described []source.Handle
	// Dangling is set for an instance, and has its directives that found no target.
	Dangling []source.Handle
}

// Aimed has the directives of one file, by their objects.
type Aimed map[*store.Node]*Directives

// At returns an object's directives, which it adds if need be.
func (a Aimed) At(n *store.Node) *Directives {
	if a[n] == nil {
		a[n] = new(Directives)
	}
	return a[n]
}
