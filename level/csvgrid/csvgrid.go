package csvgrid

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/conflict"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

func init() { level.RegisterFormat(Format()) }

// Format returns the format, for [level.Options] and [level.Level.Export].
func Format() level.Format { return format{} }

// WithLegend is like [Format], but with a legend that takes the place of any
// legend file. An export in this format writes the legend's numbers.
func WithLegend(legend Legend) level.Format {
	plain := legend.normal()
	return format{&plain}
}

// format has a pointer, so that formats can be compared.
type format struct{ legend *Legend }

func (format) Name() string         { return "csv" }
func (format) Extensions() []string { return []string{".csv", ".tsv"} }

// nameLike is what a class, with or without a template, usually looks like.
var nameLike = regexp.MustCompile(`^[\pL_][\pL\pM\pN_.\-/]*(?:\s*:\s*[^,;\t\r\n]+)?$`)

// Detect claims a block of whole numbers under any name. A file that is named as
// CSV may hold names too, unless its first row looks like a table's heading.
func (f format) Detect(src *level.Source) bool {
	const sample = 64 << 10
	text, _ := conflict.Sides(src.Text)
	if len(text) > sample {
		text = text[:strings.LastIndexAny(text[:sample], ",;\t\r\n")+1]
	}
	named := level.FormatFor(src.Name) == Format()
	t := newTable(&level.Source{Text: text})
	heading, headed, filled := map[string]bool{}, true, 0
	var far cell
	for c := range t.cells() {
		_, numeric := number(c.text)
		if !numeric && c.text != "" && (!named || len([]rune(c.text)) > 1 && !nameLike.MatchString(c.text)) {
			return false
		}
		if c.row == 0 {
			headed, heading[c.text] = headed && !numeric && len(c.text) > 0 && !heading[c.text], true
		}
		if c.text != "" {
			far.col, far.row, filled = max(far.col, c.col), c.row, filled+1
		}
	}
	if !named {
		return far.col > 0 && far.row > 0
	}
	return filled > 0 && !headed && !isLegend(src.Name)
}

func (f format) vocabulary(src *level.Source, problems *report.Collector) (*vocabulary, error) {
	v := &vocabulary{src: src, known: map[string]spawn{}}
	var err error
	if f.legend != nil {
		v.legend = *f.legend
	} else if !isLegend(src.Name) {
		v.legend, err = findLegend(src, problems)
	}
	return v, err
}

func (f format) Decode(src *level.Source) (*level.Document, error) {
	var problems report.Collector
	v, err := f.vocabulary(src, &problems)
	if err != nil {
		return nil, err
	}
	t := newTable(src)
	if err := cmp.Or(t.unmerged(), admit(t, v)); err != nil {
		return nil, err
	}
	doc := &level.Document{
		Root:           &level.Element{Class: rootClass, Pos: src.Position(0)},
		BuiltinClasses: []string{tileClass}, BuiltinProperties: []string{colName, rowName, idName},
	}
	doubted := map[string]bool{}
	var heading headingSigns
	for c := range t.cells() {
		s := v.meaning(c.text)
		if s == (spawn{}) {
			continue
		}
		pos := t.position(c)
		if s.class == c.text && !doubted[c.text] {
			doubted[c.text] = true
			doubt(t, c, &problems)
		}
		heading.see(c, pos, s.class == c.text && src.Class(c.text) == nil)
		doc.Root.Children = append(doc.Root.Children, s.element(c, pos))
	}
	if t.err != nil {
		return nil, t.err
	}
	if heading.numbersBelow && !heading.ruledOut {
		problems.Addf(heading.pos, diag.Warning, diag.BadValue, "this row looks like a heading, but a grid has none, and its cells are read as classes")
	}
	if strings.TrimSpace(src.Text) == "" { // which is sound, but is also what a failed export leaves
		problems.Addf(src.Position(0), diag.Note, diag.Unused, "the file is empty")
	}
	doc.Warnings = problems.List()
	return doc, nil
}

// admit counts a grid's objects before any is built, and refuses too many.
func admit(t *table, v *vocabulary) error {
	limit, objects := t.src.Limits().Objects, 1 // the root
	if mostCells := (len(t.src.Text) + 1) / 2; objects+mostCells <= limit {
		return nil
	}
	for c := range t.cells() {
		if v.meaning(c.text) != (spawn{}) {
			objects++
		}
		if objects > limit {
			return report.Errorf(t.position(c), diag.Limit, "the level has more than the limit of %d objects", limit)
		}
	}
	return nil
}

func (s spawn) element(c cell, pos diag.Position) *level.Element {
	e := &level.Element{Class: s.class, Pos: pos, Properties: make([]level.Property, 0, 3)}
	for _, p := range [...][2]string{{"template", s.template}, {idName, s.id}, {colName, strconv.Itoa(c.col)}, {rowName, strconv.Itoa(c.row)}} {
		if p[1] != "" {
			e.Properties = append(e.Properties, level.Property{Name: p[0], Text: p[1], Pos: pos})
		}
	}
	return e
}

// noNumber is what programs write where a number is missing.
var noNumber = regexp.MustCompile(`^(?i:nan|inf|n/a|null)$`)

// doubt warns of a cell that is taken for a class and doesn't look like one.
func doubt(t *table, c cell, problems *report.Collector) {
	if t.src.Class(c.text) != nil || nameLike.MatchString(c.text) && !noNumber.MatchString(c.text) {
		return
	}
	hint := "a legend can say what it stands for"
	if strings.ContainsAny(c.text, ",;\t| ") {
		hint = "cells here are separated by " + strconv.Quote(t.separator) + `, and a first line "sep=X" names another separator`
	}
	problems.Addf(t.position(c), diag.Warning, diag.BadValue, "cell %s is neither a whole number nor a name, and is read as a class; %s", report.Quote(c.text), hint)
}

// headingSigns looks for a first row of unknown names above nothing but numbers.
type headingSigns struct {
	pos                    diag.Position
	numbersBelow, ruledOut bool
}

func (h *headingSigns) see(c cell, pos diag.Position, unknownName bool) {
	switch {
	case h.ruledOut:
	case c.row == 0:
		h.pos, h.ruledOut = cmp.Or(h.pos, pos), !unknownName
	default:
		_, h.numbersBelow = number(c.text)
		h.ruledOut = !h.numbersBelow || h.pos.Line == 0
	}
}
