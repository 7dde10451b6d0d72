package inspector

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level/inspector/internal/query"
	"github.com/propbag/propbag/templates"
)

// extendsColumn has a template's parents.
const extendsColumn = "extends"

// templateReader gives templates' values the kinds that classes declare, since a template has none.
type templateReader struct {
	classes  []*classdef.Class
	declared map[string]*classdef.Property
}

func (s *session) templateReader() *templateReader {
	return &templateReader{s.level.Classes(), map[string]*classdef.Property{}}
}

// declaration returns nil unless all classes that have the property agree on its kind.
func (r *templateReader) declaration(name string) *classdef.Property {
	found, known := r.declared[name]
	if known {
		return found
	}
	for _, c := range r.classes {
		if p := c.Property(name); found == nil {
			found = p
		} else if p != nil && (p.Kind() != found.Kind() || p.In() != found.In() || !slices.Equal(p.Choices(), found.Choices())) {
			found = nil
			break
		}
	}
	r.declared[name] = found
	return found
}

// subject gives a template's own values the layer of overrides, and its parents' that of templates.
func (r *templateReader) subject(t *templates.Template) query.Subject {
	var parents []string
	for parent := range t.Parents() {
		parents = append(parents, parent.Name())
	}
	values := []bag.Value{
		{Name: "name", Text: t.Name(), Layer: bag.Override, Kind: classdef.String, Flags: classdef.ReadOnly},
		{Name: extendsColumn, Text: strings.Join(parents, ", "), Layer: bag.Override, Kind: classdef.String, Flags: classdef.ReadOnly},
	}
	for given := range t.Values() {
		v := declaredValue(given.Key, given.Text, r.declaration(given.Key))
		v.Layer, v.Flags = bag.Template, v.Flags&^classdef.ReadOnly
		if given.Template == t.Name() {
			v.Layer = bag.Override
		}
		values = append(values, v)
	}
	return query.Subject{Values: values}
}

func (s *session) templateTable(r tableRequest, q *query.Query) staged {
	reader, doubt := s.templateReader(), q.Doubt()
	t := &tabulator[string]{request: r, query: q, columns: newColumnSet(s.level, "name", extendsColumn)}
	for template := range s.level.Templates().All() {
		subject := reader.subject(template)
		t.see(template.Name(), subject)
		doubt.See(subject)
	}
	answer, names, err := t.finish()
	if err == nil && len(names) == 0 && t.total > 0 {
		answer.Hint, err = doubt.Verdict()
	}
	for i := range answer.Columns {
		asTemplateControl(&answer.Columns[i])
	}
	answer.Names, answer.Rows = names, s.templateRows(inWindow(r.window, names), t.columns.names())
	return func(nextFrame) (any, error) { return answer, err }
}

// asTemplateControl puts text in place of the controls that need an object, or set a part of a value.
func asTemplateControl(p *property) {
	if strings.HasPrefix(p.Control, "vec") || p.Control == classdef.Color.String() || p.Control == classdef.Ref.String() {
		p.Control = classdef.String.String()
	}
}

// templateRows leaves out the templates that are gone.
func (s *session) templateRows(names, columns []string) []tableRow {
	rows, reader := []tableRow{}, s.templateReader()
	for _, name := range names {
		t := s.level.Templates().Find(name)
		if t == nil {
			continue
		}
		row := tableRow{Name: t.Name(), Cells: make([]*property, len(columns))}
		for _, v := range reader.subject(t).Values {
			if i := slices.Index(columns, v.Name); i >= 0 && row.Cells[i] == nil {
				row.Cells[i] = asCell(describeValue(v))
				asTemplateControl(row.Cells[i])
			}
		}
		rows = append(rows, row)
	}
	return rows
}
