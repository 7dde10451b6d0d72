// Package datatree holds a JSON or YAML file as a tree of maps, lists and scalars, each of which
// knows where it stands in the file. When a changed tree is written, the unchanged parts keep their
// original bytes. It also has the JSON parser.
package datatree

import (
	"slices"
	"sort"
	"strings"
)

// Kind is the sort of a node.
type Kind uint8

// The kinds.
const (
	Scalar Kind = iota
	Null
	Map
	List
)

func (k Kind) String() string { return [...]string{"a single value", "null", "a map", "a list"}[k] }

// Style is how a node is written. For a new node it is a wish, which gives way
// where the text or the place doesn't allow it.
type Style uint8

// The styles. A new collection is spread over lines unless it is Flow.
const (
	Bare Style = iota
	DoubleQuoted
	SingleQuoted
	Block // YAML's indented collections and its | and > scalars
	Flow  // in brackets
)

// Span is a range of bytes in a file's text.
type Span struct{ Start, End int }

// Node is a value. One that was read is never changed; see [Node.Edit].
type Node struct {
	Kind  Kind
	Style Style
	// Anchored is true if an alias may stand for the node.
	Anchored bool
	expanded bool // this is a changed copy of an alias
	Text     string
	Items    []Item
	// Span of a block collection takes in the comments above its first item, if
	// that starts a line, and the comment on its last line.
	Span
	// Target is what an alias stands for. The alias has its Kind, Text and Items.
	Target *Node
	// EndComments are written after the items of a new YAML collection.
	EndComments []string

	was    *Node // what this is a changed copy of
	folded *fold // the items of a list that has no Items
}

// Item is an entry of a map, or with no Key of a list.
type Item struct {
	Key, Value *Node
	// Start is where the key, the dash or else the value starts.
	Start int
	// Comments are written above a new YAML item.
	Comments []string

	owner *Node
	index int
}

// File is a parsed file.
type File struct {
	Text string
	YAML bool
	Root *Node
	// Comments are in order, and include their markers. Those in a deferred list are left out.
	Comments []Span
	Size     Size
	// Manner, unless it is nil, is for [File.Reprint] to use in place of the file's own.
	Manner *Manner
}

// Add appends an item to a collection that is being read.
func (n *Node) Add(start int, key, value *Node) {
	n.Items = append(n.Items, Item{Key: key, Value: value, Start: start, owner: n, index: len(n.Items)})
}

// Put appends a new entry to a map that is new or from [Node.Edit].
func (n *Node) Put(key string, value *Node) {
	n.Items = append(n.Items, Item{Key: &Node{Text: key}, Value: value})
}

// Edit returns a collection whose items may be changed: n itself if it is new or
// such a copy already. An item whose Value is set to nil counts as removed.
func (n *Node) Edit() *Node {
	switch {
	case n.Target != nil:
		return &Node{Kind: n.Kind, Style: n.Target.Style, Items: slices.Clone(n.Items), expanded: true}
	case len(n.Items) == 0 && n.read():
		return &Node{Kind: n.Kind}
	case n.read():
		return &Node{Kind: n.Kind, Style: n.Style, Items: slices.Clone(n.Items), was: n}
	}
	return n
}

func (n *Node) read() bool { return n.End > 0 }

func (n *Node) collection() bool { return n.Kind == Map || n.Kind == List }

// indented reports whether the node stands in the file as a block collection.
func (n *Node) indented() bool { return n.collection() && n.Style == Block && n.Target == nil }

// remaining returns the items that haven't been removed, those of a folded list too.
func (n *Node) remaining() []Item {
	if n.ownFold() != nil {
		var items []Item
		for _, it := range n.All() {
			items = append(items, it)
		}
		return items
	}
	gone := func(it Item) bool { return it.Value == nil }
	if slices.ContainsFunc(n.Items, gone) {
		return slices.DeleteFunc(slices.Clone(n.Items), gone)
	}
	return n.Items
}

// CommentsIn returns the comments that start in a range.
func (f *File) CommentsIn(start, end int) []Span {
	from := func(offset int) int {
		return sort.Search(len(f.Comments), func(i int) bool { return f.Comments[i].Start >= offset })
	}
	return f.Comments[from(start):from(max(start, end))]
}

// OneLine reports whether a node that was read is in brackets on a single line.
func (f *File) OneLine(n *Node) bool {
	return n.Style == Flow && !strings.ContainsAny(f.Text[n.Start:n.End], "\r\n")
}

// LineEnd returns the offset of the first line end at or after an offset.
func LineEnd(text string, at int) int {
	for at < len(text) && !endsLine(text[at]) {
		at++
	}
	return at
}

// Column returns how many bytes of its line come before an offset.
func Column(text string, at int) int {
	start := at
	for start > 0 && !endsLine(text[start-1]) {
		start--
	}
	return at - start
}

func endsLine(c byte) bool { return c == '\n' || c == '\r' }

// Newline returns the line end that a text uses.
func Newline(text string) string {
	switch rest := text[LineEnd(text, 0):]; {
	case strings.HasPrefix(rest, "\r\n"):
		return "\r\n"
	case strings.HasPrefix(rest, "\r"):
		return "\r"
	}
	return "\n"
}
