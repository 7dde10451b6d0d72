// Package infer works out a game's classes from its levels.
package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/cmd/levelio/internal/game"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// Result is what the levels say about their classes.
type Result struct {
	// Classes are in the order of their names, and their properties in that of first use.
	Classes []*classdef.Class
	// Problems has the errors of files that don't load, and a warning for each
	// suspected typo, which was not learned.
	Problems diag.List
	// Levels counts the files that were learned from.
	Levels int
}

// Run learns from the levels at and below the paths. It reads no class file.
func Run(p *game.Project, paths []string) Result {
	p.Options.ClassFile, p.Options.Classes = "", []*classdef.Class{}
	files, problems := p.Scan(paths...)
	c := census{classes: map[string]*class{}, names: map[string]int{}, nested: map[[2]string]bool{}, seen: map[sighting]bool{}, ids: game.Identities{}}
	var r Result
	game.Each(p, game.Having(game.Level, files), func(f game.File) survey { return surveyOf(p, f) }, func(_ game.File, s survey) {
		if problems = append(problems, s.problems...); s.loaded {
			r.Levels++
		}
		c.add(s)
	})
	c.addUnusedTemplates()
	counts := map[string]int{}
	for name, class := range c.classes {
		counts[name] = class.count
	}
	l := learner{census: &c, pooled: c.pool(), classNames: newCrowd(counts)}
	for _, name := range l.classNames.order {
		if twin := l.classNames.twin(name, counts[name]); names.Alike(twin, name) {
			c.classes[twin].absorb(c.classes[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.classes)) {
		if class := l.class(c.classes[name]); class != nil {
			r.Classes = append(r.Classes, class)
		}
	}
	suspects := l.suspects.List()
	slices.SortStableFunc(suspects, func(a, b diag.Diagnostic) int {
		return cmp.Or(strings.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
	r.Problems = slices.Concat(suspects, game.Errors(problems))
	return r
}

type learner struct {
	*census
	pooled     map[string]evidence
	classNames *crowd
	suspects   report.Collector
}

// class returns nil for a class that is taken for a typo.
func (l *learner) class(c *class) *classdef.Class {
	// <materials> is no slip for the <material> in it.
	twin := l.classNames.twin(c.name, c.count)
	if holds := l.nested[[2]string{c.name, twin}] && strings.HasPrefix(c.name, twin); twin != "" && !holds {
		l.suspect(&c.uses, diag.Diagnostic{Code: diag.UnknownClass, Class: c.name}, "class", c.name, twin, l.classes[twin].count)
		return nil
	}
	// A name is as common as all classes together make it.
	counts := map[string]int{"name": l.names["name"], "template": l.names["template"]}
	for _, p := range c.order {
		counts[p.name] = l.names[p.name]
	}
	siblings := newCrowd(counts)
	learned, err := classdef.New(nil, c.name, func(b *classdef.Builder) {
		for _, p := range c.order {
			if p.name == "name" || p.name == "template" {
				continue
			}
			twin := siblings.twin(p.name, l.names[p.name])
			reserved := names.Alike(p.name, "name") || names.Alike(p.name, "template")
			if reserved {
				twin = names.Fold(p.name)
			}
			if reserved || twin != "" && !p.alwaysBeside(twin) {
				l.suspect(&p.uses, diag.Diagnostic{Code: diag.UnknownProperty, Class: c.name, Property: p.name}, "property", p.name, twin, l.names[twin])
				continue
			}
			text, options := l.declare(c, p)
			b.Add(p.name, text, options...)
		}
	})
	if err != nil {
		l.suspects.Addf(c.places[0], diag.Error, diag.BadDeclaration, "%v", err)
	}
	return learned
}
