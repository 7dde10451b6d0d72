package xmlsrc

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
)

// sample has every kind of token.
const sample = "<?xml version=\"1.0\"?>\r\n<!DOCTYPE level [<!ENTITY e \"a>b\"><!-- it's -->]>\n<!-- head -->\n" +
	"<level name='yård' note = \"a &amp; &#x1F600;\r\nb\">\n\t<crate a=\"1\" b=''/> <!-- beside -->\n" +
	"\t<sign>go &lt; <![CDATA[<left>]]></sign>\n\t<?tool hint?>\n\t<group><x:y _x0032_d=\"1\" /></group >\n</level>"

func parse(t testing.TB, src string) *Element {
	t.Helper()
	root, err := Parse(textfile.New("f.xml", src), DefaultDepth, nil)
	if err != nil {
		t.Fatalf("%v\nin %q", err, src)
	}
	return root
}

// refusal returns the one diagnostic with which src is refused.
func refusal(t testing.TB, src string) diag.Diagnostic {
	t.Helper()
	_, err := Parse(textfile.New("f.xml", src), DefaultDepth, nil)
	list, _ := errors.AsType[diag.List](err)
	if len(list) != 1 || list[0].Pos.Line == 0 {
		t.Fatalf("%.200q: got %v, want one error with a position", src, err)
	}
	return list[0]
}

func TestTokensAreSpansOfTheSource(t *testing.T) {
	const src = "<?p?> <a x='1'>t<!--c--><![CDATA[d]]>\n<b/></a>"
	type seen struct {
		Token
		text string
	}
	var got []seen
	s := NewScanner(textfile.New("", src), nil)
	for token := s.Next(); token != Done; token = s.Next() {
		got = append(got, seen{token, src[s.Start:s.End]})
	}
	want := []seen{
		{Other, "<?p?>"}, {Open, "<a x='1'>"}, {Text, "t"}, {Comment, "<!--c-->"}, {CDATA, "<![CDATA[d]]>"},
		{Open, "<b/>"}, {Close, ""}, {Close, "</a>"},
	}
	if !slices.Equal(got, want) || s.Err() != nil {
		t.Errorf("got %v, %v", got, s.Err())
	}
}

func TestTreeOfSample(t *testing.T) {
	root := parse(t, sample)
	note, _ := root.Attr("NOTE")
	inner := root.Children[2].Children[0]
	escaped, _ := inner.Attr("2d")
	got := fmt.Sprintf("%q", []any{root.Before, note, root.Children[0].Before, root.Children[1].Text, inner.Name, escaped})
	if want := `[[" head "] "a & 😀\nb" [" beside "] "go < <left>" "x:y" "1"]`; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	group := root.Children[2]
	if e := ElementAt(root.File, group.Start, 0); e.End != group.End || len(e.Children) != 0 {
		t.Errorf("ElementAt with no generations gave %+v", e)
	}
	if e := ElementAt(root.File, root.Start, 1); len(e.Children) != 3 || len(e.Children[2].Children) != 0 {
		t.Errorf("ElementAt with one generation gave %+v", e)
	}
	if e := NewScanner(root.File, nil).TagAt(inner.Start); e.OpenEnd != inner.OpenEnd || !slices.Equal(e.Attrs, inner.Attrs) {
		t.Errorf("TagAt gave %+v", e)
	}
}

