package vet

// This file checks the calls that name a class or a template.

import (
	"go/ast"
	"slices"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

func (c *checker) checkNames(k call) {
	switch k.name {
	case "level.Level.Spawn", "level.Edit.Spawn":
		c.checkSpawn(k.Args[1], k.Args[2])
	case "level.SpawnAs", "level.SpawnTransient":
		c.checkSpawn(k.Args[2], k.Args[3])
	case "level.On", "classdef.Class.Is":
		c.checkClass(k.Args[0], slices.Contains[[]string]) // these two compare exactly
	case "level.Level.Set":
		address, _ := c.text(k.Args[0])
		if _, property, err := level.SplitAddress(address); err == nil && names.Alike(property, "template") {
			c.checkTemplate(k.Args[1])
		}
	case "templates.Set.Find":
		if from, _ := c.asCall(c.values.follow(k.receiver)); from.name == "level.Level.Templates" {
			c.checkTemplate(k.Args[0])
		}
	}
}

func (c *checker) checkSpawn(className, values ast.Expr) {
	c.checkClass(className, includes)
	literal, ok := ast.Unparen(values).(*ast.CompositeLit)
	if !ok {
		return
	}
	var cl *class
	if name, isConstant := c.text(className); isConstant && !prefab.IsInstance(name) { // which takes its prefab's parameters
		cl = c.known.classNamed(name)
		if cl == nil && !c.inTestFile(className) {
			cl = c.files.classNamed(name)
		}
	}
	for _, element := range literal.Elts {
		pair, _ := element.(*ast.KeyValueExpr) // as all of a map's are
		name, isConstant := c.text(pair.Key)
		if isConstant {
			c.checkUse(cl, use{at: pair.Key, in: pair.Pos(), name: name})
		}
		if names.Alike(name, "template") {
			c.checkTemplate(pair.Value)
		}
	}
}

// gameName returns a constant name that the game's files should have. A test may bring files of its own.
func (c *checker) gameName(at ast.Expr) (string, bool) {
	name, _ := c.text(at)
	return name, name != "" && !c.inTestFile(at)
}

// builtinClasses need no declaration.
var builtinClasses = []string{"level", "group", prefab.InstanceClass}

// checkClass takes the function by which the library finds the name among the classes.
func (c *checker) checkClass(at ast.Expr, isAmong func(classes []string, name string) bool) {
	name, ok := c.gameName(at)
	if !ok || includes(builtinClasses, name) {
		return
	}
	known := c.known.classNames()
	for _, more := range []func() []string{c.files.declaredClasses, c.files.classesOfLevels} {
		if isAmong(known, name) {
			return
		}
		known = append(known, more()...)
	}
	switch files := c.files.classFiles(); {
	case isAmong(known, name):
	case includes(known, name):
		c.suggest(at, name, known, "no class is spelled exactly "+report.Quote(name))
	case files.exist && !c.outline().MayDeclareClass(name) && !c.cannotCheck(at, name, files.problems):
		c.suggest(at, name, slices.Concat(known, builtinClasses, c.outline().Classes()), "the game has no class "+report.Quote(name))
	}
}

func (c *checker) checkTemplate(at ast.Expr) {
	name, ok := c.gameName(at)
	if !ok {
		return
	}
	if files := c.files.templates(); files.exist && !includes(files.names, name) && !c.cannotCheck(at, name, files.problems) {
		c.suggest(at, name, files.names, "the game has no template "+report.Quote(name))
	}
}

func includes(list []string, name string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return names.Alike(other, name) })
}
