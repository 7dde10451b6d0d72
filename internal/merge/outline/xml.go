package outline

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// The keys of nodes that have no name in their file.
const (
	RootKey  = "#root"
	ClassKey = "#class"
	TextKey  = "#text"
)

// XMLDialect says what the elements and attributes of a file mean.
type XMLDialect interface {
	// Element is called in the file's order. The node has its Parent, and is an object of
	// the tag's class, or else the root. If it returns true, the element is one value,
	// for which Value is called.
	Element(n *merge.Node, tag Tag) (isValue bool)
	// Value is called for such an element, whose Value so far is its text without layout.
	Value(n *merge.Node, tag Tag)
	// Attribute is called only for an element that a merge looks into. The node is keyed
	// by its name in lower case. So is a tag's name, which has the [ClassKey].
	Attribute(n *merge.Node, tag Tag)
}

// Tag is a start tag. It is good only during the call that is given it.
type Tag struct {
	// Name has its escapes undone.
	Name  string
	Attrs []xmlsrc.Attr
	// Source is the file's text.
	Source string
}

// Attr returns the text of an attribute in any letter case, or "".
func (t Tag) Attr(name string) string {
	if a, ok := xmlsrc.FindAttr(t.Source, t.Attrs, name); ok {
		return a.Value(t.Source)
	}
	return ""
}

// XML takes a file apart.
func XML(text string, c merge.Context, dialect XMLDialect) (*merge.Outline, error) {
	file := textfile.New(c.Name, text)
	r := &xmlReader{file: file, text: text, dialect: dialect, scanner: xmlsrc.NewScanner(file, nil), room: c.Objects}
	r.scanner.MaxDepth = c.Depth
	top := &merge.Node{Text: text, Frame: new(merge.Frame)}
	end := r.content(top, 0)
	if r.room < 0 {
		return nil, report.Errorf(file.Position(r.scanner.Start), diag.Limit, "the file has more than the limit of %d elements", c.Objects)
	}
	if err := r.scanner.Err(); err != nil {
		return nil, err
	}
	top.Frame.EndGap = addBlanks(top, text, end, len(text))
	return &merge.Outline{File: top, Syntax: xmlSyntax{}}, nil
}

type xmlReader struct {
	file    *textfile.File
	text    string
	dialect XMLDialect
	scanner *xmlsrc.Scanner
	// room is how many more elements there may be.
	room int
	// spare are nodes that were allocated together, since a file has very many.
	spare []merge.Node
}

func (r *xmlReader) newNode() *merge.Node {
	if len(r.spare) == 0 {
		r.spare = make([]merge.Node, min(len(r.text)/64+1, 1024))
	}
	n := &r.spare[0]
	r.spare = r.spare[1:]
	return n
}

// content reads a node's children from an offset to its end tag, and returns where the last ends.
func (r *xmlReader) content(parent *merge.Node, at int) int {
	start, indent := at, parent.Indent
	for token := r.scanner.Next(); token != xmlsrc.Done && r.room >= 0; token = r.scanner.Next() {
		var child *merge.Node
		switch token {
		case xmlsrc.Close:
			return r.widenText(parent, start, at)
		case xmlsrc.Open:
			child = r.newNode()
			child.Offset = r.scanner.Start
		case xmlsrc.Text, xmlsrc.CDATA:
			at = r.characters(parent, at)
			continue
		default:
			child = r.markup(token)
		}
		adopt(parent, child, r.text, at)
		indent = indentAfter(child.Gap, indent)
		child.Indent = indent
		if token == xmlsrc.Open {
			r.element(child)
		}
		at = child.Offset + len(child.Text)
	}
	return at
}

// markup returns the node of a comment, a processing instruction or a DOCTYPE.
func (r *xmlReader) markup(token xmlsrc.Token) *merge.Node {
	n := comment(r.text, r.scanner.Start, r.scanner.End)
	if word := strings.ToLower(strings.Fields(n.Text)[0]); token == xmlsrc.Other && (word == "<?xml" || word == "<!doctype") {
		n.Role, n.Key, n.Name = merge.Keyed, word, "("+word[2:]+")"
		if word == "<?xml" {
			n.Marks = merge.Bookkeeping
		}
	}
	return n
}

// characters adds text to a node, without the space around it, and returns where that ends.
func (r *xmlReader) characters(parent *merge.Node, at int) int {
	token := r.text[r.scanner.Start:r.scanner.End]
	start := r.scanner.End - len(strings.TrimLeft(token, whiteSpace))
	end := r.scanner.Start + len(strings.TrimRight(token, whiteSpace))
	count := len(parent.Children)
	if count == 0 || parent.Children[count-1].Key != TextKey {
		adopt(parent, &merge.Node{Key: TextKey, Name: "(text)", Marks: merge.Prose, Offset: start}, r.text, at)
	}
	n := parent.Children[len(parent.Children)-1]
	r.setText(n, n.Offset, end)
	return end
}

func (r *xmlReader) setText(n *merge.Node, start, end int) {
	n.Offset, n.Text = start, r.text[start:end]
	n.Value = n.Text
	if !strings.Contains(n.Text, "<![CDATA[") {
		n.Value = xmlsrc.Unescape(n.Text)
	}
}

