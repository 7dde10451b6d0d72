package xmlsrc

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
)

// Name returns the attribute's name, with escapes undone.
func (a Attr) Name(src string) string { return DecodeName(src[a.Start:a.NameEnd]) }

// Value returns the attribute's text.
func (a Attr) Value(src string) string {
	if a.Plain {
		return src[a.ValueStart:a.ValueEnd]
	}
	return Unescape(src[a.ValueStart:a.ValueEnd])
}

// FindAttr returns the last attribute of that name, or else the last of that
// name in another letter case.
func FindAttr(src string, attrs []Attr, name string) (found Attr, ok bool) {
	for i := len(attrs) - 1; i >= 0; i-- {
		spelled := attrs[i].Name(src)
		if spelled == name {
			return attrs[i], true
		}
		if !ok && strings.EqualFold(spelled, name) {
			found, ok = attrs[i], true
		}
	}
	return found, ok
}

// Element is an element with its spans.
type Element struct {
	File  *textfile.File
	Name  string // with escapes undone
	Attrs []Attr
	// Start to OpenEnd is the start tag, and CloseStart to End the end tag. The
	// latter is empty where the element closes itself.
	Start, OpenEnd, CloseStart, End int
	Children                        []*Element
	// Text is the element's own character data. It is trimmed where the element
	// has children, whose layout it would otherwise include.
	Text string
	// Before holds the comments ahead of the element and the one that ends its
	// line, and After those ahead of
	// its end tag. The root's After includes those that follow it.
	Before, After []string
	// Under is the element of another file whose settings this one changes, or nil.
	Under *Element
}

// Parse reads a whole file into a tree. Warnings may be nil.
func Parse(f *textfile.File, maxDepth int, warnings *report.Collector) (*Element, error) {
	s := NewScanner(f, warnings)
	s.MaxDepth = maxDepth
	root := s.tree(maxDepth)
	if s.err != nil {
		return nil, s.err
	}
	return root, nil
}

// ParseBytes decodes and parses a small file under the default limits. It
// returns nil if the file is malformed.
func ParseBytes(name string, data []byte, problems *report.Collector) *Element {
	f, err := textfile.Decode(name, string(data), textfile.DefaultLimit)
	var root *Element
	if err == nil {
		problems.Add(f.Warnings...)
		err = admitSmall(f)
	}
	if err == nil {
		root, err = Parse(f, DefaultDepth, problems)
	}
	if err != nil {
		problems.AddError(name, err)
	}
	return root
}

// mostElements bounds a class or templates file as the default limit on objects does a level.
const mostElements = 5_000_000

func admitSmall(f *textfile.File) error {
	if at, found := Beyond(f, mostElements, DefaultDepth, func(string, int) bool { return true }); found {
		return report.Errorf(f.Position(at), diag.Limit, "the file has more than the limit of %d elements", mostElements)
	}
	return nil
}

// ElementAt reads the element at an offset of a well-formed file, with so many
// generations of descendants.
func ElementAt(f *textfile.File, start, generations int) *Element {
	s := NewScanner(f, nil)
	s.Seek(start)
	return s.tree(generations + 1)
}

// TagAt reads only the start tag at an offset of a well-formed file. The
// element's Attrs are valid until the scanner's next use.
func (s *Scanner) TagAt(start int) Element {
	s.Seek(start)
	s.Next()
	return Element{File: s.file, Name: DecodeName(s.Name), Attrs: s.Attrs, Start: s.Start, OpenEnd: s.End}
}

func (s *Scanner) tree(depth int) *Element {
	type frame struct {
		*Element
		text characterData
	}
	var (
		root     *Element
		stack    []frame
		comments []string
		lastOpen int
		lastEnd  = s.End
		closed   *Element // the element that ended last
	)
	for token := s.Next(); token != Done; token = s.Next() {
		inner := s.Depth()
		gap := s.src[lastEnd:s.Start]
		lastEnd = s.End
		switch token {
		case Open:
			lastOpen = s.Start
		case Close:
			inner++
		default:
		}
		if inner > depth {
			if token == Open && len(stack) > 0 {
				stack[len(stack)-1].text.interrupt()
			}
			continue
		}
		if len(stack) > 0 {
			stack[len(stack)-1].text.addSpace(gap)
		}
		raw := s.src[s.Start:s.End]
		switch token {
		case Open:
			e := &Element{File: s.file, Name: DecodeName(s.Name), Attrs: append([]Attr(nil), s.Attrs...), Start: s.Start, OpenEnd: s.End}
			e.Before, comments = comments, nil
			if root == nil {
				root = e
			} else {
				parent := &stack[len(stack)-1]
				parent.text.interrupt()
				parent.Children = append(parent.Children, e)
			}
			stack = append(stack, frame{Element: e})
		case Close:
			top := stack[len(stack)-1]
			top.CloseStart, top.End, top.Text = s.Start, s.End, strings.Join(top.text.pieces, "")
			if lastOpen > top.Start {
				top.Text = strings.TrimSpace(top.Text)
			}
			top.After, comments, closed = comments, nil, top.Element
			stack = stack[:len(stack)-1]
		case Text:
			stack[len(stack)-1].text.add(Unescape(raw))
		case CDATA:
			stack[len(stack)-1].text.add(cdataText(raw))
		case Comment:
			text := lineEnds.Replace(raw[4 : len(raw)-3])
			if closed != nil && closed.endsLineWith(s.Start, s.End) {
				closed.Before, closed = append(closed.Before, text), nil
			} else {
				comments = append(comments, text)
			}
		default:
		}
	}
	if root != nil {
		root.After = append(root.After, comments...)
	}
	return root
}

