package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/game"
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
	*ledger
	// unsorted has the properties with unsorted values.
	unsorted []*property
}

type class struct {
	name, folded string
	// itself is what a sighting of one of its objects is of.
	itself subject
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

func (c *census) add(s survey) {
	if s.loaded && !slices.Contains(c.setups, s.setup) {
		c.setups = append(c.setups, s.setup)
	}
	for _, class := range s.brought {
		if c.brought[names.Fold(class.Name())] == nil {
			c.brought[names.Fold(class.Name())] = class
		}
	}
	// What a level has once needs no search among the sightings, unless its file was met before.
	isNew := len(s.objects) > 0 && c.isUnseen(s.objects[0].pos.File)
	nested := map[[2]string]bool{}
	for i := range s.objects {
		o := &s.objects[i]
		nested[[2]string{o.parent, o.class}] = true
		k := c.classes[o.class]
		if k == nil {
			k = newClass(o.class)
			c.classes[o.class] = k
		}
		if at := c.place(o.pos); isNew && o.once {
			c.note(at, &k.itself)
			k.add(at)
		} else if c.first(at, k.itself) {
			k.add(at)
		}
		k.needed = k.needed || !o.builtin && !o.brought
		for _, name := range o.supplied {
			k.supplied[names.Fold(name)] = name
		}
		c.count(k, o, isNew)
	}
	for pair := range nested {
		c.nested[[2]string{names.Fold(pair[0]), names.Fold(pair[1])}] = true
	}
	c.sortTexts()
}

func (c *census) sortTexts() {
	game.AtOnce(len(c.unsorted), func(i int) { c.unsorted[i].sortTexts() })
	c.unsorted = nil
}

func newClass(name string) *class {
	return &class{
		name: name, folded: names.Fold(name), itself: subject{class: name},
		properties: map[string]*property{}, twofold: map[string]bool{}, supplied: map[string]string{},
	}
}

func (c *census) count(k *class, o *object, inNewFile bool) {
	twofoldNames(o, k.twofold)
	for i := range o.values {
		v := &o.values[i]
		at := c.place(v.pos)
		// Any object may have a uid and former names undeclared.
		isIdentity := store.IsIdentity(v.name)
		isSurelyFirst := inNewFile && v.once && !isIdentity
		if !isSurelyFirst && !c.first(at, subject{k.folded, v.name}) || isIdentity {
			continue
		}
		p := k.property(v.name)
		if isSurelyFirst {
			c.note(at, &p.itself)
		}
		if len(p.unsorted) == 0 {
			c.unsorted = append(c.unsorted, p)
		}
		p.note(v, at, o)
		if v.layer == bag.Override || c.first(at, subject{name: v.name}) {
			c.names[p.folded]++
		}
	}
}

// addUnusedTemplates counts the keys of each template that no object has for the
// class that has most of them, among those whose objects have templates.
func (c *census) addUnusedTemplates() {
	var keys []place
	for _, s := range c.setups {
		for t := range s.Templates.All() {
			for v := range t.Values() {
				keys = append(keys, c.place(v.Pos))
			}
		}
	}
	counted, users := c.countedAt(keys), []*class(nil)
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
				if !counted[c.place(v.Pos)] {
					o.values = append(o.values, value{name: v.Key, text: v.Text, pos: v.Pos, layer: bag.Template, source: t.Name()})
				}
			}
			if k := likeliest(users, t); k != nil {
				c.count(k, &o, false)
			}
		}
	}
	c.sortTexts()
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
	p := c.properties[name]
	if p == nil {
		p = &property{name: name, folded: names.Fold(name), itself: subject{c.folded, name}, texts: map[string]*text{}}
		c.properties[name], c.order = p, append(c.order, p)
	}
	return p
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
