package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/cmd/levelio/internal/game"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

// survey is what one level shows.
type survey struct {
	loaded   bool
	setup    *game.Setup
	objects  []object
	problems diag.List
}

type object struct {
	// parent is the class of the object above.
	class, parent string
	pos           diag.Position
	values        []value
}

type value struct {
	name, text string
	pos        diag.Position
	// refers is true if the text is the name of one other object.
	refers bool
}

func surveyOf(p *game.Project, f game.File) survey {
	setup := p.SetupOf(f)
	lvl, err := p.Open(f.Path, setup)
	s := survey{loaded: err == nil, setup: setup, problems: slices.Concat(setup.Problems, game.Problems(f.Path, err))}
	if err != nil {
		return s
	}
	// A class that the file's format declares keeps that declaration.
	declared, bearers := map[string]bool{}, map[string]int{}
	for _, c := range lvl.Classes() {
		declared[c.Name()] = true
	}
	for o := range lvl.All() {
		bearers[o.Properties().String("name")]++
	}
	for o := range lvl.All() {
		if class := o.Properties().Class().Name(); !declared[class] {
			one := object{class: class, pos: lvl.Info(o).Pos, values: valuesOf(lvl, o, bearers)}
			if parent := lvl.Parent(o); parent != nil {
				one.parent = parent.Properties().Class().Name()
			}
			s.objects = append(s.objects, one)
		}
	}
	return s
}

func valuesOf(lvl *level.Level, o level.Object, bearers map[string]int) []value {
	var values []value
	own := o.Properties().String("name")
	for v := range bag.List(o) {
		origins, _ := bag.Explain(o, v.Name)
		for _, from := range origins {
			if from.Unset || from.Layer == bag.Default || strings.HasPrefix(v.Name, "xmlns") || strings.HasPrefix(v.Name, "xsi:") {
				continue
			}
			refers := bearers[from.Text] == 1 && from.Text != own && from.Text != ""
			if !refers && strings.HasPrefix(from.Text, "/") && strings.Contains(from.Text, "[") {
				_, err := lvl.Find(from.Text)
				refers = err == nil
			}
			values = append(values, value{v.Name, from.Text, from.Pos, refers})
		}
	}
	return values
}

// census counts what is written in the files, once however many objects inherit it.
type census struct {
	classes map[string]*class
	// names counts each property's name over all classes.
	names map[string]int
	// nested has each pair of a class and one that stands in it.
	nested map[[2]string]bool
	setups []*game.Setup
	seen   map[sighting]bool
	ids    game.Identities
}

type sighting struct {
	pos         diag.Position
	class, name string
}

// uses is a count, and the first few places.
type uses struct {
	count  int
	places []diag.Position
}

func (u *uses) add(pos diag.Position) {
	const mostPlaces = 20
	if u.count++; len(u.places) < mostPlaces {
		u.places = append(u.places, pos)
	}
}

type class struct {
	name string
	uses
	properties map[string]*property
	order      []*property
}

type property struct {
	name string
	uses
	texts map[string]*text
	order []*text
	// beside has the names that the first few objects with this property all have.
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
	return p.count > 1 && slices.Contains(p.beside, name)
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
	for _, o := range s.objects {
		c.nested[[2]string{o.parent, o.class}] = true
		k := c.classes[o.class]
		if k == nil {
			k = &class{name: o.class, properties: map[string]*property{}}
			c.classes[o.class] = k
		}
		if c.first(o.pos, o.class, "") {
			k.add(o.pos)
		}
		c.count(k, o)
	}
}

func (c *census) count(k *class, o object) {
	for _, v := range o.values {
		if c.first(v.pos, k.name, v.name) {
			c.names[v.name]++
			k.property(v.name).note(v, o)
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
		return cmp.Or(b.properties["template"].count-a.properties["template"].count, strings.Compare(a.name, b.name))
	})
	for _, s := range c.setups {
		for t := range s.Templates.All() {
			var o object
			for v := range t.Values() {
				if !counted[diag.Position{File: c.ids.Of(v.Pos.File), Line: v.Pos.Line, Column: v.Pos.Column}] {
					o.values = append(o.values, value{name: v.Key, text: v.Text, pos: v.Pos})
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

func (p *property) note(v value, o object) {
	const mostCompared, mostBeside = 8, 64
	if p.add(v.pos); p.count <= mostCompared {
		var beside []string
		for _, other := range o.values[:min(len(o.values), mostBeside)] {
			written := other.pos.File == v.pos.File // and not the template's
			if written && (p.count == 1 || slices.Contains(p.beside, other.name)) {
				beside = append(beside, other.name)
			}
		}
		p.beside = beside
	}
	t := p.texts[v.text]
	if t == nil {
		t = &text{text: strings.Clone(v.text)} // so that the level's text can be freed
		p.texts[t.text], p.order = t, append(p.order, t)
	}
	if t.add(v.pos); v.refers {
		t.refers++
	}
}
