package classdef

import (
	"math"
	"reflect"
	"testing"

	"github.com/propbag/propbag/internal/bridge"
)

type (
	plainPoint struct{ X, Y float32 }
	plainLevel uint8
)

var plainValues = []any{
	true, "a b", 0, -3, 11, int8(-128), plainLevel(10), uint64(math.MaxUint64),
	float32(0), float32(0.1), float32(10), float32(3e-12), float32(math.Inf(1)), 0.1, 2.0, 1e30, math.Copysign(0, -1), math.NaN(),
	[2]float32{0.1, 2}, [2]float32{1e-20, 2}, [2]float64{1, math.NaN()}, [3]float64{-1, 0.5, 11}, [2]int{1, 2}, plainPoint{0.25, 10},
}

var plainTexts = []string{
	"", "0", "-0", "7", "010", "10", "11", "300", "-1", ".5", "0.1", "0.0999999999", "10.00000001", "-1e-60", "1,5", "1e39", "yes",
	"1 2", "0.1 10", "0.1 10.5", "1 2 3", "1  2", "1 ", "1 x", "16777217 1", "8.00000047683716 1",
}

// plainProperties returns declarations under which a type may be used.
func plainProperties(goType reflect.Type) []*Property {
	kind, _ := KindOf(goType)
	all := []*Property{untyped}
	for _, options := range [][]Option{
		{kind}, {As(goType)}, {As(goType), Range(0.1, 10)}, {kind, Range(0, 10)}, {kind, Setting("decimals", "1")},
		{Int}, {As(reflect.TypeFor[int8]())},
	} {
		p := newProperty("p")
		for _, o := range options {
			o.apply(p)
		}
		if !p.bounded() || p.kind.numeric() {
			all = append(all, p)
		}
	}
	return all
}

// checkInFull is Check without its short way.
func checkInFull(p *Property, text string) error {
	if p.goType != nil {
		if err := p.decode(text, reflect.New(p.goType).Elem()); err != nil {
			return err
		}
	}
	general := *p
	general.goType = nil
	return general.Check(text)
}

func TestTheShortWayReadsWhatTheLongOneDoes(t *testing.T) {
	taken := 0
	for _, sample := range plainValues {
		goType := reflect.TypeOf(sample)
		for _, p := range plainProperties(goType) {
			for _, text := range plainTexts {
				short, long := reflect.New(goType).Elem(), reflect.New(goType).Elem()
				if !p.decodePlain(text, short) {
					continue
				}
				taken++
				if err := p.decode(text, long); err != nil || !short.Equal(long) {
					t.Errorf("%q as %v is %v, want %v, %v", text, goType, short, long, err)
				}
				if err := checkInFull(p, text); err != nil {
					t.Errorf("%q as %v was taken, though: %v", text, goType, err)
				}
			}
		}
	}
	if taken < len(plainTexts) {
		t.Errorf("the short way took only %d texts", taken)
	}
}

func TestTheShortWayWritesWhatTheLongOneDoes(t *testing.T) {
	for _, value := range plainValues {
		v := reflect.ValueOf(value)
		for _, p := range plainProperties(v.Type()) {
			long, err := p.encode(v, p.kind != Int && p.kind != Uint, 0)
			if short, ok := p.encodePlain(v); ok && (err != nil || short != long) {
				t.Errorf("%v as a %v is %q, want %q, %v", value, p.kind, short, long, err)
			}
			if isFit := bridge.ExactCheck(p, v.Type()); isFit == nil || !isFit(v) {
				continue
			}
			back := reflect.New(v.Type()).Elem()
			if err != nil || checkInFull(p, long) != nil || p.decode(long, back) != nil || !back.Equal(v) {
				t.Errorf("%v passes for exact as a %v from %v to %v, and its text %q reads as %v", value, p.kind, p.low, p.high, long, back)
			}
		}
	}
}
