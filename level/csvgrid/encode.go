package csvgrid

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// mostCells bounds the file that one far object can ask for.
const mostCells = 1 << 26

type place struct{ row, col int }

func (p place) compare(q place) int { return cmp.Or(p.row-q.row, p.col-q.col) }

// encoder works out the cells that a level needs.
type encoder struct {
	*vocabulary
	afresh bool
	// keys has a cell for each meaning: the legend's first, or else the old file's.
	keys    map[spawn]string
	wanted  map[place]spawn
	last    place
	size    place
	dropped report.Collector
}

func (f format) Encode(root *level.Element, previous *level.Source) (string, diag.List, error) {
	src := cmp.Or(previous, new(level.Source))
	v, err := f.vocabulary(src, new(report.Collector))
	if err != nil {
		return "", nil, err
	}
	e := encoder{vocabulary: v, afresh: previous == nil, keys: map[spawn]string{}, wanted: map[place]spawn{}}
	t := newTable(src)
	for c := range t.cells() {
		if s := v.meaning(c.text); s != (spawn{}) {
			e.keys[s] = c.text
		}
	}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(v.legend))) {
		e.keys[v.meaning(key)] = key
	}
	if root.Class != rootClass {
		e.drop(root.Pos, "the root's class %s is left out; in a grid the root is always a %q", report.Quote(root.Class), rootClass)
	}
	for _, p := range root.Properties {
		e.drop(cmp.Or(p.Pos, root.Pos), "the root's property %s is left out; in a grid the root has none", report.Quote(p.Name))
	}
	e.dropProse(root)
	for _, child := range root.Children {
		e.object(child)
	}
	text, err := e.write(t)
	return text, e.dropped.List(), err
}

func (e *encoder) drop(pos diag.Position, format string, args ...any) {
	e.dropped.Addf(cmp.Or(pos, diag.Position{File: e.src.Name}), diag.Warning, diag.Dropped, format, args...)
}

func (e *encoder) dropProse(o *level.Element) {
	if o.Text != "" {
		e.drop(o.Pos, "the text %s is left out; a grid has none", report.Quote(o.Text))
	}
	for _, c := range slices.Concat(o.Comments, o.EndComments) {
		e.drop(o.Pos, "the comment %s is left out; a grid has none", report.Quote(strings.TrimSpace(c)))
	}
}

// object gives an object its cell. Its children get theirs as if they were the root's.
func (e *encoder) object(o *level.Element) {
	e.dropProse(o)
	s, at := spawn{class: o.Class}, place{-1, -1}
	var others []level.Property
	for _, p := range o.Properties {
		switch name := names.Fold(p.Name); {
		case name == colName:
			at.col = index(p.Text)
		case name == rowName:
			at.row = index(p.Text)
		case name == "template":
			s.template = p.Text
		case name == idName && names.Alike(o.Class, tileClass):
			s.class, s.id = tileClass, p.Text
		default:
			others = append(others, p)
		}
	}
	if why := e.put(s, at); why != "" {
		e.drop(o.Pos, "this %s is left out: %s", report.Quote(o.Class), why)
	} else {
		for _, p := range others {
			e.drop(cmp.Or(p.Pos, o.Pos), "property %s is left out; a cell holds only a class and a template, or a tile's id", report.Quote(p.Name))
		}
		if len(o.Children) > 0 {
			e.drop(o.Pos, "this %s loses its children to the root; cells don't nest", report.Quote(o.Class))
		}
		if e.afresh && at.compare(e.last) < 0 {
			e.drop(o.Pos, "this %s changes its place among its siblings; a grid is read row by row", report.Quote(o.Class))
		}
		e.last = at
	}
	for _, child := range o.Children {
		e.object(child)
	}
}

func index(text string) int {
	if n, err := classdef.Parse[int32](text); err == nil {
		return int(n)
	}
	return -1
}

// put fills a cell, or says why not.
func (e *encoder) put(s spawn, at place) string {
	size := place{max(e.size.row, at.row+1), max(e.size.col, at.col+1)}
	switch _, taken := e.wanted[at]; {
	case at.row < 0 || at.col < 0:
		return `it needs a "col" and a "row" that are whole numbers from 0`
	case taken:
		return "another object has col " + strconv.Itoa(at.col) + " and row " + strconv.Itoa(at.row)
	case int64(size.row)*int64(size.col) > mostCells:
		return "the grid would have more than " + strconv.Itoa(mostCells) + " cells"
	case e.spell(s) == "":
		return "no cell would read back as its class, template and id"
	}
	e.wanted[at], e.size = s, size
	return ""
}

// spell returns a cell that reads back as s, or "".
func (e *encoder) spell(s spawn) string {
	if e.keys[s] != "" {
		return e.keys[s]
	}
	candidates := []string{s.id, s.class, s.template, s.class + ":" + s.template}
	for _, text := range candidates {
		// A spreadsheet would run a cell that starts like a formula.
		if text != "" && text == strings.TrimSpace(text) && e.meaning(text) == s && (text == s.id || !strings.ContainsAny(text[:1], "=+-@")) {
			e.keys[s] = text
			return text
		}
	}
	return ""
}
