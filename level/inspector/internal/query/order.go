package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

// Key is a value's place in a sorted column. It shares nothing that a level changes. The zero
// key is that of no value.
type Key struct {
	numbers []float64
	text    string
}

// KeyOf returns a key that sorts numbers as numbers, false before true, and an enum as it is declared.
func KeyOf(v bag.Value, numbers Numbers) Key {
	switch v.Kind {
	case classdef.Bool:
		if truth, err := classdef.Parse[bool](v.Text); err == nil && truth {
			return Key{numbers: []float64{1}}
		} else if err == nil {
			return Key{numbers: []float64{0}}
		}
	case classdef.Enum:
		if i := slices.Index(v.Property.Choices(), v.Text); i >= 0 {
			return Key{numbers: []float64{float64(i)}}
		}
	default:
	}
	if found := numbers.of(v); found != nil {
		return Key{numbers: found}
	}
	return Key{text: strings.ToLower(v.Text)}
}

// rank puts numbers before texts, and those before what is empty.
func (k Key) rank() int {
	switch {
	case k.numbers != nil:
		return 0
	case k.text != "":
		return 1
	}
	return 2
}

// Compare orders two keys. In either direction numbers come first, and empty values last.
func Compare(a, b Key, descending bool) int {
	if a.rank() != b.rank() {
		return a.rank() - b.rank()
	}
	if descending {
		a, b = b, a
	}
	return cmp.Or(slices.Compare(a.numbers, b.numbers), compareNaturally(a.text, b.text))
}

// compareNaturally reads runs of digits as numbers, so that crate2 comes before crate10.
func compareNaturally(a, b string) int {
	for a != "" && b != "" {
		digitsA, digitsB := leadingDigits(a), leadingDigits(b)
		if digitsA == "" || digitsB == "" {
			if a[0] != b[0] {
				return cmp.Compare(a[0], b[0])
			}
			a, b = a[1:], b[1:]
			continue
		}
		x, y := strings.TrimLeft(digitsA, "0"), strings.TrimLeft(digitsB, "0")
		if order := cmp.Or(len(x)-len(y), strings.Compare(x, y)); order != 0 {
			return order
		}
		a, b = a[len(digitsA):], b[len(digitsB):]
	}
	return len(a) - len(b)
}

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && '0' <= text[end] && text[end] <= '9' {
		end++
	}
	return text[:end]
}
