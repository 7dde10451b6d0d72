package xmlsrc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/internal/textfile"
)

// NewDocument returns an empty document that writes line ends and tabs in
// values so that they read back.
func NewDocument() *etree.Document {
	doc := etree.NewDocument()
	doc.WriteSettings.CanonicalAttrVal = true
	doc.WriteSettings.CanonicalText = true
	return doc
}

// Name spells a name for etree, which would write any name as it is.
func Name(name string) string { return EncodeName(name, textfile.Form{}) }

// Serialize returns an element as the text of a file. It refuses characters
// that etree would silently replace.
func Serialize(e *etree.Element) (string, error) {
	if e == nil {
		return "", errors.New("the element is nil")
	}
	if err := storableTree(e); err != nil {
		return "", err
	}
	var b strings.Builder
	if e.Tag == "" { // a document's own element: its children are the prolog and the root
		for _, child := range e.Child {
			if p, ok := child.(*etree.ProcInst); !ok || p.Target != "xml" {
				child.WriteTo(&b, &NewDocument().WriteSettings)
			}
		}
	} else {
		e.WriteTo(&b, &NewDocument().WriteSettings)
	}
	return b.String(), nil
}

func storableTree(e *etree.Element) error {
	for _, a := range e.Attr {
		if err := Storable(a.Value); err != nil {
			return fmt.Errorf("attribute %q of %s: %w", a.FullKey(), tag(e.FullTag()), err)
		}
	}
	for _, child := range e.Child {
		switch c := child.(type) {
		case *etree.Element:
			if err := storableTree(c); err != nil {
				return err
			}
		case *etree.CharData:
			if err := Storable(c.Data); err != nil {
				return fmt.Errorf("text of %s: %w", tag(e.FullTag()), err)
			}
		}
	}
	return nil
}

// Finish returns a document that was built afresh as an indented file.
func Finish(doc *etree.Document) (string, error) {
	if err := storableTree(&doc.Element); err != nil {
		return "", err
	}
	escapeUndeclaredPrefixes(&doc.Element, nil)
	doc.IndentWithSettings(&etree.IndentSettings{UseTabs: true, PreserveLeafWhitespace: true})
	return doc.WriteToString()
}

// ToDocument builds a well-formed file in etree. Going by our scanner keeps what
// etree's reader would refuse, such as a bare ampersand.
func ToDocument(f *textfile.File) (*etree.Document, error) {
	doc := NewDocument()
	s, at, end := NewScanner(f, nil), &doc.Element, 0
	s.MaxDepth = len(f.Text)
	for token := s.Next(); token != Done; token = s.Next() {
		if s.Start > end {
			at.CreateText(lineEnds.Replace(f.Text[end:s.Start]))
		}
		raw := lineEnds.Replace(f.Text[s.Start:s.End])
		switch end = s.End; token {
		case Open:
			at = at.CreateElement(s.Name)
			copyAttrs(at, f.Text, s.Attrs)
		case Close:
			at = at.Parent()
		case Text:
			at.CreateText(Unescape(raw))
		case CDATA:
			at.CreateCData(raw[len("<![CDATA[") : len(raw)-len("]]>")])
		case Comment:
			at.CreateComment(raw[len("<!--") : len(raw)-len("-->")])
		default:
			addMarkup(at, raw)
		}
	}
	return doc, s.Err()
}

// copyAttrs gives a repeated attribute its first place and its last value.
func copyAttrs(e *etree.Element, src string, attrs []Attr) {
	places := make(map[string]int, len(attrs))
	for _, a := range attrs {
		name := src[a.Start:a.NameEnd]
		if i, repeated := places[name]; repeated {
			e.Attr[i].Value = a.Value(src)
		} else {
			places[name] = len(e.Attr)
			AppendAttr(e, name, a.Value(src))
		}
	}
}

// AppendAttr adds an attribute that e lacks. CreateAttr alone would search
// those before it, at a cost that is the square of their number.
func AppendAttr(e *etree.Element, name, value string) {
	before := e.Attr
	e.Attr = nil
	created := *e.CreateAttr(name, value)
	e.Attr = before
	e.Attr = append(e.Attr, created)
}

// addMarkup leaves out the declaration, whose encoding no longer holds.
func addMarkup(parent *etree.Element, raw string) {
	if raw[1] == '!' {
		parent.CreateDirective(raw[2 : len(raw)-1])
	} else if end := skipName(raw, 2); !strings.EqualFold(raw[2:end], "xml") {
		parent.CreateProcInst(raw[2:end], strings.TrimSpace(raw[end:len(raw)-2]))
	}
}
