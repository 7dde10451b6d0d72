package tiled

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/splice"
)

// jsonPatcher turns drafts into a file's new text. [datatree.File.Reprint] doesn't serve,
// since it indents evenly and Tiled does not.
type jsonPatcher struct {
	*datatree.File
	jsonLayout
}

func patchJSON(f *datatree.File, root *jsonDraft) string {
	p := jsonPatcher{f, layoutOf(f)}
	return splice.Apply(f.Text, p.patches(root, jsonPlace{inList: true})).String()
}

// patches turns a draft's origin into the draft, where it stands.
func (p jsonPatcher) patches(d *jsonDraft, at jsonPlace) []splice.Patch {
	if !d.opened {
		return nil
	}
	old, indexes := d.origin.Items, make([]int, len(d.items))
	for i, it := range d.items {
		indexes[i] = it.index
	}
	stays := splice.Staying(indexes)
	first := slices.Index(stays, true)
	if first < 0 {
		return p.refill(d, at)
	}
	inner := p.placeIn(d.origin, at)
	var patches []splice.Patch
	for _, it := range d.items[:first] {
		patches = append(patches, splice.Insert(old[0].Start, p.item(it, inner)+p.separator(inner)))
	}
	kept, end := make([]bool, len(old)), 0
	for i, it := range d.items[first:] {
		if !stays[first+i] {
			patches = append(patches, splice.Insert(end, p.separator(inner)+p.item(it, inner)))
			continue
		}
		value := old[it.index].Value
		kept[it.index], end = true, value.End
		if it.value.origin == value {
			patches = append(patches, p.patches(it.value, inner)...)
		} else {
			patches = append(patches, splice.Replace(value.Start, value.End, p.value(it.value, inner)))
		}
	}
	for i, it := range old {
		if i < indexes[first] {
			patches = append(patches, p.cut(it, it.Value.End, old[i+1].Start)...)
		} else if !kept[i] {
			patches = append(patches, p.cut(it, old[i-1].Value.End, it.Start)...)
		}
	}
	return patches
}

// cut removes an item and the separator on one side of it. Comments in that stay.
func (p jsonPatcher) cut(it datatree.Item, from, to int) []splice.Patch {
	item := splice.Replace(it.Start, it.Value.End, "")
	comments := p.CommentsIn(from, to)
	if len(comments) == 0 {
		return []splice.Patch{item, splice.Replace(from, to, "")}
	}
	for _, comment := range comments {
		if strings.Contains(p.Text[from:comment.Start], ",") {
			break
		}
		from = comment.End
	}
	comma := from + strings.Index(p.Text[from:], ",")
	return []splice.Patch{item, splice.Replace(comma, comma+1, "")}
}

// refill replaces all that a collection has. Comments between its items stay.
func (p jsonPatcher) refill(d *jsonDraft, at jsonPlace) []splice.Patch {
	n := d.origin
	if n.Empty() && len(d.items) == 0 {
		return nil
	}
	text := p.collection(d, at)
	var comments strings.Builder
	for _, c := range p.CommentsIn(n.Start, n.End) {
		if i := itemAround(n, c.Start); i < 0 || c.Start >= n.Items[i].Value.End {
			comments.WriteString(p.Text[c.Start:c.End] + p.newline + at.indent)
		}
	}
	return []splice.Patch{splice.Replace(n.Start, n.End, text[:1]+comments.String()+text[1:])}
}

// placeIn returns the place of the items of a collection that has some.
func (p jsonPatcher) placeIn(n *datatree.Node, at jsonPlace) jsonPlace {
	from, last := n.Start, len(n.Items)-1
	if last > 0 {
		from = n.Items[last-1].Value.End
	}
	indent, broken := lastIndent(p.Text[from:n.Items[last].Start])
	if !broken {
		indent = at.indent
	}
	return jsonPlace{indent: indent, inList: n.Kind == datatree.List, inline: !broken}
}

func (p jsonPatcher) item(it jsonItem, at jsonPlace) string {
	if at.inList {
		return p.value(it.value, at)
	}
	return p.quote(it.key) + p.colon(it.value, at) + p.value(it.value, at)
}

// value returns a draft for a place that its origin, if it has one, is not in.
func (p jsonPatcher) value(d *jsonDraft, at jsonPlace) string {
	switch {
	case d.origin != nil:
		return p.moved(d, at)
	case d.kind != datatree.Scalar:
		return p.collection(d, at)
	case d.bare:
		return d.text
	}
	return p.quote(d.text)
}

func (p jsonPatcher) moved(d *jsonDraft, at jsonPlace) string {
	there := at
	if !at.inline {
		there.indent, _ = lastIndent(p.Text[:d.origin.Start])
	}
	text := splice.Within(p.Text, d.origin.Start, d.origin.End, p.patches(d, there))
	if !at.inList {
		return text
	}
	return strings.ReplaceAll(text, p.newline+there.indent, p.newline+at.indent)
}

func (p jsonPatcher) collection(d *jsonDraft, at jsonPlace) string {
	brackets := "{}"
	if d.kind == datatree.List {
		brackets = "[]"
	}
	if len(d.items) == 0 {
		return brackets
	} else if d.rowLength > 0 {
		return "[" + p.rows(d, at) + "]"
	}
	inner, head, foot := p.inside(d.kind, at)
	items := make([]string, len(d.items))
	for i, it := range d.items {
		items[i] = p.item(it, inner)
	}
	return brackets[:1] + head + strings.Join(items, p.separator(inner)) + foot + brackets[1:]
}

// rows lays out the cells of a tile layer.
func (p jsonPatcher) rows(d *jsonDraft, at jsonPlace) string {
	var b strings.Builder
	for i, it := range d.items {
		switch {
		case i == 0:
		case at.inline:
			b.WriteString("," + p.space)
		case i%d.rowLength == 0:
			b.WriteString("," + p.newline + p.braceIndent(at))
		default:
			b.WriteString(", ")
		}
		b.WriteString(it.value.text)
	}
	return b.String()
}
