package classdef

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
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
// The file's classes may extend those of inGo and their ancestors. Where both
// declare a class, Go's is returned, and a difference is a warning.
func Read(name string, data []byte, inGo ...*Class) ([]*Class, diag.List, error) {
	r := reader{built: map[*xmlsrc.Element]*Class{}}
	for _, c := range inGo {
		for ; c != nil; c = c.parent {
			if _, known := r.inGo.Exact(c.name); !known {
				r.inGo.Put(c.name, c)
				r.known = append(r.known, c.name)
			}
		}
	}
	var classes []*Class
	if root := xmlsrc.ParseBytes(name, data, &r.problems); root != nil {
		for _, e := range r.index(root) {
			if c := r.class(e); c != nil {
				classes = append(classes, c)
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
}

func (r *reader) fail(pos diag.Position, code diag.Code, format string, args ...any) {
	r.problems.Addf(pos, diag.Error, code, format, args...)
}

// expect reports whether e has the wanted name, and warns if not.
func (r *reader) expect(e *xmlsrc.Element, want string) bool {
	if !e.Is(want) {
		r.problems.Addf(e.Pos(), diag.Warning, diag.Unused, "element %s is ignored; <%s> is expected here", report.Quote(e.Name), want)
	}
	return e.Is(want)
}

func (r *reader) index(root *xmlsrc.Element) []*xmlsrc.Element {
	if !root.Is("classes") {
		r.fail(root.Pos(), diag.BadDeclaration, "the root of a class file is <classes>, not %s", report.Quote(root.Name))
		return nil
	}
	var list []*xmlsrc.Element
	for _, e := range root.Children {
		if !r.expect(e, "class") {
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
		for _, link := range append(r.chain[at:len(r.chain):len(r.chain)], e) {
			chain = append(chain, nameOf(link))
		}
		r.fail(e.Pos(), diag.Cycle, "classes extend each other: %s", strings.Join(chain, " -> "))
		return nil
	}
	r.chain = append(r.chain, e)
	c := r.build(e)
	r.chain = r.chain[:len(r.chain)-1]
	if inGo, ok := r.inGo.Exact(nameOf(e)); ok && c != nil {
		if why := difference(inGo, c); why != "" {
			r.problems.Addf(e.Pos(), diag.Warning, diag.BadDeclaration, "class %s differs from its declaration in Go, which wins: %s", report.Quote(c.name), why)
		}
		c = inGo
	}
	r.built[e] = c
	return c
}

func (r *reader) build(e *xmlsrc.Element) *Class {
	var parent *Class
	for _, s := range e.Settings(&r.problems) {
		switch strings.ToLower(s.Name) {
		case "name", "doc":
		case "extends":
			if parent = r.parent(s); parent == nil && strings.TrimSpace(s.Value) != "" {
				return nil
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
		if r.expect(child, "property") {
			r.property(b, child)
		}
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

func (r *reader) property(b *Builder, e *xmlsrc.Element) {
	p := b.start(nameOf(e))
	inherited, defaultPos := p.pos != diag.Position{}, diag.Position{}
	p.pos = e.Pos()
	for _, s := range e.Settings(&r.problems) {
		switch key := strings.ToLower(s.Name); {
		case key == "name":
		case key == "default":
			p.text, defaultPos = s.Value, s.Pos
		case !slices.Contains(settingNames, key):
			r.ignore(s, append([]string{"name", "default"}, settingNames...)...)
		default:
			if err := p.set(key, s.Value); err != nil {
				r.fail(s.Pos, diag.BadDeclaration, "%v", b.blame(p.name, err))
				return
			}
		}
	}
	if err := b.finish(p); errors.Is(err, errReserved) {
		r.problems.Addf(e.Pos(), diag.Warning, diag.Unused, "%v", b.blame(p.name, err))
		return
	} else if err != nil {
		r.fail(e.Pos(), diag.BadDeclaration, "%v", b.blame(p.name, err))
		return
	}
	if defaultPos.Line == 0 {
		if defaultPos = p.pos; !inherited && p.kind == Enum {
			p.text = p.choices[0]
		} else if !inherited {
			p.text = p.kind.zero()
		}
	}
	if err := p.Check(p.text); err != nil {
		r.problems.Addf(defaultPos, diag.Warning, diag.BadValue, "%v", b.blame(p.name, fmt.Errorf("its default %w", err)))
	}
}

// difference describes the first way in which a file's class departs from Go's.
func difference(inGo, inFile *Class) string {
	for _, p := range inGo.all {
		q := inFile.Property(p.name)
		if q == nil {
			return fmt.Sprintf("the file lacks property %q", p.name)
		}
		ours, theirs := p.spelled(), q.spelled()
		for i, s := range ours {
			if s != theirs[i] && (s.name != "default" || !p.Same(p.text, q.text)) {
				return fmt.Sprintf("%s of %q is %s in Go and %s in the file", s.name, p.name, report.Quote(s.text), report.Quote(theirs[i].text))
			}
		}
	}
	for _, q := range inFile.all {
		if inGo.Property(q.name) == nil {
			return "Go lacks property " + report.Quote(q.name)
		}
	}
	return ""
}
