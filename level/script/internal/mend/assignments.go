package mend

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// assignment has the tables, keys and values worked out before anything is stored.
// gopher-lua stores into locals as it goes, so that "a, b = b, a" loses a, and
// "c, c.n = b, 1" changes b.
func assignment(s *ast.AssignStmt) ast.Stmt {
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 && !needsTemporary(s.Lhs[0], s.Rhs[0]) {
		return store(s.Lhs[0], s.Rhs[0])
	}
	var steps []ast.Stmt
	hold := func(expr ast.Expr) ast.Expr {
		name := "(operand " + strconv.Itoa(len(steps)) + ")"
		steps = append(steps, declare(expr, []string{name}, expr))
		return variable(expr, name)
	}
	values := make([]string, len(s.Lhs))
	for i, target := range s.Lhs {
		values[i] = "(value " + strconv.Itoa(i) + ")"
		if field, ok := target.(*ast.AttrGetExpr); ok {
			field.Object = hold(field.Object)
			if !is[ast.ConstExpr](field.Key) {
				field.Key = hold(field.Key)
			}
		}
	}
	steps = append(steps, declare(s, values, s.Rhs...))
	for i, target := range slices.Backward(s.Lhs) { // in the order of Lua 5.1
		steps = append(steps, store(target, variable(target, values[i])))
	}
	return scope(s, steps...)
}

// needsTemporary reports whether the compiler may get a lone assignment wrong. It
// uses a local as scratch space for the value, and can't store into a constant.
func needsTemporary(target, value ast.Expr) bool {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		return is[ast.ConstExpr](field.Object) || is[*ast.ArithmeticOpExpr](field.Object) || is[*ast.UnaryMinusOpExpr](field.Object)
	}
	switch value := value.(type) {
	case *ast.FuncCallExpr:
		return value.AdjustRet
	case *ast.LogicalOpExpr, *ast.Comma3Expr:
		return true
	}
	return false
}

func store(target, value ast.Expr) ast.Stmt {
	if field, ok := target.(*ast.AttrGetExpr); ok && !isCheapKey(field.Key) {
		return at(target, &ast.FuncCallStmt{Expr: call(target, Store, field.Object, field.Key, single(value))})
	}
	return at(target, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{value}})
}

// hideFromOwnFunction keeps "local f = function" from being compiled as "local
// function f", whose body sees f. The parser gives only the latter a last line.
func hideFromOwnFunction(s *ast.LocalAssignStmt) {
	if len(s.Names) == 1 && len(s.Exprs) == 1 && is[*ast.FunctionExpr](s.Exprs[0]) && s.LastLine() == 0 {
		s.Exprs = append(s.Exprs, at(s, &ast.NilExpr{}))
	}
}
