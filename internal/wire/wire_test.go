package wire

import (
	"math"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/propbag/propbag/classdef"
)

func declared(t *testing.T, options ...classdef.Option) *classdef.Property {
	t.Helper()
	class, err := classdef.New(nil, "thing", func(d *classdef.Builder) { d.Add("p", "0", options...) })
	if err != nil {
		t.Fatal(err)
	}
	return class.Property("p")
}

func TestAPackedValueKeepsItsBitsAndItsText(t *testing.T) {
	type point struct{ X, Y, Z int16 }
	for _, sent := range []any{
		true, int8(-128), int16(300), int32(math.MinInt32), int64(math.MinInt64), uint8(255), uint64(math.MaxUint64),
		float32(0.1), 2.0, math.Inf(-1), [4]float64{1, 0.1, -3, 1e300}, point{-1, 2, 300},
	} {
		p, goType := declared(t), reflect.TypeOf(sent)
		layout, from, to := LayoutOf(goType, p), reflect.New(goType), reflect.New(goType)
		from.Elem().Set(reflect.ValueOf(sent))
		var rows Rows
		rows.Add(7, []Cell{{"p", layout.Load(from.UnsafePointer())}})
		text := ""
		for _, cells := range NewReader(rows.Bytes(), 0).Rows() {
			layout.Store(to.UnsafePointer(), &cells[0].Value)
			text, _ = p.Encode(cells[0].Value.Interface())
		}
		if want, _ := p.Encode(sent); to.Elem().Interface() != sent || text != want {
			t.Errorf("the %T %v arrives as %v, with the text %q", sent, sent, to.Elem(), text)
		}
	}
}

func TestWhatItsTextWouldChangeIsNotPacked(t *testing.T) {
	type mixed struct {
		X float32
		Y float64
	}
	for what, layout := range map[string]Layout{
		"decimals":     LayoutOf(reflect.TypeFor[float32](), declared(t, classdef.Float, classdef.Decimals(2))),
		"an enum":      LayoutOf(reflect.TypeFor[int](), declared(t, classdef.Choices("0", "5"))),
		"another kind": LayoutOf(reflect.TypeFor[float64](), declared(t, classdef.Int)),
		"a duration":   LayoutOf(reflect.TypeFor[time.Duration](), declared(t)),
		"two elements": LayoutOf(reflect.TypeFor[mixed](), declared(t)),
	} {
		if layout.Packing != 0 {
			t.Errorf("%s is packed", what)
		}
	}
}

func TestANarrowVariableTakesNoValueThatItWouldWrap(t *testing.T) {
	narrow, wide := LayoutOf(reflect.TypeFor[int8](), declared(t)), LayoutOf(reflect.TypeFor[int64](), declared(t))
	for n, fits := range map[int64]bool{-129: false, -128: true, 127: true, 128: false} {
		if value := wide.Load(unsafe.Pointer(&n)); narrow.Holds(&value) != fits {
			t.Errorf("an int8 holds %d: %v", n, !fits)
		}
	}
}

func TestACountBeyondTheBytesThatAreLeftIsAFault(t *testing.T) {
	var w Writer
	w.Number(1 << 30)
	w.Text("little")
	r := NewReader(w.Bytes, 0)
	if length := r.Length(); length != 0 || r.Err() == nil {
		t.Errorf("the length is %d, and the error %v", length, r.Err())
	}
}
