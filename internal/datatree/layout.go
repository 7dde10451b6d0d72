package datatree

import "strings"

// slot is the bytes around an item. Lead runs from the slot before to the item.
// The item's tail runs from its value to end, and holds its comma and a comment
// that ends its line.
type slot struct {
	lead, comma, end int
}

// slots divides a collection that was read. The first slot's lead starts after
// the opening bracket and any comment that ends its line.
func (p *printer) slots(n *Node) []slot {
	if known := p.layouts[n]; known != nil {
		return known
	}
	list, at := make([]slot, len(n.Items)), n.Start
	if n.Style == Flow && n.Items[0].Start > n.Start {
		at = p.restOfLine(n.Start + 1)
	}
	for i, it := range n.Items {
		s := slot{lead: at, comma: -1, end: it.Value.End}
		if next := p.skipBlank(s.end, " \t\r\n"); n.Style == Flow && next < n.End && p.Text[next] == ',' {
			s.comma, s.end = next, next+1
		}
		s.end = min(p.restOfLine(s.end), n.End)
		list[i], at = s, s.end
	}
	p.layouts[n] = list
	return list
}

// skipBlank skips comments and some space characters.
func (f *File) skipBlank(at int, space string) int {
	for at < len(f.Text) {
		if strings.IndexByte(space, f.Text[at]) >= 0 {
			at++
		} else if f.Text[at] != '#' && f.Text[at] != '/' {
			break
		} else if c := f.CommentsIn(at, at+1); len(c) > 0 {
			at = c[0].End
		} else {
			break
		}
	}
	return at
}

// restOfLine returns the end of the line if only space and comments lie before
// it, and otherwise at.
func (f *File) restOfLine(at int) int {
	if end := f.skipBlank(at, " \t"); end == len(f.Text) || f.Text[end] == '\r' || f.Text[end] == '\n' {
		return end
	}
	return at
}

// Trailing returns the end of the comments that finish the line on which a node ends.
func (f *File) Trailing(n *Node) int {
	if next := f.skipBlank(n.End, " \t"); next < len(f.Text) && f.Text[next] == ',' {
		return f.restOfLine(next + 1)
	}
	return f.restOfLine(n.End)
}

// lineIndent returns the space that starts the last line of a lead, and whether
// the lead has a line end at all.
func lineIndent(lead string) (string, bool) {
	i := strings.LastIndexAny(lead, "\r\n")
	last := lead[i+1:]
	return last[:len(last)-len(strings.TrimLeft(last, " \t"))], i >= 0
}

// placeIn returns the place of a collection's items, given that of the collection.
func (p *printer) placeIn(n *Node, outer place) place {
	last := n.Items[len(n.Items)-1]
	if n.Style == Block {
		return place{indent: strings.Repeat(" ", Column(p.Text, last.Start))}
	}
	if indent, broken := lineIndent(p.Text[p.slots(n)[last.index].lead:last.Start]); broken {
		return place{indent: indent, inFlow: true}
	}
	return place{indent: outer.indent + p.step, inFlow: true, inline: true}
}

// LearnManner returns the file's own manner.
func (f *File) LearnManner() *Manner {
	p := printer{File: f}
	p.learn()
	return &Manner{p.manner}
}

// learn takes up the manner of the root and its values.
func (p *printer) learn() {
	p.manner, p.newline = usualManner, Newline(p.Text)
	root := p.Root
	if len(root.Items) == 0 {
		return
	}
	first := root
	if root.Kind == List && len(root.Items[0].Value.Items) > 0 {
		first = root.Items[0].Value
	}
	if it := first.Items[0]; it.Key != nil && root.Style == Flow {
		if p.quotesKeys = it.Key.Style == DoubleQuoted; !p.YAML && it.Value.Start == it.Key.End+1 {
			p.space = ""
		}
	}
	if root.Style == Flow {
		if indent, broken := lineIndent(p.Text[root.Start:root.Items[0].Start]); broken && indent != "" {
			p.step = indent
		}
		return
	}
	for _, it := range root.Items {
		if !it.Value.indented() {
			continue
		}
		indent := strings.Repeat(" ", max(Column(p.Text, it.Value.Items[0].Start)-Column(p.Text, it.Start), 0))
		if it.Value.Kind == List {
			p.dash = indent
		}
		if indent != "" {
			p.step = indent
		}
	}
}
