package leveltest

import (
	"strings"

	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// amendment collects the patches that bring a class file in step.
type amendment struct {
	src     string
	style   xmlsrc.Style // of the root
	patches []splice.Patch
}

// amended returns the file's text with the missing classes added, and the stale ones mended.
func (c *comparison) amended() string {
	a := amendment{src: c.file.File.Text, style: xmlsrc.FileStyle(c.file.File)}
	present := map[string]*xmlsrc.Element{}
	for _, e := range c.file.Children {
		present[identity(e)] = e
	}
	for _, want := range c.wanted.Children {
		if have := present[identity(want)]; c.stale[have] || have != nil && have.Is("record") {
			a.class(have, want)
		}
	}
	a.addMissing(c.file, c.wanted, func(want *xmlsrc.Element) *xmlsrc.Element { return present[identity(want)] }, a.style)
	return splice.Apply(a.src, a.patches).String()
}

// identity tells the elements of a class file apart, where a record may have a class's name.
func identity(e *xmlsrc.Element) string { return strings.ToLower(e.Name) + " " + trimmed(e, "name") }

// class mends a class or a record.
func (a *amendment) class(have, want *xmlsrc.Element) {
	a.attributes(have, want, "doc") // a class in Go has no description
	present, wanted := byName(have, "property"), byName(want, "property")
	for _, p := range want.Children {
		if present[trimmed(p, "name")] != nil {
			continue
		}
		// A renamed property keeps its place among the comments.
		for former := range strings.FieldsSeq(trimmed(p, "was")) {
			if old := present[former]; old != nil && wanted[former] == nil {
				present[trimmed(p, "name")], wanted[former] = old, p
				break
			}
		}
	}
	for _, e := range have.Children {
		if p := wanted[trimmed(e, "name")]; e.Is("property") && p != nil {
			a.attributes(e, p, "")
		} else if e.Is("property") {
			a.patches = append(a.patches, e.Delete())
		}
	}
	a.addMissing(have, want, func(p *xmlsrc.Element) *xmlsrc.Element { return present[trimmed(p, "name")] }, a.style.Beside(have))
}

// attributes gives have the attributes of want, and no others but keep.
func (a *amendment) attributes(have, want *xmlsrc.Element, keep string) {
	for _, attr := range have.Attrs {
		if text, wanted := want.Attr(attr.Name(a.src)); wanted && text != attr.Value(a.src) {
			a.patches = append(a.patches, have.SetValue(attr, text))
		} else if !wanted && !strings.EqualFold(attr.Name(a.src), keep) {
			a.patches = append(a.patches, have.DeleteAttr(attr))
		}
	}
	for _, attr := range want.Attrs {
		name := attr.Name(want.File.Text)
		if _, has := have.Attr(name); !has {
			a.patches = append(a.patches, have.AddAttr(name, attr.Value(want.File.Text)))
		}
	}
}

// addMissing puts each child of want that isn't present after the one that
// precedes it there. Style is that of have.
func (a *amendment) addMissing(have, want *xmlsrc.Element, present func(*xmlsrc.Element) *xmlsrc.Element, style xmlsrc.Style) {
	inner, at := style.Deeper(), xmlsrc.PastComment(a.src, have.OpenEnd)
	if len(have.Children) > 0 {
		inner = a.style.Beside(have.Children[0])
	}
	var added []splice.Patch
	for _, child := range want.Children {
		if e := present(child); e != nil {
			at = xmlsrc.PastComment(a.src, e.End)
		} else {
			added = append(added, splice.Patch{From: at, To: at, Text: spell(child, inner)})
		}
	}
	if len(added) > 0 && have.SelfClosing() {
		text := ">"
		for _, p := range added {
			text += p.Text
		}
		added = []splice.Patch{{From: have.ContentEnd(), To: have.End, Text: text + style.Break + "</" + have.Spelling() + ">"}}
	}
	a.patches = append(a.patches, added...)
}

// spell returns an element in a style, with the break before it.
func spell(e *xmlsrc.Element, style xmlsrc.Style) string {
	var b strings.Builder
	b.WriteString(style.Break + "<" + e.Name)
	for _, attr := range e.Attrs {
		b.WriteString(style.Attr(e.File, attr.Name(e.File.Text), attr.Value(e.File.Text)))
	}
	if len(e.Children) == 0 {
		return b.String() + style.Closer
	}
	b.WriteString(">")
	for _, child := range e.Children {
		b.WriteString(spell(child, style.Deeper()))
	}
	return b.String() + style.Break + "</" + e.Name + ">"
}
