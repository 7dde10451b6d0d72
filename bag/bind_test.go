package bag_test

import (
	"fmt"
	"image"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/propbag/propbag/bag"
)

type (
	metres float32
	armour struct{ Front int8 }
	tank   struct {
		bag.Bag
		armour
		Name   string
		Reach  metres `prop:"range,default=.2,min=0,doc='far, in m'"`
		IDs    []int
		Ammo   map[string]uint
		Host   netip.Addr
		Turret struct{ MaxHP int } `prop:",server"`
		Mode   string              `prop:",choices=idle hunt"`
		Reload time.Duration       `prop:",max=2m"`
		fuel   float64             `prop:"fuel"`
		Cache  int                 `prop:"-"`
	}
)

func TestDeclareBindsEveryKindOfField(t *testing.T) {
	k := &tank{fuel: 5}
	bag.Declare(k, "tank", k)
	const defaults = "front=0 range=.2 ids= ammo= host= turret.maxHP=0 mode=idle reload=0s fuel=5.0"
	want(t, listing(k), defaults)
	want(t, []any{k.Class().Property("range").Doc(), k.Class().Property("turret.maxHP").Flags(), k.Reach}, "[far, in m server 0.2]")
	set := map[string]string{"front": "-3", "range": "1.5", "ids": "1, 2", "ammo": "he=3", "host": "::1", "turret.maxHP": "7", "mode": "HUNT", "reload": "1.5", "fuel": "2"}
	for name, text := range set {
		must(t, k.Set(name, text))
	}
	want(t, []any{k.Front, k.Reach, k.IDs, k.Ammo, k.Host, k.Turret, k.Mode, k.Reload, k.fuel}, "[-3 1.5 [1 2] map[he:3] ::1 {7} hunt 1.5s 2]")
	k.Reach, k.IDs[0], k.Ammo["ap"] = 0.1, 9, 1
	want(t, []any{k.Float("range"), k.String("ids"), k.String("ammo")}, "[0.1 9 2 ap=1 he=3]")
	for name, text := range map[string]string{"front": "300", "range": "-1", "host": "x", "mode": "flee", "reload": "3m", "ids": "a"} {
		if k.Set(name, text) == nil {
			t.Errorf("%s took %q", name, text)
		}
	}
	for name := range set {
		must(t, k.Unset(name))
	}
	want(t, listing(k), defaults)
	second := new(tank)
	bag.Declare(second, "tank", second)
	want(t, []any{second.Class() == k.Class(), second.fuel}, "[true 5]")
}

func TestDeclareForeignStructAndInheritedDefault(t *testing.T) {
	c, box, part := newCrate(), image.Rect(0, 0, 2, 3), struct{ Friction float32 }{}
	bag.Declare(c, "box", &box)
	bag.Declare(c, "part", &part)
	must(t, c.Set("min", "1 1"))
	want(t, []any{box, part, listing(c)}, "[(1,1)-(2,3) {0.2} density=1.0 friction=.2 note= min=1 1:override max=2 3]")
}

func TestWrongDeclarationsPanic(t *testing.T) {
	for cause, pointer := range map[string]any{
		"does not point": 3,
		"starts with the name": &struct {
			A int `prop:"min=0"`
		}{},
		"no text form": &struct {
			A func() `prop:"a"`
		}{},
		`did you mean "max"`: &struct {
			A int `prop:",mxa=1"`
		}{},
		"another field": &struct {
			armour
			Front int
		}{},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, cause) {
					t.Errorf("got %s, want %q", got, cause)
				}
			}()
			bag.Declare(new(bag.Bag), "wrong", pointer)
		}()
	}
}

func TestBindAndUnbind(t *testing.T) {
	c := newCrate()
	var v struct{ Density, Friction float32 }
	if bag.Bind(c, "density", v.Density) == nil || bag.Bind(c, "name", new(string)) == nil || bag.Unbind(c, "note") == nil || bag.BindStruct(c, new(armour)) == nil {
		t.Error("a wrong use was accepted")
	}
	must(t, bag.BindStruct(c, &v), bag.Bind(c, "density", &v.Density))
	want(t, v, "{1 0.2}")
	v.Density = 3
	must(t, bag.Unbind(c, "density"), bag.Unbind(c, "friction"))
	v.Density = 4
	want(t, listing(c), "density=3.0:override friction=.2 note=")
}

func TestDecodeAndEncode(t *testing.T) {
	c := newCrate()
	var v struct {
		Name              string
		Friction, Density float32
		Note              []string
	}
	must(t, c.Set("name", "c1"), bag.Decode(c, &v))
	want(t, v, "{c1 0.2 1 []}")
	v.Note, v.Density = []string{"a b"}, 21
	want(t, bag.Encode(c, &v), `crate.density: "21.0" is above the maximum of 20`)
	want(t, c.String("note"), "")
	v.Density = 2
	must(t, bag.Encode(c, &v))
	want(t, listing(c), `name=c1:override density=2.0:override friction=.2 note="a b":override`)

	var live float64
	must(t, bag.Bind(c, "density", &live))
	live = 7
	must(t, bag.Encode(c, &v))
	want(t, live, "2")
}
