package rename

import (
	"iter"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

// usage says which objects have a template, or one that extends it.
type usage uint8

const (
	byFamily  usage = 1 << iota // of the request's class
	byOpen                      // of another class that takes any key
	byNewName                   // of another class that declares the new name
)

func (r *propertyEditor) survey(lvl *level.Level, s *game.Setup) {
	var mark func(*templates.Template, usage)
	mark = func(t *templates.Template, u usage) {
		if t != nil && r.usage[t.Pos()]&u != u {
			r.usage[t.Pos()] |= u
			for parent := range t.Parents() {
				mark(parent, u)
			}
		}
	}
	byClass := map[string]usage{}
	for o := range lvl.All() {
		class := o.Properties().Class()
		u, known := byClass[class.Name()]
		switch {
		case known:
		case r.inFamily(class.Name(), s):
			u = byFamily
		case lvl.Info(o).Open:
			u = byOpen
		case declared(class, r.New) != nil:
			u = byNewName
		}
		if byClass[class.Name()] = u; u == byFamily {
			r.objects[names.Fold(o.Properties().String("name"))] = true
		}
		if u == byOpen && !r.openOthers {
			for v := range bag.List(o) {
				r.openOthers = r.openOthers || r.ageOf(v.Name, true) == isOld
			}
		}
		mark(s.Templates.Find(o.Properties().String("template")), u)
	}
}

// keysOf yields a template's keys, each with the element that has it.
func keysOf(template *level.Element) iter.Seq2[*level.Element, *level.Property] {
	return func(yield func(*level.Element, *level.Property) bool) {
		for i, e := range append([]*level.Element{template}, template.Children...) {
			for j, p := range e.Properties {
				own := i == 0 && is(e, "template") && !strings.EqualFold(p.Name, "name") && !strings.EqualFold(p.Name, "extends")
				if (own || i > 0 && is(e, "properties")) && !yield(e, &e.Properties[j]) {
					return
				}
			}
		}
	}
}

// claims says what the classes that go with a templates file make of the two names.
type claims struct {
	// familyOld and familyNew are true if the request's class declares that name,
	// and familyOpen if it is not declared at all.
	familyOld, familyNew, familyOpen bool
	othersOld, othersNew             bool
}

func (r *propertyEditor) claimsOf(setups []*game.Setup) claims {
	var c claims
	for _, s := range setups {
		c.familyOpen = c.familyOpen || s.Class(r.Class) == nil
		for _, class := range s.Classes {
			old, other := declared(class, r.Old), declared(class, r.New)
			if r.inFamily(class.Name(), s) {
				c.familyOld, c.familyNew = c.familyOld || old != nil && old.Name() == r.Old, c.familyNew || other != nil && other.Name() == r.New
			} else {
				// A class that takes both names for one property needs only the new.
				c.othersOld, c.othersNew = c.othersOld || old != nil && old != other, c.othersNew || other != nil
			}
		}
	}
	return c
}

func (r *propertyEditor) templates(d *document, setups []*game.Setup) {
	c := r.claimsOf(setups)
	var strangers []diag.Position // new names that the family would start to take
	for _, template := range d.root.Children {
		var (
			holder     *level.Element
			old, other *level.Property
			// twin is a second spelling of the old name, which is another property of an undeclared class.
			twin         *level.Property
			oldIsTheCopy bool
		)
		for e, key := range keysOf(template) {
			switch r.ageOf(key.Name, c.familyOld || c.familyNew || c.familyOpen) {
			case isOld:
				if old != nil && old.Name != key.Name && c.familyOpen {
					twin = key
				}
				if old == nil || old.Name != r.Old || key.Name == r.Old {
					holder, old, oldIsTheCopy = e, key, other != nil
				}
			case isNew:
				other = key
			default:
			}
		}
		u := r.usage[template.Pos]
		// Nothing but use shows that a template is meant for an undeclared class.
		if concerns := c.familyOld || c.familyNew || c.familyOpen && (u&byFamily != 0 || u == 0 && len(r.objects) > 0); !concerns {
			continue
		}
		keep := c.othersOld || !oldIsTheCopy && (u&byOpen != 0 || u == 0 && r.openOthers && c.familyOpen)
		switch {
		case old == nil && other == nil:
		case twin != nil:
			d.collide(twin.Pos, "this template has %s in two spellings", report.Quote(r.Old))
		case old == nil:
			if d.hasNew(other.Pos); u&byFamily != 0 && !c.familyNew {
				strangers = append(strangers, other.Pos)
			}
		case other != nil && other.Text != old.Text:
			d.collide(other.Pos, "this template has both %s and %s", report.Quote(old.Name), report.Quote(other.Name))
		case other != nil && keep:
			d.hasNew(other.Pos)
		case other != nil:
			d.edit(drop, holder, old, "")
		case u&byNewName != 0 && !names.Alike(r.Old, r.New):
			d.collide(old.Pos, "objects of another class have this template and a property %s, and would take this value", report.Quote(r.New))
		case keep:
			d.edit(repeatAs, holder, old, r.New)
		default:
			d.edit(setName, holder, old, r.New)
		}
	}
	if untouched := slices.ContainsFunc(d.edits, func(e edit) bool { return e.operation != drop }); !r.Merge && (untouched || c.familyOld && c.othersNew) {
		for _, pos := range strangers {
			d.collide(pos, "objects of class %s have this template, and would take its %s", r.Class, report.Quote(r.New))
		}
	}
}
