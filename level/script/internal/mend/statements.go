package mend

import "github.com/yuin/gopher-lua/ast"

func (r *rewriter) block(body []ast.Stmt) []ast.Stmt {
	for i, stmt := range body {
		body[i] = r.statement(stmt)
	}
	return body
}

func (r *rewriter) statement(stmt ast.Stmt) ast.Stmt {
	if !r.enter(stmt) {
		return stmt
	}
	defer r.leave()
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		r.expressions(s.Lhs)
		r.expressions(s.Rhs)
		return assignment(s)
	case *ast.LocalAssignStmt:
		r.expressions(s.Exprs)
		hideFromOwnFunction(s)
	case *ast.FuncCallStmt:
		s.Expr = r.expression(s.Expr)
	case *ast.FuncDefStmt:
		r.expression(s.Name.Func)
		r.expression(s.Name.Receiver)
		r.expression(s.Func)
	case *ast.ReturnStmt:
		r.expressions(s.Exprs)
	case *ast.DoBlockStmt:
		s.Stmts = r.block(s.Stmts)
	case *ast.IfStmt:
		s.Condition = r.condition(s.Condition)
		s.Then, s.Else = r.block(s.Then), r.block(s.Else)
	case *ast.WhileStmt:
		r.while(s)
	case *ast.RepeatStmt:
		s.Stmts = r.loopBody(s, s.Stmts)
		s.Condition = r.condition(s.Condition)
	case *ast.NumberForStmt:
		s.Init, s.Limit, s.Step = r.loopBound(s.Init), r.loopBound(s.Limit), r.loopBound(s.Step)
		s.Stmts = r.loopBody(s, s.Stmts)
	case *ast.GenericForStmt:
		s.Exprs = r.iterator(s.Exprs)
		s.Stmts = r.loopBody(s, s.Stmts)
	case *ast.BreakStmt:
		r.breaks++
		return scope(s, filler(s), s)
	case *ast.GotoStmt:
		// Unless it leaves a block with a captured local, a goto detaches every closure of its function.
		return scope(s, append(r.capturedLocal(s), s)...)
	}
	return stmt
}
