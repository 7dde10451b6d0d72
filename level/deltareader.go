package level

import (
	"slices"
	"strconv"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// decodeDelta reads a document of that tag, which what names to a person. It
// refuses one that is damaged, newer, or made for another level.
func (l *Level) decodeDelta(raw, tag, what string) (*xmlsrc.Element, *delta, error) {
	f, err := textfile.Decode(what, raw, l.options.Limits.Bytes)
	if err != nil {
		return nil, nil, err
	}
	root, err := xmlsrc.Parse(f, l.options.Limits.Depth+1, nil)
	if err != nil {
		return nil, nil, err
	}
	r := deltaReader{what: what}
	made, _ := root.Attr("level")
	switch version := r.number(root, "version", 10); {
	case root.Name != tag:
		return nil, nil, report.Errorf(root.Pos(), diag.Syntax, "this is no %s: its root is %s, not <%s>", what, report.Quote(root.Name), tag)
	case version == 0:
		return nil, nil, report.Errorf(root.Pos(), diag.Syntax, "the %s has no version", what)
	case version > deltaVersion:
		return nil, nil, report.Errorf(root.Pos(), diag.Syntax, "the %s is of version %d, from a newer program; this one reads up to version %d", what, version, deltaVersion)
	case made != l.title():
		return nil, nil, report.Errorf(root.Pos(), diag.Syntax, "the %s is for level %s, and this is %s", what, report.Quote(made), report.Quote(l.title()))
	}
	d := r.delta(root)
	return root, d, r.problems.List().Err()
}

type deltaReader struct {
	what     string
	problems report.Collector
}

func (r *deltaReader) damaged(e *xmlsrc.Element, format string, args ...any) {
	r.problems.Addf(e.Pos(), diag.Error, diag.Syntax, "the "+r.what+" is damaged: "+format, args...)
}

func (r *deltaReader) number(e *xmlsrc.Element, name string, base int) uint64 {
	text, has := e.Attr(name)
	bits := 64
	if base == 10 && name != "since" && name != "until" {
		bits = strconv.IntSize - 1
	}
	n, err := strconv.ParseUint(text, base, bits)
	if has && err != nil {
		r.damaged(e, "%s is %s", name, report.Quote(text))
	}
	return n
}

func (r *deltaReader) delta(e *xmlsrc.Element) *delta {
	d := &delta{spawn: e.Name == "spawn", pos: e.Pos(), id: int(r.number(e, "id", 10))}
	d.twin, d.content, d.kin = int(r.number(e, "twin", 10)), r.number(e, "content", 16), r.number(e, "kin", 16)
	d.label, d.twins = int(r.number(e, "label", 10)), int(r.number(e, "twins", 10))
	d.class, _ = e.Attr("class")
	d.name, _ = e.Attr("name")
	d.author, _ = e.Attr("author")
	if text, has := e.Attr("removed"); has {
		var err error
		if d.removed, err = classdef.Parse[bool](text); err != nil {
			r.damaged(e, "%v", err)
		}
	}
	for _, child := range e.Children {
		switch state := slices.Index(stateTags[:], child.Name); {
		case child.Name == "object", child.Name == "spawn":
			d.children = append(d.children, r.delta(child))
		case child.Name == "match":
			for _, s := range child.Settings(&r.problems) {
				d.match = append(d.match, Property{Name: s.Name, Text: s.Value})
			}
		case child.Name == "set":
			for _, s := range child.Settings(&r.problems) {
				d.values = append(d.values, deltaValue{s.Name, store.Given(s.Value)})
			}
		case child.Name == "link":
			property, _ := child.Attr("property")
			d.links = append(d.links, deltaLink{property, int(r.number(child, "label", 10))})
		case state >= 0:
			text, _ := child.Attr("names")
			list, err := classdef.Parse[[]string](text)
			if err != nil {
				r.damaged(child, "%v", err)
			}
			for _, name := range list {
				d.values = append(d.values, deltaValue{name, store.Override{State: store.State(state)}})
			}
		default:
			r.damaged(child, "it has an element %s", report.Quote(child.Name))
		}
	}
	return d
}
