package ldtk

import (
	"fmt"
	"slices"

	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// locate returns where the entity with an iid is. For one that is gone, it is where it was.
func (r *revision) locate(iid string) location {
	if e := r.byNewIID[iid]; e != nil {
		return e.layer.location()
	}
	if e := r.byIID[iid]; e != nil {
		return e.layer.location()
	}
	return r.elsewhere[iid]
}

// resolve returns the iid that a reference's text stands for. Only a single reference
// may be an address, since the level has turned those in an array into iids.
func (r *revision) resolve(text string, mayBeAddress bool) (string, error) {
	if _, mentioned := r.elsewhere[text]; mentioned || r.byNewIID[text] != nil || r.byIID[text] != nil {
		return text, nil
	}
	if a, err := address.Parse(text); err == nil && a.Property == "" && mayBeAddress {
		if found := r.find(a); len(found) == 1 && r.iidOf(found[0]) != "" {
			return r.iidOf(found[0]), nil
		}
	}
	return "", fmt.Errorf("%s is not the iid of an entity that is loaded", report.Quote(text))
}

// iidOf returns "" unless an element of the edited tree is an entity.
func (r *revision) iidOf(e *level.Element) string {
	if r.entityAt(e.Pos) != nil {
		return e.ID
	}
	for iid, added := range r.byNewIID {
		if added.element == e {
			return iid
		}
	}
	return ""
}

// find follows an address through the edited tree, as a level would through its objects.
func (r *revision) find(a address.Address) []*level.Element {
	found := []*level.Element{r.tree}
	if a.Absolute {
		found = []*level.Element{{Children: found}}
	}
	for _, step := range a.Steps {
		var next []*level.Element
		for _, scope := range found {
			var fits []*level.Element
			if a.Absolute || step.Index > 0 {
				fits = childrenAt(scope, step)
			}
			if len(fits) == 0 && step.Index == 0 {
				fits = appendNamed(nil, scope, step.Text)
			}
			next = append(next, fits...)
		}
		found = next
	}
	return found
}

func childrenAt(parent *level.Element, step address.Step) []*level.Element {
	ofOtherClass := func(e *level.Element) bool { return !names.Alike(e.Class, step.Text) }
	fits := slices.DeleteFunc(slices.Clone(parent.Children), ofOtherClass)
	switch {
	case step.Index == 0:
		return fits
	case step.Index > len(fits):
		return nil
	}
	return fits[step.Index-1 : step.Index]
}

func appendNamed(found []*level.Element, scope *level.Element, name string) []*level.Element {
	for _, child := range scope.Children {
		if names.Alike(ownText(child, "name"), name) {
			found = append(found, child)
		}
		found = appendNamed(found, child, name)
	}
	return found
}

// checkTarget holds a new reference to its field's rule, where the target's class is known.
func (r *revision) checkTarget(s *subject, f *field, iid string) error {
	var target *entityDefinition
	if e := r.byNewIID[iid]; e != nil {
		target = e.class.entity
	} else if e := r.byIID[iid]; e != nil {
		target = e.class.entity
	}
	if target == nil || f.targets.allows(s.class.entity, target) {
		return nil
	}
	return fmt.Errorf("the field's definition allows no reference to a %s", report.Quote(target.identifier))
}

// allows takes nil for a reference from a level.
func (rule targetRule) allows(from, to *entityDefinition) bool {
	switch rule.allowed {
	case "OnlySame":
		return from == nil || from == to
	case "OnlySpecificEntity":
		return to.uid == rule.uid
	case "OnlyTags":
		return slices.ContainsFunc(to.tags, func(tag string) bool { return slices.Contains(rule.tags, tag) })
	}
	return true
}
