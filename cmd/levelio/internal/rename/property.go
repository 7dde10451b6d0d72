package rename

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

type propertyEditor struct {
	Request
	// usage has that of each template, by its place.
	usage map[diag.Position]usage
	// openOthers is true if an object of another, undeclared class has the old name.
	openOthers bool
	// objects has the folded names of the family's objects.
	objects map[string]bool
}

// inFamily reports whether a class is the request's, or derives from it.
func (r *propertyEditor) inFamily(class string, s *game.Setup) bool {
	if c, base := s.Class(class), s.Class(r.Class); c != nil && base != nil {
		return c.Is(base.Name())
	}
	return class == r.Class || len(s.Classes) > 0 && names.Alike(class, r.Class)
}

// age is for a property's name on an object of the family.
func (r *propertyEditor) age(class, name string, s *game.Setup) age {
	c := s.Class(class)
	return r.ageOf(name, c == nil || c.Property(name) == nil)
}

// declares reports whether the request's class has a property of that very name.
func (r *propertyEditor) declares(name string, s *game.Setup) bool {
	p := declared(s.Class(r.Class), name)
	return p != nil && p.Name() == name
}

func (r *propertyEditor) mentions(call game.Call) bool {
	a, err := address.Parse(call.Address)
	if err != nil || r.ageOf(a.Property, true) != isOld {
		return false
	}
	last := a.Steps[len(a.Steps)-1]
	return a.Absolute || last.Index > 0 || r.objects[names.Fold(last.Text)]
}

func (r *propertyEditor) classes(d *document, s *game.Setup) {
	for _, c := range s.Classes {
		for p := range c.Properties() {
			d.seen[c.Name()+"."+p.Name()] = true
		}
	}
	base := s.Class(r.Class)
	if base == nil {
		return
	}
	if p := declared(base, r.Old); p != nil && p.Name() != r.Old && p.Name() != r.New {
		d.problems.Addf(p.Pos(), diag.Error, diag.FormerName, "%s stands for %s here; rename that", report.Quote(r.Old), report.Quote(p.Name()))
		return
	}
	owner := base
	for r.declares(r.Old, s) && owner.Parent() != nil && owner.Parent().Property(r.Old) != nil {
		owner = owner.Parent()
	}
	if owner != base {
		d.problems.Addf(owner.Property(r.Old).Pos(), diag.Error, diag.BadDeclaration, "%s inherits %s; rename %s.%s", base.Name(), report.Quote(r.Old), owner.Name(), r.Old)
		return
	}
	for _, e := range d.root.Children {
		if name := setting(e, "name"); is(e, "class") && name != nil && r.inFamily(name.Text, s) {
			r.class(d, e, s.Class(name.Text))
		}
	}
}

func (r *propertyEditor) class(d *document, e *level.Element, c *classdef.Class) {
	old, other := c.Property(r.Old), declared(c, r.New)
	switch {
	case other == nil:
	case old == nil, old == other && old.Name() == r.New:
		d.hasNew(other.Pos())
	case old != other && (c.Parent() == nil || declared(c.Parent(), r.New) == nil || c.Parent().Property(r.Old) == nil):
		d.collide(other.Pos(), "%s has a property %s already", c.Name(), report.Quote(r.New))
	case old == other && !names.Alike(r.Old, r.New) && (c.Parent() == nil || declared(c.Parent(), r.New) == nil):
		d.collide(other.Pos(), "%s is a former name of %s.%s; take it out of \"was\" first", report.Quote(r.New), c.Name(), r.Old)
	}
	for _, child := range e.Children {
		if name := setting(child, "name"); is(child, "property") && name != nil && strings.TrimSpace(name.Text) == r.Old {
			d.change(child, name, r.respell)
		}
	}
}

func (r *propertyEditor) level(d *levelDocument) {
	d.walk(func(e *level.Element) {
		for _, p := range e.Properties {
			d.seen[e.Class+"."+p.Name] = true
		}
		if r.inFamily(e.Class, d.setup) {
			r.object(d, e.Class, e)
		}
	}, func(dir directive) { r.override(d, dir) })
	r.parameters(d)
	r.refuseLayers(d)
	r.refuseMix(d.document, r.declares(r.New, d.setup))
}

// object renames the property in the elements that give one object its values.
func (r *propertyEditor) object(d *levelDocument, class string, elements ...*level.Element) {
	var old, other *level.Property
	for _, e := range elements {
		for i := range e.Properties {
			switch p := &e.Properties[i]; r.age(class, p.Name, d.setup) {
			case isOld:
				if old != nil && old.Name != p.Name {
					d.collide(p.Pos, "this %s has both %s and %s", class, report.Quote(old.Name), report.Quote(p.Name))
				}
				old = p
				d.edit(setName, e, p, r.New)
			case isNew:
				other = p
				d.hasNew(p.Pos)
			default:
			}
		}
	}
	if old != nil && other != nil {
		d.collide(other.Pos, "this %s has both %s and %s", class, report.Quote(old.Name), report.Quote(other.Name))
	}
}

var listItem = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[^\s,;\[\]]+`)

// relist renames each name in a list.
func relist(list string, renamed func(string) string) string {
	return listItem.ReplaceAllStringFunc(list, func(item string) string {
		name, err := strconv.Unquote(item)
		if err != nil {
			name = item
		}
		after := renamed(name)
		if after == name {
			return item
		}
		if err == nil && listItem.FindString(name) == name || listItem.FindString(after) != after {
			return strconv.Quote(after)
		}
		return after
	})
}

// renamed returns the new name for the old one, and any other as it is.
func (r *propertyEditor) renamed(name string, a age) string {
	if a == isOld {
		return r.New
	}
	return name
}

func (r *propertyEditor) override(d *levelDocument, dir directive) {
	class := d.classOfConcerned(dir, r.Old, func(name string) string { return r.renamed(name, r.ageOf(name, true)) })
	if class == "" || !r.inFamily(class, d.setup) {
		return
	}
	r.object(d, class, dir.values()...)
	d.change(dir.Element, setting(dir.Element, "unset"), func(list string) string {
		return relist(list, func(name string) string { return r.renamed(name, r.age(class, name, d.setup)) })
	})
}

// classOfConcerned returns the class of an override's target, if the override has a name that
// some class might rename. Otherwise, or after reporting that the class is unknown, it returns "".
func (d *levelDocument) classOfConcerned(dir directive, old string, maybeRenamed func(string) string) string {
	unset := setting(dir.Element, "unset")
	concerned := unset != nil && relist(unset.Text, maybeRenamed) != unset.Text
	for _, e := range dir.values() {
		concerned = concerned || slices.ContainsFunc(e.Properties, func(p level.Property) bool { return maybeRenamed(p.Name) != p.Name })
	}
	if !concerned {
		return ""
	}
	class := d.targetClass(dir)
	if d.prefab(dir) == nil {
		d.problems.Addf(dir.Pos, diag.Error, diag.MissingFile, "this override has %s, but its prefab is missing, so its target's class is unknown", report.Quote(old))
		return ""
	}
	if class == "" {
		d.problems.Addf(dir.Pos, diag.Warning, diag.UnknownObject, "this override keeps %s, since its target is no single object of the prefab", report.Quote(old))
	}
	return class
}
