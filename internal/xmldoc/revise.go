package xmldoc

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/xmlsrc"
)

func (r *reader) Revise(changes []source.Change) source.Revision {
	w := writer{
		reader: r, patches: make([]splice.Patch, 0, len(changes)), moved: map[source.Handle]bool{},
		style: sync.OnceValue(func() xmlsrc.Style { return xmlsrc.FileStyle(r.file) }),
	}
	for _, parent := range slices.Sorted(maps.Keys(r.whole)) {
		w.listed = append(w.listed, r.whole[parent].Children...)
	}
	slices.SortFunc(w.listed, func(a, b *xmlsrc.Element) int { return a.Start - b.Start })
	// Attributes come first, since a child may be inserted right where one is added.
	for i := range changes {
		w.changeAttr(&changes[i])
		w.noteMoved(changes[i].Drafts)
	}
	for i := range changes {
		w.changeContent(&changes[i])
	}
	return newRevision(r.file, splice.Apply(r.file.Text, w.patches))
}

// writer turns changes into patches, and lays out what is new like its neighbours.
type writer struct {
	*reader
	style   func() xmlsrc.Style
	patches []splice.Patch
	// tag is the one whose attributes were changed last.
	tag xmlsrc.Element
	// listed has the children of the elements that the reader has read whole, in order.
	listed []*xmlsrc.Element
	// moved has the elements that are written at another place.
	moved map[source.Handle]bool
}

func (w *writer) noteMoved(drafts []source.Draft) {
	for _, d := range drafts {
		if d.Existing != 0 {
			w.moved[d.Existing] = true
		}
		w.noteMoved(d.Children)
	}
}

// element is the reader's, but doesn't scan again what was read as a child.
func (w *writer) element(at source.Handle) *xmlsrc.Element {
	i, found := slices.BinarySearchFunc(w.listed, int(at), func(e *xmlsrc.Element, start int) int { return e.Start - start })
	if found {
		return w.listed[i]
	}
	return w.reader.element(at)
}

func (w *writer) add(p splice.Patch) { w.patches = append(w.patches, p) }

func (w *writer) changeAttr(c *source.Change) {
	if c.Op != source.SetAttr && c.Op != source.AddAttr && c.Op != source.DeleteAttr {
		return
	}
	if w.tag.File == nil || w.tag.Start != int(c.Element) {
		w.tag = w.scanner.TagAt(int(c.Element))
	}
	if c.Op == source.AddAttr {
		w.add(w.tag.AddAttr(c.Name, c.Text))
		return
	}
	i, _ := slices.BinarySearchFunc(w.tag.Attrs, int(c.Attr), func(a xmlsrc.Attr, start int) int { return a.Start - start })
	if c.Op == source.SetAttr {
		w.add(w.tag.SetValue(w.tag.Attrs[i], c.Text))
	} else {
		w.add(w.tag.DeleteAttr(w.tag.Attrs[i]))
	}
}

func (w *writer) changeContent(c *source.Change) {
	switch c.Op {
	case source.Delete:
		if w.moved[c.Element] {
			w.add(w.element(c.Element).Cut())
		} else {
			w.add(w.element(c.Element).Delete())
		}
	case source.Insert:
		at := w.element(c.Element).OpenEnd
		if c.After != 0 {
			at = w.element(c.After).End
		}
		w.insert(xmlsrc.PastComment(w.file.Text, at), c.Drafts, w.style().Beside(w.element(c.Before)))
	case source.Append:
		w.appendTo(w.withChildren(c.Element), c.Drafts)
	case source.SetClass:
		w.patches = append(w.patches, w.element(c.Element).Rename(c.Name)...)
	case source.Collapse:
		e := w.element(c.Element)
		tagEnd := len(strings.TrimRight(w.file.Text[:e.OpenEnd-1], " \t\r\n"))
		w.add(splice.Replace(tagEnd, e.End, w.style().Closer))
	default:
	}
}

func (w *writer) appendTo(container *xmlsrc.Element, drafts []source.Draft) {
	outer := w.style().Beside(container)
	inner, at := outer.Deeper(), container.ContentEnd()
	if len(container.Children) > 0 {
		inner = outer.Beside(container.Children[len(container.Children)-1])
	}
	if container.SelfClosing() {
		w.add(splice.Insert(at, ">"))
	}
	w.insert(at, drafts, inner)
	if container.SelfClosing() {
		w.add(splice.Replace(at, container.End, outer.LineBreak()+"</"+container.Spelling()+">"))
	} else if container.OpenEnd == container.CloseStart {
		w.add(splice.Insert(at, outer.LineBreak()))
	}
}

func (w *writer) insert(at int, drafts []source.Draft, style xmlsrc.Style) {
	for _, d := range drafts {
		if d.Existing != 0 {
			w.insertCopy(at, w.element(d.Existing), style)
		} else {
			w.insertNew(at, d, style)
		}
	}
}

func (w *writer) insertCopy(at int, e *xmlsrc.Element, style xmlsrc.Style) {
	copied := new(splice.Copy)
	copied.From, copied.To = e.WithComments()
	if there, here := style.Beside(e).LineBreak(), style.LineBreak(); there != "" && here != "" && there != here {
		copied.Adapt = func(text string) string { return xmlsrc.Reindent(text, there, here) }
	}
	w.add(splice.Patch{From: at, To: at, Text: style.Break, Copy: copied})
}

func (w *writer) insertNew(at int, d source.Draft, style xmlsrc.Style) {
	name := xmlsrc.EncodeNameIn(w.file, d.Class)
	var tag strings.Builder
	tag.WriteString(style.Break + "<" + name)
	for _, a := range d.Attrs {
		tag.WriteString(style.Attr(w.file, a.Name, a.Text))
	}
	switch text := xmlsrc.Escape(d.Text, 0, style.Form); {
	case len(d.Children) > 0:
		w.add(splice.Insert(at, tag.String()+">"+text))
		w.insert(at, d.Children, style.Deeper())
		w.add(splice.Insert(at, style.LineBreak()+"</"+name+">"))
	case text != "":
		w.add(splice.Insert(at, tag.String()+">"+text+"</"+name+">"))
	default:
		w.add(splice.Insert(at, tag.String()+style.Closer))
	}
}
