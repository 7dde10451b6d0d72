package gen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// goRecord is the struct for a record, and the variable that declares the record.
type goRecord struct {
	Name, Variable, Record, Doc string
	Own                         []ownProperty
	Fields                      []structField
}

type structField struct{ Name, Type, Tag, Doc string }

// addRecords takes each record after those in it.
func (m *model) addRecords(declarations []declaration, docs map[string]string) (all []*goRecord) {
	for _, d := range declarations {
		name := d.record.Name()
		r := &goRecord{Name: m.global.claim(exported(name), nil, "record"), Record: name, Doc: docs[name], Own: d.own}
		r.Variable = "record" + r.Name
		m.noteRenamed(d.record.Pos(), "record", name, r.Name)
		fields := newScope("")
		for p := range d.record.Members() {
			if strings.ContainsAny(p.Name(), ",=") {
				m.problems.Addf(p.Pos(), diag.Warning, diag.BadDeclaration, "member %s gets no field, since a struct tag can't name it", report.Quote(p.Name()))
				continue
			}
			field := structField{Name: fields.claim(exported(p.Name()), nil), Type: m.typeOf(p), Tag: tagFor(p.Name()), Doc: p.Doc()}
			m.noteRenamed(p.Pos(), "member", p.Name(), field.Name)
			r.Fields = append(r.Fields, field)
		}
		m.nameRecords(r.Own)
		m.records[name], all = r, append(all, r)
	}
	return all
}

// typeOf returns the Go type of a property's value. A reference or a choice is its text.
func (m *model) typeOf(p *classdef.Property) string {
	switch {
	case p.Of() != nil && p.Kind() == classdef.Map:
		return "map[string]" + m.records[p.Of().Name()].Name
	case p.Of() != nil:
		return "[]" + m.records[p.Of().Name()].Name
	case goTypes[p.Kind()] == "":
		return "string"
	}
	return goTypes[p.Kind()]
}

// nameRecords gives each list and map the option that names its record.
func (m *model) nameRecords(own []ownProperty) {
	for i, p := range own {
		if p.Of() != nil {
			own[i].Options = append(own[i].Options, fmt.Sprintf("classdef.Of(%s)", m.records[p.Of().Name()].Variable))
		}
	}
}

// tagFor returns the struct tag that names a member, as a Go literal.
func tagFor(name string) string {
	if slices.Contains(strings.Fields("- uniform "+(^classdef.Flags(0)).String()), name) {
		name += "," // or it would be taken for an option
	}
	tag := "prop:" + strconv.Quote(name)
	if strconv.CanBackquote(tag) {
		return "`" + tag + "`"
	}
	return strconv.Quote(tag)
}

// recordsIn adds the records that properties hold, however deeply, by name.
func recordsIn(byName map[string]*classdef.Record, properties func(func(*classdef.Property) bool)) {
	for p := range properties {
		if p.Of() != nil && byName[p.Of().Name()] == nil {
			byName[p.Of().Name()] = p.Of()
			recordsIn(byName, p.Of().Members())
		}
	}
}

// isPart reports whether a property only gives a default to a part of one of the class's lists or maps.
func isPart(class *classdef.Class, p *classdef.Property) bool {
	for list := range class.Properties() {
		if list.Of() != nil && strings.HasPrefix(p.Name(), list.Name()+".") {
			return true
		}
	}
	return false
}
