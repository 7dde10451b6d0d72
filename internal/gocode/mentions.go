package gocode

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
)

// Mention is one place that has a name.
type Mention struct {
	Pos diag.Position
	// IsGenerated is true in a generated file, of which only the first place is given.
	IsGenerated bool
}

// PropertyMentions returns the strings, prop tags and bound fields that have a property's name,
// in the Go module around a path.
func PropertyMentions(path, name string) []Mention {
	last := name[strings.LastIndexByte(name, '.')+1:]
	return search{
		isText:  func(text string) bool { return hasSteps(text, name) },
		isField: func(bound string) bool { return names.Alike(bound, name) || names.Alike(bound, last) },
	}.inModule(path)
}

// NameMentions returns the strings that are a class's or a template's name, in the Go module
// around a path.
func NameMentions(path, name string) []Mention {
	return search{
		isText:  func(text string) bool { return names.Alike(text, name) },
		isField: func(string) bool { return false },
	}.inModule(path)
}

// hasSteps is true of the name itself, of an address that ends in it, and of a part below it.
func hasSteps(text, name string) bool {
	return strings.Contains("."+names.Fold(text)+".", "."+names.Fold(name)+".") && !strings.ContainsAny(text, "\n")
}

// search says which strings and which bound fields are wanted.
type search struct{ isText, isField func(string) bool }

func (s search) inModule(path string) (found []Mention) {
	files := moduleFiles(path)
	usingFolders := map[string]bool{}
	for _, f := range files {
		if f.importsPropbag() {
			usingFolders[filepath.Dir(f.path)] = true
		}
	}
	if len(usingFolders) == 0 {
		return nil
	}
	for _, f := range files {
		places, isGenerated := s.inFile(f, usingFolders[filepath.Dir(f.path)]), ast.IsGenerated(f.File)
		if isGenerated {
			places = places[:min(len(places), 1)]
		}
		for _, place := range places {
			at := f.places.Position(place)
			found = append(found, Mention{diag.Position{File: game.NameLike(path, f.path), Line: at.Line, Column: at.Column}, isGenerated})
		}
	}
	return found
}

// inFile returns the places in order. A file needn't import propbag to hold constants or to call
// an object's methods, so those count everywhere. Other strings count only in a file that does.
func (s search) inFile(f file, packageUsesPropbag bool) (places []token.Pos) {
	addStrings := func(candidates ...ast.Expr) {
		for _, e := range candidates {
			if text, ok := stringOf(e); ok && s.isText(text) {
				places = append(places, e.Pos())
			}
		}
	}
	anyString := f.importsPropbag()
	for n := range ast.Preorder(f.File) {
		switch n := n.(type) {
		case *ast.BasicLit:
			if anyString {
				addStrings(n)
			}
		case *ast.CallExpr:
			addStrings(lookedUp(n)...)
		case *ast.GenDecl:
			for _, spec := range constantsOf(n) {
				addStrings(spec.Values...)
			}
		case *ast.StructType:
			places = append(places, s.inStruct(n, packageUsesPropbag)...)
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func (s search) inStruct(syntax *ast.StructType, packageUsesPropbag bool) (places []token.Pos) {
	hasTags := slices.ContainsFunc(syntax.Fields.List, func(field *ast.Field) bool {
		_, isTagged := propTag(field)
		return isTagged
	})
	for _, field := range syntax.Fields.List {
		mayBeBound := (packageUsesPropbag || hasTags) && (len(field.Names) > 0 || field.Tag != nil)
		if mayBeBound && slices.ContainsFunc(boundNames(field), s.isField) {
			places = append(places, field.Pos())
		}
	}
	return places
}

func constantsOf(decl *ast.GenDecl) (list []*ast.ValueSpec) {
	for _, spec := range decl.Specs {
		if values, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.CONST {
			list = append(list, values)
		}
	}
	return list
}
