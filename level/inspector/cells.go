package inspector

import (
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/partname"
)

// tableRow is an object, or a template. It has nil for a cell of a property that it lacks.
type tableRow struct {
	ID    int         `json:"id,omitempty"`
	Class string      `json:"class,omitempty"`
	Name  string      `json:"name,omitempty"`
	Cells []*property `json:"cells"`
}

type cellsRequest struct {
	Object   targets  `json:"object"`
	Template []string `json:"template"`
	Columns  []string `json:"columns"`
}

type cellsAnswer struct {
	Rows []tableRow `json:"rows"`
}

// cells reads some rows of a table again. It leaves out those that are gone.
func (s *session) cells(r cellsRequest) (staged, error) {
	switch {
	case (r.Object == nil) == (r.Template == nil):
		return nil, badRequest(`give either "object" or "template"`)
	case len(r.Columns) == 0 || len(r.Columns) > mostColumns+1 || len(r.Template) > mostLimit:
		return nil, badRequest(`"columns" takes 1 to %d names, for %d rows at most`, mostColumns+1, mostLimit)
	}
	answer := cellsAnswer{s.templateRows(r.Template, r.Columns)}
	objects, err := s.resolvePresent(r.Object)
	return func(inFrame nextFrame) (any, error) {
		err := s.scan(inFrame, objects, func(l listed) { answer.Rows = append(answer.Rows, s.objectRow(l, r.Columns)) })
		return answer, err
	}, err
}

func (s *session) objectRow(l listed, columns []string) tableRow {
	b := l.object.Properties()
	row := tableRow{l.id, b.Class().Name(), b.String("name"), make([]*property, len(columns))}
	values, describer := shown(l.object), s.describer(l.object, nil)
	for i, name := range columns {
		if at := slices.IndexFunc(values, func(v bag.Value) bool { return v.Name == name }); at >= 0 {
			row.Cells[i] = asCell(describer.describe(values[at]))
		} else if list := b.Class().Property(name); list != nil && list.Of() != nil {
			row.Cells[i] = describer.summary(list, values)
		} else if name == classColumn {
			row.Cells[i] = &property{Name: name, Value: row.Class, Control: classdef.String.String(), ReadOnly: true}
		}
	}
	return row
}

// asCell leaves out what only the column needs.
func asCell(p property) *property {
	p.Doc, p.Class, p.Flags = "", "", nil
	return &p
}

// summary is one cell for a list or a map of records, such as "2: gold, axe". Its layer is the highest of any part.
func (d describer) summary(list *classdef.Property, values []bag.Value) *property {
	cell := &property{Name: list.Name(), Kind: list.Kind().String(), Control: itemsControl, ReadOnly: list.Flags()&classdef.ReadOnly != 0}
	layer := bag.Default
	for _, v := range values {
		if _, isPart := partname.Below(v.Name, list.Name()); isPart {
			designed := d.designed[v.Name]
			cell.Played = cell.Played || designed.Text != v.Text
			layer = max(layer, v.Layer)
		}
	}
	const mostNamed = 8
	l := readItems(list, slices.Values(values))
	var labels []string
	for _, it := range l.items[:min(len(l.items), mostNamed)] {
		if l.isKeyed() {
			labels = append(labels, partname.Key(it.step))
		} else if len(it.parts) > 0 {
			labels = append(labels, oneLine(it.parts[0].Text, longestAbout))
		}
	}
	if len(l.items) > mostNamed {
		labels = append(labels, "…")
	}
	cell.Layer, cell.Value = layer.String(), strings.TrimSuffix(strconv.Itoa(len(l.items))+": "+strings.Join(labels, ", "), ": ")
	return cell
}
