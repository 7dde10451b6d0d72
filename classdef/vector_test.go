package classdef_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/classdef"
)

func TestAVectorsNumbersAreWhatEachReadsAsAlone(t *testing.T) {
	number := rapid.StringMatching(`-?[0-9]{0,10}\.?[0-9]{0,10}`)
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			text := number.Draw(t, "number")
			want, wantErr := classdef.Parse[float64](text)
			got, err := classdef.Parse[[3]float64]("1 " + text + " 2")
			if text != "" && ((err == nil) != (wantErr == nil) || math.Float64bits(got[1]) != math.Float64bits(want)) {
				t.Fatalf("%q is %v (%v) in a vector and %v (%v) alone", text, got, err, want, wantErr)
			}
		}
	})
}
