package ldtk

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/splice"
)

// patcher collects the changes to a file's text, or to one entity's.
type patcher struct {
	layout
	text string
	// firstIndent is that of the line on which the text starts.
	firstIndent string
	patches     []splice.Patch
}

func (p *patcher) result() string { return splice.Apply(p.text, p.patches).String() }

// indentAt returns the indentation of the line that an offset is on.
func (p *patcher) indentAt(offset int) string {
	if p.newline == "" {
		return ""
	}
	start := offset - datatree.Column(p.text, offset)
	if start == 0 {
		return p.firstIndent
	}
	line := p.text[start:offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// put gives a key of an object that has others a value.
func (p *patcher) put(object *node, key string, to *node) {
	if old := member(object, key); old != nil {
		p.replace(old, to)
		return
	}
	last := object.Items[len(object.Items)-1]
	indent, gap := p.indentAt(last.Start), p.space
	if strings.ContainsAny(p.text[object.Start:object.Items[0].Start], "\r\n") {
		gap = p.newline + indent
	}
	p.patches = append(p.patches, splice.Insert(last.Value.End, ","+gap+p.key(key)+p.print(to, indent)))
}

// refresh is put for a key that only some versions of LDtk write.
func (p *patcher) refresh(object *node, key string, to *node) {
	if old := member(object, key); old != nil {
		p.replace(old, to)
	}
}

// replace changes as little of a value as will make it say the same as another.
func (p *patcher) replace(old, to *node) {
	switch {
	case !sameShape(old, to):
		p.patches = append(p.patches, splice.Replace(old.Start, old.End, p.print(to, p.indentAt(old.Start))))
	case old.Kind == datatree.Map:
		for _, it := range to.Items {
			p.replace(member(old, it.Key.Text), it.Value)
		}
	case old.Kind == datatree.List:
		for i, item := range itemsOf(old) {
			p.replace(item, to.Items[i].Value)
		}
	}
}

// revised returns the text that replace would give a value, and leaves the patcher as it is.
func (p *patcher) revised(old, to *node) string {
	apart := patcher{layout: p.layout, text: p.text[:old.End], firstIndent: p.firstIndent}
	apart.patches = []splice.Patch{splice.Replace(0, old.Start, "")}
	apart.replace(old, to)
	return apart.result()
}

// sameShape reports whether two values can differ only in their items.
func sameShape(old, to *node) bool {
	if old.Kind != to.Kind {
		return false
	}
	switch old.Kind {
	case datatree.Map:
		lacking := func(it datatree.Item) bool { return member(old, it.Key.Text) == nil }
		return len(old.Items) == len(to.Items) && !slices.ContainsFunc(to.Items, lacking)
	case datatree.List:
		return len(itemsOf(old)) == len(to.Items)
	case datatree.Scalar:
		return old.Text == to.Text && isBare(old) == isBare(to)
	default:
		return true
	}
}

// itemIndent returns the indentation of the items of a list, given those that it has.
func (p *patcher) itemIndent(list *node, old []datatree.Span) string {
	if len(old) == 0 {
		return p.indentAt(list.Start) + p.step
	}
	return p.indentAt(old[0].Start)
}

// relist gives a list other items, with the spacing that it has between its old ones.
func (p *patcher) relist(list *node, old []datatree.Span, items []string) {
	indent := p.indentAt(list.Start)
	head, foot := p.newline+indent+p.step, p.newline+indent
	if len(old) > 0 {
		head, foot = p.text[list.Start+1:old[0].Start], p.text[old[len(old)-1].End:list.End-1]
	}
	between := "," + head
	if len(old) > 1 {
		between = p.text[old[0].End:old[1].Start]
	} else if head == "" {
		between += p.space
	}
	first, last := p.keptAtEnds(old, items)
	middle := strings.Join(items[first:len(items)-last], between)
	patch := splice.Replace(list.Start+1, list.End-1, "")
	switch {
	case first > 0:
		patch.From, patch.To = old[first-1].End, old[len(old)-last-1].End
		head, foot = between, ""
	case last > 0:
		patch.From, patch.To = old[0].Start, old[len(old)-last].Start
		head, foot = "", between
	}
	if middle != "" {
		patch.Text = head + middle + foot
	}
	p.patches = append(p.patches, patch)
}

// keptAtEnds counts the items at a list's start, and then at its end, that stay as they are.
func (p *patcher) keptAtEnds(old []datatree.Span, items []string) (first, last int) {
	stays := func(was, now int) bool { return p.text[old[was].Start:old[was].End] == items[now] }
	most := min(len(old), len(items))
	for first < most && stays(first, first) {
		first++
	}
	for first+last < most && stays(len(old)-last-1, len(items)-last-1) {
		last++
	}
	return first, last
}

// extend adds new items to the end of a list.
func (p *patcher) extend(list *node, added []*node) {
	old := itemsOf(list)
	if len(old) == 0 {
		p.replace(list, newList(added...))
		return
	}
	last := old[len(old)-1]
	indent, gap := p.indentAt(last.Start), p.space
	if strings.ContainsAny(p.text[list.Start:old[0].Start], "\r\n") {
		gap = p.newline + indent
	}
	for _, n := range added {
		p.patches = append(p.patches, splice.Insert(last.End, ","+gap+p.print(n, indent)))
	}
}
