package xmlsrc

import (
	"strings"

	"github.com/propbag/propbag/internal/splice"
)

// Redraft returns the text of a file whose root has become a draft of it. All that the
// drafts don't change keeps its bytes, and what is new is laid out like its neighbours.
func Redraft(root *Draft) string {
	f := root.Origin.File
	r := redrafter{style: FileStyle(f), text: f.Text, uses: map[int]int{}}
	r.countUses(root)
	return splice.Apply(f.Text, r.patches(root)).String()
}

type redrafter struct {
	style Style
	text  string
	// uses counts the drafts of each element, by its start. An element that leaves its place
	// and has one draft was moved.
	uses map[int]int
}

func (r redrafter) countUses(d *Draft) {
	if d.Origin != nil {
		r.uses[d.Origin.Start]++
	}
	for _, child := range d.children {
		r.countUses(child)
	}
}

// patches turns a draft's origin into the draft, where it stands.
func (r redrafter) patches(d *Draft) []splice.Patch {
	patches := r.attrPatches(d)
	switch {
	case len(d.children) > 0, d.children != nil && d.text == nil:
		return append(patches, r.childPatches(d)...)
	case d.text != nil:
		return append(patches, r.contentPatch(d.Origin, r.spellText(*d.text)))
	}
	return patches
}

func (r redrafter) attrPatches(d *Draft) []splice.Patch {
	e := d.Origin
	var patches []splice.Patch
	for _, change := range d.sortedAttrs() {
		last := -1
		for i, a := range e.Attrs {
			if !strings.EqualFold(a.Name(r.text), change.name) {
				continue
			}
			last = i
			if change.removed {
				patches = append(patches, e.DeleteAttr(a))
			}
		}
		switch {
		case change.removed:
		case last < 0:
			patches = append(patches, r.addAttr(d, change))
		case e.Attrs[last].Value(r.text) != change.text:
			patch := e.SetValue(e.Attrs[last], change.text)
			patch.Text = escapeCloser.Replace(patch.Text)
			patches = append(patches, patch)
		}
	}
	return patches
}

// XML allows these as they are, but most programs escape them.
var (
	escapeCloser = strings.NewReplacer(">", "&gt;")
	escapeQuote  = strings.NewReplacer(`"`, "&quot;")
)

func (r redrafter) addAttr(d *Draft, change attrChange) splice.Patch {
	patch := d.Origin.AddAttr(change.name, change.text)
	patch.Text = escapeCloser.Replace(patch.Text)
	for _, a := range d.Origin.Attrs {
		if rank := d.rank(a.Name(r.text)); rank > d.rank(change.name) && rank < len(d.order) {
			return splice.Insert(spaceBefore(r.text, a.Start), patch.Text)
		}
	}
	return patch
}

// spellText keeps line ends as such, so that the text can be read in the file.
func (r redrafter) spellText(text string) string {
	if strings.TrimSpace(text) == "" {
		return Escape(text, 0, r.style.Form)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = escapeQuote.Replace(Escape(line, 0, r.style.Form))
	}
	return strings.Join(lines, r.style.Break)
}

// contentPatch replaces all that is inside an element.
func (r redrafter) contentPatch(e *Element, content string) splice.Patch {
	switch {
	case e.SelfClosing() && content == "":
		return splice.Insert(e.End, "")
	case e.SelfClosing():
		return splice.Replace(e.ContentEnd(), e.End, ">"+content+"</"+e.Spelling()+">")
	case content == "":
		return splice.Replace(spaceBefore(r.text, e.OpenEnd-1), e.End, r.style.Closer)
	}
	return splice.Replace(e.OpenEnd, e.CloseStart, content)
}

func (r redrafter) childPatches(d *Draft) []splice.Patch {
	e := d.Origin
	if len(d.children) == 0 && len(e.Children) > 0 && e.Text == "" && !e.HasComments() {
		return []splice.Patch{r.contentPatch(e, "")}
	}
	outer := r.style.Beside(e)
	if len(e.Children) == 0 {
		return r.firstChildren(d, outer)
	}
	if step, deeper := strings.CutPrefix(outer.Beside(e.Children[0]).LineBreak(), outer.LineBreak()); deeper && step != "" && outer.LineBreak() != "" {
		r.style.Indent, outer.Indent = step, step
	}
	oldIndexes := make([]int, len(d.children))
	for i, child := range d.children {
		oldIndexes[i] = -1
		if child.Origin == nil {
			continue
		}
		if index, found := e.childIndex(child.Origin.Start); found {
			oldIndexes[i] = index
		}
	}
	var patches []splice.Patch
	kept := make([]bool, len(e.Children))
	at, neighbour := e.OpenEnd, e.Children[0]
	for i, stays := range splice.Staying(oldIndexes) {
		child := d.children[i]
		if !stays {
			style := outer.Beside(neighbour)
			patches = append(patches, splice.Insert(PastComment(r.text, at), style.Break+r.spell(child, style)))
			continue
		}
		kept[oldIndexes[i]] = true
		at, neighbour = child.Origin.End, child.Origin
		patches = append(patches, r.patches(child)...)
	}
	for i, child := range e.Children {
		if !kept[i] && r.uses[child.Start] == 1 {
			patches = append(patches, child.Cut())
		} else if !kept[i] {
			patches = append(patches, child.Delete())
		}
	}
	return patches
}

// firstChildren fills an element that has no children yet.
func (r redrafter) firstChildren(d *Draft, style Style) []splice.Patch {
	e := d.Origin
	if len(d.children) == 0 {
		return nil
	}
	content := r.spellChildren(d, style)
	if e.SelfClosing() {
		return []splice.Patch{r.contentPatch(e, content)}
	}
	return []splice.Patch{splice.Replace(e.ContentEnd(), e.CloseStart, content)}
}

// spell returns a draft for a place of some style.
func (r redrafter) spell(d *Draft, style Style) string {
	if e := d.Origin; e != nil {
		start, end := e.Start, e.End
		if r.uses[e.Start] == 1 {
			start, end = e.WithComments()
		}
		text := splice.Within(r.text, start, end, r.patches(d))
		if there, here := r.style.Beside(e).LineBreak(), style.LineBreak(); there != "" && here != "" && there != here {
			return Reindent(text, there, here)
		}
		return text
	}
	tag, quote := "<"+d.name, string(style.Quote)
	for _, a := range d.sortedAttrs() {
		if !a.removed {
			tag += " " + a.name + "=" + quote + escapeCloser.Replace(Escape(a.text, style.Quote, style.Form)) + quote
		}
	}
	switch {
	case len(d.children) > 0:
		return tag + ">" + r.spellChildren(d, style) + "</" + d.name + ">"
	case d.text != nil && *d.text != "":
		return tag + ">" + r.spellText(*d.text) + "</" + d.name + ">"
	}
	return tag + style.Closer
}

// spellChildren returns all that goes between the tags of an element of some style.
func (r redrafter) spellChildren(d *Draft, style Style) string {
	var content strings.Builder
	inner := style.Deeper()
	for _, child := range d.children {
		content.WriteString(inner.Break + r.spell(child, inner))
	}
	return content.String() + style.LineBreak()
}
