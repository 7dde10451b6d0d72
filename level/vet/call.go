package vet

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/propbag/propbag/bag"
)

// module is the start of our packages' paths, with its slash.
var module = strings.TrimSuffix(reflect.TypeFor[bag.Bag]().PkgPath(), "bag")

// call is a call of one of propbag's functions or methods.
type call struct {
	*ast.CallExpr
	// name is like "bag.Declare" or "bag.Bag.Float".
	name string
	// receiver is nil for a function.
	receiver ast.Expr
}

// asCall returns an expression as a call, if it is one into propbag.
func (c *checker) asCall(e ast.Expr) (call, bool) {
	syntax, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return call{}, false
	}
	callee, ok := typeutil.Callee(c.TypesInfo, syntax).(*types.Func)
	if !ok || callee.Pkg() == nil || !strings.HasPrefix(callee.Pkg().Path(), module) {
		return call{}, false
	}
	signature := callee.Signature()
	required := signature.Params().Len()
	if signature.Variadic() {
		required--
	}
	if len(syntax.Args) < required { // as in f(g())
		return call{}, false
	}
	pkg := strings.TrimPrefix(callee.Pkg().Path(), module)
	if signature.Recv() == nil {
		return call{CallExpr: syntax, name: pkg + "." + callee.Name()}, true
	}
	selector, ok := ast.Unparen(syntax.Fun).(*ast.SelectorExpr)
	owner := named(signature.Recv().Type())
	if !ok || owner == nil || c.TypesInfo.Types[selector.X].IsType() { // the last is a method expression
		return call{}, false
	}
	return call{syntax, pkg + "." + owner.Obj().Name() + "." + callee.Name(), selector.X}, true
}

func (c *checker) eachCall(visit func(call)) {
	for _, file := range c.Files {
		for n := range ast.Preorder(file) {
			if syntax, ok := n.(*ast.CallExpr); ok {
				if found, ok := c.asCall(syntax); ok {
					visit(found)
				}
			}
		}
	}
}

// operand returns an argument by its place, or the receiver.
func (k call) operand(place int) ast.Expr {
	if place == receiver {
		return k.receiver
	}
	return k.Args[place]
}

// receiver stands for the receiver where an argument's place is wanted.
const receiver = -1

// text returns the value of a constant string.
func (c *checker) text(e ast.Expr) (string, bool) {
	value := c.TypesInfo.Types[e].Value
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(value), true
}

// named returns the named type that a type is or points to, or nil.
func named(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	n, _ := types.Unalias(t).(*types.Named)
	return n
}

// qualified returns a name that means the same in every package.
func qualified(o types.Object) string {
	if o.Pkg() == nil {
		return o.Name()
	}
	return o.Pkg().Path() + "." + o.Name()
}

func isType(t types.Type, name string) bool {
	n, ok := types.Unalias(t).(*types.Named)
	return ok && qualified(n.Obj()) == name
}

func isBag(t types.Type) bool { return isType(t, module+"bag.Bag") }
