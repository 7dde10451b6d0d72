package tiled

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/propbag/propbag/internal/datatree"
)

// jsonLayout spells new values in a file's manner: Tiled's own, evenly indented, or on one line.
type jsonLayout struct {
	// ofTiled is true of a file that starts as those from Tiled do.
	ofTiled bool
	// step is one level of indentation, and space what follows a colon.
	newline, step, space string
	// gap follows the comma between two objects of a list. Some versions of Tiled have a space there.
	gap string
}

// jsonPlace is where a value stands: the indentation of its key, or of itself in a list.
type jsonPlace struct {
	indent string
	inList bool
	// inline is true where items share a line.
	inline bool
}

func layoutOf(f *datatree.File) jsonLayout {
	l := jsonLayout{newline: datatree.Newline(f.Text), step: " "}
	if len(f.Root.Items) == 0 {
		return l
	}
	first := f.Root.Items[0]
	lead := f.Text[f.Root.Start+1 : first.Start]
	if first.Value.Start > first.Key.End+1 && f.Text[first.Key.End+1] == ' ' {
		l.space = " "
	}
	if indent, broken := lastIndent(lead); broken {
		l.step = indent
	}
	l.ofTiled = lead == " " && l.space == ""
	if l.ofTiled && (strings.Contains(f.Text, "}, "+l.newline) || !strings.Contains(f.Text, "},"+l.newline+"  ")) {
		l.gap = " "
	}
	return l
}

// lastIndent returns the space that starts a text's last line, and whether it has a line end.
func lastIndent(text string) (string, bool) {
	end := strings.LastIndexAny(text, "\r\n")
	line := text[end+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))], end >= 0
}

// inside returns the place of a new collection's items, and what goes before the first
// and after the last.
func (l jsonLayout) inside(kind datatree.Kind, at jsonPlace) (inner jsonPlace, head, foot string) {
	inner = jsonPlace{inList: kind == datatree.List, inline: at.inline}
	switch {
	case at.inline:
		return inner, "", ""
	case !l.ofTiled:
		inner.indent = at.indent + l.step
		return inner, l.newline + inner.indent, l.newline + at.indent
	case inner.inList:
		inner.indent = at.indent + strings.Repeat(" ", 7)
		return inner, l.newline + inner.indent, ""
	}
	brace := l.braceIndent(at)
	inner.indent = brace + " "
	return inner, l.newline + inner.indent, l.newline + brace
}

// braceIndent returns the indentation of an object's braces, which Tiled puts on lines of their own.
func (l jsonLayout) braceIndent(at jsonPlace) string {
	if at.inList {
		return at.indent
	}
	return at.indent + "   "
}

// separator returns what goes between two items.
func (l jsonLayout) separator(at jsonPlace) string {
	switch {
	case at.inline:
		return "," + l.space
	case at.inList:
		return "," + l.gap + l.newline + at.indent
	}
	return "," + l.newline + at.indent
}

// colon returns what goes between a key and its new value.
func (l jsonLayout) colon(value *jsonDraft, at jsonPlace) string {
	if l.ofTiled && !at.inline && value.kind == datatree.Map {
		return ":" + l.newline + l.braceIndent(at)
	}
	return ":" + l.space
}

// quote escapes as Tiled does in its own files, and elsewhere only what must be.
func (l jsonLayout) quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			b.WriteString(`\` + `"\nrt`[i:i+1])
		case r == '/' && l.ofTiled:
			b.WriteString(`\/`)
		case r < ' ', r > '~' && l.ofTiled:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
