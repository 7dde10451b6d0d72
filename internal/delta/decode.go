package delta

import (
	"slices"
	"strconv"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Document is a save game or an update that has been read.
type Document struct {
	Root *Delta

	format   Format
	version  int
	sample   []match.Sketch
	header   *xmlsrc.Element
	problems report.Collector
}

// Decode reads a document. It refuses one that is damaged, newer, or made for another level.
func Decode(l Level, f Format, raw string) (*Document, error) {
	text, err := textfile.Decode(f.Name, raw, l.Limits.Bytes)
	if err != nil {
		return nil, err
	}
	header, err := xmlsrc.Parse(text, l.Limits.Depth+1, nil)
	if err != nil {
		return nil, err
	}
	doc, err := newDocument(f, header)
	if err != nil {
		return nil, err
	}
	if title := doc.Text("level"); title != l.Title && (doc.version > 1 || title != l.FormerTitle) {
		return nil, doc.refuse("the %s is for level %s, and this is %s", f.Name, report.Quote(title), report.Quote(l.Title))
	}
	doc.Root = doc.delta(header)
	return doc, doc.Err()
}

// newDocument checks a document's root, and reads no further.
func newDocument(f Format, header *xmlsrc.Element) (*Document, error) {
	doc := &Document{format: f, header: header}
	doc.version = doc.count(header, "version")
	switch version := doc.version; {
	case header.Name != f.Tag:
		return nil, doc.refuse("this is no %s: its root is %s, not <%s>", f.Name, report.Quote(header.Name), f.Tag)
	case version == 0:
		return nil, doc.refuse("the %s has no version", f.Name)
	case version > f.Version:
		return nil, doc.refuse("the %s is of version %d, from a newer program; this one reads up to version %d", f.Name, version, f.Version)
	}
	return doc, nil
}

func (doc *Document) isSketched() bool {
	return doc.format.sketchedFrom > 0 && doc.version >= doc.format.sketchedFrom
}

// Text returns an attribute of the document's root.
func (doc *Document) Text(name string) string {
	text, _ := doc.header.Attr(name)
	return text
}

// Number is [Document.Text] for a number. One that is damaged shows in [Document.Err].
func (doc *Document) Number(name string) uint64 { return doc.number(doc.header, name, 10, 64) }

// Err returns the damage that has been found.
func (doc *Document) Err() error { return doc.problems.List().Err() }

func (doc *Document) refuse(format string, args ...any) error {
	return report.Errorf(doc.header.Pos(), diag.Syntax, format, args...)
}

func (doc *Document) damaged(e *xmlsrc.Element, format string, args ...any) {
	doc.problems.Addf(e.Pos(), diag.Error, diag.Syntax, "the "+doc.format.Name+" is damaged: "+format, args...)
}

func (doc *Document) number(e *xmlsrc.Element, name string, base, bits int) uint64 {
	text, has := e.Attr(name)
	if !has {
		return 0
	}
	n, err := strconv.ParseUint(text, base, bits)
	if err != nil {
		doc.damaged(e, "%s is %s", name, report.Quote(text))
	}
	return n
}

func (doc *Document) count(e *xmlsrc.Element, name string) int {
	return int(doc.number(e, name, 10, strconv.IntSize-1))
}

func (doc *Document) delta(e *xmlsrc.Element) *Delta {
	d := &Delta{Spawn: e.Name == "spawn", ID: doc.count(e, "id"), label: doc.count(e, "label"), pos: e.Pos()}
	d.Twin, d.Twins = doc.count(e, "twin"), doc.count(e, "twins")
	d.Content, d.Kin = doc.number(e, "content", 16, 64), doc.number(e, "kin", 16, 64)
	d.Class, _ = e.Attr("class")
	d.Name, _ = e.Attr("name")
	d.Author, _ = e.Attr("author")
	d.Removed, d.Whole, d.inPrefab = doc.flag(e, "removed"), doc.flag(e, "whole"), doc.flag(e, "inPrefab")
	d.streamedOut, d.transient, d.travelled = doc.flag(e, "streamedOut"), doc.flag(e, "transient"), doc.flag(e, "travelled")
	if text, has := e.Attr("parameters"); has {
		var err error
		d.parameters, err = classdef.Parse[[]string](text)
		if err != nil {
			doc.damaged(e, "%v", err)
		}
	}
	if doc.isSketched() && e.Name == "object" {
		d.sketch = doc.sketch(e)
	}
	for _, child := range e.Children {
		doc.readChild(d, child)
	}
	return d
}

func (doc *Document) flag(e *xmlsrc.Element, name string) bool {
	text, has := e.Attr(name)
	if !has {
		return false
	}
	on, err := classdef.Parse[bool](text)
	if err != nil {
		doc.damaged(e, "%v", err)
	}
	return on
}

func (doc *Document) sketch(e *xmlsrc.Element) *match.Sketch {
	class, _ := e.Attr("class")
	name, _ := e.Attr("name")
	like, described := e.Attr("like")
	s, err := match.ParseSketch(class, name, like)
	if !described {
		doc.damaged(e, "this %s has no like attribute", e.Name)
	} else if err != nil {
		doc.damaged(e, "its like attribute is wrong: %v", err)
	}
	return &s
}

func (doc *Document) readChild(d *Delta, e *xmlsrc.Element) {
	switch state := slices.Index(stateTags[:], e.Name); {
	case e.Name == "object", e.Name == "spawn":
		d.Children = append(d.Children, doc.delta(e))
	case e.Name == sampleTag && doc.isSketched() && len(doc.sample) < sampleSize:
		doc.sample = append(doc.sample, *doc.sketch(e))
	case e.Name == "match" && !doc.isSketched():
		for _, s := range e.Settings(&doc.problems) {
			d.Values = append(d.Values, source.Value{Name: s.Name, Text: s.Value})
		}
	case e.Name == "set":
		for _, s := range e.Settings(&doc.problems) {
			d.Changes = append(d.Changes, store.Named{Name: s.Name, Override: store.Given(s.Value)})
		}
	case e.Name == "carry" && d.travelled:
		for _, s := range e.Settings(&doc.problems) {
			d.carried = append(d.carried, store.Named{Name: s.Name, Override: store.Given(s.Value)})
		}
		if len(d.carried) >= xmlsrc.MaxAttrs {
			doc.damaged(e, "an object has more than the limit of %d values", xmlsrc.MaxAttrs)
		}
	case e.Name == "link":
		property, _ := e.Attr("property")
		d.links = append(d.links, link{property, doc.count(e, "label")})
	case e.Name == "made" && doc.version > 1 && !doc.isSketched():
		property, _ := e.Attr("property")
		d.NoteTime(property, doc.number(e, "at", 10, 64))
	case state >= 0:
		text, _ := e.Attr("names")
		list, err := classdef.Parse[[]string](text)
		if err != nil {
			doc.damaged(e, "%v", err)
		}
		for _, name := range list {
			d.Changes = append(d.Changes, store.Named{Name: name, Override: store.Override{State: store.State(state)}})
		}
	default:
		doc.damaged(e, "it has an element %s", report.Quote(e.Name))
	}
}
