package diag_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"

	"github.com/propbag/propbag/diag"
)

func TestPositionLeavesOutWhatIsUnknown(t *testing.T) {
	for want, p := range map[string]diag.Position{
		"": {}, "a": {File: "a"}, "a:2": {File: "a", Line: 2}, "a:2:3": {File: "a", Line: 2, Column: 3}, "2:3": {Line: 2, Column: 3},
	} {
		if p.String() != want {
			t.Errorf("got %q, want %q", p, want)
		}
	}
}

func TestListWithoutErrorsIsANilError(t *testing.T) {
	warnings := diag.List{{Severity: diag.Warning, Message: "w"}, {Message: "n"}}
	if diag.List(nil).Err() != nil || warnings.Err() != nil {
		t.Error("a list without errors is an error")
	}
	err := fmt.Errorf("load: %w", append(warnings, diag.Diagnostic{Severity: diag.Error, Message: "a\nb"}).Err())
	if list, _ := errors.AsType[diag.List](err); len(list) != 3 || err.Error() != `load: error: a\nb` {
		t.Errorf("got %d diagnostics in %q", len(list), err)
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		`a "é" 世 \ ` + "\ufffd": `a "é" 世 \ ` + "\ufffd",
		"\x1b[2J\r\n\t\x7f":     `\x1b[2J\r\n\t\x7f`,
		"\u009b\u202e\u2028":    `\u009b\u202e\u2028`,
		"caf\xe9 \x9b\"":        `caf\xe9 \x9b"`,
	} {
		if got := diag.Printable(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCaretStandsUnderItsCharacter(t *testing.T) {
	long := strings.Repeat("x", 56)
	for _, c := range []struct {
		line   string
		column int
		want   string
	}{
		{"\t\tab", 4, "    ab\n     ^\n"},
		{"世e\u0301!", 4, "    世e\u0301!\n       ^\n"},
		{"\x1b!", 2, "    \\x1b!\n        ^\n"},
		{"ab", 99, "    ab\n      ^\n"},
		{long + long + "!" + long, 113, "    ..." + long + "!" + long[1:] + "...\n" + strings.Repeat(" ", 63) + "^\n"},
		{"", 1, ""},
	} {
		var b strings.Builder
		err := diag.Printer{Line: func(diag.Position) string { return c.line }}.Print(&b, diag.Diagnostic{Pos: diag.Position{Line: 1, Column: c.column}})
		if _, got, _ := strings.Cut(b.String(), "\n"); err != nil || got != c.want {
			t.Errorf("%q: got\n%s", c.line, got)
		}
	}
}

func TestColourIsOursAlone(t *testing.T) {
	var b strings.Builder
	err := diag.Printer{Color: true}.Print(&b, diag.Diagnostic{Severity: diag.Error, Message: "\x1b[0m"})
	if want := "\x1b[1;31merror:\x1b[0m \\x1b[0m\n"; err != nil || b.String() != want {
		t.Errorf("got %q", b.String())
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"pos", "density", "friction", "Color", "rot", "pot", "x", "größe"}
	for name, want := range map[string]string{
		"densty": "density", "frcitoin": "", "firction": "friction", "colour": "Color", "POS": "pos",
		"ops": "pos", "pod": "pos", "grösse": "größe", "y": "", "X": "x", "": "", "mass": "", "density": "",
	} {
		if got := diag.Suggest(name, slices.Values(known)); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestSuggestBoundsItsWork(t *testing.T) {
	asked := 0
	diag.Suggest(strings.Repeat("ab", 40), func(yield func(string) bool) {
		for asked < 100_000 && yield(strings.Repeat("aabb", 20)) {
			asked++
		}
	})
	if asked > 1000 {
		t.Errorf("it compared %d long names", asked)
	}
}

func TestReporterReportsEachCauseOnce(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	r := diag.NewReporter(zap.New(core))
	var wg sync.WaitGroup
	for i := range 32 {
		wg.Go(func() {
			r.Once("crate", "mass", fmt.Sprint(i%2), func() diag.Diagnostic {
				return diag.Diagnostic{Pos: diag.Position{File: "a\n", Line: 2, Column: 3}, Severity: diag.Warning, Code: diag.BadValue, Message: "\x1b"}
			})
		})
	}
	wg.Wait()
	if logs.Len() != 2 || len(r.List()) != 2 {
		t.Fatalf("logged %d and kept %d, want 2", logs.Len(), len(r.List()))
	}
	want := map[string]any{"code": "bad-value", "file": `a\n`, "line": int64(2), "column": int64(3), "class": "crate", "property": "mass"}
	if e := logs.All()[0]; e.Level != zap.WarnLevel || e.Message != `\x1b` || !maps.Equal(e.ContextMap(), want) {
		t.Errorf("logged %v", e)
	}
}

func TestReporterKeepsWhatASamplingLoggerDropsUpToABound(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	r := diag.NewReporter(zap.New(zapcore.NewSamplerWithOptions(core, time.Hour, 10, 0)))
	for i := range 6000 {
		r.Once("crate", fmt.Sprint(i), "", func() diag.Diagnostic { return diag.Diagnostic{Message: "same"} })
	}
	if len(r.List()) != 5000 || logs.FilterMessage("same").Len() != 10 || logs.FilterMessageSnippet("too many").Len() != 1 {
		t.Errorf("kept %d and logged %v", len(r.List()), logs.All())
	}
}

func TestAListWithoutErrorsPrintsItsWarnings(t *testing.T) {
	list := diag.List{{Severity: diag.Warning, Message: "odd"}, {Severity: diag.Note, Message: "fine"}}
	if got, want := list.Error(), "warning: odd\nnote: fine"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	list = append(list, diag.Diagnostic{Severity: diag.Error, Message: "broken"})
	if got, want := list.Error(), "error: broken"; got != want {
		t.Errorf("with an error: got %q, want %q", got, want)
	}
}
