package xmlsrc

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/textfile"
)

func TestANewDocumentHasOnlyDeclaredPrefixes(t *testing.T) {
	doc := NewDocument()
	root := doc.CreateElement(Name("ui:panel"))
	AppendAttr(root, Name("ui:size"), "1")
	AppendAttr(root, Name("xml:lang"), "en")
	inner := root.CreateElement(Name("ui:label"))
	AppendAttr(inner, Name("xmlns:ui"), "urn:ui")
	AppendAttr(inner.CreateElement("b"), Name("ui:size"), "2")
	root.CreateElement(Name("ui:label"))
	text, err := Finish(doc)
	const want = `<ui_x003A_panel ui_x003A_size="1" xml:lang="en"> <ui:label xmlns:ui="urn:ui"> <b ui:size="2"/> </ui:label> <ui_x003A_label/> </ui_x003A_panel>`
	if got := strings.Join(strings.Fields(text), " "); got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestANameInAFileKeepsOnlyADeclaredPrefix(t *testing.T) {
	f := textfile.New("f", `<a xmlns:xsi="urn:x"/>`)
	for name, want := range map[string]string{
		"xsi:nil": "xsi:nil", "xml:lang": "xml:lang", "ui:size": "ui_x003A_size", "xsi:1": "xsi_x003A_1",
		"a:b:c": "a_x003A_b_x003A_c", "_x0041:b": "_x005F_x0041_x003A_b",
	} {
		got := EncodeNameIn(f, name)
		if got != want {
			t.Errorf("%s is written %s, want %s", name, got, want)
		}
		if back := DecodeName(got); back != name {
			t.Errorf("%s reads back as %s", name, back)
		}
	}
}
