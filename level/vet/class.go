package vet

import (
	"slices"

	"github.com/propbag/propbag/internal/names"
)

// class is what an object may have, as far as that can be known.
type class struct {
	name string
	// goType is set if the object may be of a type that embeds this one.
	goType string
	// properties may have several declarations of one name.
	properties []property
	// family has the names of the classes that the object may be of, or that those derive from.
	family []string
	// derived has those of the family whose further subclasses the object may be of.
	derived   []string
	isPartial bool
}

func (cl *class) add(d declaration) {
	cl.properties = append(cl.properties, d.Properties...)
	cl.isPartial = cl.isPartial || d.IsPartial
	if d.Class != "" {
		cl.family = append(cl.family, d.Class)
	}
}

// classOfType returns the class of an object of a Go type, or nil. Such an object may be inside
// one of a derived type, so it gets that one's properties too, unless it is known to be exact.
func (k *knowledge) classOfType(lineage []string, isExact bool) *class {
	cl := &class{properties: slices.Clone(identity)}
	nearest := len(lineage)
	for _, d := range k.declarations() {
		if d.Types == nil {
			cl.add(d)
			continue
		}
		place := slices.Index(lineage, d.Types[0])
		isDerived := !isExact && len(lineage) > 0 && slices.Contains(d.Types[1:], lineage[0])
		if place >= 0 || isDerived {
			cl.add(d)
		}
		if isDerived {
			cl.derived = append(cl.derived, d.Class)
		}
		if place >= 0 && place <= nearest && !d.IsTemporary {
			cl.name, nearest = d.Class, place
		}
	}
	if cl.name == "" {
		return nil
	}
	if !isExact {
		cl.goType = lineage[0]
	}
	for _, d := range k.declarations() {
		if d.Types != nil && d.Types[0] == lineage[nearest] {
			cl.derived = append(cl.derived, d.Class)
		}
	}
	return cl
}

// classNamed returns the class that Go declares under a name, or nil.
func (k *knowledge) classNamed(name string) *class {
	var found *class
	for _, d := range k.declarations() {
		if !names.Alike(d.Class, name) {
			continue
		}
		cl := k.classOfType(d.Types, true)
		if cl == nil {
			return &class{name: d.Class, isPartial: true}
		}
		if found == nil {
			found = &class{name: d.Class}
		}
		found.add(declaration{Properties: cl.properties, IsPartial: cl.isPartial})
		found.family = append(found.family, cl.family...)
	}
	return found
}
