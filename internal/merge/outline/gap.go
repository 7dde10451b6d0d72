// Package outline splits XML, JSON and YAML files into the nodes that package merge compares. Each
// format supplies a dialect, an [XMLDialect] or a [DataDialect], which says what the pieces mean,
// such as which are objects. The dialects of propbag's own files are in this package.
package outline

import (
	"strings"

	"github.com/propbag/propbag/internal/merge"
)

const whiteSpace = " \t\r\n"

// adopt appends a child that starts at an offset, after white space from another.
func adopt(parent, child *merge.Node, text string, from int) {
	child.Gap, child.Parent = addBlanks(parent, text, from, child.Offset), parent
	parent.Children = append(parent.Children, child)
}

// addBlanks appends a node for each empty line in a range of white space, and for space
// that ends a line. It returns the rest, which starts with the last line end.
func addBlanks(parent *merge.Node, text string, from, to int) string {
	for {
		space := text[from:to]
		first := strings.IndexAny(space, "\r\n")
		if first < 0 {
			return space
		}
		gap := ""
		if first == 0 {
			gap = space[:1]
			if strings.HasPrefix(space, "\r\n") {
				gap = space[:2]
			}
			first = strings.IndexAny(space[len(gap):], "\r\n")
			if first < 0 {
				return space
			}
		}
		blank := &merge.Node{Role: merge.Blank, Gap: gap, Text: space[len(gap):][:first], Offset: from + len(gap), Parent: parent}
		parent.Children = append(parent.Children, blank)
		from += len(gap) + first
	}
}

// indentAfter returns the indentation of a node's line, given that of the line before its gap.
func indentAfter(gap, otherwise string) string {
	if at := strings.LastIndexAny(gap, "\r\n"); at >= 0 {
		return gap[at+1:]
	}
	return otherwise
}

// comment returns the node of a comment, or of other text that means nothing to us.
func comment(text string, start, end int) *merge.Node {
	own := text[start:end]
	return &merge.Node{Role: merge.Comment, Marks: merge.Prose, Text: own, Value: strings.Join(strings.Fields(own), " "), Offset: start}
}

// shiftLines gives the lines after a text's first another indentation.
func shiftLines(text, from, to string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		if rest, ok := strings.CutPrefix(line, from); ok && strings.TrimRight(line, "\r") != "" {
			lines[i+1] = to + rest
		}
	}
	return strings.Join(lines, "\n")
}

// joiner builds the text of a container in one allocation.
func joiner(frame merge.Frame, parts []merge.Part) *strings.Builder {
	size := len(frame.Open) + len(frame.Middle) + len(frame.EndGap) + len(frame.Close)
	for _, p := range parts {
		size += len(p.Gap) + len(p.Text) + len("- ")
	}
	out := new(strings.Builder)
	out.Grow(size)
	return out
}
