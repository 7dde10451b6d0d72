package rename

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/level"
)

// declaration is a property or a member, as its element in a class file gives it.
type declaration struct {
	name   string
	former []string
	// record is the one that it holds, or "". IsSingle is true if that is not in a list or a map.
	record   string
	isSingle bool
	pos      diag.Position
}

func (d declaration) spellings() []string { return append([]string{d.name}, d.former...) }

// scope is what a class or a record declares, a class's own before the inherited.
type scope struct {
	declarations []declaration
	// isTarget is true if the request renames one of these.
	isTarget bool
}

// find returns the declaration that a name stands for, or nil.
func (s scope) find(name string) *declaration {
	i := slices.IndexFunc(s.declarations, func(d declaration) bool { return d.name == name })
	if i < 0 {
		i = slices.IndexFunc(s.declarations, func(d declaration) bool {
			return slices.ContainsFunc(d.spellings(), func(spelling string) bool { return names.Alike(spelling, name) })
		})
	}
	if i < 0 {
		return nil
	}
	return &s.declarations[i]
}

// holdsRecords reports whether a name stands for a record, or a list or a map of them.
func (s scope) holdsRecords(name string) bool {
	found := s.find(name)
	return found != nil && slices.ContainsFunc(s.declarations, func(d declaration) bool { return d.name == found.name && d.record != "" })
}

// schema has the scopes of one class file by their folded names. It goes by the file's
// elements, since a class has a single record only as dotted names.
type schema struct {
	Request
	classes, records map[string]scope
	// ofMember is true if the request's class is a record.
	ofMember bool
}

func readSchema(p *game.Project, r Request, s *game.Setup) *schema {
	m := &schema{Request: r, classes: map[string]scope{}, records: map[string]scope{}}
	own := map[string][]declaration{}
	for _, e := range classFileElements(p, s) {
		if name := names.Fold(textOf(e, "name")); is(e, "record") {
			m.records[name] = scope{declarations: declarationsIn(e)}
		} else {
			own[name] = declarationsIn(e)
		}
	}
	base := s.Class(r.Class)
	for _, class := range s.Classes {
		sc := scope{isTarget: base != nil && class.Is(base.Name())}
		for c := class; c != nil; c = c.Parent() {
			sc.declarations = append(sc.declarations, own[names.Fold(c.Name())]...)
		}
		m.classes[names.Fold(class.Name())] = sc
	}
	class := m.classes[names.Fold(r.Class)] // which wins over a record of its name, if it has the property
	record, isRecord := m.records[names.Fold(r.Class)]
	if isRecord && class.find(r.Old) == nil && class.find(r.New) == nil {
		record.isTarget, m.ofMember = true, true
		m.records[names.Fold(r.Class)] = record
	}
	return m
}

func classFileElements(p *game.Project, s *game.Setup) []*level.Element {
	if s.ClassFile == "" {
		return nil
	}
	root := readDocument(p, s.ClassFile).root
	if root == nil { // the setup's problems say why
		return nil
	}
	return root.Children
}

func textOf(e *level.Element, name string) string {
	if p := setting(e, name); p != nil {
		return strings.TrimSpace(p.Text)
	}
	return ""
}

func declarationsIn(owner *level.Element) []declaration {
	var all []declaration
	for _, e := range owner.Children {
		former, _ := classdef.Parse[[]string](textOf(e, "was")) // the setup's problems have a bad one
		all = append(all, declaration{textOf(e, "name"), former, textOf(e, "of"), names.Alike(textOf(e, "type"), "record"), e.Pos})
	}
	return all
}

// ofClass returns a class's scope.
func (m *schema) ofClass(name string) scope {
	sc := m.classes[names.Fold(name)]
	sc.isTarget = sc.isTarget && !m.ofMember
	return sc
}

func (m *schema) ofRecord(name string) scope { return m.records[names.Fold(name)] }

// target returns the scope that the request names.
func (m *schema) target() scope {
	if m.ofMember {
		return m.ofRecord(m.Class)
	}
	return m.ofClass(m.Class)
}

// concernsRecords reports whether the request renames a member, what holds records, or a part of that.
func (m *schema) concernsRecords() bool {
	return m.ofMember || m.hasParts(m.target()) || m.target().holderAbove(m.Old) != nil
}

// hasParts reports whether what is renamed holds records, before the class file is rewritten or after.
func (m *schema) hasParts(sc scope) bool {
	return sc.holdsRecords(m.Old) || sc.find(m.Old) == nil && sc.holdsRecords(m.New)
}

// holderAbove returns the declaration that holds records and has a name as a part, or nil.
func (s scope) holderAbove(name string) *declaration {
	i := slices.IndexFunc(s.declarations, func(d declaration) bool { return d.record != "" && isPartOf(name, d.name) })
	if i < 0 {
		return nil
	}
	return &s.declarations[i]
}

// renamed returns what a name in a scope becomes, and which of the request's names it has.
func (m *schema) renamed(sc scope, name string) (string, age) {
	for end := len(name); sc.isTarget && end > 0; end = strings.LastIndexByte(name[:end], '.') {
		head, rest := name[:end], name[end:]
		found := sc.find(head)
		switch a := m.ageOf(head, found == nil || found.name != head); {
		case a == neither, rest != "" && !m.hasParts(sc):
		case a == isOld:
			return m.New + rest, isOld
		default:
			return name, isNew
		}
	}
	for _, d := range sc.declarations {
		if member := d.memberIn(name); member != "" {
			after, a := m.renamed(m.ofRecord(d.record), member)
			return strings.TrimSuffix(name, member) + after, a
		}
	}
	return name, neither
}

// memberIn returns the end of a name, if that stands for a member of a record that d holds.
func (d declaration) memberIn(name string) string {
	for _, spelling := range d.spellings() {
		rest, isBelow := partname.BelowAlike(name, spelling)
		if !isBelow || d.record == "" {
			continue
		}
		if !d.isSingle {
			_, rest, _ = strings.Cut(rest, ".")
		}
		return rest
	}
	return ""
}
