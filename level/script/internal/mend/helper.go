package mend

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Helper names a Go function that rewritten code calls. The name is compiled as a
// string constant, which the function then replaces, so no script can reach or
// shadow it. A script that spells out such a name gains nothing but the function.
type Helper string

// The helpers, with their arguments.
const (
	// Concat (a, b, ...) is a .. b .. and so on.
	Concat Helper = "\x00\xffpropbag concat"
	// Modulo (a, b) is a % b.
	Modulo Helper = "\x00\xffpropbag modulo"
	// Store (t, k, v) is t[k] = v.
	Store Helper = "\x00\xffpropbag store"
	// Key (k) returns k, which is about to be a key of a new table.
	Key Helper = "\x00\xffpropbag key"
	// Append (t, n, ...) stores the values after index n, and returns t.
	Append Helper = "\x00\xffpropbag append"
	// LoopBound (v) returns the number that a string holds, or else v.
	LoopBound Helper = "\x00\xffpropbag loop bound"
	// Pass (...) returns its arguments.
	Pass Helper = "\x00\xffpropbag pass"
)

// Helpers has a function for each [Helper].
type Helpers map[Helper]*lua.LFunction

// call returns a call of a helper that gives one value.
func call(place ast.PositionHolder, helper Helper, args ...ast.Expr) *ast.FuncCallExpr {
	name := at(place, &ast.StringExpr{Value: string(helper)})
	return at(place, &ast.FuncCallExpr{Func: name, Args: args, AdjustRet: true})
}
