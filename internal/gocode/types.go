package gocode

// This file reads which types a package embeds and makes.

import (
	"go/ast"
	"path"
	"strings"
)

// scope knows which types the names in one file stand for.
type scope struct {
	file
	pkg string
	// paths has those of the imports, by the names that the file calls them.
	paths map[string]string
	// dotted has the paths of those whose names the file uses as its own.
	dotted []string
}

func newScope(f file, pkg string, packageNames map[string]string) scope {
	s := scope{file: f, pkg: pkg, paths: map[string]string{}}
	for _, spec := range f.Imports {
		imported := strings.Trim(spec.Path.Value, "\"`")
		switch {
		case spec.Name != nil && spec.Name.Name == ".":
			s.dotted = append(s.dotted, imported)
		case spec.Name != nil:
			s.paths[spec.Name.Name] = imported
		case packageNames[imported] != "":
			s.paths[packageNames[imported]] = imported
		default:
			s.paths[path.Base(imported)] = imported
		}
	}
	return s
}

// types returns the named types that an expression may stand for or point to.
func (s scope) types(e ast.Expr) (list []string) {
	switch e := bare(e).(type) {
	case *ast.SelectorExpr:
		return []string{s.paths[lastName(e.X)] + "." + e.Sel.Name}
	case *ast.Ident:
		for _, pkg := range append([]string{s.pkg}, s.dotted...) {
			list = append(list, pkg+"."+e.Name)
		}
	}
	return list
}

// embedded returns the types that a struct embeds. For an alias it returns the type itself.
func (s scope) embedded(definition ast.Expr) (list []string) {
	syntax, ok := definition.(*ast.StructType)
	if !ok {
		return s.types(definition)
	}
	for _, field := range syntax.Fields.List {
		if len(field.Names) == 0 {
			list = append(list, s.types(field.Type)...)
		}
	}
	return list
}

// made returns the type of new(T), of T{} and of a variable.
func (s scope) made(n ast.Node) []string {
	switch n := n.(type) {
	case *ast.CallExpr:
		if lastName(n.Fun) == "new" && len(n.Args) == 1 {
			return s.types(n.Args[0])
		}
	case *ast.CompositeLit:
		return s.types(n.Type)
	case *ast.ValueSpec:
		if _, isPointer := n.Type.(*ast.StarExpr); !isPointer {
			return s.types(n.Type)
		}
	}
	return nil
}

func (o *Outline) readTypes(s scope, isSeen, packageDeclares bool) {
	for n := range ast.Preorder(s.File) {
		if spec, ok := n.(*ast.TypeSpec); ok {
			outer := s.pkg + "." + spec.Name.Name
			for _, inner := range s.embedded(spec.Type) {
				o.embedders[inner] = append(o.embedders[inner], outer)
				o.extended[outer] = o.extended[outer] || !isSeen && !spec.Assign.IsValid()
			}
		}
		if packageDeclares && !isSeen {
			for _, made := range s.made(n) {
				o.extended[made] = true
			}
		}
	}
}
