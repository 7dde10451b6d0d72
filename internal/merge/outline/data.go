package outline

import (
	"errors"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
)

// DataDialect says what the maps, lists and scalars of a JSON or YAML file mean.
//
// It is called for each in the file's order. The node has its Parent and its Text. An
// entry of a map is keyed by its key in lower case, and an item of a list is an object
// whose class is the list's key. A keyed map or list is optional, and null is implied.
//
// If it returns true the node is one value, and gets its Value from [ValueOf] unless it has
// been given one. A list without maps in it always is.
type DataDialect func(n *merge.Node, v *datatree.Node) (isValue bool)

// ParseData calls a parser, and gives its error a place in the file.
func ParseData(text string, c merge.Context, parse func(string) (*datatree.File, error)) (*datatree.File, error) {
	file, err := parse(text)
	if e, ok := errors.AsType[*datatree.Error](err); ok {
		return nil, report.Errorf(textfile.New(c.Name, text).Position(e.Offset), e.Code, "%s", e.Message)
	}
	return file, err
}

// Data takes a file apart.
func Data(file *datatree.File, dialect DataDialect) (*merge.Outline, error) {
	r, text := &dataReader{File: file, dialect: dialect}, file.Text
	top := &merge.Node{Text: text, Frame: new(merge.Frame)}
	start, end := r.startOf(file.Root), r.endOf(file.Root)
	root := &merge.Node{Key: RootKey, Offset: start}
	adopt(top, root, text, r.between(top, 0, start))
	root.Indent = r.indentAt(root, file.Root.Style == datatree.Block)
	r.read(root, file.Root, end)
	root.Marks &^= merge.Optional
	top.Frame.EndGap = addBlanks(top, text, r.between(top, end, len(text)), len(text))
	if r.isOdd {
		return nil, errors.New("its layout is too unusual")
	}
	return &merge.Outline{File: top, Syntax: dataSyntax{}}, nil
}

// ValueOf spells a value without its layout.
func ValueOf(v *datatree.Node) string {
	if v.Kind == datatree.Scalar || v.Kind == datatree.Null {
		return v.Text
	}
	var words []string
	for _, it := range v.All() {
		word := ValueOf(it.Value)
		if it.Value.Kind == datatree.Scalar && (word == "" || strings.ContainsAny(word, `,:[]{}" `)) {
			word = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
		}
		if it.Key != nil {
			word = it.Key.Text + ": " + word
		}
		words = append(words, word)
	}
	if v.Kind == datatree.Map {
		slices.Sort(words)
		return "{" + strings.Join(words, ", ") + "}"
	}
	return "[" + strings.Join(words, ", ") + "]"
}

// Member returns the value of a map's key in any letter case, or nil. The map may be nil.
func Member(v *datatree.Node, key string) *datatree.Node {
	if v == nil {
		return nil
	}
	for _, it := range slices.Backward(v.Items) {
		if it.Key != nil && names.Alike(it.Key.Text, key) {
			return it.Value
		}
	}
	return nil
}

// MemberText returns the text of a [Member], or "".
func MemberText(v *datatree.Node, key string) string {
	if member := Member(v, key); member != nil && member.Kind == datatree.Scalar {
		return member.Text
	}
	return ""
}

type dataReader struct {
	*datatree.File
	dialect DataDialect
	// isOdd is true if something stands between nodes that is neither space nor a comment.
	isOdd bool
}

func isBlock(v *datatree.Node) bool {
	return v.Style == datatree.Block && v.Target == nil && v.Kind != datatree.Scalar
}

// startOf returns where a value starts, after the comments above a block's first item.
func (r *dataReader) startOf(v *datatree.Node) int {
	if isBlock(v) && len(v.Items) > 0 {
		return v.Items[0].Start
	}
	return v.Start
}

func (r *dataReader) endOf(v *datatree.Node) int {
	return len(strings.TrimRight(r.Text[:v.End], whiteSpace))
}

