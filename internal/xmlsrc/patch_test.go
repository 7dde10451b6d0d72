package xmlsrc

import (
	"strings"
	"testing"

	"github.com/beevik/etree"
	"pgregory.net/rapid"

	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
)

func TestPatchesTouchOnlyTheirOwnBytes(t *testing.T) {
	set := func(e *Element) splice.Patch { return e.SetValue(e.Attrs[0], `"it's" <&>`) }
	add := func(e *Element) splice.Patch { return e.AddAttr("n", "v") }
	drop := func(e *Element) splice.Patch { return e.DeleteAttr(e.Attrs[0]) }
	remove := func(e *Element) splice.Patch { return e.Children[0].Delete() }
	for _, c := range []struct {
		patch     func(*Element) splice.Patch
		src, want string
	}{
		{set, `<a  x="1" />`, `<a  x="&quot;it's&quot; &lt;&amp;>" />`},
		{set, `<a x = '1'/>`, `<a x = '"it&apos;s" &lt;&amp;>'/>`},
		{add, `<a />`, `<a n="v" />`},
		{add, `<a x = '1'></a>`, `<a x = '1' n = 'v'></a>`},
		{add, "<a\r\n\tx=\"1\"\r\n/>", "<a\r\n\tx=\"1\"\r\n\tn=\"v\"\r\n/>"},
		{drop, `<a x="1"  y="2"/>`, `<a  y="2"/>`},
		{remove, "<a>\r\n\t<b>\r\n\t</b>\r\n\t<c/>\r\n</a>", "<a>\r\n\t<c/>\r\n</a>"},
		{remove, "<a>\n\t<!-- above -->\n\t<b/> <!-- beside -->\n</a>", "<a>\n\t<!-- above -->\n\t<!-- beside -->\n</a>"},
		{remove, "<a><b/><c/></a>", "<a><c/></a>"},
	} {
		if got := splice.Apply(c.src, []splice.Patch{c.patch(parse(t, c.src))}).String(); got != c.want {
			t.Errorf("%q: got %q, want %q", c.src, got, c.want)
		}
	}
}

func TestStyleFollowsTheNeighbours(t *testing.T) {
	root := parse(t, "<a>\r\n  <b x='1' /> <!-- c -->\r\n  <g><c y=\"2\"/></g>\r\n</a>")
	style := FileStyle(root.File)
	if want := (Style{Break: "\r\n", Indent: "  ", Quote: '"', Closer: "/>"}); style != want {
		t.Errorf("the file's style is %+v", style)
	}
	b := root.Children[0]
	if got := style.Beside(b); got.Deeper().Break != "\r\n    " || got.Closer != " />" || got.Attr(root.File, "1", "'") != " _x0031_='&apos;'" {
		t.Errorf("the style beside b is %+v", got)
	}
	if got := style.Beside(root.Children[1].Children[0]).Deeper(); got.Break != "" {
		t.Errorf("the style within a line is %+v", got)
	}
	src := root.File.Text
	if got := src[b.ContentEnd():PastComment(src, b.End)]; got != " /> <!-- c -->" {
		t.Errorf("from b's content to past its comment is %q", got)
	}
}

func TestReindentLeavesValuesAlone(t *testing.T) {
	got := Reindent("<a v='1\n\t2'>\n\t\t<b>x\n\t</b>\n\t\t<!-- c\n\t -->\n\t</a>", "\n\t", "\n")
	if want := "<a v='1\n\t2'>\n\t<b>x\n\t</b>\n\t<!-- c\n\t -->\n</a>"; got != want {
		t.Errorf("got %q", got)
	}
}

// storable draws texts that are rich in what needs escaping.
var storable = rapid.Custom(func(t *rapid.T) string {
	awkward := rapid.SampledFrom([]string{"_x", "0041", "_", ":", " ", "\r", "\n", "\t", "]]>", "&", "&amp;", `"`, "'", "<", "é", "😀"})
	return strings.Join(rapid.SliceOfN(rapid.OneOf(awkward, rapid.StringN(0, 2, -1)), 0, 8).Draw(t, "parts"), "")
}).Filter(func(s string) bool { return Storable(s) == nil })

func TestAnyNameAndTextReadBackInAnyEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := storable.Filter(func(s string) bool { return s != "" }).Draw(t, "name")
		text := storable.Draw(t, "text")
		encoding := rapid.SampledFrom([]string{"utf-8", "latin1", "windows-1251", "us-ascii"}).Draw(t, "encoding")
		head := "<?xml version='1.0' encoding='" + encoding + "'?>"
		f, _ := textfile.Decode("", head, 100)
		style := Style{Quote: rapid.SampledFrom([]byte(`"'`)).Draw(t, "quote"), Form: f.Form}
		raw, err := f.Form.Encode(head + "<a" + style.Attr(f, name, text) + ">" + Escape(text, 0, f.Form) + "</a>")
		if err == nil {
			f, err = textfile.Decode("", raw, textfile.DefaultLimit)
		}
		if err != nil {
			t.Fatal(err)
		}
		e, err := Parse(f, 1, nil)
		if err != nil || e.Attrs[0].Name(f.Text) != name || e.Attrs[0].Value(f.Text) != text || e.Text != text {
			t.Fatalf("%q reads as %+v, %v", raw, e, err)
		}
		if _, err := readEtree(f.Text); err != nil {
			t.Fatalf("etree refuses %q: %v", raw, err)
		}
	})
}

func TestSerializeKeepsOrRefuses(t *testing.T) {
	e := etree.NewElement("a")
	e.CreateAttr("v", "1\r\n\t2")
	text, err := Serialize(e)
	if got, _ := parse(t, text).Attr("v"); err != nil || got != "1\r\n\t2" {
		t.Errorf("got %q, %v", got, err)
	}
	e.CreateElement("b").CreateAttr("w", "\x01")
	if _, err := Serialize(e); err == nil || !strings.Contains(err.Error(), `"w" of <b>`) {
		t.Errorf("a control character gave %v", err)
	}
	if _, err := Serialize(nil); err == nil {
		t.Error("nil gave no error")
	}
}

func TestToDocumentTakesWhatEtreeWouldRefuse(t *testing.T) {
	doc, err := ToDocument(textfile.New("", "<?xml version='1.0' encoding='latin1'?><a x='1' y='&' x='2'><!--c--></a>"))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := doc.WriteToString(); got != `<a x="2" y="&amp;"><!--c--></a>` || doc.Root().Attr[1].Element() != doc.Root() {
		t.Errorf("got %s", got)
	}
}
