package repocheck

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A user can't import an internal package, and so can't call what needs its types. Such a
// name belongs behind internal/private or internal/bridge.
func TestThePublicAPINamesNoInternalType(t *testing.T) {
	checked := 0
	for _, top := range []string{"diag", "classdef", "templates", "bag", "level"} {
		err := filepath.WalkDir(filepath.Join("..", "..", top), func(name string, d fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case d.Name() == "internal", d.Name() == "testdata":
				return fs.SkipDir
			case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
				checked++
				reportInternalTypes(t, name)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if checked == 0 {
		t.Error("no file was checked")
	}
}

func reportInternalTypes(t *testing.T, name string) {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var internal []string
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if !strings.Contains(imported, "/internal/") {
			continue
		}
		if spec.Name != nil {
			imported = spec.Name.Name
		}
		internal = append(internal, path.Base(imported))
	}
	ast.FileExports(file)
	for _, exposed := range exposedTypes(file) {
		ast.Inspect(exposed, func(n ast.Node) bool {
			if selector, ok := n.(*ast.SelectorExpr); ok {
				if pkg, ok := selector.X.(*ast.Ident); ok && slices.Contains(internal, pkg.Name) {
					t.Errorf("%s: the public API names %s.%s", positions.Position(n.Pos()), pkg.Name, selector.Sel.Name)
				}
			}
			return true
		})
	}
}

// exposedTypes returns the types in the declarations that [ast.FileExports] has left.
func exposedTypes(file *ast.File) []ast.Expr {
	var types []ast.Expr
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil || isExportedType(n.Recv.List[0].Type) {
				types = append(types, n.Type)
			}
			return false
		case *ast.TypeSpec:
			// A type that is defined from another, as Bag is, has none of its methods.
			if _, isNamed := n.Type.(*ast.SelectorExpr); !isNamed || n.Assign.IsValid() {
				types = append(types, n.Type)
			}
		case *ast.ValueSpec:
			if n.Type != nil {
				types = append(types, n.Type)
			}
		}
		return true
	})
	return types
}

func isExportedType(receiver ast.Expr) bool {
	for n := range ast.Preorder(receiver) {
		if name, ok := n.(*ast.Ident); ok {
			return name.IsExported()
		}
	}
	return false
}
