package bag_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

func TestSetRefusesWhatABoundVariableCannotHold(t *testing.T) {
	var (
		b     bag.Bag
		small int8
	)
	b.Init("narrow", func(d *classdef.Builder) { d.Add("n", "5") })
	if err := bag.Bind(&b, "n", &small); err != nil {
		t.Fatal(err)
	}
	if err := b.Set("n", 300); err == nil || small != 5 || b.String("n") != "5" {
		t.Errorf("error %v, variable %d, text %q", err, small, b.String("n"))
	}
}

func TestTagThatLacksItsCommaIsNoName(t *testing.T) {
	defer func() {
		if said := fmt.Sprint(recover()); !strings.Contains(said, `write ",readonly"`) {
			t.Error(said)
		}
	}()
	bag.Declare(new(bag.Bag), "forgetful", &struct {
		Serial int `prop:"readonly"`
	}{})
}

func TestDeclaredPropertyIsPlacedInTheGamesSource(t *testing.T) {
	b := new(bag.Bag)
	bag.Declare(b, "placed", &struct{ Speed float64 }{})
	if pos := b.Class().Property("speed").Pos(); filepath.Base(pos.File) != "misuse_test.go" {
		t.Error(pos)
	}
}
