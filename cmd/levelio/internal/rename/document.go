package rename

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/level"
)

// document is a file of any format as elements, and the edits that it is to get.
type document struct {
	raw    string
	text   *textfile.File
	format level.Format
	// root is nil if the file can't be read.
	root  *level.Element
	edits []edit
	// tiled is set for one of Tiled's files, whose root is only an outline.
	tiled *tiledOutline
	// seen has the names of the renamed sort, for a suggestion, and newAt is the
	// first use of the new one.
	seen     map[string]bool
	newAt    *diag.Position
	problems report.Collector
	rewrite  *rewrite.File
}

type operation uint8

const (
	setClass operation = iota
	setName
	setText
	repeatAs // adds the property again under a name, right after itself
	drop
)

type edit struct {
	operation
	element  *level.Element
	property *level.Property
	name     string
	// change gives setText its text. It may also be tried on a value as the file spells it.
	change func(string) string
}

func (e edit) pos() diag.Position {
	if e.property != nil {
		return cmp.Or(e.property.Pos, e.element.Pos)
	}
	return e.element.Pos
}

func rewritable(format level.Format) bool {
	return slices.Contains([]string{"xml", "json", "yaml", "mapjson"}, format.Name())
}

func readDocument(p *game.Project, path string) *document {
	d := &document{seen: map[string]bool{}}
	var err error
	d.raw, d.text, err = p.Read(path)
	if err == nil {
		d.format = cmp.Or(level.DetectFormat(path, []byte(d.raw)), level.FormatFor(path), level.XML())
		if rewritable(d.format) {
			d.root, err = d.decode(d.text.Text)
		}
	}
	d.problems.Add(game.Problems(path, err)...)
	return d
}

func (d *document) decode(text string) (*level.Element, error) {
	doc, err := d.format.Decode(&level.Source{Name: d.text.Name, Text: text})
	if err != nil {
		return nil, err
	}
	return doc.Root, nil
}

func (d *document) edit(op operation, e *level.Element, p *level.Property, name string) {
	d.edits = append(d.edits, edit{operation: op, element: e, property: p, name: name})
}

// change edits a property's text, if a function alters it.
func (d *document) change(e *level.Element, p *level.Property, change func(string) string) {
	if p != nil && change(p.Text) != p.Text {
		d.edits = append(d.edits, edit{operation: setText, element: e, property: p, change: change})
	}
}

func (d *document) hasNew(pos diag.Position) {
	if d.newAt == nil {
		d.newAt = &pos
	}
}

func (d *document) collide(pos diag.Position, format string, args ...any) {
	d.problems.Addf(pos, diag.Error, diag.Repeated, "collision: %s", fmt.Sprintf(format, args...))
}

// finish works out the file's new bytes, and sees that they say what the edits do.
func (d *document) finish() *document {
	if len(d.edits) == 0 || d.problems.List().Err() != nil {
		return d
	}
	r := rewrite.File{Path: d.text.Name, Before: d.text.Text, Changes: len(d.edits), Old: d.raw}
	var err error
	switch {
	case d.tiled != nil:
		r.After, err = d.patchTiled()
	case d.format == level.XML():
		r.After, err = d.patchXML()
	case rewritable(d.format):
		r.After, err = d.patchData()
	default:
		err = fmt.Errorf("rename does not write the %s format; change it in its own editor first", d.format.Name())
	}
	if err == nil && d.tiled == nil {
		err = d.verify(r.After)
	}
	if err == nil {
		r.New, err = d.text.Form.Encode(r.After)
	}
	if err != nil {
		d.problems.Addf(d.edits[0].pos(), diag.Error, diag.Dropped, "this file has the old name, but can't be rewritten: %v", err)
		return d
	}
	d.rewrite = &r
	return d
}

// edited returns a copy of the tree with the edits made.
func (d *document) edited() *level.Element {
	classes, properties := map[*level.Element]string{}, map[*level.Property]edit{}
	for _, e := range d.edits {
		if e.operation == setClass {
			classes[e.element] = e.name
		} else {
			properties[e.property] = e
		}
	}
	var clone func(*level.Element) *level.Element
	clone = func(from *level.Element) *level.Element {
		to := *from
		to.Class, to.Properties, to.Children = cmp.Or(classes[from], from.Class), nil, nil
		for i, p := range from.Properties {
			switch e, edited := properties[&from.Properties[i]]; {
			case !edited:
			case e.operation == drop:
				continue
			case e.operation == setName:
				p.Name = e.name
			case e.operation == setText:
				p.Text = e.change(p.Text)
			case e.operation == repeatAs:
				to.Properties = append(to.Properties, p)
				p = level.Property{Name: e.name, Text: p.Text}
			}
			to.Properties = append(to.Properties, p)
		}
		for _, child := range from.Children {
			to.Children = append(to.Children, clone(child))
		}
		return &to
	}
	return clone(d.root)
}

var errSpelling = errors.New("the name is escaped, repeated, nested or shared with another class, so that changing its bytes would not do")

func (d *document) verify(text string) error {
	root, err := d.decode(text)
	if err != nil || !sameTree(root, d.edited()) {
		return errSpelling
	}
	return nil
}

func sameTree(a, b *level.Element) bool {
	values := func(e *level.Element) map[string]string {
		texts := make(map[string]string, len(e.Properties))
		for _, p := range e.Properties {
			texts[p.Name] = p.Text
		}
		return texts
	}
	return a.Class == b.Class && a.Text == b.Text && maps.Equal(values(a), values(b)) && slices.EqualFunc(a.Children, b.Children, sameTree)
}

// is reports whether an element is one of the format's own, which go by any letter case.
func is(e *level.Element, name string) bool { return strings.EqualFold(e.Class, name) }

// setting returns an element's property that the format gives a meaning, or nil.
func setting(e *level.Element, name string) *level.Property {
	var found *level.Property
	for i, p := range e.Properties {
		if p.Name == name || strings.EqualFold(p.Name, name) && (found == nil || found.Name != name) {
			found = &e.Properties[i]
		}
	}
	return found
}
