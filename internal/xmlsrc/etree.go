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
	doc.IndentWithSettings(&etree.IndentSettings{UseTabs: true, PreserveLeafWhitespace: true})
	return doc.WriteToString()
}
