package classdef_test

import (
	"fmt"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/propbag/propbag/classdef"
)

// readsBack takes an empty slice or map to equal a nil one.
func readsBack[T any](t rapid.TB, value T) {
	text, err := classdef.Format(value)
	got, parseErr := classdef.Parse[T](text)
	if err != nil || parseErr != nil || fmt.Sprintf("%q %[1]v", any(got)) != fmt.Sprintf("%q %[1]v", any(value)) {
		t.Fatalf("%#v is written as %q, %v and read as %#v, %v", value, text, err, got, parseErr)
	}
}

func roundTrip[T any](t *testing.T) {
	t.Run(reflect.TypeFor[T]().String(), rapid.MakeCheck(func(t *rapid.T) { readsBack(t, rapid.Make[T]().Draw(t, "value")) }))
}

type metres float32

func TestEverySortOfTypeReadsBack(t *testing.T) {
	for _, check := range []func(*testing.T){
		roundTrip[bool], roundTrip[int8], roundTrip[int64], roundTrip[uint16], roundTrip[uint64], roundTrip[metres], roundTrip[float64],
		roundTrip[string], roundTrip[time.Duration], roundTrip[classdef.RGBA], roundTrip[[3]float64], roundTrip[[6]int], roundTrip[[2]string],
		roundTrip[struct{ X, Y float32 }], roundTrip[[]byte], roundTrip[[]string], roundTrip[[][]string], roundTrip[[][2]float32],
		roundTrip[[]time.Duration], roundTrip[map[string]string], roundTrip[map[int8][]bool],
	} {
		check(t)
	}
	readsBack(t, []netip.Addr{netip.IPv6Loopback(), {}})
}

func property(t *testing.T, text string, options ...classdef.Option) *classdef.Property {
	t.Helper()
	c, err := classdef.New(nil, "c", func(d *classdef.Builder) { d.Add("p", text, options...) })
	if err != nil {
		t.Fatal(err)
	}
	return c.Property("p")
}

func decoded[T any](p *classdef.Property, text string) string {
	var value T
	if err := p.Decode(text, &value); err != nil {
		return fmt.Sprint(value, "!")
	}
	return fmt.Sprint(value)
}

func TestWhatPeopleType(t *testing.T) {
	for i, c := range [][2]string{
		{decoded[time.Duration](nil, "1 h 30 M"), "1h30m0s"},
		{decoded[time.Duration](nil, "1 5s"), "0s!"},
		{decoded[classdef.RGBA](nil, "336699"), "[0 0 0 0]!"},
		{decoded[[3]float64](property(t, "0", classdef.Color), "#f0f"), "[1 0 1]"},
		{decoded[[3]float64](nil, "1,,3"), "[0 0 0]!"},
		{decoded[map[string]string](nil, "a = x, b=y"), "map[a:x b:y]"},
		{decoded[map[string]int](nil, "a=1 a=2"), "map[a:2]!"},
		{decoded[int](nil, "-"), "0!"},
		{decoded[float64](nil, "."), "0!"},
		{decoded[int](property(t, "0", classdef.Range(0, 1)), "2"), "2!"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %s, want %s", i, c[0], c[1])
		}
	}
}

func TestInsertingAnEnumMemberChangesNoStoredMeaning(t *testing.T) {
	text, _ := property(t, "a", classdef.Choices("a", "z")).Encode(1)
	later := property(t, "a", classdef.Choices("a", "m", "z"))
	if text != "z" || decoded[string](later, text) != "z" || decoded[int](later, text) != "2" {
		t.Errorf("the member is stored as %q", text)
	}
}

type (
	binary uint64
	side   bool // has String in place of MarshalText
)

func (s side) String() string { return map[side]string{false: "left", true: "right"}[s] }

func (s *side) UnmarshalText(text []byte) error {
	*s = string(text) == "right"
	return nil
}

func init() {
	classdef.RegisterTextForm(func(b binary) string { return strconv.FormatUint(uint64(b), 2) }, func(text string) (binary, error) {
		n, err := strconv.ParseUint(text, 2, 64)
		return binary(n), err
	})
}

func TestCustomTextForms(t *testing.T) {
	percent := classdef.TextForm(func(n float64) string { return fmt.Sprint(n*100, "%") }, func(text string) (float64, error) {
		n, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		return n / 100, err
	})
	p := property(t, "50%", percent, classdef.Float, classdef.Range(0, 1))
	if decoded[float64](p, "25%") != "0.25" || p.Check("half") == nil || p.Check("150%") == nil || !p.Same("50%", "50.0%") {
		t.Error("the form is not read and checked")
	}
	for _, c := range []struct {
		value   any
		options []classdef.Option
		want    string
	}{{0.5, []classdef.Option{percent}, "50%"}, {[2]float32{1, 0.126}, []classdef.Option{classdef.Decimals(2)}, "1.00 0.13"}, {[]binary{5}, nil, "101"}, {side(true), nil, "right"}} {
		if got, err := classdef.Format(c.value, c.options...); got != c.want {
			t.Errorf("got %q, %v, want %q", got, err, c.want)
		}
	}
	readsBack(t, map[side]binary{true: 6})
}

// stable checks that whatever is read silently can be written and read again.
func stable[T any](t *testing.T, text string) {
	if value, err := classdef.Parse[T](text); err == nil {
		readsBack(t, value)
	}
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{"-0x1_0", "1,5 2,5", "(.5f; 1e3)", "#f0f", "1h 2µs", `["a,\n", b]`, "k%20 = v, =", "inf"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, check := range []func(*testing.T, string){
			stable[bool], stable[int8], stable[uint64], stable[float32], stable[float64], stable[[3]float64], stable[classdef.RGBA],
			stable[time.Duration], stable[[]int64], stable[[][]string], stable[map[string]string],
		} {
			check(t, text)
		}
		readsBack(t, map[string][]string{text: {text}})
	})
}
