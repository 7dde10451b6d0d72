package datatree

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/splice"
)

// patching is what a printer needs to write over an old file.
type patching struct {
	layouts map[*Node][]slot
	// used has the old items of changed collections that are still somewhere, and
	// copied those that are in an alias's expansion, which has no comments.
	used, copied map[itemID]bool
	// intact has the anchored nodes that were written with their value unchanged.
	intact map[*Node]bool
	// quoteBlocks writes | and > scalars in quotes, since what follows one can
	// change its text.
	quoteBlocks bool
}

type itemID struct {
	owner *Node
	index int
}

// Reprint returns the file's text with another root, which is made of the file's
// nodes, changed copies of them, and new ones. A comment stays unless it was
// inside a map that was removed from a list. An alias whose anchor has changed or
// gone is written out. With quoteBlocks, so are YAML's multi-line scalars.
func (f *File) Reprint(root *Node, quoteBlocks bool) splice.Text {
	p := printer{File: f, out: splice.Builder{Old: f.Text}, patching: patching{
		layouts: map[*Node][]slot{}, used: map[itemID]bool{}, copied: map[itemID]bool{},
		intact: map[*Node]bool{}, quoteBlocks: quoteBlocks,
	}}
	if f.Manner != nil {
		p.manner = f.Manner.manner
	} else {
		p.learn()
	}
	p.survey(root, p.used)
	p.out.Keep(0, f.Root.Start)
	if root == f.Root || root.was == f.Root {
		p.kept(root, place{})
	} else {
		p.comments(f.CommentsIn(f.Root.Start, f.Root.End), "")
		p.fresh(root, place{})
	}
	p.out.Keep(f.Root.End, len(f.Text))
	return p.out.Text()
}

func (p *printer) survey(n *Node, into map[itemID]bool) {
	if n.read() {
		return
	} else if n.expanded {
		into = p.copied
	}
	for _, it := range n.remaining() {
		into[itemID{it.owner, it.index}] = true
		p.survey(it.Value, into)
	}
}

// comments writes comments of the file on lines above what follows.
func (p *printer) comments(list []Span, indent string) {
	for _, c := range list {
		p.write(p.Text[c.Start:c.End], p.newline, indent)
	}
}

// kept writes a node that was read, or a changed copy of one, where it stood.
func (p *printer) kept(n *Node, at place) {
	switch {
	case n.was != nil:
		p.changed(n, at)
	case n.Target != nil && !p.intact[n.Target]:
		target := *n
		target.Style = n.Target.Style
		if n.collection() {
			target.Style = Flow
		}
		at.commented = true
		p.fresh(&target, at)
	case n.Target == nil && !n.collection() && n.Style == Block && p.quoteBlocks:
		p.write(quote(n.Text))
		for _, c := range p.CommentsIn(n.Start, n.End) {
			p.write(" ", p.Text[c.Start:c.End])
		}
	case n.Target != nil, !p.YAML:
		p.out.Keep(n.Start, n.End)
	default: // there may be anchors and aliases inside
		from := n.Start
		for _, it := range n.Items {
			if it.Key != nil && it.Key.Anchored {
				p.intact[it.Key] = true
			}
			p.out.Keep(from, it.Value.Start)
			p.kept(it.Value, place{indent: at.indent, inFlow: n.Style == Flow})
			from = it.Value.End
		}
		p.out.Keep(from, n.End)
	}
	if n.Anchored {
		p.intact[n] = true
	}
}

// changed writes a collection whose items may have changed, come, gone or moved.
func (p *printer) changed(n *Node, outer place) {
	old, items := n.was, n.remaining()
	slots, at := p.slots(old), p.placeIn(old, outer)
	last := slots[len(slots)-1]
	orphans := p.orphans(old, items)
	p.out.Keep(old.Start, slots[0].lead)
	open := p.endsInComment(old.Start, slots[0].lead)
	for i, it := range items {
		lead := p.lead(old, it, i, at)
		var above []Span
		if it.owner == old {
			above = slices.Concat(orphans[it.index], p.displaced(it))
		}
		p.gap(lead, open, above, at)
		wantsComma := old.Style == Flow && (i < len(items)-1 || last.comma >= 0)
		if open = false; it.owner != old {
			if p.newItem(it, at); wantsComma {
				p.write(",")
			}
			continue
		}
		p.body(it, at)
		s, from := slots[it.index], old.Items[it.index].Value.End
		if s.comma >= 0 {
			p.out.Keep(from, s.comma)
			from = s.comma + 1
		}
		if wantsComma {
			p.write(",")
		}
		p.out.Keep(from, s.end)
		open = p.endsInComment(from, s.end)
	}
	for _, c := range orphans[len(old.Items)] {
		p.write(p.newline, at.indent, p.Text[c.Start:c.End])
		open = true
	}
	if foot := p.Text[last.end:old.End]; len(items) == 0 && !open && len(strings.TrimSpace(foot)) == 1 {
		p.write(strings.TrimSpace(foot))
	} else if foot != "" {
		p.gap(foot, open, nil, at)
	}
}

