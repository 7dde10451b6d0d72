package yamlfile

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
)

// An alias costs nothing here, but what it stands for is read again each time. So
// aliases may add up to aliasAllowance bytes, counting nodeCost for each node, plus
// aliasFactor times the file's size.
const (
	aliasAllowance = 16 << 20
	aliasFactor    = 64
	nodeCost       = 32
)

// builder turns the parser's nodes into ones that know their bytes.
type builder struct {
	// The cursor's text is what the parser was shown of the original.
	cursor
	original string
	slab     datatree.Slab
	// folds has those that are yet to be met, by their marks.
	folds   map[int]fold
	anchors map[*yaml.Node]anchor
	// size is the cost of all that was built, and repeated the part due to aliases.
	size, repeated int64
	err            error
}

type anchor struct {
	node *datatree.Node
	size int64
}

// errNoList says that the skimmer took something else for a list, and hid it.
var errNoList = errors.New("a fold is no list")

func newBuilder(original, shown string, folds []fold) *builder {
	b := &builder{original: original, folds: map[int]fold{}, anchors: map[*yaml.Node]anchor{}}
	b.File = &datatree.File{Text: shown, YAML: true}
	for _, f := range folds {
		b.folds[f.mark] = f
	}
	return b
}

func (b *builder) file(root *yaml.Node) (*datatree.File, error) {
	b.advance(b.offset(root.Line, root.Column))
	b.Root = b.node(root)
	b.advance(len(b.Text))
	b.Text = b.original
	if b.err == nil && len(b.folds) > 0 {
		return nil, errNoList
	}
	return b.File, b.err
}

func (b *builder) node(y *yaml.Node) *datatree.Node {
	n, before := b.slab.NewNode(), b.size
	n.Anchored = y.Anchor != ""
	b.size += nodeCost + int64(len(y.Value))
	switch {
	case b.err != nil:
	case y.Kind == yaml.AliasNode:
		b.alias(n, y)
	case y.Kind == yaml.ScalarNode:
		b.scalar(n, y)
	default:
		b.collection(n, y)
	}
	if n.Anchored {
		b.anchors[y] = anchor{n, b.size - before}
	}
	return n
}

func (b *builder) alias(n *datatree.Node, y *yaml.Node) {
	b.skip()
	n.Start, b.at = b.at, min(b.at+1+len(y.Value), len(b.Text))
	target, done := b.anchors[y.Alias]
	if n.End = b.at; !done {
		b.err = &datatree.Error{Offset: n.Start, Code: diag.Cycle, Message: "this alias stands for something that holds it"}
		return
	}
	n.Target, n.Kind, n.Text, n.Items = target.node, target.node.Kind, target.node.Text, target.node.Items
	b.size, b.repeated = b.size+target.size, b.repeated+target.size
	if limit := aliasAllowance + aliasFactor*int64(len(b.Text)); b.repeated > limit {
		b.err = &datatree.Error{Offset: n.Start, Code: diag.Limit, Message: fmt.Sprintf("aliases expand to more than the limit of %d bytes", limit)}
	}
}

// isEmpty is true of a value that is not there, as after "key:".
func isEmpty(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
}

func (b *builder) scalar(n *datatree.Node, y *yaml.Node) {
	if b.anchorAndTag(y); !isEmpty(y) {
		b.skip()
	}
	switch n.Start, n.Text = b.at, y.Value; {
	case y.Style&yaml.DoubleQuotedStyle != 0:
		n.Style = datatree.DoubleQuoted
		b.quoted()
	case y.Style&yaml.SingleQuotedStyle != 0:
		n.Style = datatree.SingleQuoted
		b.quoted()
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Style = datatree.Block
		b.block(y.Value)
	default:
		if b.unquoted(y.Value); datatree.IsNull(y.Value) && y.Tag == "!!null" {
			n.Kind = datatree.Null
		}
	}
	n.End = b.at
	b.Size.Bytes += len(y.Value) + 1
}

func (b *builder) collection(n *datatree.Node, y *yaml.Node) {
	n.Kind, n.Style = datatree.List, datatree.Block
	opening, closing, count := byte('['), byte(']'), len(y.Content)
	if y.Kind == yaml.MappingNode {
		n.Kind, opening, closing, count = datatree.Map, '{', '}', count/2
	}
	b.slab.Reserve(n, count)
	b.anchorAndTag(y)
	flow, bracketed := y.Style&yaml.FlowStyle != 0, false
	if flow { // a single pair in a list has no braces
		b.skip()
		n.Style = datatree.Flow
		n.Start, bracketed = b.accept(opening)
	} else {
		n.Start = b.finishLine()
		if b.skip(); !strings.ContainsAny(b.Text[n.Start:b.at], "\r\n") {
			n.Start = b.at
		}
	}
	for i := 0; i < len(y.Content) && b.err == nil; i++ {
		b.skip()
		if start := b.at; n.Kind == datatree.Map {
			b.entry(n, y.Content[i], y.Content[i+1])
			i++
		} else {
			if !flow {
				b.accept('-')
			}
			n.Add(start, nil, b.node(y.Content[i]))
		}
		if bracketed {
			b.accept(',')
		}
	}
	if bracketed {
		b.accept(closing)
	} else if !flow {
		b.finishLine()
	}
	n.End = b.at
	y.Content = nil // so that the two trees are never both whole in memory
	b.restoreFold(n)
}

// restoreFold gives a list the items that were hidden from the parser, if any were.
func (b *builder) restoreFold(n *datatree.Node) {
	mark := n.Start
	if n.Style == datatree.Block && len(n.Items) == 1 {
		mark = n.Items[0].Start
	}
	if f, hidden := b.folds[mark]; hidden && n.Kind == datatree.List && len(n.Items) <= 1 {
		n.Fold(b.original, f.items)
		b.size += nodeCost * int64(f.values)
		delete(b.folds, mark)
	}
}

func (b *builder) entry(n *datatree.Node, key, value *yaml.Node) {
	start := b.at
	if b.peek(start) == '?' && b.offset(key.Line, key.Column) > start {
		b.at++
	}
	k := b.node(key)
	if k.Kind == datatree.Null {
		k.Kind = datatree.Scalar
	} else if k.Kind != datatree.Scalar && b.err == nil {
		b.err = datatree.Malformed(start, "a key is a name, not %v", k.Kind)
	}
	if _, ok := b.accept(':'); !ok && b.err == nil {
		b.err = datatree.Malformed(start, `no ": " follows this key; between braces, a value that holds a comma goes in quotes`)
	}
	n.Add(start, k, b.node(value))
}
