package vet

import (
	"go/ast"

	"github.com/propbag/propbag/internal/names"
)

// isAskedFor reports whether the function around a use gives the same name to bag.Lookup. Its
// author then knows that an object may lack the property.
func (c *checker) isAskedFor(u use) bool {
	for _, file := range c.Files {
		for _, decl := range file.Decls {
			if decl.Pos() <= u.in && u.in < decl.End() {
				return c.looksUp(decl, u.name)
			}
		}
	}
	return false
}

func (c *checker) looksUp(code ast.Node, name string) bool {
	for n := range ast.Preorder(code) {
		syntax, _ := n.(ast.Expr)
		if k, _ := c.asCall(syntax); k.name == "bag.Lookup" {
			if asked, _ := c.text(k.Args[1]); names.Alike(asked, name) {
				return true
			}
		}
	}
	return false
}
