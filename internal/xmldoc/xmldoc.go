// Package xmldoc implements [source.Document] for XML. It builds no tree: a handle is an offset
// into the file's text, and an element is scanned again whenever it is needed. A change replaces
// only its own bytes.
package xmldoc

import (
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

type document struct{ file *textfile.File }

// New returns a file as a document. Errors in it show when it is streamed.
func New(file *textfile.File) source.Document { return document{file} }

func (d document) Position(at source.Handle) diag.Position { return d.file.Position(int(at)) }

func (document) Writable() error { return nil }

func (d document) Stream(maxDepth int, warnings *report.Collector) source.Stream {
	s := &stream{scanner: xmlsrc.NewScanner(d.file, warnings), text: d.file.Text}
	s.scanner.MaxDepth = maxDepth
	return s
}

type stream struct {
	scanner *xmlsrc.Scanner
	text    string
	tag     source.Tag
}

func (s *stream) Next() *source.Tag {
	if !s.Fill(&s.tag) {
		return nil
	}
	return &s.tag
}

func (s *stream) Fill(tag *source.Tag) bool {
	scanner := s.scanner
	for token := scanner.Next(); token != xmlsrc.Done; token = scanner.Next() {
		if token != xmlsrc.Open {
			continue
		}
		tag.Class, tag.Depth = scanner.Name, scanner.Depth()-1
		tag.At, tag.ClassAt = source.Handle(scanner.Start), source.Handle(scanner.Start+1)
		tag.Attrs = fillAttrs(tag.Attrs, s.text, scanner.Attrs)
		if scanner.Underscored {
			tag.Class = xmlsrc.DecodeName(tag.Class)
			decodeNames(tag.Attrs)
		}
		return true
	}
	return false
}

func (s *stream) Err() error { return s.scanner.Err() }

// fillAttrs reuses a list for the attributes of a tag, with their names as spelled.
func fillAttrs(list []source.Attr, text string, scanned []xmlsrc.Attr) []source.Attr {
	if cap(list) < len(scanned) {
		list = make([]source.Attr, 2*len(scanned))
	}
	list = list[:len(scanned)]
	for i := range scanned {
		from, to := &scanned[i], &list[i]
		to.Name, to.Text, to.Verbatim = text[from.Start:from.NameEnd], text[from.ValueStart:from.ValueEnd], from.Plain
		to.At, to.TextAt = source.Handle(from.Start), source.Handle(from.ValueStart)
		if !from.Plain {
			to.Text = xmlsrc.Unescape(to.Text)
		}
	}
	return list
}

func decodeNames(attrs []source.Attr) {
	for i := range attrs {
		attrs[i].Name = xmlsrc.DecodeName(attrs[i].Name)
	}
}

func (d document) Reader() source.Reader {
	return &reader{file: d.file, scanner: xmlsrc.NewScanner(d.file, nil)}
}

type reader struct {
	file    *textfile.File
	scanner *xmlsrc.Scanner
	attrs   []source.Attr
	// whole has the elements that were read with their children.
	whole map[source.Handle]*xmlsrc.Element
}

func (r *reader) Attrs(element source.Handle) []source.Attr {
	r.attrs = fillAttrs(r.attrs, r.file.Text, r.scanner.TagAt(int(element)).Attrs)
	if r.scanner.Underscored {
		decodeNames(r.attrs)
	}
	return r.attrs
}

func (r *reader) Children(element source.Handle) []source.Child {
	e := r.withChildren(element)
	children := make([]source.Child, len(e.Children))
	for i, child := range e.Children {
		children[i] = source.Child{At: source.Handle(child.Start), Class: child.Name}
	}
	return children
}

func (r *reader) Text(element source.Handle) string { return r.element(element).Text }

func (*reader) ID(source.Handle) string { return "" }

func (r *reader) HasProse(element source.Handle) bool {
	e := r.element(element)
	return e.Text != "" || strings.Contains(r.file.Text[e.OpenEnd:e.End], "<!--")
}

// element returns an element with its spans and its text, but perhaps not its children.
func (r *reader) element(at source.Handle) *xmlsrc.Element {
	if e := r.whole[at]; e != nil {
		return e
	}
	return xmlsrc.ElementAt(r.file, int(at), 0)
}

func (r *reader) withChildren(at source.Handle) *xmlsrc.Element {
	if e := r.whole[at]; e != nil {
		return e
	}
	e := xmlsrc.ElementAt(r.file, int(at), 1)
	if r.whole == nil {
		r.whole = map[source.Handle]*xmlsrc.Element{}
	}
	r.whole[at] = e
	return e
}
