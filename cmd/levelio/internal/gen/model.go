package gen

import (
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// goType is the Go type of a class.
type goType struct {
	Name, Class, Doc string
	Parent           *goType
	Own              []ownProperty
	Accessors        []accessor

	class      *classdef.Class
	embedded   bool
	methods    scope
	accessorOf map[string]string // by property, for those that the class adds
}

type accessor struct {
	*classdef.Property
	Method, Type string
	Key          string // empty for a reference
	Members      []member
}

// member is the constant for one of an enum's choices.
type member struct{ Name, Text string }

var goTypes = map[classdef.Kind]string{
	classdef.Untyped: "string", classdef.String: "string", classdef.Bool: "bool",
	classdef.Int: "int", classdef.Uint: "uint", classdef.Float: "float64",
	classdef.Vec2: "[2]float64", classdef.Vec3: "[3]float64", classdef.Vec4: "[4]float64",
	classdef.Color: "classdef.RGBA", classdef.Duration: "time.Duration", classdef.List: "[]string",
}

var negative = regexp.MustCompile(`^-(\d)`)

// model gives everything its name in Go.
type model struct {
	problems report.Collector
	global   scope
	named    map[string]*goType
	records  map[string]*goRecord
}

func newModel() *model {
	return &model{global: newScope("Register Sink Sinks NopSink"), named: map[string]*goType{}, records: map[string]*goRecord{}}
}

// nameTypes comes first, so that no record or enum takes a class's name.
func (m *model) nameTypes(declarations []declaration, docs map[string]string) (types []*goType) {
	of := map[*classdef.Class]*goType{}
	for _, d := range declarations {
		t := &goType{
			Class: d.class.Name(), Doc: docs[d.class.Name()], Parent: of[d.class.Parent()], Own: d.own,
			class: d.class, methods: newScope(""), accessorOf: map[string]string{},
		}
		if _, err := classdef.New(nil, t.Class, nil); err != nil {
			m.problems.Addf(d.class.Pos(), diag.Error, diag.BadDeclaration, "%v", err)
		}
		t.Name = m.global.claim(exported(t.Class), func(name string) bool { return reserved[name] }, "New", "As")
		m.noteRenamed(d.class.Pos(), "class", t.Class, t.Name)
		if t.Parent != nil {
			t.Parent.embedded = true
		}
		of[d.class], m.named[t.Name], types = t, t, append(types, t)
	}
	return types
}

func (m *model) addAccessors(types []*goType) {
	for _, t := range types {
		m.nameRecords(t.Own)
		for _, p := range t.Own {
			if !isPart(t.class, p.Property) {
				m.addAccessor(t, p.Property)
			}
		}
	}
}

// noteRenamed tells of a suffix, which may pass to another owner when the file changes.
func (m *model) noteRenamed(pos diag.Position, what, name, inGo string) {
	if want, _, renamed := strings.Cut(inGo, "_"); renamed {
		m.problems.Addf(pos, diag.Note, diag.Spelling, "%s %s is %s in Go, since %s would clash with another name", what, report.Quote(name), inGo, want)
	}
}

func (m *model) addAccessor(t *goType, p *classdef.Property) {
	a := accessor{Property: p, Type: m.typeOf(p)}
	for base := t.Parent; base != nil && a.Method == ""; base = base.Parent {
		a.Method = base.accessorOf[p.Name()]
	}
	if a.Method == "" {
		a.Method = t.methods.claim(exported(p.Name()), func(name string) bool { return m.clashes(t, name) }, "Set")
		t.accessorOf[p.Name()] = a.Method
		m.noteRenamed(p.Pos(), "property", p.Name(), a.Method)
	} else if was := t.Parent.class.Property(p.Name()); was.Kind() == p.Kind() && was.Of() == p.Of() && slices.Equal(was.Choices(), p.Choices()) {
		return // otherwise an accessor of the new type hides the inherited one
	}
	stem := camel(t.Name) + camel(a.Method)
	if p.Kind() == classdef.Enum {
		a.Type = m.global.claim(stem, nil)
		for _, choice := range p.Choices() {
			name := m.global.claim(stem+camel(negative.ReplaceAllString(choice, "minus $1")), nil)
			m.noteRenamed(p.Pos(), "choice", choice, name)
			a.Members = append(a.Members, member{name, choice})
		}
	}
	if p.Kind() != classdef.Ref {
		a.Key = m.global.claim("key"+stem, nil)
	}
	t.Accessors = append(t.Accessors, a)
}

// clashes reports whether a method of t would hide, or be hidden by, another
// member of t or of a type that embeds it.
func (m *model) clashes(t *goType, name string) bool {
	related := func(u *goType) bool { return u != nil && (t.class.Is(u.Class) || u.class.Is(t.Class)) }
	if u := m.named[name]; reserved[name] || related(u) && u.embedded {
		return true
	}
	if rest, ok := strings.CutPrefix(name, "As"); ok && related(m.named[rest]) {
		return true
	}
	for base := t.Parent; base != nil; base = base.Parent {
		if base.methods.taken[name] {
			return true
		}
	}
	return false
}
