package datatree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// Error is a fault at an offset of a file.
type Error struct {
	Offset  int
	Code    diag.Code
	Message string
}

func (e *Error) Error() string { return e.Message }

// Malformed returns a syntax error.
func Malformed(offset int, format string, args ...any) error {
	return &Error{offset, diag.Syntax, fmt.Sprintf(format, args...)}
}

// TooDeep returns the error for maps and lists that nest beyond a limit.
func TooDeep(offset, limit int) error {
	return &Error{offset, diag.Limit, fmt.Sprintf("maps and lists nest deeper than the limit of %d", limit)}
}

var typedNumber = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$`)

// ParseJSON reads JSON as people type it: with comments, trailing commas, single
// quotes and numbers such as .5. Its error is an [*Error].
func ParseJSON(text string, maxDepth int) (*File, error) {
	f := &File{Text: text}
	masked, fault := f.mask(maxDepth)
	value, err := hujson.Parse(masked)
	// What the mask stopped at is to blame, unless something before it is wrong.
	if err != nil && (fault == nil || !errors.Is(err, io.ErrUnexpectedEOF)) {
		return nil, f.explain(masked, err)
	} else if fault != nil {
		return nil, fault
	}
	f.Root, err = f.node(&value)
	return f, err
}

// mask returns a text with the same offsets for hujson, which has no limit on
// depth, takes only standard literals, and ends a comment only at a line feed.
// At a fault the text stops.
func (f *File) mask(maxDepth int) ([]byte, error) {
	masked, depth := []byte(f.Text), 0
	fill := func(s Span, c byte) {
		for i := s.Start; i < s.End; i++ {
			masked[i] = c
		}
	}
	for t := range tokens(f.Text) {
		switch word := f.Text[t.Start:t.End]; t.kind {
		case '{', '[':
			if depth++; depth > maxDepth {
				return masked[:t.Start], TooDeep(t.Start, maxDepth)
			}
		case '}', ']':
			depth--
		case commentToken:
			f.Comments = append(f.Comments, t.Span)
			fill(t.Span, ' ')
		case stringToken:
			fill(t.Span, 'x')
			masked[t.Start], masked[t.End-1] = '"', '"'
		case openToken:
			if word[0] == '/' {
				return masked[:t.Start], Malformed(t.Start, `this comment is never closed with "*/"`)
			}
			return masked[:t.Start], Malformed(t.Start, `this string is not closed on its line; write a line end in it as \n`)
		case wordToken:
			if lower := strings.ToLower(word); lower != "true" && lower != "false" && lower != "null" && !typedNumber.MatchString(word) {
				return masked[:t.Start], Malformed(t.Start, `found %s, but in JSON a key or a text goes in straight quotes (")`, report.Quote(word))
			}
			fill(t.Span, '1')
		}
	}
	return masked, nil
}

var (
	hujsonError = regexp.MustCompile(`^hujson: line (\d+), column (\d+): (?:invalid character '.+?' )?(.*)`)
	expected    = map[string]string{
		"at start of value":                         "a value",
		"at start of object name":                   "a key in quotes",
		"after object name":                         `":" after the key`,
		"after object value (expecting ',' or '}')": `"," or "}"`,
		"after array value (expecting ',' or ']')":  `"," or "]"`,
		"after top-level value":                     "the end of the file",
	}
)

// explain restates an error of hujson, which has its place only in its words.
func (f *File) explain(masked []byte, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return f.cutShort()
	}
	m := hujsonError.FindStringSubmatch(err.Error())
	if m == nil {
		return Malformed(0, "%v", err)
	}
	line, _ := strconv.Atoi(m[1])
	column, _ := strconv.Atoi(m[2])
	at := 0
	for ; line > 1 && at < len(masked); at++ {
		if masked[at] == '\n' {
			line--
		}
	}
	at = min(at+column-1, len(f.Text))
	if m[3] == "at start of value" && at < len(f.Text) && f.Text[at] == ',' {
		return Malformed(at, "a value is missing before this comma")
	}
	for t := range tokens(f.Text[at:]) {
		if want := expected[m[3]]; want != "" {
			return Malformed(at, "expected %s, found %s", want, report.Quote(strings.Trim(f.Text[at:at+t.End], `"`)))
		}
		break
	}
	return Malformed(at, "%s", m[3])
}

// cutShort blames the innermost bracket that is still open.
func (f *File) cutShort() error {
	var open []int
	for t := range tokens(f.Text) {
		if t.kind == '{' || t.kind == '[' {
			open = append(open, t.Start)
		} else if (t.kind == '}' || t.kind == ']') && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return Malformed(0, "the file holds no object")
	}
	at := open[len(open)-1]
	return Malformed(at, "the file ends before this %q is closed", f.Text[at:at+1])
}

func (f *File) node(v *hujson.Value) (*Node, error) {
	n := &Node{Span: Span{v.StartOffset, v.EndOffset}}
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.Kind, n.Style, n.Items = Map, Flow, make([]Item, 0, len(value.Members))
		for i := range value.Members {
			key, err := f.node(&value.Members[i].Name)
			if err != nil {
				return nil, err
			}
			member, err := f.node(&value.Members[i].Value)
			if err != nil {
				return nil, err
			}
			n.Add(key.Start, key, member)
		}
	case *hujson.Array:
		n.Kind, n.Style, n.Items = List, Flow, make([]Item, 0, len(value.Elements))
		for i := range value.Elements {
			element, err := f.node(&value.Elements[i])
			if err != nil {
				return nil, err
			}
			n.Add(element.Start, nil, element)
		}
	default:
		return n, f.literal(n)
	}
	return n, nil
}

func (f *File) literal(n *Node) error {
	switch n.Text = f.Text[n.Start:n.End]; {
	case n.Text[0] == '"':
		n.Style = DoubleQuoted
	case n.Text[0] == '\'':
		n.Style = SingleQuoted
	case strings.EqualFold(n.Text, "null"):
		n.Kind = Null
		return nil
	default:
		return nil
	}
	var err error
	if n.Text = n.Text[1 : len(n.Text)-1]; strings.Contains(n.Text, `\`) {
		n.Text, err = unescape(n.Text, n.Start+1)
	}
	return err
}

// escapes matches a run of good escapes, or else a backslash.
var escapes = regexp.MustCompile(`(?:\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})+|\\'?`)

func unescape(text string, offset int) (string, error) {
	var b strings.Builder
	end := 0
	for _, m := range escapes.FindAllStringIndex(text, -1) {
		run, plain := text[m[0]:m[1]], "'"
		if run != `\'` && json.Unmarshal([]byte(`"`+run+`"`), &plain) != nil {
			return "", Malformed(offset+m[0], `this backslash starts no escape; write it twice, or in a path write "/"`)
		}
		if strings.Count(plain, "\ufffd") > strings.Count(strings.ToLower(run), `\ufffd`) {
			return "", Malformed(offset+m[0], "an escape here stands for half a character")
		}
		b.WriteString(text[end:m[0]] + plain)
		end = m[1]
	}
	return b.String() + text[end:], nil
}
