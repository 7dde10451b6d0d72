package inspector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector/internal/query"
)

// tabulator gathers a table's columns, and its rows in order. A row is an R.
type tabulator[R any] struct {
	request tableRequest
	query   *query.Query
	columns *columnSet
	total   int
	rows    []keyedRow[R]
}

type keyedRow[R any] struct {
	row R
	key query.Key
}

// see takes in a row. The columns are of all rows, so that they stay while the query changes.
func (t *tabulator[R]) see(row R, s query.Subject) {
	t.total++
	t.columns.see(s)
	if _, fits := t.query.Match(s); fits {
		t.rows = append(t.rows, keyedRow[R]{row, t.keyOf(s)})
	}
}

// keyOf sorts a list of records by the number of its items, and an unnamed object by what the page shows in its name's place.
func (t *tabulator[R]) keyOf(s query.Subject) query.Key {
	name := t.request.Sort
	if name == "" {
		return query.Key{}
	}
	if name == "name" {
		if about := aboutOf(s.Values); about != "" {
			return query.KeyOf(bag.Value{Text: about, Kind: classdef.String}, numbersOf)
		}
	}
	for _, v := range s.Values {
		if v.Name == name {
			return query.KeyOf(v, numbersOf)
		}
		if _, isPart := partname.Below(v.Name, name); isPart && s.Class != nil {
			if list := itemsAt(s.Class, v); list != nil && list.Name == name {
				return query.KeyOf(bag.Value{Text: strconv.Itoa(len(list.Steps))}, numbersOf)
			}
		}
	}
	if name == classColumn && s.Class != nil {
		return query.KeyOf(bag.Value{Text: s.Class.Name()}, numbersOf)
	}
	return query.Key{}
}

// finish sorts the rows. It doesn't touch the level.
func (t *tabulator[R]) finish() (tableAnswer, []R, error) {
	if name := t.request.Sort; name != "" && t.total > 0 && !t.columns.seen[name] && name != classColumn {
		return tableAnswer{}, nil, fmt.Errorf("%w %.60q to sort by%s", bag.ErrUnknown, name, diag.DidYouMean(name, maps.Keys(t.columns.seen)))
	}
	order := make([]int, len(t.rows))
	for i := range order {
		order[i] = i
	}
	if t.request.Sort != "" {
		slices.SortFunc(order, func(a, b int) int {
			return cmp.Or(query.Compare(t.rows[a].key, t.rows[b].key, t.request.Descending), a-b)
		})
	}
	rows := make([]R, len(order))
	for i, from := range order {
		rows[i] = t.rows[from].row
	}
	t.columns.putReadOnlyLast()
	return tableAnswer{Count: len(rows), Total: t.total, Rows: []tableRow{}, Columns: t.columns.list, MoreColumns: t.columns.overflowed}, rows, nil
}

// classColumn is there where a table has objects of subclasses.
const classColumn = "class"

// itemsControl is the control of a column or a cell that sums up a list or a map of records.
const itemsControl = "items"

// mostColumns bounds a table of an open class, whose objects may each have names of their own.
const mostColumns = 200

// columnSet has a column for each property that it is shown, and one for all parts of a list of records.
type columnSet struct {
	menus      *menus
	list       []property
	seen       map[string]bool
	overflowed bool
}

func newColumnSet(lvl *level.Level, first ...string) *columnSet {
	c := &columnSet{menus: &menus{level: lvl}, seen: map[string]bool{}}
	for _, name := range first {
		c.add(bag.Value{Name: name, Kind: classdef.String})
	}
	return c
}

func (c *columnSet) names() []string {
	names := make([]string, len(c.list))
	for i, column := range c.list {
		names[i] = column.Name
	}
	return names
}

func (c *columnSet) addClassColumn() {
	if !c.seen[classColumn] {
		c.seen[classColumn] = true
		c.list = slices.Insert(c.list, 1, property{Name: classColumn, Control: classdef.String.String(), ReadOnly: true})
	}
}

// putReadOnlyLast keeps what can be tuned in sight, ahead of such as LDtk's iid.
func (c *columnSet) putReadOnlyLast() {
	var first, last []property
	for _, column := range c.list {
		if column.ReadOnly && column.Name != classColumn {
			last = append(last, column)
		} else {
			first = append(first, column)
		}
	}
	c.list = slices.Concat(first, last)
}

// declare gives a class's table its columns before it has any row.
func (c *columnSet) declare(class *classdef.Class) {
	for p := range class.Properties() {
		if p.Flags()&classdef.Hidden == 0 {
			c.addOf(class, declaredValue(p.Name(), p.Default(), p))
		}
	}
}

func declaredValue(name, text string, p *classdef.Property) bag.Value {
	if p == nil {
		return bag.Value{Name: name, Text: text}
	}
	return bag.Value{Name: name, Text: text, Kind: p.Kind(), Flags: p.Flags(), Property: p}
}

func (c *columnSet) see(s query.Subject) {
	for _, v := range s.Values {
		if !c.seen[v.Name] {
			c.addOf(s.Class, v)
		}
	}
}

func (c *columnSet) addOf(class *classdef.Class, v bag.Value) {
	if list := listAround(class, v.Name); list != nil {
		c.seen[v.Name] = true
		v = declaredValue(list.Name(), "", list)
	}
	if !c.seen[v.Name] {
		c.add(v)
	}
}

// listAround returns the outermost list or map of records that a name is a part of, or nil.
func listAround(class *classdef.Class, name string) *classdef.Property {
	for end := 0; class != nil && end < len(name); end++ {
		if name[end] != '.' {
			continue
		}
		if p := class.Property(name[:end]); p != nil && p.Of() != nil {
			return p
		}
	}
	return nil
}

func (c *columnSet) add(v bag.Value) {
	c.seen[v.Name] = true
	if len(c.list) >= mostColumns {
		c.overflowed = true
		return
	}
	described := describeValue(v)
	c.menus.offer(&described, v)
	column := property{
		Name: v.Name, Kind: described.Kind, Control: described.Control, Doc: described.Doc, ReadOnly: described.ReadOnly,
		Min: described.Min, Max: described.Max, Step: described.Step, Choices: described.Choices,
	}
	if v.Property != nil && v.Property.Of() != nil {
		column.Control = itemsControl
	}
	c.list = append(c.list, column)
}
