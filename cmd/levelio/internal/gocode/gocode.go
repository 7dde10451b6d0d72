// Package gocode finds where a game's Go code mentions a property's name, so that a rename can
// point to those lines. It only parses the code, and so needs neither the go command nor code that
// compiles.
package gocode

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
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

// Mentions returns the strings, prop tags and bound fields that have a property's name, in the
// Go module around a path. It passes over files that have nothing to do with propbag.
func Mentions(path, name string) (found []Mention) {
	module, ok := game.ModuleFolder(path)
	if !ok {
		return nil
	}
	_ = filepath.WalkDir(module, func(file string, entry fs.DirEntry, err error) error { // what can't be read has no mentions
		if err == nil && entry.IsDir() && file != module && isSkipped(entry.Name()) {
			return filepath.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && filepath.Ext(file) == ".go" {
			found = append(found, inFile(game.NameLike(path, file), name)...)
		}
		return nil
	})
	return found
}

func isSkipped(folder string) bool {
	return strings.HasPrefix(folder, ".") || slices.Contains([]string{"testdata", "vendor", "node_modules"}, folder)
}

func inFile(path, name string) (found []Mention) {
	data, _ := os.ReadFile(path)
	if text := string(data); !strings.Contains(text, "/propbag/") && !strings.Contains(text, `prop:"`) {
		return nil
	}
	places := token.NewFileSet()
	file, _ := parser.ParseFile(places, path, data, parser.ParseComments|parser.SkipObjectResolution) // as far as it can be read
	if file == nil {
		return nil
	}
	for n := range ast.Preorder(file) {
		for _, at := range mentionsIn(n, name) {
			pos := places.Position(at)
			found = append(found, Mention{diag.Position{File: path, Line: pos.Line, Column: pos.Column}, ast.IsGenerated(file)})
		}
	}
	slices.SortFunc(found, func(a, b Mention) int { return a.Pos.Line - b.Pos.Line })
	if ast.IsGenerated(file) {
		return found[:min(len(found), 1)]
	}
	return found
}

func mentionsIn(n ast.Node, name string) (places []token.Pos) {
	switch n := n.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(n.Value); err == nil && hasSteps(text, name) {
			places = append(places, n.Pos())
		}
	case *ast.StructType:
		for _, field := range n.Fields.List {
			if standsFor(field, name) {
				places = append(places, field.Pos())
			}
		}
	}
	return places
}

// hasSteps is true of the name itself, of an address that ends in it, and of a part below it.
func hasSteps(text, name string) bool {
	return strings.Contains("."+names.Fold(text)+".", "."+names.Fold(name)+".") && !strings.ContainsAny(text, "\n")
}

// standsFor reports whether a struct's field would be bound to a property.
func standsFor(field *ast.Field, name string) bool {
	last := name[strings.LastIndexByte(name, '.')+1:]
	var tag string
	if field.Tag != nil {
		tag, _ = strconv.Unquote(field.Tag.Value)
	}
	settings, isTagged := reflect.StructTag(tag).Lookup("prop")
	if given, _, _ := strings.Cut(settings, ","); given != "" {
		return names.Alike(given, name) || names.Alike(given, last)
	}
	return slices.ContainsFunc(field.Names, func(id *ast.Ident) bool { return (isTagged || id.IsExported()) && names.Alike(id.Name, last) })
}
