package level

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// translation ties XML that was made from another format to its origin. Loading,
// editing and saving then need to know only XML.
type translation struct {
	// places has the origin of each line: a tag or a single attribute.
	places []diag.Position
	// elements has each element by the offset of its tag.
	elements map[int]*Element
	omitted  diag.List
}

type translator struct {
	translation
	text   strings.Builder
	limits Limits
	name   string
}

func (f *file) translate(doc *Document, limits Limits) error {
	if doc.Root == nil {
		return report.Errorf(diag.Position{File: f.Name, Line: 1, Column: 1}, diag.Syntax, "the file holds no object")
	}
	t := translator{translation: translation{elements: map[int]*Element{}, omitted: doc.Omitted}, limits: limits, name: f.Name}
	if err := t.element(doc.Root, 1); err != nil {
		return err
	}
	f.File, f.translation = textfile.New(f.Name, t.text.String()), &t.translation
	return nil
}

func (t *translator) element(e *Element, depth int) error {
	pos := cmp.Or(e.Pos, diag.Position{File: t.name})
	switch {
	case depth > t.limits.Depth:
		return report.Errorf(pos, diag.Limit, "objects nest deeper than the limit of %d", t.limits.Depth)
	case len(t.elements) >= t.limits.Objects:
		return report.Errorf(pos, diag.Limit, "the level has more than the limit of %d objects", t.limits.Objects)
	case len(e.Properties) > xmlsrc.MaxAttrs:
		return report.Errorf(pos, diag.Limit, "this object has more than the limit of %d properties", xmlsrc.MaxAttrs)
	case int64(t.text.Len()) > t.limits.Bytes:
		return report.Errorf(pos, diag.Limit, "the level expands to more than the limit of %d bytes", t.limits.Bytes)
	}
	if err := storable("class", e.Class, e.Text, pos); err != nil {
		return err
	}
	name := xmlsrc.Name(e.Class)
	t.newLine(pos)
	t.elements[t.text.Len()] = e
	t.text.WriteString("<" + name)
	for _, p := range e.Properties {
		if err := storable("property", p.Name, p.Text, cmp.Or(p.Pos, pos)); err != nil {
			return err
		}
		t.newLine(cmp.Or(p.Pos, pos))
		t.text.WriteString(xmlsrc.Name(p.Name) + `="` + xmlsrc.Escape(p.Text, '"', textfile.Form{}) + `"`)
	}
	t.text.WriteString(">")
	if strings.Trim(e.Text, " ") == "" {
		t.text.WriteString(strings.Repeat("&#32;", len(e.Text)))
	} else {
		t.text.WriteString(xmlsrc.Escape(e.Text, 0, textfile.Form{}))
	}
	for _, child := range e.Children {
		if err := t.element(child, depth+1); err != nil {
			return err
		}
	}
	t.text.WriteString("</" + name + ">")
	return nil
}

func (t *translator) newLine(origin diag.Position) {
	if len(t.places) > 0 {
		t.text.WriteByte('\n')
	}
	t.places = append(t.places, origin)
}

func storable(what, name, text string, pos diag.Position) error {
	err := cmp.Or(xmlsrc.Storable(name), xmlsrc.Storable(text))
	if name == "" {
		err = errors.New("it has no name")
	}
	if err != nil {
		return report.Errorf(pos, diag.BadValue, "%s %s: %v", what, report.Quote(name), err)
	}
	return nil
}

// tree parses a rendering of the file, and gives its elements their places in
// the stored file. With flatten set, inherited values become their own.
func (f *file) tree(r splice.Text, flatten bool, problems *report.Collector) (*Element, error) {
	text := textfile.New(f.Name, r.String())
	root, err := xmlsrc.Parse(text, len(text.Text), nil)
	if err != nil {
		return nil, err
	}
	origin := r.NewToOld().Find
	return elementFrom(root, problems, func(e *Element, x *xmlsrc.Element) {
		start, old := origin(x.Start)
		if e.Pos = (diag.Position{}); old {
			e.Pos = f.position(start)
		}
		for i := range e.Properties {
			e.Properties[i].Pos = diag.Position{}
			if len(x.Attrs) != len(e.Properties) {
				continue
			}
			if at, ok := origin(x.Attrs[i].Start); ok {
				e.Properties[i].Pos = f.position(at)
			}
		}
		if f.translation == nil || !old {
			return
		}
		was := f.elements[start]
		e.Pos, e.Comments, e.EndComments, e.Inherited = was.Pos, was.Comments, was.EndComments, was.Inherited
		if flatten {
			e.flatten()
		}
	}), nil
}

func (e *Element) flatten() {
	has := map[string]bool{}
	for _, p := range e.Properties {
		has[p.Name] = true
	}
	for _, layer := range slices.Backward(e.Inherited) {
		for _, p := range layer.Properties {
			if !has[p.Name] {
				has[p.Name], e.Properties = true, append(e.Properties, p)
			}
		}
	}
	e.Inherited = nil
}
