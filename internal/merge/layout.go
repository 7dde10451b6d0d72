package merge

import (
	"slices"
	"strings"
)

// layout gives the children of one merged container their gaps and indentation.
type layout struct {
	container *entry
	indent    string
	// model is the version whose style the container has, and step how much deeper than
	// the container its children start their lines.
	model *Node
	step  string
	// steps has the step of each container that a child comes from.
	steps map[*Node]string
	parts []Part
}

func newLayout(e *entry, indent string) *layout {
	l := &layout{container: e, indent: indent, steps: map[*Node]string{}}
	// What stands in brackets can stand in a block, but not the reverse.
	isBlock := slices.ContainsFunc(e.nodes[Ours:], func(n *Node) bool { return n != nil && n.Frame != nil && n.Frame.Block })
	fits := func(n *Node) bool { return n.Frame != nil && n.Frame.Block == isBlock }
	l.model = pickAmong(e.nodes, fits, func(n *Node) string { return n.Frame.Open })
	if n := pickAmong(e.nodes, func(n *Node) bool { return fits(n) && firstOnItsLine(n) != nil }, l.stepOf); n != nil {
		l.step = l.stepOf(n)
	}
	return l
}

func firstOnItsLine(container *Node) *Node {
	for _, child := range container.Children {
		if child.isSolid() && !child.Has(InTag) && startsLine(child.Gap) {
			return child
		}
	}
	return nil
}

func (l *layout) stepOf(container *Node) string {
	step, isKnown := l.steps[container]
	if !isKnown {
		if child := firstOnItsLine(container); child != nil {
			_, indent := splitGap(child.Gap)
			step = strings.TrimPrefix(indent, container.Indent)
		}
		l.steps[container] = step
	}
	return step
}

// splitGap returns a gap's line end, and the indentation after that.
func splitGap(gap string) (lineEnd, indent string) {
	at := strings.LastIndexAny(gap, "\r\n") + 1
	return gap[:at], gap[at:]
}

// shift returns an indentation of a container's version as it is in the result.
func (l *layout) shift(indent string, container *Node) string {
	if rest, ok := strings.CutPrefix(indent, container.Indent); ok && container.Indent != l.indent {
		return l.indent + rest
	}
	return indent
}

func (l *layout) isInStyle(n *Node) bool { return n.Parent.Frame.Block == l.model.Frame.Block }

// versionFor returns the version of a child whose gap it gets.
func (l *layout) versionFor(child placed) *Node {
	if child.by != Base {
		return child.nodes[child.by]
	}
	isHere := func(n *Node) bool { return n.Parent.entry == l.container }
	gapOf := func(n *Node) string { return n.Gap }
	if n := pickAmong(child.nodes, func(n *Node) bool { return isHere(n) && l.isInStyle(n) }, gapOf); n != nil {
		return n
	}
	return pickAmong(child.nodes, isHere, gapOf)
}

// place returns the gap and the Indent of the next child, which is laid out like a version of it.
func (l *layout) place(n *Node) (gap, indent string) {
	gap = l.gapFor(n)
	lineEnd, margin := splitGap(gap)
	switch {
	case l.model.Frame.Block && n.isSolid():
		if lineEnd == "" {
			margin = l.indent + strings.Repeat(" ", len(gap))
		}
		return gap, margin + strings.Repeat(" ", len(DashOf(n, *l.model.Frame)))
	case lineEnd != "":
		return gap, margin
	}
	return gap, l.shift(n.Indent, n.Parent)
}

// DashOf returns what starts a child of a container with a frame.
func DashOf(n *Node, frame Frame) string {
	switch {
	case !frame.Block || !frame.List || !n.isSolid():
		return ""
	case n.Punctuation == nil || n.Punctuation.Dash == "":
		return "- "
	}
	return n.Punctuation.Dash
}