func TestErrorPositions(t *testing.T) {
	for _, c := range []struct{ src, at, cause string }{
		{"", "1:1", "empty"},
		{" \n", "1:1", "empty"},
		{"<!-- c -->\n", "2:1", "no root"},
		{`{"a": 1}`, "1:1", "root element"},
		{"<a>\n  <b>\n</a>", "3:1", "</a> does not close <b> of line 2"},
		{"<a>\r<b>\r</B>", "3:1", "mismatched"},
		{"<a>\r\n <b>", "2:2", "<b> is never closed"},
		{"<a/>\n<b/>", "2:1", "second root"},
		{"<a/> x", "1:6", "after the root"},
		{"<a/></a>", "1:5", "closes nothing"},
		{"<a></a b>", "1:8", `expected ">"`},
		{"<é 世=1/>", "1:6", "straight quotes"},
		{"<a b=“1”/>", "1:6", "straight quotes, found '“'"},
		{"<a b/>", "1:5", `expected "="`},
		{`<a b="1"c="2"/>`, "1:9", "expected a space"},
		{`<a b="1" ="2"/>`, "1:10", "expected an attribute"},
		{"<a b=\"1/>\n<c/>", "1:6", "closing quote"},
		{`<a b="1" `, "1:1", "ends inside"},
		{"< a/>", "1:2", "element's name"},
		{"<a b='\x01'/>", "1:7", "does not allow"},
		{"<a>\uffff</a>", "1:4", "does not allow"},
		{"<a b='&#0;'/>", "1:7", "&#0;"},
		{"<a>&#xD800;</a>", "1:4", "&#xD800;"},
		{"<a>x]]></a>", "1:5", "CDATA"},
		{"<a><!-- x -- y --></a>", "1:11", "inside a comment"},
		{"<a><!-- x</a>", "1:4", "comment is never closed"},
		{"<a><![CDATA[x</a>", "1:4", "never closed"},
		{"<!DOCTYPE a [ <a/>", "1:1", "DOCTYPE is never closed"},
		{"<a>\n<<<<<<< HEAD\n</a>", "2:2", "element's name"},
	} {
		d := refusal(t, c.src)
		if d.Pos.String() != "f.xml:"+c.at || !strings.Contains(d.Message, c.cause) || d.Code != diag.Syntax {
			t.Errorf("%q: got %v, want %s and %q", c.src, d, c.at, c.cause)
		}
	}
}

func TestSampleCutAtEveryByte(t *testing.T) {
	for i := range len(sample) {
		refusal(t, sample[:i])
		// With a byte missing it may be a file or not, but is never a panic.
		_, _ = Parse(textfile.New("", sample[:i]+sample[i+1:]), DefaultDepth, new(report.Collector))
	}
}

func TestLimits(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("<a>", n) + strings.Repeat("</a>", n) }
	wide := func(n int) string { return "<a" + strings.Repeat(` b=""`, n) + "/>" }
	parse(t, nested(DefaultDepth))
	parse(t, wide(MaxAttrs))
	for _, src := range []string{nested(DefaultDepth + 1), nested(1_000_000), wide(100_000)} {
		if d := refusal(t, src); d.Code != diag.Limit {
			t.Errorf("got %v, want a limit", d)
		}
	}
}

func TestForgivenWithAWarning(t *testing.T) {
	var problems report.Collector
	root := ParseBytes("f.xml", []byte("<!DOCTYPE a [<!ENTITY e 'boom'>]>\n<a x='1' y='&e; & b' x='2'/>"), &problems)
	settings := root.Settings(&problems)
	if len(settings) != 2 || settings[0].Value != "2" || settings[1].Value != "&e; & b" {
		t.Errorf("got %v", settings)
	}
	want := `[f.xml:2:13: warning: the entity "&e;" is not expanded, and is read as it stands` +
		` f.xml:2:17: warning: a bare "&" is read as itself; XML wants "&amp;"` +
		` f.xml:2:22: warning: attribute "x" is repeated; the last one wins]`
	if got := fmt.Sprint([]diag.Diagnostic(problems.List())); got != want {
		t.Errorf("got %s", got)
	}
}

func TestErrorSurvivesAFloodOfWarnings(t *testing.T) {
	var problems report.Collector
	ParseBytes("f.xml", []byte("<a>"+strings.Repeat("& ", 10_000)+"\n</b>"), &problems)
	if list := problems.List(); len(list) > 1000 || !strings.HasPrefix(list.Error(), "f.xml:2:1: error: mismatched") {
		t.Errorf("%d diagnostics, with the errors %q", len(list), list.Error())
	}
}
