package infer

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/classdef"
)

func TestWhatLooksLikePlainNumbersIsReadAsNumbers(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 6; i++ {
		for _, c := range "1.- " {
			texts = append(texts, texts[i]+string(c))
		}
	}
	plain := 0
	for _, text := range append(texts, strings.Repeat("9", 400)) {
		if !isPlainNumbers(text) {
			continue
		}
		plain++
		if numbers, err := classdef.Parse[[]float64](text); err != nil || len(numbers) == 0 {
			t.Errorf("%q passes for numbers, but gives %v, %v", text, numbers, err)
		}
	}
	if plain == 0 {
		t.Error("no text passes for numbers")
	}
}
