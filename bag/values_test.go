package bag_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

type verdict int

const (
	silent   verdict = iota
	doubtful         // a value and a warning
	refused          // zero and a warning
)

var readings = []struct {
	as, text, want string
	verdict        verdict
}{
	{"float", "1.0", "1", silent},
	{"float", ".5", "0.5", silent},
	{"float", "5.", "5", silent},
	{"float", "+2", "2", silent},
	{"float", "-0.0", "-0", silent},
	{"float", " 1.5 ", "1.5", silent},
	{"float", "1e-05", "0.00001", silent},
	{"float", "1E3", "1000", silent},
	{"float", "010", "10", silent},
	{"float", "0.25f", "0.25", silent},
	{"float", "\u22123.5", "-3.5", silent},
	{"float", "inf", "+Inf", silent},
	{"float", "true", "1", silent},
	{"float", "1,5", "1.5", doubtful},
	{"float", "1,500", "0", refused},
	{"float", "NaN", "0", refused},
	{"float", "", "0", refused},
	{"float", ".1]", "0", refused},
	{"float", "1 2", "0", refused},
	{"float", "1e999", "0", refused},
	{"int", "12", "12", silent},
	{"int", "010", "10", silent},
	{"int", "08", "8", silent},
	{"int", "0x10", "16", silent},
	{"int", "1.0", "1", silent},
	{"int", "1e3", "1000", silent},
	{"int", " 7 ", "7", silent},
	{"int", "1_000", "1000", silent},
	{"int", "false", "0", silent},
	{"int", "9007199254740993", "9007199254740993", silent},
	{"int", "1.9", "1", doubtful},
	{"int", "-1.9", "-1", doubtful},
	{"int", "9223372036854775808", "0", refused},
	{"int", "", "0", refused},
	{"int8", "300", "0", refused},
	{"uint32", "2147483692", "2147483692", silent},
	{"uint32", "-1", "0", refused},
	{"bool", "true", "true", silent},
	{"bool", "FALSE", "false", silent},
	{"bool", "Yes", "true", silent},
	{"bool", "off", "false", silent},
	{"bool", "1", "true", silent},
	{"bool", "0.0", "false", silent},
	{"bool", "2", "true", doubtful},
	{"bool", "maybe", "false", refused},
	{"vec3", "1 0 1", "1 0 1", silent},
	{"vec3", " .4  .8\t1 ", "0.4 0.8 1", silent},
	{"vec3", "1,0,1", "1 0 1", silent},
	{"vec3", "(1, 0.5, 1)", "1 0.5 1", silent},
	{"vec3", "1;0;1", "1 0 1", silent},
	{"vec3", "1 2", "1 2 0", silent},
	{"vec3", "5", "5 0 0", doubtful},
	{"vec3 uniform", "5", "5 5 5", silent},
	{"vec3", "1 2 3 4", "1 2 3", doubtful},
	{"vec3", "1,5 2,5 3,5", "1.5 2.5 3.5", doubtful},
	{"vec3", "-40 180#", "0 0 0", refused},
	{"floats", "1.1 1.1 .9 0 0 .2", "1.1 1.1 0.9 0 0 0.2", silent},
	{"floats", "", "", silent},
	{"color", "1 0 1", "1 0 1 1", silent},
	{"color", "1.12 0.87 0 .5", "1.12 0.87 0 0.5", silent},
	{"color", ".5", "0.5 0.5 0.5 1", silent},
	{"color", "#ff00ff", "1 0 1 1", silent},
	{"color", "#F0F", "1 0 1 1", silent},
	{"color", "#ff00ff00", "1 0 1 0", silent},
	{"color", "#ff00f", "0 0 0 0", refused},
	{"duration", "1.5", "1.5s", silent},
	{"duration", "250ms", "250ms", silent},
	{"duration", "soon", "0s", refused},
}

// reading returns what a getter gives, and the error of its quiet form.
func reading[T any](get func(*bag.Bag, string) T) func(*bag.Bag) (string, error) {
	return func(b *bag.Bag) (string, error) {
		quiet, err := bag.Read[T](b, "v")
		cold, warm := fmt.Sprint(get(b, "v")), fmt.Sprint(get(b, "v"))
		if cold != warm || cold != fmt.Sprint(quiet) {
			return "reads that differ", err
		}
		return strings.NewReplacer("[", "", "]", "", "1e-05", "0.00001").Replace(cold), err
	}
}

func generic[T any](b *bag.Bag, name string) T { return bag.Get[T](b, name) }

func TestReadingGrammar(t *testing.T) {
	getters := map[string]func(*bag.Bag) (string, error){
		"float": reading((*bag.Bag).Float), "int": reading(generic[int64]), "int8": reading(generic[int8]),
		"uint32": reading(generic[uint32]), "bool": reading((*bag.Bag).Bool), "floats": reading(generic[[]float64]),
		"vec3": reading((*bag.Bag).Vec3), "vec3 uniform": reading((*bag.Bag).Vec3),
		"color": reading((*bag.Bag).Color), "duration": reading((*bag.Bag).Duration),
	}
	for _, c := range readings {
		logs := observe(t)
		var options []classdef.Option
		if strings.HasSuffix(c.as, "uniform") {
			options = append(options, classdef.Uniform())
		}
		b := new(bag.Bag)
		b.Init("value", func(d *classdef.Builder) { d.Add("v", "", options...) })
		must(t, b.Set("v", c.text))
		got, err := getters[c.as](b)
		seen := silent
		if e, ok := errors.AsType[*classdef.ValueError](err); ok {
			if seen = refused; e.Usable {
				seen = doubtful
			}
			if logs.FilterMessageSnippet(e.Cause).Len() != 1 {
				t.Errorf("%s %q: no warning names the cause %q", c.as, c.text, e.Cause)
			}
		}
		if got != c.want || seen != c.verdict || logs.Len() != min(int(c.verdict), 1) || b.String("v") != c.text {
			t.Errorf("%s %q: got %s, %v, with %d warnings", c.as, c.text, got, err, logs.Len())
		}
	}
}

func stored(t *testing.T, value any) string {
	t.Helper()
	c := newCrate()
	must(t, c.Set("note", value))
	return c.String("note")
}

func TestWritingGrammar(t *testing.T) {
	for value, want := range map[any]string{
		2.0: "2.0", 21000000.0: "21000000.0", 0.00001: "0.00001", 2: "2", true: "true",
		[3]float64{1, 0, 0.5}: "1 0 0.5", 1500 * time.Millisecond: "1.5s",
	} {
		if got := stored(t, value); got != want {
			t.Errorf("%T %[1]v: got %q, want %q", value, got, want)
		}
	}
}

func TestSliderAtOneTenthStoresOneTenthAndSoDoesAFloat32(t *testing.T) {
	if wide, narrow := stored(t, 0.1), stored(t, float32(0.1)); wide != "0.1" || narrow != "0.1" {
		t.Errorf("got %q and %q", wide, narrow)
	}
}
