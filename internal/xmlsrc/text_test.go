package xmlsrc

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/internal/report"
)

func TestSpaceBetweenPiecesOfTextIsText(t *testing.T) {
	for inside, want := range map[string]string{
		"<![CDATA[hot]]> <![CDATA[tea]]>":             "hot tea",
		"<![CDATA[hot]]>\r\n<!--c--> <![CDATA[tea]]>": "hot\n tea",
		"hot<!--c--> <?p?>tea":                        "hot tea",
		"\n <![CDATA[hot]]>\n":                        "hot",
		"<![CDATA[hot]]>\n<b> </b>\n<![CDATA[tea]]>":  "hottea",
		" <!--c--> ": "",
	} {
		root := parse(t, "<a>"+inside+"</a>")
		if root.Text != want {
			t.Errorf("%q: got %q, want %q", inside, root.Text, want)
		}
		if got := ElementAt(root.File, 0, 0).Text; got != want {
			t.Errorf("%q without its children: got %q, want %q", inside, got, want)
		}
	}
}

func TestAnInstructionInADoctypeMayHoldQuotesAndBrackets(t *testing.T) {
	for _, inside := range []string{"don't", `5" nail`, "a > b", "a < b", "<!--"} {
		if got, _ := parse(t, "<!DOCTYPE a [<?note "+inside+"?>]><a b='1'/>").Attr("b"); got != "1" {
			t.Errorf("%s: got %q", inside, got)
		}
	}
}

func TestAFileOfTooManyElementsIsNotBuilt(t *testing.T) {
	var problems report.Collector
	ParseBytes("f.xml", []byte("<a>"+strings.Repeat("<b/>", mostElements)+"</a>"), &problems)
	if err := problems.List().Err(); err == nil || !strings.Contains(err.Error(), "limit of 5000000 elements") {
		t.Errorf("got %v", err)
	}
}
