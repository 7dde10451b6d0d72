package infer

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/cmd/levelio/internal/game"
	"github.com/propbag/propbag/diag"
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
	// supplied names the properties that it has from its format.
	supplied []string
}

type value struct {
	name, text string
	pos        diag.Position
	source     source
	// refers is true if the text is the name of one other object.
	refers bool
}

// source is the element, the template or the prefab that gives a value.
type source struct {
	layer bag.Layer
	name  string
}

func surveyOf(p *game.Project, f game.File) survey {
	setup := p.SetupOf(f)
	lvl, err := p.Open(f.Path, setup)
	s := survey{loaded: err == nil, setup: setup, problems: slices.Concat(setup.Problems, game.Problems(f.Path, err))}
	if err != nil {
		return s
	}
	s.brought = lvl.Classes()
	declared, bearers := map[string]bool{}, map[string]int{}
	for _, c := range s.brought {
		declared[c.Name()] = true
	}
	for o := range lvl.All() {
		bearers[o.Properties().String("name")]++
	}
	builtins := game.BuiltinsByFile{}
	for o := range lvl.All() {
		class, pos := o.Properties().Class().Name(), lvl.Info(o).Pos
		supplied := builtins.Of(lvl, o)
		one := object{class: class, pos: pos, builtin: supplied.Classes[class], brought: declared[class]}
		one.values = slices.DeleteFunc(valuesOf(lvl, o, bearers), func(v value) bool { return supplied.Properties[v.name] })
		one.supplied = suppliedNames(o, supplied)
		if parent := lvl.Parent(o); parent != nil {
			one.parent = parent.Properties().Class().Name()
		}
		s.objects = append(s.objects, one)
	}
	return s
}

func valuesOf(lvl *level.Level, o level.Object, bearers map[string]int) []value {
	var values []value
	own, pos := o.Properties().String("name"), lvl.Info(o).Pos
	all := slices.Collect(bag.List(o))
	for _, v := range all {
		// Finding a value's place reads its element, so very many share the object's.
		const mostPlaced = 256
		origins := []bag.Origin{{Layer: v.Layer, Text: v.Text, Pos: pos}}
		if len(all) <= mostPlaced {
			origins, _ = bag.Explain(o, v.Name)
		}
		for _, from := range origins {
			if from.Unset || from.Layer == bag.Default || strings.HasPrefix(v.Name, "xmlns") || strings.HasPrefix(v.Name, "xsi:") {
				continue
			}
			refers := bearers[from.Text] == 1 && from.Text != own && from.Text != ""
			if !refers && strings.HasPrefix(from.Text, "/") && strings.Contains(from.Text, "[") {
				_, err := lvl.Find(from.Text)
				refers = err == nil
			}
			values = append(values, value{v.Name, from.Text, from.Pos, source{from.Layer, from.Source}, refers})
		}
	}
	return values
}