func (l *layout) gapFor(n *Node) string {
	isFirst := len(l.parts) == 0
	opener := l.opener()
	switch {
	case n.Role == Blank:
		return n.Gap
	case n.clings() && (n.index == 0 && isFirst || !isFirst && l.follows(n)):
		return n.Gap
	case isFirst && opener != nil && (n.index > 0 || !l.isInStyle(n)):
		return opener.Gap
	case n.clings(), !l.isInStyle(n), !isFirst && n.index == 0 && !startsLine(n.Gap):
		return l.usualGap()
	case !startsLine(n.Gap):
		return n.Gap
	}
	lineEnd, indent := splitGap(n.Gap)
	if n.Parent.Indent == l.indent && l.stepOf(n.Parent) == l.step {
		return n.Gap
	}
	if !n.Has(InTag) && indent == n.Parent.Indent+l.stepOf(n.Parent) {
		return lineEnd + l.indent + l.step
	}
	return lineEnd + l.shift(indent, n.Parent)
}

// opener returns the model's first child if that shares a line with what opens the container.
func (l *layout) opener() *Node {
	if children := l.model.Children; len(children) > 0 && !startsLine(children[0].Gap) && !children[0].clings() {
		return children[0]
	}
	return nil
}

// follows reports whether a comment at the end of a line is still on the line that it is about.
func (l *layout) follows(comment *Node) bool {
	last := l.parts[len(l.parts)-1].Node
	return comment.index > 0 && (last.Has(InTag) || last.clings() || last.entry == comment.Parent.Children[comment.index-1].entry)
}

// usualGap is for a child whose own gap doesn't suit its place.
func (l *layout) usualGap() string {
	if l.model.Frame.Block || l.model.Parent == nil || firstOnItsLine(l.model) != nil {
		return "\n" + l.indent + l.step
	}
	for _, child := range l.model.Children {
		if child.index > 0 && child.isSolid() {
			return child.Gap
		}
	}
	if l.model.index > 0 && l.model.Gap == "" { // the file is minified
		return ""
	}
	return " "
}

// frame returns the merged frame, or false if the sides disagree about more than its spelling.
func (l *layout) frame() (Frame, bool) {
	versions := l.container.nodes
	isContent := func(n *Node) bool { return !n.Has(InTag) }
	hasContent := slices.ContainsFunc(l.parts, func(p Part) bool { return isContent(p.Node) })
	inStyle := func(n *Node) bool { return n.Frame != nil && n.Frame.Block == l.model.Frame.Block }
	asFull := func(n *Node) bool { return inStyle(n) && slices.ContainsFunc(n.Children, isContent) == hasContent }

	closer := pickAmong(versions, asFull, closing)
	if closer == nil {
		closer = l.model
	}
	frame := closing(closer)
	frame.Open = l.model.Frame.Open
	if lineEnd, indent := splitGap(closer.Frame.EndGap); lineEnd != "" {
		frame.EndGap = lineEnd + l.shift(indent, closer)
	}
	return frame, l.keepsWords(frame)
}

// closing returns a container's frame without its opening and its own indentation.
func closing(n *Node) Frame {
	frame := *n.Frame
	frame.Open = ""
	if lineEnd, indent := splitGap(frame.EndGap); lineEnd != "" {
		frame.EndGap = lineEnd + strings.TrimPrefix(indent, n.Indent)
	}
	return frame
}

// keepsWords reports whether a frame has what either side has changed in the comments,
// anchors and tags of its own.
func (l *layout) keepsWords(merged Frame) bool {
	words := func(f *Frame) string {
		if f == nil || !strings.ContainsAny(f.Open+f.Close, "#&!*") && !strings.Contains(f.Open+f.Close, "//") {
			return ""
		}
		return strings.Join(strings.FieldsFunc(f.Open+" "+f.Close, func(r rune) bool { return strings.ContainsRune(" \t\r\n[]{}", r) }), " ")
	}
	var all [3]string
	for side, n := range l.container.nodes {
		if n != nil {
			all[side] = words(n.Frame)
		}
	}
	if l.container.nodes[Ours] == nil || l.container.nodes[Theirs] == nil {
		return true
	}
	side, sure := pick(all[Base], all[Ours], all[Theirs])
	return sure && all[side] == words(&merged)
}
