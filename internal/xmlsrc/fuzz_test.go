package xmlsrc

import (
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
)

func readEtree(src string) (*etree.Element, error) {
	doc := etree.NewDocument()
	doc.ReadSettings.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	err := doc.ReadFromString(src)
	return doc.Root(), err
}

// agree compares the names, values, text and children of two readings. It
// leaves out the space in text, since only etree keeps that between tags.
func agree(t *testing.T, ours *Element, theirs *etree.Element) {
	t.Helper()
	src := ours.File.Text
	// etree drops a colon that starts a name.
	plain := func(name string) string { return strings.TrimLeft(name, ":") }
	mine, other, text := map[string]string{}, map[string]string{}, ""
	for _, a := range ours.Attrs {
		mine[src[a.Start:a.NameEnd]] = a.Value(src)
	}
	for _, a := range theirs.Attr {
		other[a.FullKey()] = a.Value
	}
	if slices.ContainsFunc(ours.Attrs, func(a Attr) bool { return src[a.Start] == ':' }) {
		other = mine
	}
	for _, child := range theirs.Child {
		if c, ok := child.(*etree.CharData); ok {
			text += c.Data
		}
	}
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	children := theirs.ChildElements()
	if plain(ours.Spelling()) != plain(theirs.FullTag()) || !maps.Equal(mine, other) || squeeze(ours.Text) != squeeze(text) || len(children) != len(ours.Children) {
		t.Fatalf("in %q\nwe read %s %q %q with %d children\nand etree %s %q %q with %d",
			src, ours.Name, mine, ours.Text, len(ours.Children), theirs.FullTag(), other, text, len(children))
	}
	for i, child := range children {
		agree(t, ours.Children[i], child)
	}
}

func FuzzScannerAgainstEtree(f *testing.F) {
	f.Add(sample, "key", "a\r\n\"b\"")
	f.Add("<a>\n <b x='1' x='2'/><!--c-->\n <c>t</c></a>", "1 x", "]]>")
	f.Add("<a b='&#000000000000000000000000065;'>x<b/>y</a>", "_x0041_", "")
	f.Fuzz(func(t *testing.T, src, name, value string) {
		if !utf8.ValidString(src) {
			return // textfile never lets it through
		}
		ours, err := Parse(textfile.New("f", src), DefaultDepth, new(report.Collector))
		if err != nil {
			refusal(t, src)
			return
		}
		built, err := ToDocument(ours.File)
		if err != nil {
			t.Fatal(err)
		}
		agree(t, ours, built.Root())
		theirs, err := readEtree(src)
		if err != nil {
			return
		}
		agree(t, ours, theirs)
		if name == "" || Storable(name) != nil || Storable(value) != nil {
			return
		}
		patches := []splice.Patch{ours.AddAttr(name, value)}
		if n := len(ours.Attrs); n > 1 {
			patches = append(patches, ours.SetValue(ours.Attrs[0], value), ours.DeleteAttr(ours.Attrs[n-1]))
		}
		for _, child := range ours.Children[len(ours.Children)/2:] {
			patches = append(patches, child.Delete())
		}
		saved := parse(t, splice.Apply(src, patches).String())
		if got, _ := saved.Attr(name); got != value || len(saved.Children) != len(ours.Children)/2 {
			t.Fatalf("the patched file is %q", saved.File.Text)
		}
		if theirs, err = readEtree(saved.File.Text); err != nil {
			t.Fatalf("etree refuses %q: %v", saved.File.Text, err)
		}
		agree(t, saved, theirs)
	})
}
