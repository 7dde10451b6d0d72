package datatree

import "iter"

// fold is the items of a long list, as they stand in a file.
type fold struct {
	text string
	Span
	// deferred is set for a list of [Limits.Deferred], which may hold anything.
	deferred Value
}

// Fold makes a list stand for the items in a span of a file's text, with no node
// for each. A node takes a hundred times the two bytes that a number may take, so a
// long list is read by [Node.All] and has no Items.
//
// The span must be sound, and hold single values other than null, or lists of those
// in brackets. They are spelled as in JSON or are bare words, with commas between
// them or dashes before them. Comments are JSON's or YAML's.
func (n *Node) Fold(text string, items Span) {
	n.Items = nil
	n.folded = &fold{text: text, Span: items}
}

// Empty reports whether a node has no items, folded or not.
func (n *Node) Empty() bool { return len(n.Items) == 0 && n.ownFold() == nil }

func (n *Node) ownFold() *fold {
	if n.Target != nil {
		return n.Target.folded
	}
	return n.folded
}

// All yields a collection's items with their indexes. Those of a folded list are
// made anew each time.
func (n *Node) All() iter.Seq2[int, Item] {
	return func(yield func(int, Item) bool) {
		if f := n.ownFold(); f != nil {
			f.items(yield)
			return
		}
		for i, it := range n.Items {
			if !yield(i, it) {
				return
			}
		}
	}
}

func (f *fold) deferredItems(yield func(int, Item) bool) {
	var b jsonBuilder
	index := 0
	for item := range f.deferred.Items() {
		if !yield(index, Item{Value: b.node(item), Start: item.Start}) {
			return
		}
		index++
	}
}

func (f *fold) items(yield func(int, Item) bool) {
	if f.deferred.Exists() {
		f.deferredItems(yield)
		return
	}
	text, index := f.text[:f.End], 0
	for t := nextInFold(text, f.Start); t.kind != endToken; t = nextInFold(text, t.End) {
		if t.kind == ',' || text[t.Start:t.End] == "-" {
			continue
		}
		n := &Node{Span: t.Span}
		if t.kind == '[' {
			first := nextInFold(text, t.End)
			for t.kind != ']' && t.kind != endToken {
				t = nextInFold(text, t.End)
			}
			n.Kind, n.Style, n.End = List, Flow, t.End
			if first != t {
				n.Fold(text, Span{first.Start, t.Start})
			}
		} else {
			n.readLiteral(text)
		}
		if !yield(index, Item{Value: n, Start: n.Start}) {
			return
		}
		index++
	}
}

// nextInFold is like [nextCode], but also passes over YAML's comments.
func nextInFold(text string, at int) token {
	t := nextCode(text, at)
	for t.kind == wordToken && text[t.Start] == '#' {
		t = nextCode(text, LineEnd(text, t.Start))
	}
	return t
}