// indentAt returns a node's column in a block, and otherwise the indentation of its line.
func (r *dataReader) indentAt(n *merge.Node, inBlock bool) string {
	if inBlock {
		return strings.Repeat(" ", datatree.Column(r.Text, n.Offset))
	}
	before := n.Parent.Indent
	if count := len(n.Parent.Children); count > 1 {
		before = n.Parent.Children[count-2].Indent
	}
	return indentAfter(n.Gap, before)
}

// between adds the comments in a range to a node, and returns where the last ends. Outside
// the root, lines such as "---" count as comments.
func (r *dataReader) between(parent *merge.Node, from, to int) int {
	for {
		start := to - len(strings.TrimLeft(r.Text[from:max(from, to)], whiteSpace))
		if start >= to {
			return from
		}
		end := min(datatree.LineEnd(r.Text, start), to)
		if found := r.CommentsIn(start, start+1); len(found) > 0 {
			end = min(found[0].End, to)
		} else if parent.Parent != nil {
			r.isOdd = true
		}
		n := comment(r.Text, start, len(strings.TrimRight(r.Text[:end], whiteSpace)))
		adopt(parent, n, r.Text, from)
		n.Indent = indentAfter(n.Gap, parent.Indent)
		from = start + len(n.Text)
	}
}

// read fills in a node that has its Offset, and ends with or after a value.
func (r *dataReader) read(n *merge.Node, v *datatree.Node, end int) {
	n.Text = r.Text[n.Offset:max(end, n.Offset)]
	hasMaps := slices.ContainsFunc(v.Items, func(it datatree.Item) bool { return it.Value.Kind == datatree.Map })
	isCollection := v.Target == nil && (v.Kind == datatree.Map || v.Kind == datatree.List && (hasMaps || v.Empty()))
	if isCollection && !isBlock(v) && !strings.ContainsAny(r.Text[v.Start:v.Start+1], "[{") {
		isCollection = false // a single pair in a list has no braces
	}
	switch {
	case v.Kind == datatree.Null, v.Kind == datatree.Scalar && v.Start == v.End && n.Key == "children":
		n.Marks |= merge.Implied
	case isCollection && n.Role == merge.Keyed:
		n.Marks |= merge.Optional
	}
	if isValue := r.dialect(n, v); isCollection && !isValue {
		r.collection(n, v, end)
		return
	}
	n.Marks &^= merge.Optional
	if n.Value == "" {
		n.Value = r.valueOf(n, v)
	}
}

// valueOf includes what a merge must not drop unnoticed: comments, an anchor and an alias.
func (r *dataReader) valueOf(n *merge.Node, v *datatree.Node) string {
	if v.Target != nil {
		return r.Text[v.Start:v.End]
	}
	value := ValueOf(v)
	if v.Anchored {
		value = strings.TrimSpace(r.Text[n.Offset:max(v.Start, n.Offset)]) + " " + value
	}
	for _, c := range r.CommentsIn(n.Offset, n.Offset+len(n.Text)) {
		value += " " + r.Text[c.Start:c.End]
	}
	return value
}

func (r *dataReader) collection(n *merge.Node, v *datatree.Node, end int) {
	frame := &merge.Frame{Block: isBlock(v), List: v.Kind == datatree.List}
	at, last := v.Start+len("["), v.End-len("]")
	if frame.Block {
		at, last = r.blockStart(n, v), end
	}
	n.Frame, frame.Open = frame, r.Text[n.Offset:at]
	for _, it := range v.Items {
		at = r.item(n, it, at, last)
	}
	at = r.between(n, at, last)
	frame.EndGap, frame.Close = addBlanks(n, r.Text, min(at, last), last), r.Text[last:end]
}

// blockStart returns the end of the key, anchor and tag before a block's first comment or item.
func (r *dataReader) blockStart(n *merge.Node, v *datatree.Node) int {
	first := r.startOf(v)
	for _, c := range slices.Backward(r.CommentsIn(n.Offset, first)) {
		if strings.Trim(r.Text[c.End:first], whiteSpace) == "" {
			first = c.Start
		}
	}
	return n.Offset + len(strings.TrimRight(r.Text[n.Offset:first], whiteSpace))
}

