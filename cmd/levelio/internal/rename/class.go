package rename

import (
	"cmp"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

type classEditor struct{ Request }

func (classEditor) survey(*level.Level, *game.Setup) {}

func (c classEditor) mentions(call game.Call) bool {
	object, _, err := level.SplitAddress(call.Address)
	return err == nil && c.repath(object, nil) != object
}

func (c classEditor) age(name string, s *game.Setup) age {
	if meant := s.Class(name); meant != nil && name != c.Old && name != c.New {
		return c.ageOf(meant.Name(), false)
	}
	return c.ageOf(name, true)
}

// declaration returns the class of an object, though either it or the class
// file may have the new name already.
func (c classEditor) declaration(name string, s *game.Setup) *classdef.Class {
	if c.age(name, s) != neither {
		return cmp.Or(s.Class(c.Old), s.Class(c.New))
	}
	return s.Class(name)
}

// repath renames the steps of an address that are classes. A step without a
// place may be an object's name instead, which a level, if given, can tell.
func (c classEditor) repath(text string, lvl *level.Level) string {
	a, err := address.Parse(text)
	if err != nil || a.Property != "" {
		return text
	}
	named := func(at, name string) bool {
		return slices.ContainsFunc(find(lvl, at), func(o level.Object) bool {
			return names.Alike(o.Properties().String("name"), name) && c.ageOf(o.Properties().Class().Name(), true) == neither
		})
	}
	renamed := address.Address{Absolute: a.Absolute, Steps: slices.Clone(a.Steps), Trail: a.Trail}
	for i, step := range a.Steps {
		if c.ageOf(step.Text, true) != isOld || step.Index == 0 && !a.Absolute {
			continue
		}
		if step.Index > 0 || i == 0 || !named(address.Address{Absolute: true, Steps: a.Steps[:i+1]}.String(), step.Text) {
			renamed.Steps[i].Text = c.New
		}
	}
	if slices.Equal(renamed.Steps, a.Steps) || named(address.Step{Text: text}.String(), text) {
		return text
	}
	return renamed.String()
}

func (c classEditor) repathIn(lvl *level.Level) func(string) string {
	return func(text string) string { return c.repath(text, lvl) }
}

func (c classEditor) classes(d *document, s *game.Setup) {
	renamed := func(name string) string {
		if c.age(strings.TrimSpace(name), s) == isOld {
			return c.respell(name)
		}
		return name
	}
	for _, e := range d.root.Children {
		name := setting(e, "name")
		if !is(e, "class") || name == nil {
			continue
		}
		class := s.Class(name.Text)
		if d.seen[name.Text] = true; c.age(class.Name(), s) == isNew {
			d.hasNew(name.Pos)
		} else if other := s.Class(c.New); c.age(class.Name(), s) == isOld && other != nil && other != class {
			d.collide(other.Pos(), "there is a class %s already", report.Quote(other.Name()))
		}
		d.change(e, name, renamed)
		d.change(e, setting(e, "extends"), renamed)
		for _, child := range e.Children {
			if p := setting(child, "name"); p != nil && kindOf(class, p.Text) == classdef.Ref {
				d.change(child, setting(child, "default"), c.repathIn(nil))
			}
		}
	}
}

func (c classEditor) templates(d *document, setups []*game.Setup) {
	references := map[string]bool{}
	for _, s := range setups {
		for _, class := range s.Classes {
			for p := range class.Properties() {
				for _, name := range append(p.FormerNames(), p.Name()) {
					references[names.Fold(name)] = references[names.Fold(name)] || p.Kind() == classdef.Ref
				}
			}
		}
	}
	for _, template := range d.root.Children {
		for e, key := range keysOf(template) {
			if references[names.Fold(key.Name)] {
				d.change(e, key, c.repathIn(nil))
			}
		}
	}
}

func (c classEditor) level(d *levelDocument) {
	references := func(e *level.Element, class func() string) {
		for i := range e.Properties {
			p := &e.Properties[i]
			if names.Alike(p.Name, "name") || names.Alike(p.Name, "template") || !strings.ContainsAny(p.Text, "/[") {
				continue
			}
			renamed := c.repath(p.Text, d.loaded)
			if renamed == p.Text {
				continue
			}
			// The game may read an untyped property as a reference, and it is one if it finds an object.
			kind := kindOf(c.declaration(class(), d.setup), p.Name)
			if kind == classdef.Ref || kind == classdef.Untyped && (len(find(d.loaded, p.Text)) > 0 || len(find(d.loaded, renamed)) > 0) {
				d.change(e, p, c.repathIn(d.loaded))
			}
		}
	}
	d.walk(func(e *level.Element) {
		d.seen[e.Class] = true
		switch c.age(e.Class, d.setup) {
		case isOld:
			d.edit(setClass, e, nil, c.New)
		case isNew:
			d.hasNew(e.Pos)
		default:
		}
		references(e, func() string { return e.Class })
	}, func(dir directive) {
		if target := setting(dir.Element, "target"); target != nil && c.repath(target.Text, nil) != target.Text {
			d.change(dir.Element, target, c.repathIn(d.prefab(dir)))
		}
		for _, e := range dir.values() {
			references(e, func() string { return d.targetClass(dir) })
		}
	})
	c.refuseMix(d.document, d.setup.Class(c.New) != nil)
}

// declared returns the property that a name in a file stands for in a class,
// which may be nil.
func declared(class *classdef.Class, name string) *classdef.Property {
	if class == nil {
		return nil
	}
	return define.Declared(class, name)
}

func kindOf(class *classdef.Class, name string) classdef.Kind {
	if p := declared(class, name); p != nil {
		return p.Kind()
	}
	return classdef.Untyped
}
