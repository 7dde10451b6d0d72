package level_test

import (
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

type sentry struct {
	bag.Bag
	Pos    [2]float32
	Health int `prop:",default=100,min=0"`
	Team   string
	Items  []string
	Target level.Object `prop:"target"`
}

func newSentry() *sentry {
	s := new(sentry)
	bag.Declare(s, "sentry", s)
	return s
}

// sentryLevel loads sentries, and dots whose properties are not bound.
func sentryLevel(t *testing.T, objects string) *level.Level {
	t.Helper()
	types := new(level.Registry)
	level.RegisterIn(types, newSentry)
	files := fstest.MapFS{
		"level.xml": {Data: []byte("<level>" + objects + "</level>")},
		"classes.xml": {Data: []byte(`<classes><class name="level"/><class name="dot">
			<property name="x" type="float" default="0" min="-10" max="10"/>
			<property name="y" type="float" default="0" decimals="2"/>
		</class></classes>`)},
	}
	lvl, err := level.Load(files, "level.xml", level.Options{Registry: types, Logger: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	return lvl
}

func sentryLevelObject[T level.Object](t *testing.T, lvl *level.Level, name string) T {
	t.Helper()
	o, err := lvl.Find(name)
	found, ok := o.(T)
	if !ok {
		t.Fatalf("%s is %v, %v", name, o, err)
	}
	return found
}

func allSucceed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestObjectsThatBindAlikeKeepTheirOwnVariables(t *testing.T) {
	lvl := sentryLevel(t, `<sentry name="a" health="1" team="red"/><sentry name="b" health="2"/>`)
	a, b := sentryLevelObject[*sentry](t, lvl, "a"), sentryLevelObject[*sentry](t, lvl, "b")
	outsideA, outsideB, team := new(int8), new(int8), new(string)
	allSucceed(t, bag.Bind(a, "health", outsideA), bag.Bind(b, "health", outsideB), bag.Bind(a, "team", team))
	*outsideA, a.Health, a.Pos = 7, 50, [2]float32{1, 2}
	allSucceed(t, bag.Unbind(a, "health"), bag.Bind(a, "health", new(float64)), b.Set("health", 9))
	*outsideA, *team = 8, "blue"
	runtime.GC()
	if got := []string{a.String("health"), a.String("team"), a.String("pos")}; !slices.Equal(got, []string{"7", "blue", "1 2"}) {
		t.Errorf("a has %q", got)
	}
	if *outsideB != 9 || b.Health != 2 {
		t.Errorf("b's bound variable is %d and its former one %d, want 9 and 2", *outsideB, b.Health)
	}
	lvl.Reset()
	if *outsideA != 8 || *outsideB != 2 || *team != "red" || a.Pos != [2]float32{} {
		t.Errorf("after a reset: %d, %d, %q, %v", *outsideA, *outsideB, *team, a.Pos)
	}
}

func TestAResetGivesEachObjectAListOfItsOwn(t *testing.T) {
	lvl := sentryLevel(t, `<sentry name="a" items="rope"/><sentry name="b" items="rope"/><sentry name="c"/>`)
	a, b, c := sentryLevelObject[*sentry](t, lvl, "a"), sentryLevelObject[*sentry](t, lvl, "b"), sentryLevelObject[*sentry](t, lvl, "c")
	b.Items, c.Items = a.Items, a.Items
	lvl.Reset()
	a.Items[0] = "key"
	if got := []string{a.String("items"), b.String("items"), c.String("items")}; !slices.Equal(got, []string{"key", "rope", ""}) {
		t.Errorf("the lists are %q", got)
	}
}

func TestEncodeChecksAndTellsAsSetDoes(t *testing.T) {
	lvl := sentryLevel(t, `<dot name="d" x=".5" y="1"/>`)
	d := sentryLevelObject[*bag.Bag](t, lvl, "d")
	var heard []string
	lvl.OnChange(func(c level.Change) { heard = append(heard, strings.Join(c.Properties, "+")) })
	type position struct{ X, Y float32 }
	for _, c := range []struct {
		at        position
		isRefused bool
		want      string
	}{
		{position{0.5, 1}, false, ".5 1"},
		{position{0.5, 1.001}, false, ".5 1"},
		{position{0.1, 2}, false, "0.1 2.00"},
		{position{11, 3}, true, "0.1 2.00"},
		{position{float32(math.NaN()), 3}, true, "0.1 2.00"},
		{position{10, 2}, false, "10.0 2.00"},
		{position{3, 2}, false, "3.0 2.00"},
	} {
		err := bag.Encode(d, &c.at)
		if got := d.String("x") + " " + d.String("y"); got != c.want || (err != nil) != c.isRefused {
			t.Errorf("%v gives %q, %v; want %q", c.at, got, err, c.want)
		}
	}
	if want := []string{"x+y", "x", "x"}; !slices.Equal(heard, want) {
		t.Errorf("the listener heard %q, want %q", heard, want)
	}
	allSucceed(t, bag.Encode(d, &position{0.3, 2}))
	var saved strings.Builder
	if _, err := lvl.WriteTo(&saved); err != nil || !strings.Contains(saved.String(), `x="0.3" y="2.00"`) || d.Float("x") != 0.3 {
		t.Errorf("x is %v, and the level %s, %v", d.Float("x"), &saved, err)
	}
	lvl.Reset()
	var at position
	if err := bag.Decode(d, &at); err != nil || at != (position{0.5, 1}) {
		t.Errorf("after a reset: %v, %v", at, err)
	}
}

func TestASpawnChecksItsTypedValues(t *testing.T) {
	lvl := sentryLevel(t, "")
	for _, refused := range []level.Props{{"health": -1}, {"health": 1.5}, {"pos": [2]float32{float32(math.NaN())}}, {"team": "\x00"}} {
		if _, err := level.SpawnAs[*sentry](lvl, nil, "sentry", refused); err == nil {
			t.Errorf("%v was taken", refused)
		}
	}
	s, err := level.SpawnAs[*sentry](lvl, nil, "sentry", level.Props{"health": 3, "pos": [2]float32{0.1, 2}, "team": 7})
	if err != nil || s.Health != 3 || s.Pos != [2]float32{0.1, 2} || s.Team != "7" || s.String("pos") != "0.1 2" {
		t.Errorf("spawned %+v, %v", s, err)
	}
}

// Each change comes after a spawn and a removal that concern nobody, so that the sentry is settled.
func TestASettledHolderStillFollowsItsObject(t *testing.T) {
	lvl := sentryLevel(t, `<dot name="far"/><dot name="spare"/><dot name="camp"><sentry name="s" target="far"/></dot>`)
	s, far := sentryLevelObject[*sentry](t, lvl, "s"), sentryLevelObject[level.Object](t, lvl, "far")
	camp, spare := sentryLevelObject[level.Object](t, lvl, "camp"), sentryLevelObject[level.Object](t, lvl, "spare")
	spawn := func(parent level.Object, values level.Values) level.Object {
		o, err := lvl.Spawn(parent, "dot", values)
		allSucceed(t, err)
		return o
	}
	expect := func(after string, want level.Object) {
		t.Helper()
		for range 2 {
			if s.Target != want {
				t.Fatalf("after %s the target is %p, want %p", after, s.Target, want)
			}
			allSucceed(t, lvl.Remove(spawn(nil, nil)))
		}
	}
	expect("the load", far)
	near := spawn(camp, level.Values{"name": "far"})
	expect("a namesake's spawn", near)
	allSucceed(t, near.Properties().Set("name", "other"))
	expect("its rename", far)
	allSucceed(t, lvl.Remove(far))
	expect("a removal", nil)
	lvl.Reset()
	expect("a reset", far)
	s.Target = spare
	allSucceed(t, lvl.Remove(spare))
	expect("the removal of what was just assigned", nil)
	nameless := spawn(nil, nil)
	s.Target = nameless
	expect("an assignment", nameless)
	allSucceed(t, lvl.Remove(nameless))
	expect("the removal of what is pinned", nil)
}

func TestBoundFieldsAllocateLittle(t *testing.T) {
	const objects = 500
	lvl := sentryLevel(t, `<dot name="d"/>`+strings.Repeat(`<sentry pos="1 2" health="5" team="red"/>`, objects))
	d, at := sentryLevelObject[level.Object](t, lvl, "d"), new(struct{ X float32 })
	for what, c := range map[string]struct {
		most float64
		run  func()
	}{
		"a save": {objects / 2, func() {
			_, err := lvl.WriteTo(io.Discard)
			allSucceed(t, err)
		}},
		"an Encode": {2, func() {
			at.X += 0.25
			allSucceed(t, bag.Encode(d, at))
		}},
	} {
		if got := testing.AllocsPerRun(10, c.run); got > c.most {
			t.Errorf("%s takes %v allocations, want at most %v", what, got, c.most)
		}
	}
}

func TestFirstReadsOfOneObjectMayRunAtOnce(t *testing.T) {
	lvl := sentryLevel(t, strings.Repeat(`<dot x="1.5" y="2"/>`, 200))
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			for o := range lvl.Children(lvl.Root()) {
				var at struct{ X, Y float32 }
				err := bag.Decode(o, &at)
				if x := o.Properties().Float("x"); err != nil || x != 1.5 || at.X != 1.5 || at.Y != 2 {
					t.Errorf("x is %v, and the component %v, %v", x, at, err)
				}
			}
		})
	}
	readers.Wait()
}
