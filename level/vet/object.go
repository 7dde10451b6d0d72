package vet

// This file works out which Go type of object an expression stands for.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// objectTypes returns the object's Go type and the object types that it embeds, outermost
// first. It returns nil for a bare bag or an interface.
func (c *checker) objectTypes(e ast.Expr) (lineage []string) {
	for ; e != nil; e = c.holder(e) {
		if found := lineageOf(c.TypesInfo.TypeOf(e), nil); len(found) > len(lineage) {
			lineage = found
		}
	}
	return lineage
}

// holder returns the x of &x.Bag, x.Body and x.Properties(), or a variable's only value.
func (c *checker) holder(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if value := c.values.follow(e); value != e {
			return value
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return e.X
		}
	case *ast.SelectorExpr:
		if field, ok := c.TypesInfo.Uses[e.Sel].(*types.Var); ok && field.Embedded() {
			return e.X
		}
	case *ast.CallExpr:
		if k, _ := c.asCall(e); k.name == "bag.Bag.Properties" || k.name == "bag.Object.Properties" {
			return k.receiver
		}
	}
	return nil
}

// lineageOf appends the named structs that lead from a type to the bag which it embeds.
func lineageOf(t types.Type, outer []string) []string {
	n := named(t)
	if n == nil || slices.Contains(outer, qualified(n.Obj())) {
		return nil
	}
	if isBag(n) {
		return outer
	}
	fields, ok := n.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for field := range fields.Fields() {
		if !field.Embedded() {
			continue
		}
		if lineage := lineageOf(field.Type(), append(slices.Clip(outer), qualified(n.Obj()))); lineage != nil {
			return lineage
		}
	}
	return nil
}

// variables knows the values of those that get one where they are declared, and never another.
type variables struct {
	info  *types.Info
	given map[types.Object]ast.Expr
}

func assignedOnce(pass *analysis.Pass) variables {
	v := variables{pass.TypesInfo, map[types.Object]ast.Expr{}}
	var changed []ast.Expr
	for _, file := range pass.Files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.ValueSpec:
				for i := 0; len(n.Names) == len(n.Values) && i < len(n.Names); i++ {
					v.declare(n.Names[i], n.Values[i])
				}
			case *ast.AssignStmt:
				for i := 0; len(n.Lhs) == len(n.Rhs) && i < len(n.Lhs); i++ {
					v.declare(n.Lhs[i], n.Rhs[i])
				}
				changed = append(changed, n.Lhs...)
			case *ast.RangeStmt:
				changed = append(changed, n.Key, n.Value)
			case *ast.UnaryExpr:
				if n.Op == token.AND {
					changed = append(changed, n.X)
				}
			}
		}
	}
	for _, e := range changed {
		if id, ok := ast.Unparen(e).(*ast.Ident); ok {
			delete(v.given, v.info.Uses[id]) // a declaration is no use
		}
	}
	return v
}

func (v variables) declare(name, value ast.Expr) {
	id, _ := name.(*ast.Ident)
	if variable, ok := v.info.Defs[id].(*types.Var); ok {
		v.given[variable] = value
	}
}

// follow returns a variable's only value, and any other expression as it is.
func (v variables) follow(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	if id, ok := e.(*ast.Ident); ok && v.given[v.info.Uses[id]] != nil {
		return v.follow(v.given[v.info.Uses[id]])
	}
	return e
}
