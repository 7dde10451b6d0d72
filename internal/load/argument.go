package load

// This file lets a prefab's parameter take what the reference that it sets would.

import (
	"cmp"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// ReferenceSetBy returns the first reference that an instance's parameter sets, through nested
// prefabs too. It returns nil for any other object or property.
func (ld *Loader) ReferenceSetBy(instance *store.Record, parameter string) *classdef.Property {
	if !ld.parameters.inUse || instance.Node() == nil || !instance.Node().Is(store.Instance) {
		return nil
	}
	for n, s := range prefab.SettersIn(instance.Node()) {
		if !names.Alike(s.Parameter, parameter) {
			continue
		}
		t := n.Rec.Table()
		if p := cmp.Or(ld.ReferenceSetBy(n.Rec, t.Name(s.Slot)), t.Property(s.Slot)); p != nil && p.Kind() == classdef.Ref {
			return p
		}
	}
	return nil
}

// CatalogueFor is [Loader.CatalogueOf] for an object's property, which may be a parameter.
func (ld *Loader) CatalogueFor(r *store.Record, property string) *Catalogue {
	return ld.CatalogueOf(cmp.Or(ld.ReferenceSetBy(r, property), r.Table().Declaration(property)))
}

// PassAgain follows a change to a new object that has its prefab's objects, before any hook has run.
func (ld *Loader) PassAgain(instance *tree.Node) { ld.passParameters(instance) }
