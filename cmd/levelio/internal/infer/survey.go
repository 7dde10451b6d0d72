package infer

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/cmd/levelio/internal/game"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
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