func (p *printer) endsInComment(start, end int) bool { return len(p.CommentsIn(start, end)) > 0 }

// gap writes the bytes before an item, with further comments. If the line so far
// is open, it ends in a comment.
func (p *printer) gap(lead string, open bool, above []Span, at place) {
	blank := lead[:len(lead)-len(strings.TrimLeft(lead, " \t\r\n"))]
	if (open || len(above) > 0 && at.inFlow) && !strings.ContainsAny(blank, "\r\n") {
		p.write(p.newline, at.indent)
	} else {
		p.write(blank)
	}
	p.comments(above, at.indent)
	p.write(lead[len(blank):])
}

// lead returns what goes before the i-th item of a changed collection: the item's
// own comments, and the spacing that suits its place.
func (p *printer) lead(old *Node, it Item, i int, at place) string {
	slots := p.slots(old)
	leadOf := func(index int) string { return p.Text[slots[index].lead:old.Items[index].Start] }
	own := ""
	if it.owner == old {
		if own = leadOf(it.index); (i == 0) == (it.index == 0) {
			return own
		}
	}
	own = strings.TrimLeft(own, " \t\r\n")
	switch first := leadOf(0); {
	case i == 0:
		return first[:len(first)-len(strings.TrimLeft(first, " \t\r\n"))] + own
	case at.inline:
		return p.space + own
	}
	return p.newline + at.indent + own
}

// original returns the value that an old item was read with, and whether the item
// still has it or a changed copy of it.
func (it Item) original() (*Node, bool) {
	old := it.owner.Items[it.index].Value
	return old, it.Value == old || it.Value.was == old
}

// swaps reports whether an item's new value can take just the old one's bytes.
func (p *printer) swaps(it Item) bool {
	old, _ := it.original()
	return !old.indented() && old.Start < old.End && !p.spreads(it.Value, place{inFlow: it.owner.Style == Flow})
}

// displaced returns the comments in the bytes that an item's new value replaces.
func (p *printer) displaced(it Item) []Span {
	old, same := it.original()
	switch {
	case same:
		return nil
	case p.swaps(it):
		return p.inside(nil, old)
	}
	return p.inside(slices.Clone(p.CommentsIn(it.Start, old.Start)), old)
}

// body writes an old item from its key or dash to the end of its value.
func (p *printer) body(it Item, at place) {
	old, same := it.original()
	if it.Key != nil && it.Key.Anchored {
		p.intact[it.Key] = true
	}
	at.commented = p.endsInComment(old.End, p.slots(it.owner)[it.index].end)
	switch {
	case same:
		p.out.Keep(it.Start, old.Start)
		p.kept(it.Value, at)
	case p.swaps(it):
		p.out.Keep(it.Start, old.Start)
		if !at.inFlow {
			at.indent += p.step
		}
		p.fresh(it.Value, at)
	default:
		if it.Key != nil {
			p.out.Keep(it.Start, it.Key.End)
		}
		p.afterKey(it, at)
	}
}

// moved writes an old item into another collection, with its comments above it.
// Where its bytes don't suit the place, it is written afresh.
func (p *printer) moved(it Item, at place) {
	old, _ := it.original()
	s, there := p.slots(it.owner)[it.index], p.placeIn(it.owner, at)
	fits := there.inFlow == at.inFlow
	above := p.CommentsIn(s.lead, s.end)
	if fits {
		above = slices.Concat(p.CommentsIn(s.lead, it.Start), p.displaced(it), p.CommentsIn(old.End, s.end))
	}
	if at.inline && len(above) > 0 {
		p.write(p.newline, at.indent)
	}
	if p.comments(above, at.indent); !fits {
		p.afresh = true
		p.newItem(Item{Key: it.Key, Value: it.Value}, at)
		p.afresh = false
		return
	}
	inner := printer{File: p.File, out: splice.Builder{Old: p.Text}, manner: p.manner, patching: p.patching}
	inner.body(it, there)
	p.write(strings.ReplaceAll(inner.out.Text().String(), p.newline+there.indent, p.newline+at.indent))
}
