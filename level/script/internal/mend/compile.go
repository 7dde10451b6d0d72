// Package mend compiles Lua 5.1 with gopher-lua's compiler, and works around that compiler's bugs.
// It rewrites the syntax tree into forms that compile correctly, and replaces some operations with
// calls to Go functions; see [Helper].
package mend

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// deepest keeps the compiler, which recurses, from overflowing Go's stack.
const deepest = 1000

// Error is a reason why a script can't be compiled.
type Error struct {
	Line    int
	Message string
	// Limit is set if the script is sound but too large.
	Limit bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Options say what a script is compiled for.
type Options struct {
	Helpers Helpers
	// Memory bounds the bytes that compiling may take, roughly.
	Memory int64
}

// Compile compiles a chunk, and changes its tree. The error is an [*Error] or a
// *lua.CompileError.
func Compile(chunk []ast.Stmt, name string, options Options) (*lua.FunctionProto, error) {
	r := rewriter{mostFunctions: options.Memory / bytesPerFunction}
	chunk = r.block(chunk)
	if r.err != nil {
		return nil, r.err
	}
	proto, err := lua.Compile(chunk, name)
	if err != nil {
		return nil, err
	}
	return proto, link(proto, options.Helpers)
}

// rewriter walks a tree, and rewrites each node after its children.
type rewriter struct {
	depth int
	// functions and breaks count those met so far.
	functions, breaks int64
	mostFunctions     int64
	err               *Error
}

// enter reports whether to go into a node. If so, leave must follow.
func (r *rewriter) enter(node ast.PositionHolder) bool {
	if r.depth == deepest {
		r.exceed(node, fmt.Sprintf("the script nests deeper than the limit of %d", deepest))
	}
	if r.err != nil {
		return false
	}
	r.depth++
	return true
}

func (r *rewriter) leave() { r.depth-- }

func (r *rewriter) exceed(node ast.PositionHolder, message string) {
	if r.err == nil {
		r.err = &Error{Line: node.Line(), Message: message, Limit: true}
	}
}

func (r *rewriter) countFunction(node ast.PositionHolder) {
	r.functions++
	if r.functions > r.mostFunctions {
		r.exceed(node, fmt.Sprintf("the script has more than the %d functions that its memory limit allows", r.mostFunctions))
	}
}
