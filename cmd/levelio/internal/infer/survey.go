package infer

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/slab"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// survey is what one level shows.
type survey struct {
	loaded  bool
	setup   *game.Setup
	objects []object
	// brought are the classes that the formats of its files have declared.
	brought  []*classdef.Class
	problems diag.List
}

type object struct {
	// parent is the class of the object above.
	class, parent string
	pos           diag.Position
	values        []value
	// builtin is true if its format has given it the class, for want of another, and
	// brought if its format has declared the class.
	builtin, brought bool
	// once is true if no other object of the level has its place.
	once bool
	// supplied names the properties that it has from its format.
	supplied []string
}

type value struct {
	name, text string
	pos        diag.Position
	// source names the template or the prefab that gives the value.
	source string
	layer  bag.Layer
	// refers is true if the text is the name of one other object.
	refers bool
	// once is true if no other value of the level has its place.
	once bool
}

func surveyOf(p *game.Project, f game.File) survey {
	setup := p.SetupOf(f)
	lvl, err := p.Open(f.Path, setup)
	s := survey{loaded: err == nil, setup: setup, problems: slices.Concat(setup.Problems, game.Problems(f.Path, err))}
	if err != nil {
		return s
	}
	s.brought = lvl.Classes()
	v := surveyor{Level: lvl, loader: game.HostOf(lvl).Loader(), declared: map[string]bool{}, bearers: map[string]int{}}
	for _, c := range s.brought {
		v.declared[c.Name()] = true
	}
	all := slices.Collect(lvl.All())
	for _, o := range all {
		if name := o.Properties().String("name"); name != "" {
			v.bearers[name]++
			v.initials[name[0]] = true
		}
	}
	s.objects = make([]object, len(all))
	game.InParts(len(all), func(from, to int) {
		part := v.forOneGoroutine()
		for i := from; i < to; i++ {
			s.objects[i] = part.object(all[i])
		}
	})
	return s
}

// surveyor looks at the objects of one level.
type surveyor struct {
	*level.Level
	loader   *load.Loader
	declared map[string]bool
	// bearers counts the objects of each name.
	bearers map[string]int
	// initials has the first bytes of those names, which spares most numbers a look-up.
	initials [256]bool

	builtins game.BuiltinsByFile
	// main is the level's own file.
	main   *fileset.File
	reader source.Reader
	// inherited has the values that objects of a shape have below their own, by slot.
	inherited map[*store.Shape]map[store.Slot][]value
	slots     []store.Slot
	scratch   []value
	lists     slab.Of[value]
}

func (s surveyor) forOneGoroutine() *surveyor {
	s.builtins, s.inherited = game.BuiltinsByFile{}, map[*store.Shape]map[store.Slot][]value{}
	return &s
}

func (s *surveyor) object(o level.Object) object {
	r := game.RecordOf(o)
	n, class, supplied := r.Node(), o.Properties().Class().Name(), s.builtins.Of(s.Level, o)
	one := object{
		class: class, pos: s.loader.ElementOf(n).Start(), builtin: supplied.Classes[class], brought: s.declared[class],
		once: n.Is(store.InFile) && s.Format() == level.XML(), supplied: suppliedNames(o, supplied),
	}
	if n.Parent != nil {
		one.parent = n.Parent.Class()
	}
	s.scratch = s.appendValues(s.scratch[:0], o, &one)
	if len(supplied.Properties) > 0 {
		s.scratch = slices.DeleteFunc(s.scratch, func(v value) bool { return supplied.Properties[v.name] })
	}
	one.values = s.lists.Clone(s.scratch)
	name := o.Properties().String("name")
	for i := range one.values {
		one.values[i].refers = s.refers(one.values[i].text, name)
	}
	return one
}

// refers reports whether a text leads to one object, other than by the name of that which has it.
func (s *surveyor) refers(text, ownName string) bool {
	if text != "" && s.initials[text[0]] && s.bearers[text] == 1 && text != ownName {
		return true
	}
	if !strings.HasPrefix(text, "/") || !strings.Contains(text, "[") {
		return false
	}
	_, err := s.Find(text)
	return err == nil
}
