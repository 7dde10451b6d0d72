package datatree

import "strings"

// ParseJSON is like [ScanJSON], but builds a node for each value that is not in a folded list.
func ParseJSON(text string, limits Limits) (*File, error) {
	j, err := ScanJSON(text, limits)
	if err != nil {
		return nil, err
	}
	return &File{Text: text, Root: j.Root().Node(), Comments: j.Comments, Size: j.Size}, nil
}

// Node builds the nodes of a value and of all that is in it, or returns nil for the zero Value.
func (v Value) Node() *Node {
	if !v.Exists() {
		return nil
	}
	return new(jsonBuilder).node(v)
}

// Outline is like [Value.Node], but defers each list that is a value of this map.
func (v Value) Outline() *Node { return (&jsonBuilder{outlined: v}).node(v) }

// Deferred returns a deferred list as it stands in its file, and the zero Value for any other node.
func (n *Node) Deferred() Value {
	if n.folded == nil {
		return Value{}
	}
	return n.folded.deferred
}

// jsonBuilder builds the nodes of values.
type jsonBuilder struct {
	// outlined is the map whose lists are deferred, if any.
	outlined Value
	Slab
}

func (b *jsonBuilder) node(v Value) *Node {
	n := b.NewNode()
	n.Kind, n.Span = v.Kind(), v.Span
	if !n.collection() {
		n.readLiteral(v.in.Text)
		return n
	}
	n.Style = Flow
	switch marks := v.in.entries.at(int(v.index)).marks; {
	case marks&deferredList != 0:
		return deferredNode(v)
	case marks&foldedList != 0:
		n.Fold(v.in.Text, Span{n.Start + 1, n.End - 1})
		return n
	}
	b.Reserve(n, v.count())
	for _, member := range v.Members() {
		key := member.Key()
		if v == b.outlined && member.Kind() == List && !member.Empty() {
			n.Add(key.Start, b.node(key), deferredNode(member))
		} else {
			n.Add(key.Start, b.node(key), b.node(member))
		}
	}
	for item := range v.Items() {
		n.Add(item.Start, nil, b.node(item))
	}
	return n
}

// count returns the number of members or items.
func (v Value) count() (n int) {
	for range v.Members() {
		n++
	}
	for range v.Items() {
		n++
	}
	return n
}

func deferredNode(list Value) *Node {
	return &Node{Kind: List, Style: Flow, Span: list.Span, folded: &fold{deferred: list}}
}

// readLiteral fills in a node from the sound string or word at its span.
func (n *Node) readLiteral(text string) {
	n.Text = text[n.Start:n.End]
	switch n.Text[0] {
	case '"':
		n.Style = DoubleQuoted
	case '\'':
		n.Style = SingleQuoted
	default:
		if strings.EqualFold(n.Text, "null") {
			n.Kind = Null
		}
		return
	}
	n.Text = stringAt(text, n.Span, false)
}
