package level

import (
	"cmp"
	"errors"
	"fmt"
	"sort"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// adapter makes the elements that a [Format] has decoded a [source.Document]. It numbers
// the elements and their properties in document order, and those numbers are the handles.
type adapter struct {
	format Format
	// source returns the file that was decoded.
	source  func() *Source
	name    string
	omitted diag.List
	entries []adapted
	layers  map[inheritedKey]*source.Layer
	hooks   documentHooks
	// rewriter is nil unless the document has a Rewrite.
	rewriter *rewriter
	hasParts bool

	builtinClasses, builtinProperties []string
}

// adapterOf returns the document of a file that a [Format] has decoded, and otherwise nil.
func adapterOf(f *fileset.File) *adapter {
	if f == nil {
		return nil
	}
	a, _ := f.Document().(*adapter)
	return a
}

// adapted is an element. Its properties have the handles that follow its own.
type adapted struct {
	*Element
	at    source.Handle
	depth int
	// parent and end are indexes of entries: the parent's, and the first after the descendants.
	parent, end int
}

// inheritedKey is equal for elements that inherit the very same list.
type inheritedKey struct {
	first    *Property
	count    int
	template *Source
}

// key returns the zero value for a layer that has nothing, and can't be given anything.
func (i Inherited) key() inheritedKey {
	key := inheritedKey{count: len(i.Properties), template: i.template}
	if key.count > 0 {
		key.first = &i.Properties[0]
	}
	return key
}

// adapt refuses a document that exceeds the limits, or has a text that a level can't hold.
func adapt(doc *Document, format Format, src func() *Source) (*adapter, error) {
	a := &adapter{format: format, source: src, name: src().Name, omitted: doc.Omitted, layers: map[inheritedKey]*source.Layer{}}
	a.hooks = doc.hooks
	if a.hooks.Rewrite != nil {
		a.rewriter = &rewriter{rewrite: a.hooks.Rewrite}
		a.hasParts = len(a.hooks.Parts) > 0
	}
	a.builtinClasses, a.builtinProperties = doc.BuiltinClasses, doc.BuiltinProperties
	if doc.Root == nil {
		return nil, report.Errorf(diag.Position{File: a.name, Line: 1, Column: 1}, diag.Syntax, "the file holds no object")
	}
	n := numbering{adapter: a, limits: src().Limits()}
	a.entries = make([]adapted, 0, countElements(doc.Root, n.limits.Depth, n.limits.Objects))
	return a, n.add(doc.Root, -1, 0)
}

// countElements stops at the limits, since a format may have linked its elements in any way.
func countElements(e *Element, depth, most int) int {
	count := 1
	for i := 0; depth > 0 && count < most && i < len(e.Children); i++ {
		count += countElements(e.Children[i], depth-1, most-count)
	}
	return count
}

type numbering struct {
	*adapter
	limits Limits
	next   source.Handle
	bytes  int64
}

func (n *numbering) add(e *Element, parent, depth int) error {
	if err := n.check(e, depth); err != nil {
		return err
	}
	index := len(n.entries)
	n.entries = append(n.entries, adapted{Element: e, at: n.next, depth: depth, parent: parent})
	n.next += 1 + source.Handle(len(e.Properties))
	for _, from := range e.Inherited {
		n.addLayer(from)
	}
	for _, child := range e.Children {
		if err := n.add(child, index, depth+1); err != nil {
			return err
		}
	}
	n.entries[index].end = len(n.entries)
	return nil
}

func (n *numbering) check(e *Element, depth int) error {
	pos := e.Pos
	if pos == (diag.Position{}) {
		pos.File = n.name
	}
	switch {
	case depth >= n.limits.Depth:
		return report.Errorf(pos, diag.Limit, "objects nest deeper than the limit of %d", n.limits.Depth)
	case len(n.entries) >= n.limits.Objects:
		return report.Errorf(pos, diag.Limit, "the level has more than the limit of %d objects", n.limits.Objects)
	case len(e.Properties) > xmlsrc.MaxAttrs:
		return report.Errorf(pos, diag.Limit, "this object has more than the limit of %d properties", xmlsrc.MaxAttrs)
	case n.bytes > n.limits.Bytes:
		return report.Errorf(pos, diag.Limit, "the level expands to more than the limit of %d bytes", n.limits.Bytes)
	}
	if err := n.checkText(e.Class, e.Text); err != nil {
		return report.Errorf(pos, diag.BadValue, "class %s: %v", report.Quote(e.Class), err)
	}
	for i := range e.Properties {
		p := &e.Properties[i]
		if err := n.checkText(p.Name, p.Text); err != nil {
			return report.Errorf(cmp.Or(p.Pos, pos), diag.BadValue, "property %s: %v", report.Quote(p.Name), err)
		}
	}
	return nil
}

// checkText keeps every level to what XML can hold, so that any can be saved in that.
func (n *numbering) checkText(name, text string) error {
	n.bytes += int64(len(name) + len(text))
	return storable(name, text)
}

func storable(name, text string) error {
	if name == "" {
		return errors.New("it has no name")
	}
	if err := xmlsrc.Storable(name); err != nil {
		return err
	}
	return xmlsrc.Storable(text)
}

func (a *adapter) addLayer(from Inherited) {
	if key := from.key(); key != (inheritedKey{}) && a.layers[key] == nil {
		a.layers[key] = from.layer()
	}
}

func (i Inherited) layer() *source.Layer {
	layer := &source.Layer{Kind: uint8(i.Layer), Label: i.Source, Values: valuesOf(i.Properties)}
	if i.template != nil && i.template.file != nil {
		i.template.file.AllowRewrites()
		layer.Template = i.template.file.Path
	}
	return layer
}

func valuesOf(properties []Property) []source.Value {
	values := make([]source.Value, len(properties))
	for i, p := range properties {
		values[i] = source.Value(p)
	}
	return values
}

func propertiesOf(values []source.Value) []Property {
	var properties []Property
	for _, v := range values {
		properties = append(properties, Property(v))
	}
	return properties
}

// index returns the index of the element that a handle is, or is a property of.
func (a *adapter) index(at source.Handle) int {
	return sort.Search(len(a.entries), func(i int) bool { return a.entries[i].at > at }) - 1
}

func (a *adapter) Position(at source.Handle) diag.Position {
	e := a.entries[a.index(at)]
	var own diag.Position
	if at > e.at {
		own = e.Properties[at-e.at-1].Pos
	}
	return cmp.Or(own, e.Pos, diag.Position{File: a.name})
}

func (a *adapter) Writable() error {
	if _, ok := a.format.(Encoder); ok || a.rewriter != nil {
		return nil
	}
	return fmt.Errorf("%s: a %s file is only read, never written; make one that can be edited with levelio convert or Level.Export",
		diag.Printable(a.name), a.format.Name())
}

func (a *adapter) Stream(int, *report.Collector) source.Stream { return &adaptedStream{adapter: a} }

// adaptedStream has no errors, since [adapt] has refused what would be one.
type adaptedStream struct {
	adapter *adapter
	next    int
	tag     source.Tag
}

func (s *adaptedStream) Next() *source.Tag {
	if s.next == len(s.adapter.entries) {
		return nil
	}
	e := &s.adapter.entries[s.next]
	s.next++
	s.tag = source.Tag{Class: e.Class, At: e.at, ClassAt: e.at, Depth: e.depth, Attrs: e.appendAttrs(s.tag.Attrs[:0]), Inherited: s.tag.Inherited[:0]}
	for _, from := range e.Inherited {
		if layer := s.adapter.layers[from.key()]; layer != nil {
			s.tag.Inherited = append(s.tag.Inherited, layer)
		}
	}
	return &s.tag
}

func (*adaptedStream) Err() error { return nil }

func (e *adapted) appendAttrs(attrs []source.Attr) []source.Attr {
	for i := range e.Properties {
		p, at := &e.Properties[i], e.at+1+source.Handle(i)
		attrs = append(attrs, source.Attr{Name: p.Name, Text: p.Text, At: at, TextAt: at})
	}
	return attrs
}

// Reader returns the adapter itself, which needs no state of its own to be one.
func (a *adapter) Reader() source.Reader { return a }

func (a *adapter) Attrs(element source.Handle) []source.Attr {
	return a.entries[a.index(element)].appendAttrs(nil)
}

func (a *adapter) Children(element source.Handle) []source.Child {
	var children []source.Child
	parent := a.index(element)
	for i := parent + 1; i < a.entries[parent].end; i = a.entries[i].end {
		children = append(children, source.Child{At: a.entries[i].at, Class: a.entries[i].Class})
	}
	return children
}

func (a *adapter) Text(element source.Handle) string {
	e := a.entries[a.index(element)]
	if len(e.Children) > 0 {
		return strings.TrimSpace(e.Text)
	}
	return e.Text
}

func (a *adapter) ID(element source.Handle) string { return a.entries[a.index(element)].ID }

// HasProse doesn't count comments, which it is the encoder's job to keep.
func (a *adapter) HasProse(element source.Handle) bool { return a.Text(element) != "" }
