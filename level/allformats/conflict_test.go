package allformats_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/formattest"
)

// torn puts a conflict between two sides on lines of its own, in the place of "@".
func torn(text, ours, theirs string) string {
	return strings.Replace(text, "@", "\n<<<<<<< HEAD\n"+ours+"\n=======\n"+theirs+"\n>>>>>>> other\n", 1)
}

func TestAMergeConflictIsAnErrorAtItsFirstMarker(t *testing.T) {
	for _, c := range [][2]string{
		{"a.xml", torn("<a>@</a>", "<b>", "<c>")},
		{"a.xml", torn("<a @/>", "b='1'", "b='2'")},
		{"a.xml", torn("<a b='@'/>", "1", "2")},
		{"a.xml", torn("<a>@ --></a>", "<!-- b", "<!-- c")},
		{"a.json", torn(`{"class": "a", "children": [@]}`, `{"class": "b"`, "")},
		{"a.json", torn(`[@]`, `{"class_id": "b"}`, "")},
		{"a.yaml", torn("class: a@", "text: b", "text: it's")},
		{"a.yaml", torn("{class: a, text: [@]}", "b", "c")},
		{"a.yaml", torn("text: |@class: a", "  b", "  c")},
		{"a.csv", torn("1,2@", "3,4", "3,5")},
		{"a.tmx", torn(`<map><layer><data encoding="csv">@</data></layer></map>`, "1,2", "1,3")},
		{"a.tmj", torn(`{"type": "map", "layers": [{"data": [@]}]}`, "1,2", "1,3")},
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			got := formattest.Problems(formattest.Load(c[0], strings.ReplaceAll(c[1], "\n", lineEnd)))
			if !strings.HasPrefix(got, c[0]+":2:1: error: an unresolved merge conflict") {
				t.Errorf("%q: got %s", c[1], got)
			}
		}
	}
}

func TestMarkersInCommentsAndQuotesAreText(t *testing.T) {
	for _, c := range []struct{ name, text, fault string }{
		{"a.xml", "<a><!--@--></a>", "<"},
		{"a.xml", "<a><![CDATA[@]]></a>", "<"},
		{"a.json", `{"class": "a" /*@*/}`, "}"},
		{"a.yaml", "class: a\ntext: \"@\"\n", "]"},
		{"a.yaml", "{class: a, text: '@'}\n", "]"},
		{"a.csv", "1,\"a@\"\n", `"`},
	} {
		text := torn(c.text, "b", "c")
		if _, err := formattest.Load(c.name, text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
		if _, err := formattest.Load(c.name, text+c.fault); err == nil || strings.Contains(err.Error(), "conflict") {
			t.Errorf("%q with another fault: %v", text, err)
		}
	}
}