// item adds an entry or an item that follows an offset, and returns where it ends.
func (r *dataReader) item(parent *merge.Node, it datatree.Item, at, last int) int {
	frame := parent.Frame
	n := &merge.Node{Role: merge.Object, Key: parent.Key, Offset: it.Start}
	if it.Key != nil {
		n.Role, n.Key, n.Name = merge.Keyed, names.Fold(it.Key.Text), it.Key.Text
	}
	adopt(parent, n, r.Text, r.between(parent, at, it.Start))
	end := max(r.endOf(it.Value), it.Start)
	if frame.Block && frame.List {
		dash := "-"
		if rest := strings.TrimLeft(r.Text[it.Start+1:max(end, it.Start+1)], " \t"); rest != "" && !strings.ContainsAny(rest[:1], "\r\n") {
			dash = r.Text[it.Start : end-len(rest)]
		}
		n.Punctuation, n.Offset = &merge.Punctuation{Dash: dash}, it.Start+len(dash)
	}
	n.Indent = r.indentAt(n, frame.Block)
	next := max(end, n.Offset)
	if !frame.Block {
		end, next = r.comma(n, end, last)
		frame.TrailingComma = next > end
	}
	r.read(n, it.Value, end)
	return next
}

var plainComma = &merge.Punctuation{Comma: ","}

// comma finds the comma after an item. It returns the item's end, which takes in any comments
// before the comma, and the comma's end.
func (r *dataReader) comma(n *merge.Node, end, last int) (itemEnd, commaEnd int) {
	for at := end; at < last; {
		next := last - len(strings.TrimLeft(r.Text[at:last], whiteSpace))
		if next < last && r.Text[next] == ',' {
			n.Punctuation = plainComma
			if next > at {
				n.Punctuation = &merge.Punctuation{Comma: r.Text[at : next+1]}
			}
			return at, next + 1
		}
		found := r.CommentsIn(next, next+1)
		if len(found) == 0 {
			break
		}
		at = found[0].End
	}
	return end, end
}

// dataSyntax writes maps and lists.
type dataSyntax struct{}

func (dataSyntax) Join(frame merge.Frame, parts []merge.Part, indent string) string {
	isItem := func(p merge.Part) bool { return p.Node.Role != merge.Comment && p.Node.Role != merge.Blank }
	lastItem := len(parts) - 1
	for lastItem >= 0 && !isItem(parts[lastItem]) {
		lastItem--
	}
	out := joiner(frame, parts)
	out.WriteString(frame.Open)
	if frame.Block && lastItem < 0 {
		out.WriteString(emptyBlock(frame))
	}
	inComment := false
	writeGap := func(gap string) {
		if inComment && !strings.ContainsAny(gap, "\r\n") {
			gap = "\n" + indent + "  "
		}
		out.WriteString(gap)
	}
	for i, p := range parts {
		if p.Node.Role == merge.Blank {
			out.WriteString(p.Gap + p.Text)
			continue
		}
		writeGap(p.Gap)
		out.WriteString(merge.DashOf(p.Node, frame))
		out.WriteString(p.Text)
		if isItem(p) && !frame.Block {
			out.WriteString(commaAfter(p.Node, i < lastItem || frame.TrailingComma))
		}
		inComment = p.Node.Role == merge.Comment && !strings.HasPrefix(p.Text, "/*")
	}
	inComment = inComment && frame.Close != ""
	writeGap(frame.EndGap)
	out.WriteString(frame.Close)
	return out.String()
}

// emptyBlock spells a block that has lost its items, which would otherwise read as no value.
func emptyBlock(frame merge.Frame) string {
	brackets := "{}"
	if frame.List {
		brackets = "[]"
	}
	if frame.Open == "" {
		return brackets
	}
	return " " + brackets
}

func commaAfter(n *merge.Node, isNeeded bool) string {
	space := ""
	if n.Punctuation != nil {
		space = strings.TrimSuffix(n.Punctuation.Comma, ",")
	}
	if isNeeded {
		return space + ","
	}
	return space
}

func (dataSyntax) Reindent(n *merge.Node, text, indent string) string {
	if n.Indent == indent || n.Role == merge.Blank || !strings.Contains(text, "\n") {
		return text
	}
	return shiftLines(text, n.Indent, indent)
}
