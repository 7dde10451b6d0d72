package gocode

// This file reads the names that a file declares into an outline.

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
)

func (o *Outline) readConstants(f file) {
	for n := range ast.Preorder(f.File) {
		decl, ok := n.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range constantsOf(decl) {
			for i, value := range spec.Values[:min(len(spec.Values), len(spec.Names))] {
				if text, ok := stringOf(value); ok {
					o.constants[spec.Names[i].Name] = append(o.constants[spec.Names[i].Name], text)
				}
			}
		}
	}
}

// texts returns what a literal or a constant may stand for, and nil for anything else.
func (o *Outline) texts(e ast.Expr) []string {
	if text, ok := stringOf(ast.Unparen(e)); ok {
		return []string{text}
	}
	return o.constants[lastName(e)]
}

// readLoose counts a constant where it is used, since one that is only looked up may be a typo.
func (o *Outline) readLoose(f file) {
	passed := map[ast.Node]bool{}
	ast.Inspect(f.File, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GenDecl:
			for _, spec := range constantsOf(n) {
				passed[spec] = !slices.ContainsFunc(spec.Values, isComposed)
			}
		case *ast.CallExpr:
			for _, e := range lookedUp(n) {
				passed[e] = o.texts(e) != nil
			}
		case ast.Expr:
			if !passed[n] {
				o.loose.add(o.texts(n)...)
			}
		}
		return !passed[n]
	})
}

func isComposed(e ast.Expr) bool {
	_, isLiteral := e.(*ast.BasicLit)
	return !isLiteral
}

func (o *Outline) readProperties(f file) {
	hasBuilders := f.imports("/propbag/classdef")
	for n := range ast.Preorder(f.File) {
		if syntax, ok := n.(*ast.StructType); ok {
			for _, field := range syntax.Fields.List {
				o.readField(field)
			}
		}
		if call, ok := n.(*ast.CallExpr); ok && hasBuilders {
			o.readBuilderCall(call)
		}
	}
}

var formerInTag = regexp.MustCompile(`\bwas=('[^']*'|[^,]*)`)

func (o *Outline) readField(field *ast.Field) {
	o.properties.add(boundNames(field)...)
	tag, _ := propTag(field)
	if former := formerInTag.FindStringSubmatch(tag); former != nil {
		o.addFormerNames(strings.Trim(former[1], "'"))
	}
}

func (o *Outline) readBuilderCall(call *ast.CallExpr) {
	switch name, arity := lastName(call.Fun), len(call.Args); {
	case name == "Add" && arity >= 2:
		o.properties.add(o.texts(call.Args[0])...)
		o.computesProperty = o.computesProperty || o.texts(call.Args[0]) == nil
	case name == "Was":
		for _, former := range call.Args {
			o.properties.add(o.texts(former)...)
		}
	case name == "Setting" && arity == 2 && slices.Contains(o.texts(call.Args[0]), "was"):
		for _, list := range o.texts(call.Args[1]) {
			o.addFormerNames(list)
		}
	}
}

func (o *Outline) addFormerNames(list string) {
	former, _ := classdef.Parse[[]string](list)
	o.properties.add(former...)
}

// readClasses also reads temporary properties. It reports whether the file gives any object a class.
func (o *Outline) readClasses(f file, isSeen bool) (declares bool) {
	for n := range ast.Preorder(f.File) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		var class ast.Expr
		switch name, arity := lastName(call.Fun), len(call.Args); {
		case name == "Init" && arity == 2:
			class = call.Args[0]
		case name == "Declare" && arity == 3:
			class = call.Args[1]
		case name == "AddTemporary" && arity >= 3 && !isSeen:
			o.temporaries.add(o.texts(call.Args[1])...)
		}
		if class != nil {
			declares = true
			o.classes.add(o.texts(class)...)
			o.computesClass = o.computesClass || o.texts(class) == nil && f.importsPropbag()
		}
	}
	return declares
}