// widenText gives an element that holds only text the space around that, which is part of it.
func (r *xmlReader) widenText(element *merge.Node, start, end int) int {
	children := element.Children
	if len(children) == 0 || children[len(children)-1].Key != TextKey {
		return end
	}
	if slices.ContainsFunc(children[:len(children)-1], func(n *merge.Node) bool { return n.Role != merge.Blank }) {
		return end
	}
	text := children[len(children)-1]
	text.Gap, element.Children = "", children[len(children)-1:]
	r.setText(text, start, r.scanner.Start)
	return r.scanner.Start
}

// element reads the element whose start tag the scanner is at.
func (r *xmlReader) element(n *merge.Node) {
	r.room--
	tag := Tag{Name: r.scanner.Name, Attrs: r.scanner.Attrs, Source: r.text}
	if r.scanner.Underscored {
		tag.Name = xmlsrc.DecodeName(tag.Name)
	}
	n.Role, n.Key = merge.Object, tag.Name
	if n.Parent.Parent == nil {
		n.Role, n.Key = merge.Keyed, RootKey
	}
	if r.dialect.Element(n, tag) {
		tag.Attrs = slices.Clone(tag.Attrs)
		n.Value = r.wholeValue(tag)
		n.Text = r.text[n.Offset:max(r.scanner.End, n.Offset)]
		r.dialect.Value(n, tag)
		return
	}
	end := r.content(n, r.scanner.End)
	if r.scanner.Err() == nil && r.room >= 0 {
		addBlanks(n, r.text, end, r.scanner.Start)
		n.Text, n.Unread = r.text[n.Offset:r.scanner.End], r
	}
}

// wholeValue reads to the end of an element, and spells it without its layout.
func (r *xmlReader) wholeValue(tag Tag) string {
	var out strings.Builder
	for token, depth := xmlsrc.Open, r.scanner.Depth(); token != xmlsrc.Done && r.scanner.Depth() >= depth; token = r.scanner.Next() {
		if token != xmlsrc.Open {
			out.WriteString(r.text[r.scanner.Start:r.scanner.End])
			continue
		}
		words := make([]string, len(r.scanner.Attrs))
		for i, a := range r.scanner.Attrs {
			words[i] = " " + a.Name(tag.Source) + `="` + a.Value(tag.Source) + `"`
		}
		slices.Sort(words)
		out.WriteString("<" + r.scanner.Name + strings.Join(words, "") + ">")
	}
	return out.String()
}

// Expand reads an element's start tag again, and puts its name and attributes before its children.
func (r *xmlReader) Expand(n *merge.Node) {
	x := r.scanner.TagAt(n.Offset)
	tag := Tag{Name: x.Name, Attrs: x.Attrs, Source: r.text}
	content := n.Children
	n.Children = make([]*merge.Node, 0, 1+len(x.Attrs)+len(content))
	at := n.Offset + len("<")
	add := func(child *merge.Node, start, end int) {
		child.Marks, child.Parent, child.Offset = merge.InTag, n, start
		child.Gap, child.Text = r.text[at:start], r.text[start:end]
		n.Children = append(n.Children, child)
		r.dialect.Attribute(child, tag)
		at = end
	}
	add(&merge.Node{Role: merge.Label, Key: ClassKey, Name: "(class)", Value: x.Name}, at, at+strings.IndexAny(r.text[at:], whiteSpace+"/>"))
	for _, a := range x.Attrs {
		name := a.Name(r.text)
		add(&merge.Node{Key: names.Fold(name), Name: name, Value: a.Value(r.text)}, a.Start, a.ValueEnd+1)
	}
	n.Frame = &merge.Frame{Open: "<", Middle: r.text[at:x.OpenEnd]}
	at = x.OpenEnd
	if len(content) > 0 {
		last := content[len(content)-1]
		at = last.Offset + len(last.Text)
	}
	if rest := r.text[at : n.Offset+len(n.Text)]; rest != "" {
		gap, endTag, _ := strings.Cut(rest, "</")
		n.Frame.EndGap, n.Frame.Close = gap, endTag[strings.IndexAny(endTag, whiteSpace+">"):]
	}
	n.Children = append(n.Children, content...)
}

// xmlSyntax writes elements. The Close of a frame is what follows the name in its end tag.
type xmlSyntax struct{}

func (xmlSyntax) Join(frame merge.Frame, parts []merge.Part, _ string) string {
	out, name, hasContent := joiner(frame, parts), "", false
	out.WriteString(frame.Open)
	for _, p := range parts {
		if p.Node.Key == ClassKey {
			name = p.Text
		}
		if p.Node.Has(merge.InTag) {
			out.WriteString(p.Gap)
			out.WriteString(p.Text)
		} else {
			hasContent = true
		}
	}
	if hasContent && name != "" && frame.Close == "" {
		frame.Middle, frame.Close = ">", ">"
	}
	out.WriteString(frame.Middle)
	for _, p := range parts {
		if !p.Node.Has(merge.InTag) {
			out.WriteString(p.Gap)
			out.WriteString(p.Text)
		}
	}
	out.WriteString(frame.EndGap)
	if frame.Close != "" {
		out.WriteString("</" + name + frame.Close)
	}
	return out.String()
}

func (xmlSyntax) Reindent(n *merge.Node, text, indent string) string {
	isElement := n.Role != merge.Comment && n.Key != TextKey && !n.Has(merge.InTag|merge.Bookkeeping) && !strings.HasPrefix(text, "<!")
	if n.Indent == indent || !isElement || !strings.Contains(text, "\n") || !strings.HasPrefix(text, "<") {
		return text
	}
	return xmlsrc.Reindent(text, "\n"+n.Indent, "\n"+indent)
}
