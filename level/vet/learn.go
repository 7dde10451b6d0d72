package vet

// This file reads the calls that declare classes, temporary properties and keys.

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
)

func (c *checker) learnTextForm(k call) {
	if k.name != "classdef.RegisterTextForm" {
		return
	}
	if format, ok := c.TypesInfo.TypeOf(k.Args[0]).Underlying().(*types.Signature); ok {
		c.known.TextForms[types.Unalias(format.Params().At(0).Type()).String()] = true
	}
}

func (c *checker) learn(k call) {
	var d declaration
	switch k.name {
	case "bag.Bag.Init":
		d = c.built(k.Args[1])
		d.Types = c.objectTypes(k.receiver)
		d.Class, _ = c.text(k.Args[0])
	case "bag.Declare":
		d = c.declaredByFields(k)
		d.Types = c.objectTypes(k.Args[0])
		d.Class, _ = c.text(k.Args[1])
	case "bag.AddTemporary":
		name, isConstant := c.text(k.Args[1])
		d = declaration{Types: c.objectTypes(k.Args[0]), Properties: []property{{Name: name}}, IsTemporary: true}
		d.IsPartial = !isConstant && d.Types != nil // a console that adds any name to any object must not silence all
	default:
		return
	}
	c.known.Declarations[c.Fset.Position(k.Lparen).String()] = d
}

// built returns what a function that is given a classdef.Builder declares.
func (c *checker) built(build ast.Expr) (d declaration) {
	if c.TypesInfo.Types[build].IsNil() {
		return d
	}
	signature, body := c.function(build)
	if body == nil {
		return declaration{IsPartial: true}
	}
	if len(signature.Params.List[0].Names) == 0 {
		return d
	}
	builder := c.TypesInfo.Defs[signature.Params.List[0].Names[0]]
	isBuilder := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && builder != nil && c.TypesInfo.Uses[id] == builder
	}
	uses := 0
	for n := range ast.Preorder(body) {
		if isBuilder(n) {
			uses++
		}
		e, _ := n.(ast.Expr)
		if add, ok := c.asCall(e); ok && add.CallExpr == n && add.name == "classdef.Builder.Add" && isBuilder(add.receiver) {
			if p, isConstant := c.added(add); isConstant {
				d.Properties = append(d.Properties, p)
			}
		}
	}
	d.IsPartial = uses > len(d.Properties) // a name is computed, or the builder is passed on
	return d
}

// function returns the syntax of a function value, if it stands in this package.
func (c *checker) function(value ast.Expr) (*ast.FuncType, *ast.BlockStmt) {
	var name *ast.Ident
	switch e := c.values.follow(value).(type) {
	case *ast.FuncLit:
		return e.Type, e.Body
	case *ast.Ident:
		name = e
	case *ast.SelectorExpr:
		name = e.Sel
	}
	for _, file := range c.Files {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && name != nil && c.TypesInfo.Defs[f.Name] == c.TypesInfo.Uses[name] {
				return f.Type, f.Body
			}
		}
	}
	return nil, nil
}

// added returns what a call of Builder.Add declares, and whether its name is a constant.
func (c *checker) added(add call) (p property, isConstant bool) {
	p.Name, isConstant = c.text(add.Args[0])
	options, understood := add.Args[2:], true
	for _, option := range options {
		understood = c.applyOption(&p, c.values.follow(option)) && understood
	}
	switch {
	case !understood:
		p.Kind, p.HasRecords, p.Members = classdef.Untyped, true, nil // it may be anything, and have any parts
	case p.HasRecords && p.Kind == classdef.Untyped:
		p.Members = nil // it may be a list, or a map that is inherited
	case p.Kind == classdef.Untyped:
		p.Default, _ = c.text(add.Args[1])
	}
	return p, isConstant
}

// applyOption returns false for an option whose effect can't be known.
func (c *checker) applyOption(p *property, option ast.Expr) bool {
	if typed := c.TypesInfo.Types[option]; typed.Value != nil {
		if kind, _ := constant.Uint64Val(typed.Value); isType(typed.Type, module+"classdef.Kind") {
			p.Kind = classdef.Kind(kind)
		}
		return true
	}
	k, _ := c.asCall(option)
	switch k.name {
	case "classdef.Range":
		if p.Kind == classdef.Untyped {
			p.Kind = classdef.Float
		}
	case "classdef.Choices":
		p.Kind = classdef.Enum
	case "classdef.In":
		p.Kind = classdef.Ref
	case "classdef.Of":
		p.HasRecords, p.Members = true, c.members(k.Args[0])
	case "classdef.Setting":
		return c.applySetting(p, k)
	case "classdef.Was":
		for _, argument := range k.Args {
			former, _ := c.text(argument)
			p.Former = append(p.Former, former)
		}
	case "classdef.Doc", "classdef.Step", "classdef.Uniform", "classdef.Decimals", "classdef.At":
	default:
		return false
	}
	return true
}

// applySetting is applyOption for classdef.Setting, which generated code uses.
func (c *checker) applySetting(p *property, k call) bool {
	name, _ := c.text(k.Args[0])
	text, isConstant := c.text(k.Args[1])
	switch strings.ToLower(name) {
	case "was":
		former, _ := classdef.Parse[[]string](text)
		p.Former = append(p.Former, former...)
		return isConstant
	case "min", "max":
		return p.Kind != classdef.Untyped
	case "doc", "flags", "step", "uniform", "decimals":
		return true
	}
	return false
}

// members returns those of a record, or nil if they can't be known. They are known in generated
// code, whose function for records adds nothing to what the builder declares.
func (c *checker) members(record ast.Expr) []property {
	made, ok := c.values.follow(record).(*ast.CallExpr)
	if !ok || len(made.Args) != 2 || !c.isGenerated(made) {
		return nil
	}
	literal, ok := made.Args[1].(*ast.FuncLit)
	if !ok || literal.Type.Params.NumFields() != 1 {
		return nil
	}
	if d := c.built(literal); !d.IsPartial {
		return d.Properties
	}
	return nil
}

func (c *checker) isGenerated(n ast.Node) bool {
	return slices.ContainsFunc(c.Files, func(f *ast.File) bool { return f.FileStart <= n.Pos() && n.Pos() < f.FileEnd && ast.IsGenerated(f) })
}

// learnKeys notes the package-level variables that hold keys, for other packages' sake.
func (c *checker) learnKeys() {
	for variable, value := range c.values.given {
		if k, _, ok := c.newKey(value); ok && variable.Parent() == c.Pkg.Scope() {
			c.known.Keys[qualified(variable)] = k
		}
	}
}

// newKey returns the key that a call of bag.NewKey makes, and the syntax of its name.
func (c *checker) newKey(e ast.Expr) (k key, name ast.Expr, ok bool) {
	made, ok := c.asCall(e)
	if !ok || made.name != "bag.NewKey" {
		return key{}, nil, false
	}
	k.Name, ok = c.text(made.Args[0])
	k.Kind = c.kindOf(named(c.TypesInfo.TypeOf(made.CallExpr)).TypeArgs().At(0))
	return k, made.Args[0], ok
}
