package address

import (
	"reflect"
	"strings"
	"testing"
)

var valid = map[string]Address{
	"crate1":                           {Steps: []Step{{Text: "crate1"}}},
	"old crate.density":                {Steps: []Step{{Text: "old crate"}}, Property: "density"},
	"left/lamp.img.EN[2]":              {Steps: []Step{{Text: "left"}, {Text: "lamp"}}, Property: "img.EN[2]"},
	"/level/group[1]/crate[2].density": {Absolute: true, Steps: []Step{{"level", 0}, {"group", 1}, {"crate", 2}}, Property: "density"},
	`"instance=MOD/a.xml".pos`:         {Steps: []Step{{Text: "instance=MOD/a.xml"}}, Property: "pos"},
	`"""big"" 12"""[3]`:                {Steps: []Step{{`"big" 12"`, 3}}},
}

func TestParseAndString(t *testing.T) {
	for text, want := range valid {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) || got.String() != text {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for cause, texts := range map[string][]string{
		"is missing":     {"", "/", ".x", "a//b", "a/", `""`, "[1]"},
		"never closed":   {`"a`, `"a""`},
		"number from 1":  {"a[0]", "a[-1]", "a[+1]", "a[x]", "a[]", "a[1", "a[99999999999999999999]"},
		"no property":    {"a."},
		`unexpected "]"`: {"a]"},
		`unexpected "é"`: {`"a"é`, "a[1]é"},
	} {
		for _, text := range texts {
			if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: got %v, want %q", text, err, cause)
			}
		}
	}
}

func FuzzAddress(f *testing.F) {
	for text := range valid {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var all []Address
		if text != "" {
			all = append(all, Address{Steps: []Step{{text, 0}, {text, 2}}, Property: text})
		}
		if a, err := Parse(text); err == nil {
			all = append(all, a)
		}
		for _, want := range all {
			if got, err := Parse(want.String()); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%#v reads back as %#v, %v", want, got, err)
			}
		}
	})
}
