// Package gocode finds the names of a game's data in its Go code, for "levelio rename" and
// level/vet. It goes by syntax alone, and so needs neither the go command nor code that compiles.
package gocode

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/game"
)

// file is one Go file, as far as it can be parsed.
type file struct {
	*ast.File
	// path is absolute.
	path   string
	places *token.FileSet
}

// moduleFiles returns the Go files of the module around a path, and of the modules within that.
// It passes over what can't be read.
func moduleFiles(path string) (files []file) {
	module, ok := game.ModuleFolder(path)
	if !ok {
		return nil
	}
	places := token.NewFileSet()
	_ = filepath.WalkDir(module, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != module && isSkipped(entry.Name()) {
			return filepath.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && filepath.Ext(path) == ".go" {
			if syntax, _ := parser.ParseFile(places, path, nil, parser.ParseComments|parser.SkipObjectResolution); syntax != nil {
				files = append(files, file{syntax, path, places})
			}
		}
		return nil
	})
	return files
}

func isSkipped(folder string) bool {
	return strings.HasPrefix(folder, ".") || slices.Contains([]string{"testdata", "vendor", "node_modules"}, folder)
}

// imports reports whether the path of one of the file's imports has a text in it.
func (f file) imports(part string) bool {
	return slices.ContainsFunc(f.Imports, func(spec *ast.ImportSpec) bool { return strings.Contains(spec.Path.Value, part) })
}

func (f file) importsPropbag() bool { return f.imports("/propbag/") }

// lookups are the functions and methods of propbag that take a name and don't declare it.
var lookups = strings.Fields(`String Bool Int Float Vec2 Vec3 Color Duration Get Read Set Unset Changed NewKey Bind Unbind
	Explain Lookup Ref ReadRef Inherit PushToTemplate PushToPrefab Spawn SpawnAs SpawnTransient On Is Find`)

// lookedUp returns a call's arguments, with the keys and values of a map among them, if the
// function is named as one of the lookups.
func lookedUp(call *ast.CallExpr) (list []ast.Expr) {
	if !slices.Contains(lookups, lastName(call.Fun)) {
		return nil
	}
	for _, argument := range call.Args {
		list = append(list, ast.Unparen(argument))
		if literal, ok := argument.(*ast.CompositeLit); ok {
			for _, element := range literal.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					list = append(list, pair.Key, pair.Value)
				}
			}
		}
	}
	return list
}

// bare returns an expression without parentheses, a pointer's star and type arguments.
func bare(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return bare(e.X)
	case *ast.StarExpr:
		return bare(e.X)
	case *ast.IndexExpr:
		return bare(e.X)
	case *ast.IndexListExpr:
		return bare(e.X)
	}
	return e
}

// lastName returns the b of b, a.b and a.b[T], and otherwise "".
func lastName(e ast.Expr) string {
	switch e := bare(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

// stringOf returns the value of a string literal.
func stringOf(n ast.Node) (string, bool) {
	literal, ok := n.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

// propTag returns a field's prop tag, and whether it has one.
func propTag(field *ast.Field) (string, bool) {
	if field.Tag == nil {
		return "", false
	}
	tag, _ := stringOf(field.Tag)
	return reflect.StructTag(tag).Lookup("prop")
}

// boundNames returns the names of the properties that a struct's field would be bound to, in
// any letter case.
func boundNames(field *ast.Field) (list []string) {
	tag, isTagged := propTag(field)
	if given, _, _ := strings.Cut(tag, ","); given != "" {
		return []string{given}
	}
	if len(field.Names) == 0 { // an embedded number or list is named after its type
		return []string{lastName(field.Type)}
	}
	for _, id := range field.Names {
		if isTagged || id.IsExported() {
			list = append(list, id.Name)
		}
	}
	return list
}
