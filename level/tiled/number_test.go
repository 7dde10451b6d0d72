package tiled

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/classdef"
)

func TestAGlanceAtANumberAgreesWithReadingIt(t *testing.T) {
	texts := []string{"", "true", "False", "4294967295", "4294967296", strings.Repeat("9", 18), strings.Repeat("9", 19), strings.Repeat("9", 400)}
	for _, a := range []string{"", "-", "--", "0", "1", "08", "."} {
		for _, b := range []string{"", "-", "0", "5", ".", ".5", "x"} {
			texts = append(texts, a+b, a+b+b)
		}
	}
	for _, text := range texts {
		if isInt(text) != parses[int64](text) || isFloat(text) != parses[float64](text) || isBool(text) != parses[bool](text) {
			t.Errorf("%q is taken for another kind than it reads as", text)
		}
		want, err := classdef.Parse[uint32](text)
		if id, ok := parseID(text); ok != (err == nil) || ok && id != want {
			t.Errorf("the id %q is %d, %v, want %d, %v", text, id, ok, want, err)
		}
	}
}
