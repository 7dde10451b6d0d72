package datatree

import (
	"strings"

	"github.com/propbag/propbag/internal/conflict"
)

// ParseJSON reads JSON as people type it: with comments, trailing commas, single
// quotes and numbers such as .5. Its error is an [*Error].
//
// It goes over the text twice, so that it builds nothing for a file that it refuses.
func ParseJSON(text string, limits Limits) (*File, error) {
	if c, found := conflict.First(text, jsonComments(text)); found {
		return nil, Unmerged(c)
	}
	checker := jsonChecker{text: text, tally: Tally{Limits: limits}, folds: map[int]listEnd{}}
	if err := checker.file(); err != nil {
		return nil, err
	}
	b := jsonBuilder{File: &File{Text: text}, folds: checker.folds}
	b.advance()
	b.Root = b.value()
	return b.File, nil
}

// jsonBuilder builds the nodes of a text that a [jsonChecker] has passed.
type jsonBuilder struct {
	*File
	folds map[int]listEnd
	token token
	// pending has the items of the open collections, so that each gets a slice of its own size.
	pending []Item
}

// advance goes to the next token that is no comment.
func (b *jsonBuilder) advance() {
	b.token = nextToken(b.Text, b.token.End)
	for b.token.kind == commentToken {
		b.Comments = append(b.Comments, b.token.Span)
		b.token = nextToken(b.Text, b.token.End)
	}
}

func (b *jsonBuilder) value() *Node {
	n := &Node{Span: b.token.Span}
	switch b.token.kind {
	case '{':
		b.collection(n, Map)
	case '[':
		b.collection(n, List)
	default:
		n.readLiteral(b.Text)
	}
	b.advance()
	return n
}

// collection stops at the closing bracket.
func (b *jsonBuilder) collection(n *Node, kind Kind) {
	n.Kind, n.Style = kind, Flow
	if end, folded := b.folds[n.Start]; folded {
		n.Fold(b.Text, Span{n.Start + 1, end.at})
		if end.deferred {
			n.folded.inner = b.folds
			b.token = nextToken(b.Text, end.at)
		}
		for b.token.Start < end.at {
			b.advance()
		}
		n.End = b.token.End
		return
	}
	first := len(b.pending)
	b.advance()
	for b.token.kind != '}' && b.token.kind != ']' {
		it := Item{Start: b.token.Start, owner: n, index: len(b.pending) - first}
		if kind == Map {
			it.Key = b.value()
			b.advance()
		}
		it.Value = b.value()
		b.pending = append(b.pending, it)
		if b.token.kind == ',' {
			b.advance()
		}
	}
	n.Items = append(n.Items, b.pending[first:]...)
	n.End = b.token.End
	b.pending = b.pending[:first]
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
	n.Text, _ = unquote(text, n.Span) // the checker has tried it
}
