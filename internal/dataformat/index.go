package dataformat

import (
	"sort"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/source"
)

// index is a file's objects and their properties, in document order. It holds no pointer
// for any of them, and never changes.
//
// A list, an escape or a dotted name doesn't stand in the file as the level has it. So
// every name and text is copied into one string, and a handle is an offset into that.
type index struct {
	texts   string
	objects []object
	attrs   []attr
	// bare is true if the file has a value without quotes.
	bare    bool
	omitted diag.List
}

// separator is on both sides of each property's text, which can't hold it.
const separator = 0

type object struct {
	// The class starts at the handle, and the object's own text follows it.
	at, classEnd, textEnd source.Handle
	// start and end are offsets into the file.
	start, end uint32
	// These are indexes: of the first attribute, the parent, and the first object after the descendants.
	firstAttr, parent, after int32
	depth                    int32
}

const noParent = -1

type attr struct {
	// The name starts at the handle.
	at, textAt, textEnd source.Handle
	// key is an offset into the file.
	key uint32
}

// property is a name and its text, with the offset of the key that gives it.
type property struct {
	name, text string
	key        int
}

// find returns the index of the object that a handle lies in.
func (x *index) find(at source.Handle) int {
	return sort.Search(len(x.objects), func(i int) bool { return x.objects[i].at > at }) - 1
}

func (x *index) class(i int) string { return x.texts[x.objects[i].at:x.objects[i].classEnd] }

func (x *index) text(i int) string { return x.texts[x.objects[i].classEnd:x.objects[i].textEnd] }

func (x *index) span(i int) datatree.Span {
	return datatree.Span{Start: int(x.objects[i].start), End: int(x.objects[i].end)}
}

func (x *index) attrsOf(i int) []attr {
	if i+1 == len(x.objects) {
		return x.attrs[x.objects[i].firstAttr:]
	}
	return x.attrs[x.objects[i].firstAttr:x.objects[i+1].firstAttr]
}

// attrIndex returns the place of an attribute among its object's.
func attrIndex(attrs []attr, at source.Handle) int {
	return sort.Search(len(attrs), func(i int) bool { return attrs[i].at >= at })
}

func (x *index) property(a attr) property {
	return property{x.texts[a.at : a.textAt-1], x.texts[a.textAt:a.textEnd], int(a.key)}
}

// childrenOf returns the indexes of an object's children.
func (x *index) childrenOf(parent int) []int {
	var children []int
	for i := parent + 1; i < int(x.objects[parent].after); i = int(x.objects[i].after) {
		children = append(children, i)
	}
	return children
}

// packer makes an index. Each object is opened, given its properties, and closed after its children.
type packer struct {
	index
	packed strings.Builder
	// current is the innermost open object, and depth the number of those.
	current, depth int32
}

func newPacker() *packer { return &packer{current: noParent} }

func (p *packer) reserve(size datatree.Size) {
	p.objects, p.attrs = make([]object, 0, size.Objects), make([]attr, 0, size.Properties)
	p.packed.Grow(size.Bytes)
}

func (p *packer) write(text string) source.Handle {
	p.packed.WriteString(text)
	return source.Handle(p.packed.Len())
}

func (p *packer) open(class, text string, in datatree.Span) {
	o := object{
		at: source.Handle(p.packed.Len()), start: uint32(in.Start), end: uint32(in.End),
		firstAttr: int32(len(p.attrs)), parent: p.current, depth: p.depth,
	}
	o.classEnd = p.write(class)
	o.textEnd = p.write(text)
	p.current, p.depth = int32(len(p.objects)), p.depth+1
	p.objects = append(p.objects, o)
}

func (p *packer) add(given property) {
	a := attr{at: source.Handle(p.packed.Len()), key: uint32(given.key)}
	a.textAt = p.write(given.name) + 1
	p.packed.WriteByte(separator)
	a.textEnd = p.write(given.text)
	p.packed.WriteByte(separator)
	p.attrs = append(p.attrs, a)
}

func (p *packer) close() {
	o := &p.objects[p.current]
	o.after = int32(len(p.objects))
	p.current, p.depth = o.parent, p.depth-1
}

func (p *packer) done() *index {
	x := p.index
	x.texts = p.packed.String()
	return &x
}
