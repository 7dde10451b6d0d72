package classdef

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/bridge"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// mostInherited bounds the properties of all of a file's classes together,
// which inheritance can make the square of the file's size.
const mostInherited = 4_000_000

// Read reads a class file, and returns its classes in order. Name is for
// diagnostics. If one of those is an error, the error is the whole list.
//
// The file's classes may extend those of inGo and their ancestors, and hold their
// records. Where both declare a class, Go's is returned, and a difference is a warning.
func Read(name string, data []byte, inGo ...*Class) ([]*Class, diag.List, error) {
	return readOverlaid([]bridge.ClassFile{{Name: name, Data: data}}, inGo...)
}

// readOverlaid is like [Read] for a class file and those of its overlays. Each changes the
// attributes that it gives, keeps the rest, and may add declarations.
func readOverlaid(files []bridge.ClassFile, inGo ...*Class) ([]*Class, diag.List, error) {
	r := reader{built: map[*xmlsrc.Element]*Class{}, spellings: map[string]string{}}
	for _, c := range inGo {
		for ; c != nil; c = c.parent {
			if _, known := r.inGo.Exact(c.name); !known {
				r.inGo.Put(c.name, c)
				r.known = append(r.known, c.name)
			}
		}
	}
	r.records.built = map[*xmlsrc.Element]*Record{}
	for _, record := range records(inGo) {
		r.records.inGo.Put(record.Name(), record)
		r.records.known = append(r.records.known, record.Name())
	}
	var classes []*Class
	if root := r.parseAll(files); root != nil {
		for _, e := range r.index(root) {
			if c := r.class(e); c != nil {
				classes = append(classes, c)
			}
		}
		for _, e := range root.Children {
			if e.Is("record") {
				r.record(e) // for the problems of one that no class uses
			}
		}
	}
	list := r.problems.List()
	if err := list.Err(); err != nil {
		return nil, list, err
	}
	return classes, list, nil
}

type reader struct {
	problems report.Collector
	inGo     names.Index[*Class]
	elements names.Index[*xmlsrc.Element]
	known    []string
	built    map[*xmlsrc.Element]*Class
	chain    []*xmlsrc.Element
	total    int
	records  recordTable
	// spellings holds, by folded name, the first property of that name.
	spellings map[string]string
}

func (r *reader) fail(pos diag.Position, code diag.Code, format string, args ...any) {
	r.problems.Addf(pos, diag.Error, code, format, args...)
}

func (r *reader) index(root *xmlsrc.Element) []*xmlsrc.Element {
	if !root.Is("classes") {
		r.fail(root.Pos(), diag.BadDeclaration, "the root of a class file is <classes>, not %s", report.Quote(root.Name))
		return nil
	}
	var list []*xmlsrc.Element
	for _, e := range root.Children {
		if e.Is("record") {
			r.indexRecord(e)
			continue
		}
		if !e.Want("class", &r.problems) {
			continue
		}
		name := nameOf(e)
		if first, twice := r.elements.Exact(name); twice {
			r.fail(e.Pos(), diag.Repeated, "class %s is declared twice; the first is on line %d", report.Quote(name), first.Pos().Line)
		} else if name == "" {
			r.fail(e.Pos(), diag.BadDeclaration, "this class has no name")
		} else {
			r.elements.Put(name, e)
			r.known, list = append(r.known, name), append(list, e)
		}
	}
	return list
}

func nameOf(e *xmlsrc.Element) string {
	name, _ := e.Attr("name")
	return strings.TrimSpace(name)
}

// class returns nil after an error.
func (r *reader) class(e *xmlsrc.Element) *Class {
	if c, done := r.built[e]; done {
		return c
	}
	if at := slices.Index(r.chain, e); at >= 0 {
		var chain []string
		for _, link := range r.chain[at:] {
			chain = append(chain, nameOf(link))
		}
		r.fail(e.Pos(), diag.Cycle, "classes extend each other: %s", report.Chain(chain))
		return nil
	}
	r.chain = append(r.chain, e)
	c := r.build(e)
	r.chain = r.chain[:len(r.chain)-1]
	if inGo, ok := r.inGo.Exact(nameOf(e)); ok && c != nil {
		if why, severity := difference(inGo, c); why != "" {
			r.problems.Addf(e.Pos(), severity, diag.BadDeclaration, "class %s differs from its declaration in Go, which wins: %s", report.Quote(c.name), why)
		}
		c = inGo
	}
	r.built[e] = c
	return c
}

func (r *reader) build(e *xmlsrc.Element) *Class {
	var parent *Class
	orphan := false // its properties are still read, for their problems
	for _, s := range e.Settings(&r.problems) {
		switch strings.ToLower(s.Name) {
		case "name", "doc":
		case "extends":
			parent = r.parent(s)
			orphan = parent == nil && strings.TrimSpace(s.Value) != ""
			if parent != nil && parent.name != s.Value {
				r.problems.Addf(s.Pos, diag.Note, diag.Spelling, "class %s is taken as %s", report.Quote(s.Value), report.Quote(parent.name))
			}
		default:
			r.ignore(s, "name", "extends", "doc")
		}
	}
	depth := 0
	for p := parent; p != nil; p = p.parent {
		depth++
	}
	if parent != nil {
		r.total += len(parent.all)
	}
	if r.total > mostInherited || depth > xmlsrc.DefaultDepth {
		r.fail(e.Pos(), diag.Limit, "classes inherit more than %d properties in all, or through more than %d parents", mostInherited, xmlsrc.DefaultDepth)
		return nil
	}
	b := newBuilder(parent, nameOf(e))
	b.class.pos = e.Pos()
	for _, child := range e.Children {
		if child.Want("property", &r.problems) {
			r.property(b, child)
		}
	}
	if orphan {
		return nil
	}
	return b.class
}

func (r *reader) parent(s xmlsrc.Setting) *Class {
	if strings.TrimSpace(s.Value) == "" {
		return nil
	}
	if len(r.chain) > xmlsrc.DefaultDepth {
		r.fail(s.Pos, diag.Limit, "a class has more than the limit of %d ancestors", xmlsrc.DefaultDepth)
		return nil
	}
	e, inFile := r.elements.Get(s.Value)
	c, inGo := r.inGo.Get(s.Value)
	switch {
	case inFile && (!inGo || c.name != s.Value || nameOf(e) == s.Value):
		return r.class(e)
	case !inGo && r.problems.Admit(diag.Error, diag.UnknownClass):
		r.problems.Append(diag.Diagnostic{
			Pos: s.Pos, Severity: diag.Error, Code: diag.UnknownClass,
			Message: "extends unknown class " + report.Quote(s.Value) + diag.DidYouMean(s.Value, slices.Values(r.known)),
		})
	}
	return c
}

func (r *reader) ignore(s xmlsrc.Setting, known ...string) {
	r.problems.Addf(s.Pos, diag.Warning, diag.Unused, "unknown attribute %s is ignored%s", report.Quote(s.Name), diag.DidYouMean(s.Name, slices.Values(known)))
}
