package mend

import "github.com/yuin/gopher-lua/ast"

// The compiler misdirects a jump back that lands on another jump. Only a break, an
// empty endless loop and a constant condition start with one, so each gets other
// code in front.

// filler does nothing, in one instruction.
func filler(place ast.PositionHolder) ast.Stmt {
	return scope(place, declare(place, []string{"(filler)"}))
}

func (r *rewriter) condition(expr ast.Expr) ast.Expr {
	expr = r.expression(expr)
	operand := expr
	for {
		negation, ok := operand.(*ast.UnaryNotOpExpr)
		if !ok {
			break
		}
		operand = negation.Expr
	}
	if is[ast.ConstExpr](operand) {
		return call(expr, Pass, expr)
	}
	return expr
}

func (r *rewriter) while(s *ast.WhileStmt) {
	s.Stmts = r.loopBody(s, s.Stmts)
	if is[*ast.TrueExpr](s.Condition) {
		s.Stmts = append([]ast.Stmt{filler(s)}, s.Stmts...)
		return
	}
	s.Condition = r.condition(s.Condition)
}

// loopBody makes a break close the locals of the blocks that it leaves. The
// compiler does so only if the loop's outermost block has a captured local.
func (r *rewriter) loopBody(loop ast.Stmt, body []ast.Stmt) []ast.Stmt {
	functions, breaks := r.functions, r.breaks
	body = r.block(body)
	if r.functions == functions || r.breaks == breaks {
		return body
	}
	return append(r.capturedLocal(loop), body...)
}

// capturedLocal declares a local, and captures it in code that never runs.
func (r *rewriter) capturedLocal(place ast.PositionHolder) []ast.Stmt {
	const name = "(captured)"
	r.countFunction(place)
	use := at(place, &ast.ReturnStmt{Exprs: []ast.Expr{variable(place, name)}})
	closure := at(place, &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{use}})
	never := at(place, &ast.IfStmt{
		Condition: at(place, &ast.FalseExpr{}),
		Then:      []ast.Stmt{declare(place, []string{"(closure)"}, closure)},
	})
	return []ast.Stmt{declare(place, []string{name}), never}
}

// loopBound lets a numeric for take a string that holds a number.
func (r *rewriter) loopBound(expr ast.Expr) ast.Expr {
	expr = r.expression(expr)
	if expr == nil || is[*ast.NumberExpr](expr) {
		return expr
	}
	return call(expr, LoopBound, single(expr))
}

// iterator turns a generic for's list into one call, since only then does the
// compiler set all three hidden variables. "for k in next, t" would start anywhere.
func (r *rewriter) iterator(list []ast.Expr) []ast.Expr {
	r.expressions(list)
	if len(list) == 1 && expands(list[0]) {
		return list
	}
	all := call(list[0], Pass, list...)
	all.AdjustRet = false
	return []ast.Expr{all}
}
