package mend

import "github.com/yuin/gopher-lua/ast"

// at gives a new node the lines of another.
func at[Node ast.PositionHolder](place ast.PositionHolder, node Node) Node {
	node.SetLine(place.Line())
	node.SetLastLine(max(place.Line(), place.LastLine()))
	return node
}

func variable(place ast.PositionHolder, name string) ast.Expr {
	return at(place, &ast.IdentExpr{Value: name})
}

// declare returns "local names = values". A name in parentheses can't clash with a script's.
func declare(place ast.PositionHolder, names []string, values ...ast.Expr) ast.Stmt {
	return at(place, &ast.LocalAssignStmt{Names: names, Exprs: values})
}

func scope(place ast.PositionHolder, body ...ast.Stmt) ast.Stmt {
	return at(place, &ast.DoBlockStmt{Stmts: body})
}

// single cuts an expression to one value, as parentheses do.
func single(expr ast.Expr) ast.Expr {
	switch expr := expr.(type) {
	case *ast.FuncCallExpr:
		expr.AdjustRet = true
	case *ast.Comma3Expr:
		expr.AdjustRet = true
	}
	return expr
}

// expands reports whether an expression gives any number of values at the end of a list.
func expands(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.FuncCallExpr:
		return !expr.AdjustRet
	case *ast.Comma3Expr:
		return !expr.AdjustRet
	}
	return false
}

func is[Node ast.Expr](expr ast.Expr) bool {
	_, ok := expr.(Node)
	return ok
}
