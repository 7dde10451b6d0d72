package report

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/propbag/propbag/diag"
)

func TestFloodsAreCountedAndHideNoError(t *testing.T) {
	var c Collector
	for range most + 7 {
		c.Addf(diag.Position{File: "a"}, diag.Warning, diag.Syntax, "w")
	}
	if c.List().Err() != nil {
		t.Error("warnings alone are an error")
	}
	c.AddError("a", fmt.Errorf("wrapped: %w", Errorf(diag.Position{File: "a", Line: 9}, diag.Syntax, "fatal")))
	c.AddError("b", errors.New("gone"))
	list := c.List()
	if len(list) != most+3 || list.Error() != "a:9: error: fatal\nb: error: gone" || !strings.HasPrefix(list[most+2].Message, "7 more") {
		t.Errorf("%d diagnostics end in %v", len(list), []diag.Diagnostic(list[most:]))
	}
}

func TestStrictRaisesWarningsButNotNotes(t *testing.T) {
	c := Collector{Strict: true}
	c.Add(diag.Diagnostic{Severity: diag.Note, Message: "n"}, diag.Diagnostic{Severity: diag.Warning, Message: "w"})
	if got := c.List().Error(); got != "error: w" {
		t.Errorf("got %q", got)
	}
}

func TestLongTextIsClipped(t *testing.T) {
	kept := strings.Repeat("é", 80)
	if Quote(kept) != `"`+kept+`"` || Quote(kept+"é") != `"`+kept+`"...` {
		t.Errorf("got %s", Quote(kept+"é"))
	}
	if got := Chain([]string{"a", kept + "é"}); got != "a -> "+kept+"... -> a" {
		t.Errorf("got %s", got)
	}
}