// endsLineWith reports whether only a span follows the element on its line.
func (e *Element) endsLineWith(start, end int) bool {
	src := e.File.Text
	rest := strings.TrimLeft(src[end:], " \t")
	return spaceBefore(src, start) == e.End && !strings.ContainsAny(src[e.End:start], "\r\n") && strings.IndexAny(rest[:min(len(rest), 1)], "\r\n") == 0
}

// WholeText is Text with the white space at its ends, which is otherwise taken for layout
// where it stands alone or beside a comment or a CDATA section.
func (e *Element) WholeText() string {
	s := NewScanner(e.File, nil)
	s.Seek(e.Start)
	s.Next()
	var text strings.Builder
	for end := e.OpenEnd; end < e.CloseStart; end = s.End {
		token := s.Next()
		if token == Done {
			break
		}
		text.WriteString(lineEnds.Replace(s.src[end:s.Start]))
		switch raw := s.src[s.Start:s.End]; token {
		case Text:
			text.WriteString(Unescape(raw))
		case CDATA:
			text.WriteString(cdataText(raw))
		default:
		}
	}
	return text.String()
}

func cdataText(section string) string {
	return lineEnds.Replace(section[len("<![CDATA[") : len(section)-len("]]>")])
}

// Is reports whether the element has that name, in any letter case.
func (e *Element) Is(name string) bool { return names.Alike(e.Name, name) }

// Want is [Element.Is], with a warning that any other element is ignored.
func (e *Element) Want(name string, problems *report.Collector) bool {
	if !e.Is(name) {
		problems.Addf(e.Pos(), diag.Warning, diag.Unused, "element %s is ignored; <%s> is expected here", report.Quote(e.Name), name)
	}
	return e.Is(name)
}

// WantEmpty warns that the element's children and text are ignored.
func (e *Element) WantEmpty(problems *report.Collector) {
	for _, child := range e.Children {
		problems.Addf(child.Pos(), diag.Warning, diag.Unused, "element %s is ignored; %s holds only attributes", report.Quote(child.Name), tag(e.Name))
	}
	if text := strings.TrimSpace(e.Text); text != "" {
		problems.Addf(e.Pos(), diag.Warning, diag.Unused, "the text %s is ignored; %s holds only attributes", report.Quote(text), tag(e.Name))
	}
}

// Attr returns an attribute's text, as [FindAttr] finds it.
func (e *Element) Attr(name string) (string, bool) {
	a, ok := FindAttr(e.File.Text, e.Attrs, name)
	if !ok && e.Under != nil {
		return e.Under.Attr(name)
	}
	return a.Value(e.File.Text), ok
}

// Pos returns the place of the element's start tag.
func (e *Element) Pos() diag.Position { return e.File.Position(e.Start) }

// Setting is an attribute as text.
type Setting struct {
	Name, Value string
	Pos         diag.Position
}

// Settings returns the attributes in order. A repeated one is a warning: it
// keeps its first place and takes its last value.
func (e *Element) Settings(problems *report.Collector) []Setting {
	list := make([]Setting, 0, len(e.Attrs))
	if e.Under != nil {
		list = slices.DeleteFunc(e.Under.Settings(problems), func(s Setting) bool {
			_, changed := FindAttr(e.File.Text, e.Attrs, s.Name)
			return changed
		})
	}
	seen := make(map[string]int, len(e.Attrs))
	for _, a := range e.Attrs {
		s := Setting{a.Name(e.File.Text), a.Value(e.File.Text), e.File.Position(a.Start)}
		if i, repeated := seen[s.Name]; repeated {
			problems.Addf(s.Pos, diag.Warning, diag.Repeated, "attribute %s is repeated; the last one wins", report.Quote(s.Name))
			list[i] = s
			continue
		}
		seen[s.Name] = len(list)
		list = append(list, s)
	}
	return list
}

// Spelling returns the element's name as the file has it.
func (e *Element) Spelling() string { return e.File.Text[e.Start+1 : skipName(e.File.Text, e.Start+1)] }
