package rename

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

// tiledOutline is one of Tiled's files as elements that have only a class and custom
// properties: its things, the types that it defines, and its values of those types.
type tiledOutline struct {
	file        *textfile.File
	isProject   bool
	memberTypes map[[2]string]string
	things      []*level.Element
	// unstated are the things whose class only the project names.
	unstated []*level.Element
	spots    map[spotKey][]spot
}

// spotKey is an edit at the position of an element or a property.
type spotKey struct {
	operation
	pos diag.Position
}

// spot returns the patch that puts a text in the place of a class, a name or a value.
type spot func(text string) splice.Patch

func (o *tiledOutline) mark(op operation, pos diag.Position, s spot) {
	o.spots[spotKey{op, pos}] = append(o.spots[spotKey{op, pos}], s)
}

func (o *tiledOutline) read() error {
	if !strings.HasPrefix(strings.TrimSpace(o.file.Text), "<") {
		return o.readJSON()
	}
	root, err := xmlsrc.Parse(o.file, xmlsrc.DefaultDepth, nil)
	if err == nil {
		o.addXML(root)
	}
	return err
}

// classAttributes returns the attributes that may have an element's class.
func classAttributes(x *xmlsrc.Element) []string {
	switch kind, _ := x.Attr("type"); {
	case x.Is("object"), x.Is("tile"):
		return []string{"class", "type"}
	case x.Is("objecttype"):
		return []string{"name"}
	case strings.EqualFold(kind, "class"):
		return []string{"propertytype"}
	}
	return []string{"class"}
}

func (o *tiledOutline) addXML(x *xmlsrc.Element) {
	if x.Is("data") {
		return
	}
	e := &level.Element{Pos: x.Pos()}
	for _, name := range classAttributes(x) {
		class, _ := x.Attr(name)
		e.Class = cmp.Or(e.Class, class)
		if class != "" && class == e.Class {
			o.markXML(setClass, e.Pos, x, name)
		}
	}
	o.things = append(o.things, e)
	for _, child := range x.Children {
		parts := []*xmlsrc.Element{child}
		if child.Is("properties") {
			parts = child.Children
		}
		for _, part := range parts {
			if part.Is("property") {
				e.Properties = append(e.Properties, o.xmlProperty(part))
			}
			o.addXML(part)
		}
	}
}

func (o *tiledOutline) xmlProperty(x *xmlsrc.Element) level.Property {
	p := level.Property{Pos: x.Pos()}
	p.Name, _ = x.Attr("name")
	o.markXML(setName, p.Pos, x, "name")
	if kind, _ := x.Attr("type"); kind != "" && kind != "string" {
		return p
	}
	for _, name := range []string{"value", "default"} {
		if text, has := x.Attr(name); has && p.Text == "" {
			p.Text = text
			o.markXML(setText, p.Pos, x, name)
		}
	}
	return p
}

func (o *tiledOutline) markXML(op operation, pos diag.Position, x *xmlsrc.Element, attribute string) {
	if a, has := xmlsrc.FindAttr(o.file.Text, x.Attrs, attribute); has {
		o.mark(op, pos, func(text string) splice.Patch { return x.SetValue(a, text) })
	}
}

// patchTiled returns the file's text with the edits made.
func (d *document) patchTiled() (string, error) {
	var patches []splice.Patch
	for _, e := range d.edits {
		spots, text := d.tiled.spots[spotKey{e.operation, e.pos()}], e.name
		if len(spots) == 0 {
			return "", errors.New("it is Tiled's own name for a thing without a class")
		}
		if e.operation == setText {
			text = e.change(e.property.Text)
		}
		for _, s := range spots {
			patches = append(patches, s(text))
		}
	}
	text := splice.Apply(d.text.Text, patches).String()
	if d.tiled.isProject {
		return text, nil
	}
	return text, d.refuseAttribute(text)
}

// refuseAttribute returns an error if a property's new name is that of one of Tiled's
// attributes, so that the level would know it by another.
func (d *document) refuseAttribute(text string) error {
	i := slices.IndexFunc(d.edits, func(e edit) bool { return e.operation == setName })
	if i < 0 {
		return nil
	}
	name := d.edits[i].name
	before, errBefore := d.decode(d.text.Text)
	after, errAfter := d.decode(text)
	if errBefore != nil || errAfter != nil {
		return cmp.Or(errBefore, errAfter)
	}
	if countOf(after, "custom."+name) > countOf(before, "custom."+name) {
		return fmt.Errorf("%s is an attribute in Tiled, so the property would be read as custom.%s", report.Quote(name), diag.Printable(name))
	}
	return nil
}

// countOf counts the values in a tree that have a name, or are parts of what has it.
func countOf(e *level.Element, name string) int {
	count := 0
	for _, p := range e.Properties {
		if p.Name == name || strings.HasPrefix(p.Name, name+".") {
			count++
		}
	}
	for _, child := range e.Children {
		count += countOf(child, name)
	}
	return count
}
