package level

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// draft is an element to be inserted: a new one, or one from elsewhere in the file.
type draft struct {
	name     string
	attrs    []Property
	text     string
	children []draft
	existing *xmlsrc.Element
}

// ownChildren returns the children that have, or need, elements in the level's file.
func (w *writer) ownChildren(n *node) []*node {
	return slices.Collect(n.Children(w.absent | store.Inner))
}

func (w *writer) draft(n *node) draft {
	if n.Is(store.InFile) {
		return draft{existing: xmlsrc.ElementAt(w.main.File, n.Start(), 0)}
	}
	d := draft{name: n.Class(), attrs: append(written(w.record(n), store.Present), w.copies[n].fixed...), text: w.copies[n].text}
	if n.Is(store.Instance) {
		d.children, _ = w.directives(n, nil)
	}
	for _, start := range w.copies[n].dangling {
		d.children = append(d.children, draft{existing: xmlsrc.ElementAt(w.main.File, start, 0)})
	}
	d.children = append(d.children, w.drafts(w.ownChildren(n))...)
	return d
}

func (w *writer) drafts(nodes []*node) []draft {
	list := make([]draft, len(nodes))
	for i, n := range nodes {
		list[i] = w.draft(n)
	}
	return list
}

// arrange turns the object elements that some containers have into n's children.
// Extra goes at the end. It reports whether anything is left in, or put into, them.
func (w *writer) arrange(n *node, containers, have []*xmlsrc.Element, extra []draft) (occupied bool) {
	src := w.main.Text
	var (
		pending []*node
		kept    *xmlsrc.Element
	)
	for _, child := range w.ownChildren(n) {
		i, stays := slices.BinarySearchFunc(have, child.Start(), func(e *xmlsrc.Element, start int) int { return e.Start - start })
		if !stays || !child.Is(store.InFile) || w.moved[child] {
			pending = append(pending, child)
			continue
		}
		for _, gone := range have[:i] {
			w.add(gone.Delete())
		}
		if len(pending) > 0 {
			at := containers[0].OpenEnd
			if kept != nil {
				at = kept.End
			}
			w.insertAll(xmlsrc.PastComment(src, at), w.drafts(pending), w.style().Beside(have[i]))
		}
		kept, have, pending = have[i], have[i+1:], nil
	}
	for _, gone := range have {
		w.add(gone.Delete())
	}
	extra = append(extra, w.drafts(pending)...)
	w.appendTo(containers[len(containers)-1], extra)
	return kept != nil || len(extra) > 0
}

// appendTo adds elements after everything that a container has.
func (w *writer) appendTo(container *xmlsrc.Element, drafts []draft) {
	if len(drafts) == 0 {
		return
	}
	outer := w.style().Beside(container)
	inner, at := outer.Deeper(), container.ContentEnd()
	if len(container.Children) > 0 {
		inner = outer.Beside(container.Children[len(container.Children)-1])
	}
	if container.SelfClosing() {
		w.insertText(at, ">")
	}
	w.insertAll(at, drafts, inner)
	if container.SelfClosing() {
		w.add(splice.Patch{From: at, To: container.End, Text: closingBreak(outer) + "</" + container.Spelling() + ">"})
	} else if container.OpenEnd == container.CloseStart {
		w.insertText(at, closingBreak(outer))
	}
}

func closingBreak(s xmlsrc.Style) string {
	if strings.ContainsAny(s.Break, "\r\n") {
		return s.Break
	}
	return ""
}

func (w *writer) insertText(at int, text string) { w.add(splice.Patch{From: at, To: at, Text: text}) }

func (w *writer) insertAll(at int, drafts []draft, style xmlsrc.Style) {
	for _, d := range drafts {
		if e := d.existing; e != nil {
			moved := &splice.Copy{From: e.Start, To: e.End}
			if from := closingBreak(style.Beside(e)); from != "" && closingBreak(style) != "" && from != style.Break && w.main.translation == nil {
				moved.Adapt = func(text string) string { return xmlsrc.Reindent(text, from, style.Break) }
			}
			w.add(splice.Patch{From: at, To: at, Text: style.Break, Copy: moved})
			continue
		}
		name := xmlsrc.EncodeName(d.name, style.Form)
		var tag strings.Builder
		tag.WriteString(style.Break + "<" + name)
		for _, a := range d.attrs {
			tag.WriteString(style.Attr(a.Name, a.Text))
		}
		switch text := xmlsrc.Escape(d.text, 0, style.Form); {
		case len(d.children) > 0:
			w.insertText(at, tag.String()+">"+text)
			w.insertAll(at, d.children, style.Deeper())
			w.insertText(at, closingBreak(style)+"</"+name+">")
		case text != "":
			w.insertText(at, tag.String()+">"+text+"</"+name+">")
		default:
			w.insertText(at, tag.String()+style.Closer)
		}
	}
}
