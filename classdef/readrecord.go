package classdef

import (
	"errors"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// recordTable has the records that a class file can name: its own, and Go's.
type recordTable struct {
	elements names.Index[*xmlsrc.Element]
	inGo     names.Index[*Record]
	known    []string
	built    map[*xmlsrc.Element]*Record
	chain    []string
}

func (r *reader) indexRecord(e *xmlsrc.Element) {
	name := nameOf(e)
	if first, twice := r.records.elements.Exact(name); twice {
		r.fail(e.Pos(), diag.Repeated, "record %s is declared twice; the first is on line %d", report.Quote(name), first.Pos().Line)
	} else if name == "" {
		r.fail(e.Pos(), diag.BadDeclaration, "this record has no name")
	} else {
		r.records.elements.Put(name, e)
		r.records.known = append(r.records.known, name)
	}
}

// recordNamed returns the record that an attribute names, or nil after an error.
func (r *reader) recordNamed(s xmlsrc.Setting) *Record {
	if e, ok := r.records.elements.Get(s.Value); ok {
		return r.record(e)
	}
	if record, ok := r.records.inGo.Get(s.Value); ok {
		return record
	}
	hint := diag.DidYouMean(s.Value, slices.Values(r.records.known))
	if _, isClass := r.elements.Get(s.Value); isClass {
		hint = `; that is a class, and an object of it is named by a property of type "ref"`
	} else if _, err := parseKind(s.Value); err == nil {
		hint = `; a list of single values needs no "of"`
	}
	r.fail(s.Pos, diag.BadDeclaration, "unknown record %s%s", report.Quote(s.Value), hint)
	return nil
}

// record returns nil after an error.
func (r *reader) record(e *xmlsrc.Element) *Record {
	t, name := &r.records, nameOf(e)
	if record, done := t.built[e]; done {
		return record
	}
	if at := slices.Index(t.chain, name); at >= 0 {
		r.fail(e.Pos(), diag.Cycle, "records hold each other: %s", report.Chain(t.chain[at:]))
		return nil
	}
	if len(t.chain) > xmlsrc.DefaultDepth {
		r.fail(e.Pos(), diag.Limit, "records nest deeper than the limit of %d", xmlsrc.DefaultDepth)
		return nil
	}
	t.chain = append(t.chain, name)
	t.built[e] = r.buildRecord(e)
	t.chain = t.chain[:len(t.chain)-1]
	return t.built[e]
}

func (r *reader) buildRecord(e *xmlsrc.Element) *Record {
	for _, s := range e.Settings(&r.problems) {
		if !names.Alike(s.Name, "name") && !names.Alike(s.Name, "doc") {
			r.ignore(s, "name", "doc")
		}
	}
	b := newRecordBuilder(nameOf(e))
	b.class.pos = e.Pos()
	for _, child := range e.Children {
		if child.Want("property", &r.problems) {
			r.property(b, child)
		}
	}
	record, err := recordOf(b.class)
	if err != nil && (len(e.Children) == 0 || len(b.class.all) > 0) { // or else its members' errors say why
		r.fail(e.Pos(), diag.BadDeclaration, "%v", err)
	}
	return record
}

// isSingleRecord reports whether an element declares one record, and not a list or a map of them.
func isSingleRecord(e *xmlsrc.Element) bool {
	kind, _ := e.Attr("type")
	return names.Alike(kind, "record")
}

// singleRecord adds a record's members under dotted names, as a nested struct has them in Go.
func (r *reader) singleRecord(b *Builder, e *xmlsrc.Element) {
	e.WantEmpty(&r.problems)
	whole := newProperty(nameOf(e))
	if name, _ := e.Attr("of"); strings.TrimSpace(name) == "" || whole.name == "" {
		r.fail(e.Pos(), diag.BadDeclaration, "%v", b.blame(whole.name, errors.New(`a record needs "name" and "of"`)))
		return
	}
	for _, s := range e.Settings(&r.problems) {
		switch key := strings.ToLower(s.Name); key {
		case "name", "type", "doc":
		case "of":
			whole.of = r.recordNamed(s)
		case "flags", "was":
			if err := whole.set(key, s.Value); err != nil {
				r.fail(s.Pos, diag.BadDeclaration, "%v", b.blame(whole.name, err))
			}
		default:
			r.ignore(s, "name", "type", "of", "flags", "was", "doc")
		}
	}
	if whole.of == nil {
		return
	}
	r.total += whole.of.size
	if r.total > mostInherited || b.ofRecord && len(b.class.all) > mostMembers {
		r.fail(e.Pos(), diag.Limit, "records have more than the limit of %d members each, or %d in all", mostMembers, mostInherited)
		return
	}
	for member := range whole.of.Members() {
		p := member.below(whole.name, whole.flags)
		p.former = joinedNames(whole, member)[1:]
		if err := b.finish(p); err != nil {
			r.fail(e.Pos(), diag.BadDeclaration, "%v", b.blame(p.name, err))
		}
		delete(b.own, p.name) // so that a later element may give it another default
	}
}

// joinedNames returns a member's dotted name, and then those that it has had.
func joinedNames(whole, member *Property) []string {
	const most = 64 // nesting multiplies them
	var joined []string
	for _, outer := range append([]string{whole.name}, whole.former...) {
		for _, inner := range append([]string{member.name}, member.former...) {
			if len(joined) < most {
				joined = append(joined, outer+"."+inner)
			}
		}
	}
	return joined
}
