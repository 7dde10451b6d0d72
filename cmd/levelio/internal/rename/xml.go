package rename

import (
	"strings"

	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

func (d *document) patchXML() (string, error) {
	root, err := xmlsrc.Parse(d.text, xmlsrc.DefaultDepth, nil)
	if err != nil {
		return "", err
	}
	sources := map[*level.Element]*xmlsrc.Element{}
	var pair func(*level.Element, *xmlsrc.Element)
	pair = func(e *level.Element, x *xmlsrc.Element) {
		sources[e] = x
		for i, child := range e.Children {
			pair(child, x.Children[i])
		}
	}
	pair(d.root, root)
	var patches []splice.Patch
	for _, e := range d.edits {
		patches = append(patches, xmlPatches(e, sources[e.element])...)
	}
	return splice.Apply(d.text.Text, patches).String(), nil
}

func xmlPatches(e edit, x *xmlsrc.Element) []splice.Patch {
	src, name := x.File.Text, ""
	if e.name != "" {
		name = xmlsrc.EncodeNameIn(x.File, e.name)
	}
	if e.operation == setClass {
		return x.Rename(e.name)
	}
	var patches []splice.Patch
	for _, a := range x.Attrs { // all of a repeated attribute
		if a.Name(src) != e.property.Name {
			continue
		}
		switch e.operation {
		case setName:
			patches = append(patches, splice.Patch{From: a.Start, To: a.NameEnd, Text: name})
		case drop:
			patches = append(patches, x.DeleteAttr(a))
		case repeatAs:
			end := a.ValueEnd + 1
			patches = []splice.Patch{{From: end, To: end, Text: src[x.DeleteAttr(a).From:a.Start] + name + src[a.NameEnd:end]}}
		default:
			patches = []splice.Patch{xmlValue(e, x, a)}
		}
	}
	return patches
}

// xmlValue keeps the spelling of the rest of a value, where the name needs no escapes.
func xmlValue(e edit, x *xmlsrc.Element, a xmlsrc.Attr) splice.Patch {
	src := x.File.Text
	text, raw := e.change(a.Value(src)), src[a.ValueStart:a.ValueEnd]
	spelled := e.change(raw)
	awkward := func(r rune) bool { return r == '<' || r == rune(src[a.ValueEnd]) || !x.File.Form.Holds(r) }
	if xmlsrc.Unescape(spelled) == text && !strings.ContainsFunc(spelled, awkward) && strings.Count(spelled, "&") == strings.Count(raw, "&") {
		return splice.Patch{From: a.ValueStart, To: a.ValueEnd, Text: spelled}
	}
	return x.SetValue(a, text)
}
