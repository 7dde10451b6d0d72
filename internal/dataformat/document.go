package dataformat

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/level"
)

// document is an index as a [source.Document] of one level.
type document struct {
	*index
	dialect Dialect
	format  level.Format
	source  func() *level.Source
	// inPieces is true if an object's text can be rewritten apart from the others'. In YAML
	// it can't, because of aliases and indentation.
	inPieces bool
}

// Format returns the format that the file was read in.
func (d *document) Format() level.Format { return d.format }

// Texts is [source.Packed]'s.
func (d *document) Texts() string { return d.texts }

func (d *document) Position(at source.Handle) diag.Position {
	i := d.find(at)
	offset := d.objects[i].start
	for _, a := range d.attrsOf(i) {
		if a.at > at {
			break
		}
		offset = a.key
	}
	return d.source().Position(int(offset))
}

func (*document) Writable() error { return nil }

func (d *document) Stream(int, *report.Collector) source.Stream { return &stream{index: d.index} }

// stream has no errors and no warnings, since those came when the file was indexed.
type stream struct {
	*index
	next int
	tag  source.Tag
}

func (s *stream) Next() *source.Tag {
	if s.next == len(s.objects) {
		return nil
	}
	o, tag := &s.objects[s.next], &s.tag
	tag.Class, tag.At, tag.ClassAt, tag.Depth = s.class(s.next), o.at, o.at, int(o.depth)
	tag.Attrs = s.fillAttrs(tag.Attrs, s.next)
	s.next++
	return tag
}

func (*stream) Err() error { return nil }

// fillAttrs reuses a list for an object's attributes.
func (x *index) fillAttrs(list []source.Attr, object int) []source.Attr {
	attrs := x.attrsOf(object)
	list = slices.Grow(list[:0], len(attrs))[:len(attrs)]
	for i := range attrs {
		from, to := &attrs[i], &list[i]
		to.Name, to.Text = x.texts[from.at:from.textAt-1], x.texts[from.textAt:from.textEnd]
		to.At, to.TextAt, to.Verbatim = from.at, from.textAt, true
	}
	return list
}

func (d *document) Reader() source.Reader { return &elementReader{document: d} }

type elementReader struct {
	*document
	found []source.Attr
}

func (r *elementReader) Attrs(element source.Handle) []source.Attr {
	r.found = r.fillAttrs(r.found, r.find(element))
	return r.found
}

func (r *elementReader) Children(element source.Handle) []source.Child {
	var children []source.Child
	for _, i := range r.childrenOf(r.find(element)) {
		children = append(children, source.Child{At: r.objects[i].at, Class: r.class(i)})
	}
	return children
}

func (r *elementReader) Text(element source.Handle) string {
	i := r.find(element)
	if hasChildren := int(r.objects[i].after) > i+1; hasChildren {
		return strings.TrimSpace(r.text(i))
	}
	return r.text(i)
}

func (*elementReader) ID(source.Handle) string { return "" }

// HasProse doesn't count comments, which it is the writer's job to keep.
func (r *elementReader) HasProse(element source.Handle) bool { return r.Text(element) != "" }

func (r *elementReader) Revise(changes []source.Change) source.Revision {
	return newRevision(r.document, changes)
}
