package vet

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

// blame matches the start of a panic of bag.Declare, which names stand-ins and not the game's types.
var blame = regexp.MustCompile(`^(bag|classdef): class "standIn"(, property "[^"]*")?: (field \S+ of struct \{.*\}: )?`)

// declare runs bag.Declare on a stand-in, and returns its panic as an error.
func declare(standIn reflect.Type) (class *classdef.Class, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			first, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
			err = errors.New(blame.ReplaceAllString(first, ""))
		}
	}()
	o := new(bag.Bag)
	bag.Declare(o, "standIn", reflect.New(standIn).Interface())
	return o.Class(), nil
}

// declareAlone declares one field, below a prefix so that it may be called "name" as in a record.
func declareAlone(field reflect.StructField) error {
	inner := reflect.StructOf([]reflect.StructField{field})
	_, err := declare(reflect.StructOf([]reflect.StructField{{Name: "Outer", Type: inner}}))
	return err
}

// declaredByFields returns what a call of bag.Declare declares, and reports why it would panic.
func (c *checker) declaredByFields(k call) declaration {
	pointer, ok := c.TypesInfo.TypeOf(k.Args[2]).Underlying().(*types.Pointer)
	if !ok {
		return declaration{IsPartial: true}
	}
	fields, ok := pointer.Elem().Underlying().(*types.Struct)
	if !ok {
		return declaration{IsPartial: true}
	}
	m := c.newMirror()
	standIn := m.ofStruct(fields)
	for field, err := range m.faults {
		if field.Pkg() != c.Pkg && !c.usesPropbag(field.Pkg()) { // where no other run sees it
			c.Reportf(k.Args[2].Pos(), "wrong prop tag on %s.%s: %v", field.Pkg().Name(), field.Name(), err)
		}
	}
	if standIn == nil {
		return declaration{IsPartial: m.isPartial}
	}
	class, err := declare(standIn)
	if err != nil {
		c.Reportf(k.Args[2].Pos(), "bag.Declare will panic: %v", err)
		return declaration{IsPartial: true}
	}
	return declaration{Properties: describe(class.Properties()), IsPartial: m.isPartial}
}

func (c *checker) usesPropbag(pkg *types.Package) bool {
	return c.ImportPackageFact(pkg, new(knowledge))
}

func (c *checker) checkTags() {
	for _, file := range c.Files {
		for n := range ast.Preorder(file) {
			if syntax, ok := n.(*ast.StructType); ok {
				c.checkStruct(syntax)
			}
		}
	}
}

func (c *checker) checkStruct(syntax *ast.StructType) {
	fields, _ := c.TypesInfo.TypeOf(syntax).(*types.Struct)
	m, place := c.newMirror(), 0
	for _, field := range syntax.Fields.List {
		v, tag := fields.Field(place), fields.Tag(place)
		place += max(len(field.Names), 1)
		text, isTagged := reflect.StructTag(tag).Lookup("prop")
		if !isTagged {
			if unreadableTag.MatchString(tag) {
				c.Reportf(field.Tag.Pos(), "Go can't read this tag, so it has no effect; write it as `prop:\"...\"`")
			}
			continue
		}
		m.ofStruct(types.NewStruct([]*types.Var{v}, []string{tag}))
		if err := m.faults[v]; err != nil {
			c.report(analysis.Diagnostic{
				Pos: field.Tag.Pos(), End: field.Tag.End(), Message: fmt.Sprintf("wrong prop tag on %s: %v", v.Name(), err),
				SuggestedFixes: mendTag(field.Tag, text, err),
			})
		}
	}
}

var (
	unreadableTag = regexp.MustCompile(`(^|\s)prop\s*[:=]`)
	misspelling   = regexp.MustCompile(`unknown \w+ "(\w+)"; did you mean "(\w+)"\?`)
)

// mendTag offers a forgotten first comma, or the word that an error suggests.
func mendTag(literal *ast.BasicLit, tag string, err error) []analysis.SuggestedFix {
	mended := tag
	if words := misspelling.FindStringSubmatch(err.Error()); words != nil {
		mended = regexp.MustCompile(`([,=]\s*)`+words[1]+`\b`).ReplaceAllString(tag, "${1}"+words[2])
	} else if strings.HasPrefix(err.Error(), "a tag starts with the name") {
		mended = "," + tag
	}
	text := strings.Replace(literal.Value, "prop:"+strconv.Quote(tag), "prop:"+strconv.Quote(mended), 1)
	if text == literal.Value {
		return nil
	}
	return replacing(literal, text)
}
