package ldtk

import (
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
)

// layout prints new JSON as LDtk would, so that the editor's next save leaves it alone.
// The zero value is that of a minified file.
type layout struct{ newline, step, space string }

func layoutOf(text string) layout {
	inside := strings.TrimPrefix(strings.TrimSpace(text), "{")
	lead := inside[:len(inside)-len(strings.TrimLeft(inside, " \t\r\n"))]
	lineStart := strings.LastIndexAny(lead, "\r\n") + 1
	if lineStart == 0 {
		return layout{}
	}
	return layout{newline: datatree.Newline(lead), step: lead[lineStart:], space: " "}
}

// print returns a node's text, for a line that has an indentation.
func (l layout) print(n *node, indent string) string {
	if n.Kind != datatree.Map && n.Kind != datatree.List {
		return strings.TrimSuffix(datatree.Print(n, nil, false), "\n")
	}
	brackets, items := "[]", make([]string, len(n.Items))
	if n.Kind == datatree.Map {
		brackets = "{}"
	}
	if len(items) == 0 {
		return brackets
	}
	const widest = 85
	first, last := l.padding(n), l.padding(n)
	if weight(n, true) > widest {
		last = l.newline + indent
		indent += l.step
		first = l.newline + indent
	}
	if l.newline == "" {
		first, last = "", ""
	}
	for i, it := range n.Items {
		items[i] = l.print(it.Value, indent)
		if it.Key != nil {
			items[i] = l.key(it.Key.Text) + items[i]
		}
	}
	return brackets[:1] + first + strings.Join(items, ","+first) + last + brackets[1:]
}

func (l layout) key(name string) string { return l.print(newString(name), "") + ":" + l.space }

// padding is what stands between the items of a collection on one line.
func (l layout) padding(n *node) string {
	if n.Kind == datatree.Map {
		return l.space
	}
	switch first := n.Items[0].Value; {
	case isNumber(first), isBool(first) && len(n.Items) > 5, !isBool(first) && len(n.Items) == 1:
		return ""
	}
	return l.space
}

// weight is LDtk's guess at a node's length, by which it breaks lines. It looks only one
// level down from the outermost node.
func weight(n *node, outermost bool) int {
	const few, heavy = 5, 99
	count := len(n.Items)
	switch {
	case n.Kind == datatree.Scalar && n.Style != datatree.Bare:
		return len([]rune(n.Text)) + 2
	case n.Kind == datatree.Scalar && (n.Text == "false" || strings.Contains(n.Text, ".")):
		return 5
	case n.Kind == datatree.Scalar, n.Kind == datatree.Null:
		return 4
	case n.Kind == datatree.Map && (count > few || !outermost):
		return 10 * count
	case n.Kind == datatree.List && count == 0:
		return 2
	case n.Kind == datatree.List && count < 50 && isNumber(n.Items[0].Value):
		return count
	case n.Kind == datatree.List && (count > few || !outermost):
		return heavy
	}
	sum := 0
	for _, it := range n.Items {
		sum += weight(it.Value, false)
	}
	return sum
}

func isBare(n *node) bool { return n.Kind == datatree.Scalar && n.Style == datatree.Bare }

func isBool(n *node) bool { return isBare(n) && (n.Text == "true" || n.Text == "false") }

func isNumber(n *node) bool { return isBare(n) && !isBool(n) }

type pair struct {
	key   string
	value *node
}

func newObject(pairs ...pair) *node {
	n := &node{Kind: datatree.Map}
	for _, p := range pairs {
		n.Put(p.key, p.value)
	}
	return n
}

func newList(items ...*node) *node {
	n := &node{Kind: datatree.List}
	for _, item := range items {
		n.Items = append(n.Items, datatree.Item{Value: item})
	}
	return n
}

func newNull() *node { return &node{Kind: datatree.Null} }

func newString(text string) *node { return &node{Text: text, Style: datatree.DoubleQuoted} }

func newLiteral(text string) *node { return &node{Text: text} }

func newInt(n int) *node { return newLiteral(strconv.Itoa(n)) }

func (t tileRect) node() *node {
	if t == (tileRect{}) {
		return newNull()
	}
	return newObject(pair{"tilesetUid", newInt(t.tileset)}, pair{"x", newInt(t.x)}, pair{"y", newInt(t.y)}, pair{"w", newInt(t.width)}, pair{"h", newInt(t.height)})
}
