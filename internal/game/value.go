package game

import (
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// Same reports whether a text is the value that a property has. Where no kind is
// declared, texts that hold only numbers are compared as numbers.
func Same(v bag.Value, text string) bool {
	switch {
	case v.Text == text:
		return true
	case v.Kind != classdef.Untyped:
		return v.Property.Same(v.Text, text)
	}
	return v.Name != "name" && v.Name != "template" && Canonical(v.Text) == Canonical(text)
}

// Canonical respells decimal numbers without needless zeros, signs and spaces,
// and returns any other text as it is. It never rounds.
func Canonical(text string) string {
	var b strings.Builder
	for field := range strings.FieldsSeq(text) {
		digits, negative := strings.CutPrefix(field, "-")
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(digits, "+"), ".")
		if both := whole + fraction; both == "" || strings.Trim(both, "0123456789") != "" {
			return text
		}
		whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
		if negative && whole+fraction != "" {
			b.WriteByte('-')
		}
		b.WriteString("0" + whole + "." + fraction + " ")
	}
	if b.Len() == 0 {
		return text
	}
	return b.String()
}

// RecordOf returns the inside of an object.
func RecordOf(o level.Object) *store.Record { return (*store.Record)(o.Properties()) }
