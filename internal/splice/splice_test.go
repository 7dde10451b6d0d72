package splice

import (
	"strings"
	"testing"
)

func TestPatchesApplyInOrderAndGoWithACopy(t *testing.T) {
	move := Patch{From: 6, To: 6, Copy: &Copy{From: 0, To: 3}}
	loud := Patch{From: 6, To: 6, Copy: &Copy{From: 0, To: 3, Adapt: strings.ToUpper}}
	for want, patches := range map[string][]Patch{
		"<abcdef>":  {Insert(6, ">"), Insert(0, "<")},
		"b12Cdef":   {Replace(2, 3, "C"), Insert(2, "1"), Replace(0, 1, ""), Insert(2, "2")},
		"defaxc":    {move, Replace(0, 3, ""), Replace(1, 2, "x")},
		"abcdefABC": {loud},
	} {
		if got := Apply("abcdef", patches).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextsAreEqualHoweverTheyAreCut(t *testing.T) {
	cut := Apply("abcdef", []Patch{Replace(2, 4, "cd")})
	for text, want := range map[string]bool{"abcdef": true, "abcde": false, "abcdefg": false, "abxdef": false, "": false} {
		if got := cut.Equal(Whole(text)); got != want {
			t.Errorf("equal to %q: got %v, want %v", text, got, want)
		}
	}
}

func TestOffsetsLeadBothWays(t *testing.T) {
	text := Apply("abcdef", []Patch{Replace(1, 2, "XYZ")})
	if at, ok := text.OldToNew().Find(3); at != 5 || !ok {
		t.Errorf("d is at %d (%v) in the new text, want 5", at, ok)
	}
	if at, ok := text.NewToOld().Find(5); at != 3 || !ok {
		t.Errorf("d is at %d (%v) in the old text, want 3", at, ok)
	}
	if _, ok := text.OldToNew().Find(1); ok {
		t.Error("the replaced b is found in the new text")
	}
	if _, ok := text.NewToOld().Find(2); ok {
		t.Error("the added Y is found in the old text")
	}
}
