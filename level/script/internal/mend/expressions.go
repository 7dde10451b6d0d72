package mend

import (
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/propbag/propbag/level/script/internal/numeral"
)

func (r *rewriter) expressions(list []ast.Expr) {
	for i, expr := range list {
		list[i] = r.expression(expr)
	}
}

func (r *rewriter) expression(expr ast.Expr) ast.Expr {
	if expr == nil || !r.enter(expr) {
		return expr
	}
	defer r.leave()
	switch e := expr.(type) {
	case *ast.NumberExpr:
		r.number(e)
	case *ast.AttrGetExpr:
		e.Object, e.Key = r.expression(e.Object), r.expression(e.Key)
	case *ast.TableExpr:
		return r.table(e)
	case *ast.FuncCallExpr:
		e.Func, e.Receiver = r.expression(e.Func), r.expression(e.Receiver)
		r.expressions(e.Args)
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = r.condition(e.Lhs), r.expression(e.Rhs)
	case *ast.RelationalOpExpr:
		e.Lhs, e.Rhs = r.expression(e.Lhs), r.expression(e.Rhs)
	case *ast.StringConcatOpExpr:
		return r.concatenation(e)
	case *ast.ArithmeticOpExpr:
		e.Lhs, e.Rhs = r.expression(e.Lhs), r.expression(e.Rhs)
		if e.Operator == "%" { // gopher-lua rounds otherwise: 1 % 0.1 is not 0.
			return call(e, Modulo, e.Lhs, single(e.Rhs))
		}
	case *ast.UnaryMinusOpExpr:
		e.Expr = r.expression(e.Expr)
	case *ast.UnaryNotOpExpr:
		e.Expr = r.expression(e.Expr)
	case *ast.UnaryLenOpExpr:
		e.Expr = r.expression(e.Expr)
	case *ast.FunctionExpr:
		r.countFunction(e)
		e.Stmts = r.block(e.Stmts)
	}
	return expr
}

// number respells a literal, since the compiler reads 0010 as octal and 1e999 as NaN.
func (r *rewriter) number(literal *ast.NumberExpr) {
	n, ok := numeral.Parse(literal.Value)
	if !ok {
		r.err = &Error{Line: literal.Line(), Message: "malformed number"}
	}
	literal.Value = strconv.FormatFloat(n, 'e', -1, 64)
}

// concatenation hands a whole chain to a helper, which writes numbers as Lua does
// and asks for the memory first.
func (r *rewriter) concatenation(chain *ast.StringConcatOpExpr) ast.Expr {
	var operands []ast.Expr
	for link := chain; ; {
		operands = append(operands, r.expression(link.Lhs))
		next, ok := link.Rhs.(*ast.StringConcatOpExpr)
		if !ok {
			return call(chain, Concat, append(operands, single(r.expression(link.Rhs)))...)
		}
		link = next
	}
}
