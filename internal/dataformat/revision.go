package dataformat

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/level"
)

// revision is a [source.Revision].
type revision struct{ edited }

func newRevision(d *document, changes []source.Change) *revision {
	r := &revision{edited{d, make(map[int]*edit, len(changes))}}
	for i := range changes {
		r.take(&changes[i])
	}
	return r
}

func (r *revision) Equal(other source.Revision) bool {
	o, ok := other.(*revision)
	return ok && r.same(ref{}, &o.edited, ref{})
}

// Encode rewrites only the pieces that have changes, where it can. What goes wrong with a
// piece is tried again with the whole file, so that an error has its place in that.
func (r *revision) Encode() (splice.Text, error) {
	src := r.source()
	if r.inPieces {
		if patches, ok := r.patches(src); ok {
			return splice.Apply(src.Text, patches), nil
		}
	}
	text, dropped, err := r.dialect.Encode(r.tree(ref{}, src), src)
	if err == nil {
		losses := report.Collector{Strict: true}
		losses.Add(dropped...)
		err = losses.List().Err()
	}
	return splice.Whole(text), err
}

// tree returns an object and all below it as an encoder takes them.
func (r *revision) tree(of ref, src *level.Source) *level.Element {
	e := r.element(of, src.Position, new(report.Collector))
	for _, child := range r.children(of) {
		e.Children = append(e.Children, r.tree(child, src))
	}
	return e
}

// element returns an object without its children, and with each property once.
func (r *revision) element(of ref, position func(offset int) diag.Position, repeated *report.Collector) *level.Element {
	e := new(level.Element)
	e.Class, e.Text, _ = r.head(of)
	if of.draft == nil {
		e.Pos = position(r.span(of.index).Start)
	}
	properties := r.properties(of)
	values := make([]source.Value, len(properties))
	for i, p := range properties {
		values[i] = source.Value{Name: p.name, Text: p.text}
		if p.key != noKey {
			values[i].Pos = position(p.key)
		}
	}
	e.Properties = make([]level.Property, 0, len(values))
	for _, v := range source.Distinct(values, repeated) {
		e.Properties = append(e.Properties, level.Property(v))
	}
	return e
}

// Export returns all elements with their comments, and reports what they leave out.
func (r *revision) Export(problems *report.Collector) (*level.Element, error) {
	src := r.source()
	decoded, err := r.dialect.Decode(src) // a load passes over the comments
	if err != nil {
		return nil, err
	}
	commented := appendTree(nil, decoded.Root)
	var export func(of ref) *level.Element
	export = func(of ref) *level.Element {
		e := r.element(of, src.Position, problems)
		if of.draft == nil {
			e.Comments, e.EndComments = commented[of.index].Comments, commented[of.index].EndComments
		}
		for _, child := range r.children(of) {
			e.Children = append(e.Children, export(child))
		}
		return e
	}
	root := export(ref{})
	problems.Add(r.omitted...)
	return root, nil
}

func appendTree(list []*level.Element, e *level.Element) []*level.Element {
	list = append(list, e)
	for _, child := range e.Children {
		list = appendTree(list, child)
	}
	return list
}

// Document gives what is new the place of the object around it.
func (r *revision) Document() source.Document {
	if len(r.edits) == 0 {
		return r.document
	}
	p := newPacker()
	r.pack(p, ref{}, r.span(0))
	return &document{index: p.done(), dialect: r.dialect, format: r.format, source: r.source}
}

func (r *revision) pack(p *packer, of ref, in datatree.Span) {
	if of.draft == nil {
		in = r.span(of.index)
	}
	class, text, _ := r.head(of)
	p.open(class, text, in)
	for _, given := range r.properties(of) {
		if given.key == noKey {
			given.key = in.Start
		}
		p.add(given)
	}
	for _, child := range r.children(of) {
		r.pack(p, child, in)
	}
	p.close()
}

// Relocate can't tell.
func (*revision) Relocate(pos diag.Position) diag.Position { return pos }
