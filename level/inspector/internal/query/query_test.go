package query_test

import (
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level/inspector/internal/query"
)

func numbers(v bag.Value) []float64 {
	if x, err := classdef.Parse[float64](v.Text); err == nil {
		return []float64{x}
	}
	return nil
}

// A query that is read either fits a subject, or says why not.
func FuzzQuery(f *testing.F) {
	for _, seed := range []string{`crane`, `hp > 5 !x`, `a.*.b~"c d"`, `!`, `! !`, `""`, `""=""`, `hp.w<1`, `hp=`, `é≥1`, "\xff=1", `!""`, `.=.`, `class>1`} {
		f.Add(seed)
	}
	subject := query.Subject{Values: []bag.Value{{Name: "hp", Text: "7"}, {Name: "a.0.b", Text: "Ünï c d"}}}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := query.Parse(text, numbers)
		if err != nil {
			return
		}
		_, fits := q.Match(subject)
		doubt := q.Doubt()
		doubt.See(subject)
		if hint, err := doubt.Verdict(); !fits && hint == "" && err == nil {
			t.Errorf("%q fits nothing, and doesn't say why", text)
		}
	})
}

func TestTextsSortNaturally(t *testing.T) {
	sorted := []string{"-1", "2", "10", "a", "A1", "a02", "a3", "a10", "a10b", "a99999999999999999999", "b", ""}
	for i, text := range sorted[1:] {
		before, after := query.KeyOf(bag.Value{Text: sorted[i]}, numbers), query.KeyOf(bag.Value{Text: text}, numbers)
		if query.Compare(before, after, false) >= 0 || query.Compare(after, before, false) <= 0 {
			t.Errorf("%q must come before %q", sorted[i], text)
		}
	}
}
