package datatree

import (
	"strings"

	"github.com/propbag/propbag/internal/splice"
)

// printer writes new nodes in a file's manner, and old ones as the file has them.
type printer struct {
	*File
	manner
	out splice.Builder
	// afresh is true inside the expansion of an alias, where the file's bytes would
	// repeat its comments and anchors.
	afresh bool
	patching
}

// Manner is how a file lays out what is new.
type Manner struct{ manner }

type manner struct {
	newline string
	step    string // one level of indentation
	dash    string // the indentation of a block list below its key
	space   string // after a colon or a comma
	// quotesKeys is true if a YAML file is written as JSON is.
	quotesKeys bool
}

var usualManner = manner{newline: "\n", step: "  ", dash: "  ", space: " "}

// place is where a node is written.
type place struct {
	indent string
	// inFlow is true inside brackets, and inline where lines are not to be broken.
	inFlow, inline bool
	// commented is true if a comment may follow on the line.
	commented bool
}

// Print returns a new file. Comments are written only in YAML.
func Print(root *Node, comments []string, yaml bool) string {
	p := printer{File: &File{YAML: yaml}, manner: usualManner}
	p.remarks(comments, "", true)
	p.fresh(root, place{})
	return p.out.Text().String() + p.newline
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.out.Add(text)
	}
}

// remarks writes comments as YAML lines, above what follows or else below what came.
func (p *printer) remarks(comments []string, indent string, above bool) {
	if !p.YAML {
		return
	}
	ends := func(r rune) bool { return r != '\t' && unprintable(r) }
	for _, comment := range comments {
		for line := range strings.FieldsFuncSeq(strings.TrimSpace(comment), ends) {
			if line = strings.TrimRight("# "+line, " \t"); above {
				p.write(line, p.newline, indent)
			} else {
				p.write(p.newline, indent, line)
			}
		}
	}
}

// spreads reports whether a node would be written as a YAML block collection.
func (p *printer) spreads(n *Node, at place) bool {
	return p.YAML && !at.inFlow && n.collection() && n.Style != Flow && len(n.remaining()) > 0
}

// fresh writes a node whose own bytes, if it has any, are not to be used.
func (p *printer) fresh(n *Node, at place) {
	if (n.expanded || n.Target != nil) && !p.afresh {
		p.afresh = true
		defer func() { p.afresh = false }()
	}
	switch {
	case !n.collection():
		p.scalar(n, at)
	case p.spreads(n, at):
		for i, it := range n.remaining() {
			if i > 0 {
				p.write(p.newline, at.indent)
			}
			p.newItem(it, at)
		}
		p.remarks(n.EndComments, at.indent, false)
	default:
		p.brackets(n, at)
	}
}

func (p *printer) scalar(n *Node, at place) {
	if p.YAML && n.Style == Block && !at.inFlow && !at.commented && !p.quoteBlocks {
		if text, ok := literalBlock(n.Text, p.newline+at.indent); ok {
			p.write(text)
			return
		}
	}
	p.write(spell(n, p.YAML, at.inFlow))
}

func (p *printer) brackets(n *Node, at place) {
	pair, items := "{}", n.remaining()
	if n.Kind == List {
		pair = "[]"
	}
	inner := place{indent: at.indent + p.step, inFlow: true, inline: at.inline || n.Style == Flow}
	p.write(pair[:1])
	for i, it := range items {
		if i > 0 {
			p.write(",")
		}
		if !inner.inline {
			p.write(p.newline, inner.indent)
		} else if i > 0 {
			p.write(p.space)
		}
		p.newItem(it, inner)
	}
	if !inner.inline && len(items) > 0 {
		p.write(p.newline, at.indent)
	}
	p.write(pair[1:])
}

// newItem writes an item that is new to its collection.
func (p *printer) newItem(it Item, at place) {
	if it.owner != nil && !p.afresh {
		p.moved(it, at)
		return
	}
	if !at.inFlow {
		p.remarks(it.Comments, at.indent, true)
	}
	if it.Key != nil {
		p.key(it.Key, at)
	}
	p.afterKey(it, at)
}

func (p *printer) key(key *Node, at place) {
	// YAML looks no further than 1,024 characters for the colon of a key without "?".
	const longestKey = 1000
	text := quote(key.Text)
	switch {
	case key.read() && key.Style == Bare && key.Text == "<<":
		text = key.Text
	case p.YAML && !p.quotesKeys && (len(key.Text) == 1 || YAMLStyle(key.Text) == Bare):
		text = spell(&Node{Text: key.Text}, true, at.inFlow)
	}
	if !p.YAML || len(text) < longestKey {
		p.write(text)
	} else if p.write("? ", text); !at.inFlow {
		p.write(p.newline, at.indent)
	}
}

// afterKey writes the colon or dash of an item, and its value afresh.
func (p *printer) afterKey(it Item, at place) {
	switch spreads := p.spreads(it.Value, at); {
	case at.inFlow && it.Key != nil:
		p.write(":", p.space)
	case at.inFlow:
	case it.Key == nil:
		p.write("- ")
		at.indent += "  "
	case spreads && it.Value.Kind == List:
		at.indent += p.dash
		p.write(":", p.newline, at.indent)
	case spreads:
		at.indent += p.step
		p.write(":", p.newline, at.indent)
	default:
		p.write(": ")
		at.indent += p.step
	}
	p.fresh(it.Value, at)
}
