// Package infer works out a game's classes from its levels.
package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
)

// Result is what the levels say about their classes.
type Result struct {
	// Classes are in the order of their names, and their properties in that of first use.
	Classes []*classdef.Class
	// Problems has the errors of files that don't load, a warning for each
	// suspected typo, which was not learned, and a note for each unusual spelling.
	Problems diag.List
	// Levels counts the files that were learned from.
	Levels int
}

// Run learns from the levels at and below the paths. It reads no class file.
func Run(p *game.Project, paths []string) Result {
	p.Options.ClassFile, p.Options.Classes = "", []*classdef.Class{}
	files, problems := p.Scan(paths...)
	c := census{
		classes: map[string]*class{}, names: map[string]int{}, nested: map[[2]string]bool{}, brought: map[string]*classdef.Class{},
		ledger: newLedger(),
	}
	var r Result
	game.Each(p, game.Having(game.Level, files), func(f game.File) survey { return surveyOf(p, f) }, func(_ game.File, s survey) {
		if problems = append(problems, s.problems...); s.loaded {
			r.Levels++
		}
		c.add(s)
	})
	c.leaveToFormats()
	c.addUnusedTemplates()
	l := learner{census: &c, pooled: c.pool()}
	l.joinClasses()
	for name, class := range c.classes {
		if class.needed { // "player" is no slip for a format's "layer"
			l.classNames.add(name, class.count())
		}
	}
	l.classNames.rank()
	r.Classes = l.allClasses()
	r.Problems = slices.Concat(byPlace(l.findings), game.Errors(problems))
	return r
}

// byPlace sorts findings, and keeps one of those that several classes make of a template's key.
func byPlace(findings diag.List) diag.List {
	slices.SortStableFunc(findings, func(a, b diag.Diagnostic) int {
		return cmp.Or(strings.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
	return slices.CompactFunc(findings, func(a, b diag.Diagnostic) bool {
		return a.Pos == b.Pos && a.Code == b.Code && a.Property == b.Property
	})
}

type learner struct {
	*census
	pooled     map[string]evidence
	classNames crowd
	findings   diag.List
}

// allClasses learns each class apart from the others, and returns them in the order of their names.
func (l *learner) allClasses() []*classdef.Class {
	sorted := slices.Sorted(maps.Keys(l.classes))
	learned, findings := make([]*classdef.Class, len(sorted)), make([]diag.List, len(sorted))
	game.AtOnce(len(sorted), func(i int) {
		own := *l
		own.findings = nil
		learned[i] = own.class(l.classes[sorted[i]])
		findings[i] = own.findings
	})
	l.findings = append(l.findings, slices.Concat(findings...)...)
	return slices.DeleteFunc(learned, func(c *classdef.Class) bool { return c == nil })
}

// class returns nil for a class that is taken for a typo.
func (l *learner) class(c *class) *classdef.Class {
	// <materials> is no slip for the <material> in it.
	twin := l.classNames.twin(c.name)
	outer, inner := names.Fold(c.name), names.Fold(twin)
	if holds := l.nested[[2]string{outer, inner}] && strings.HasPrefix(outer, inner); c.needed && twin != "" && !holds {
		l.suspect(c.uses, diag.Diagnostic{Code: diag.UnknownClass, Class: c.name}, "class", c.name, twin, &l.classNames)
		return nil
	}
	exempt := map[string]bool{} // a format's class has the last word on its own members
	if brought := l.brought[names.Fold(c.name)]; brought != nil {
		for p := range brought.Properties() {
			exempt[names.Fold(p.Name())] = true
		}
	}
	lists := c.takeLists(exempt)
	l.joinProperties(c)
	siblings := l.propertyNames(c)
	learned, err := classdef.New(nil, c.name, func(b *classdef.Builder) {
		members := l.addBroughtMembers(b, c)
		for _, p := range c.order {
			if members[names.Fold(p.name)] {
				continue
			}
			if twin := siblings.twin(p.name); twin != "" && !p.alwaysBeside(twin) {
				l.suspect(p.uses, diag.Diagnostic{Code: diag.UnknownProperty, Class: c.name, Property: p.name}, "property", p.name, twin, siblings)
				continue
			}
			l.noteBuiltinTwin(c, p)
			text, options := l.declare(c, p)
			b.Add(p.name, text, options...)
			c.keepApart(b, p.name)
		}
		l.addLists(b, "", lists)
	})
	if err != nil {
		l.findings = append(l.findings, diag.Diagnostic{Pos: l.position(c.places[0]), Severity: diag.Error, Code: diag.BadDeclaration, Message: err.Error()})
	}
	return learned
}

// propertyNames returns a class's names, each as common as all classes together make it.
func (l *learner) propertyNames(c *class) *crowd {
	var all crowd
	all.add("name", l.names["name"])
	all.add("template", l.names["template"])
	for _, p := range c.order {
		if all.count(p.name) == 0 {
			all.add(p.name, l.names[names.Fold(p.name)])
		}
	}
	all.rank()
	return &all
}
