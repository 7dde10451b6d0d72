package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/cmd/levelio/internal/game"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/templates"
)

// census counts what is written in the files, once however many objects inherit it.
type census struct {
	classes map[string]*class
	// names counts each property's folded name over all classes. A template's key
	// counts once, however many classes take it.
	names map[string]int
	// nested has the folded names of each class and one that stands in it.
	nested map[[2]string]bool
	// brought has the classes that formats have declared, by their folded names.
	brought map[string]*classdef.Class
	setups  []*game.Setup
	seen    map[sighting]bool
	ids     game.Identities
}

type sighting struct {
	pos         diag.Position
	class, name string
}

// uses has every place where something is written.
type uses struct{ places []diag.Position }

func (u *uses) count() int            { return len(u.places) }
func (u *uses) add(pos diag.Position) { u.places = append(u.places, pos) }
func (u *uses) join(other uses)       { u.places = append(u.places, other.places...) }

type class struct {
	name string
	uses
	properties map[string]*property
	order      []*property
	// twofold has the spellings that some element has beside another of the same name.
	twofold map[string]bool
	// needed is true if some object's class is unknown to a load unless the game declares it.
	needed bool
	// supplied has the properties that its objects have from formats, by their folded names.
	supplied map[string]string
}

type property struct {
	name string
	uses
	texts map[string]*text
	order []*text
	// beside has the folded names that the first few objects with this property all have.
	beside []string
}

type text struct {
	text string
	uses
	refers int
}

// alwaysBeside reports whether objects have the property as well as another,
// which they would not if it were a slip for that one.
func (p *property) alwaysBeside(name string) bool {
	return p.count() > 1 && slices.Contains(p.beside, names.Fold(name))
}

func (c *census) first(pos diag.Position, class, name string) bool {
	if pos.Line == 0 {
		return true
	}
	pos.File = c.ids.Of(pos.File)
	seen := c.seen[sighting{pos, class, name}]
	c.seen[sighting{pos, class, name}] = true
	return !seen
}

func (c *census) add(s survey) {
	if s.loaded && !slices.Contains(c.setups, s.setup) {
		c.setups = append(c.setups, s.setup)
	}
	for _, class := range s.brought {
		if c.brought[names.Fold(class.Name())] == nil {
			c.brought[names.Fold(class.Name())] = class
		}
	}
	for _, o := range s.objects {
		c.nested[[2]string{names.Fold(o.parent), names.Fold(o.class)}] = true
		k := c.classes[o.class]
		if k == nil {
			k = &class{name: o.class, properties: map[string]*property{}, twofold: map[string]bool{}, supplied: map[string]string{}}
			c.classes[o.class] = k
		}
		if c.first(o.pos, o.class, "") {
			k.add(o.pos)
		}
		k.needed = k.needed || !o.builtin && !o.brought
		for _, name := range o.supplied {
			k.supplied[names.Fold(name)] = name
		}
		c.count(k, o)
	}
}

func (c *census) count(k *class, o object) {
	twofoldNames(o, k.twofold)
	for _, v := range o.values {
		// Any object may have a uid and former names undeclared.
		if !c.first(v.pos, names.Fold(k.name), v.name) || store.IsIdentity(v.name) {
			continue
		}
		k.property(v.name).note(v, o)
		shared := v.source.layer != bag.Override
		if !shared || c.first(v.pos, "", v.name) {
			c.names[names.Fold(v.name)]++
		}
	}
}

// addUnusedTemplates counts the keys of each template that no object has for the
// class that has most of them, among those whose objects have templates.
func (c *census) addUnusedTemplates() {
	counted, users := map[diag.Position]bool{}, []*class(nil)
	for s := range c.seen {
		counted[s.pos] = true
	}
	for _, k := range c.classes {
		if k.properties["template"] != nil {
			users = append(users, k)
		}
	}
	slices.SortFunc(users, func(a, b *class) int {
		return cmp.Or(b.properties["template"].count()-a.properties["template"].count(), strings.Compare(a.name, b.name))
	})
	for _, s := range c.setups {
		for t := range s.Templates.All() {
			var o object
			for v := range t.Values() {
				if !counted[diag.Position{File: c.ids.Of(v.Pos.File), Line: v.Pos.Line, Column: v.Pos.Column}] {
					o.values = append(o.values, value{name: v.Key, text: v.Text, pos: v.Pos, source: source{bag.Template, t.Name()}})
				}
			}
			if k := likeliest(users, t); k != nil {
				c.count(k, o)
			}
		}
	}
}

func likeliest(classes []*class, t *templates.Template) *class {
	var best *class
	most := 0
	for _, k := range classes {
		shared := 0
		for v := range t.Values() {
			if k.properties[v.Key] != nil {
				shared++
			}
		}
		if shared > most {
			best, most = k, shared
		}
	}
	return best
}

func (c *class) property(name string) *property {
	if c.properties[name] == nil {
		c.properties[name] = &property{name: name, texts: map[string]*text{}}
		c.order = append(c.order, c.properties[name])
	}
	return c.properties[name]
}

// absorb takes in the objects of a class that a load will take for this one.
func (c *class) absorb(other *class) {
	c.join(other.uses)
	c.needed = c.needed || other.needed
	maps.Copy(c.twofold, other.twofold)
	maps.Copy(c.supplied, other.supplied)
	for _, from := range other.order {
		c.property(from.name).absorb(from)
	}
}

func (p *property) absorb(other *property) {
	if p.count() == 0 {
		p.beside = other.beside
	}
	p.join(other.uses)
	for _, t := range other.order {
		mine := p.text(t.text)
		mine.join(t.uses)
		mine.refers += t.refers
	}
}

func (p *property) text(value string) *text {
	if p.texts[value] == nil {
		t := &text{text: strings.Clone(value)} // so that the level's text can be freed
		p.texts[t.text], p.order = t, append(p.order, t)
	}
	return p.texts[value]
}

func (p *property) note(v value, o object) {
	const mostCompared, mostBeside = 8, 64
	p.add(v.pos)
	if p.count() <= mostCompared {
		var beside []string
		for _, other := range o.values[:min(len(o.values), mostBeside)] {
			written := other.pos.File == v.pos.File // and not the template's
			if written && (p.count() == 1 || slices.Contains(p.beside, names.Fold(other.name))) {
				beside = append(beside, names.Fold(other.name))
			}
		}
		p.beside = beside
	}
	t := p.text(v.text)
	if t.add(v.pos); v.refers {
		t.refers++
	}
}
