package bag_test

import (
	"testing"
	"time"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

// The package overview says which repeated reads allocate.
func TestWhichRepeatedReadsAllocate(t *testing.T) {
	observe(t)
	var b bag.Bag
	b.Init("reader", func(d *classdef.Builder) {
		d.Add("number", "2", classdef.Was("former"))
		d.Add("numbers", "1 2 3")
		d.Add("moment", "2020-01-02T03:04:05Z")
		d.Add("word", "two")
	})
	var bound struct {
		bag.Bag
		Speed float64
	}
	bag.Declare(&bound, "runner", &bound)
	bound.Speed = 2.5

	for _, c := range []struct {
		read      string
		run       func()
		allocates bool
	}{
		{"a number", func() { b.Float("number") }, false},
		{"an array", func() { bag.Get[[3]int](&b, "numbers") }, false},
		{"a bound field as its own type", func() { bound.Float("speed") }, false},
		{"a slice", func() { bag.Get[[]int](&b, "numbers") }, true},
		{"a struct with a pointer", func() { bag.Get[time.Time](&b, "moment") }, true},
		{"an assigned field as another type", func() { bound.String("speed") }, true},
		{"a former name", func() { b.Float("former") }, true},
		{"another letter case", func() { b.Float("Number") }, true},
		{"an unknown name", func() { b.Float("typo") }, true},
		{"a bad value", func() { b.Float("word") }, true},
	} {
		if got := testing.AllocsPerRun(10, c.run); got > 0 != c.allocates {
			t.Errorf("reading %s makes %v allocations; want any: %v", c.read, got, c.allocates)
		}
	}
}
