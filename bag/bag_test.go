package bag_test

import (
	"errors"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/templates"
)

type crate struct {
	bag.Bag
	hook func()
}

func (c *crate) LoadProperties() { c.hook() }

func (c *crate) declare() {
	c.Init("body", func(d *classdef.Builder) {
		d.Add("density", "1.0", classdef.Range(0, 20), classdef.Was("mass"))
		d.Add("friction", "0.5")
	})
	c.Init("crate", func(d *classdef.Builder) {
		d.Add("note", "")
		d.Add("friction", ".2")
	})
}

func newCrate() *crate {
	c := new(crate)
	c.declare()
	return c
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, got any, text string) {
	t.Helper()
	if fmt.Sprint(got) != text {
		t.Errorf("got  %v\nwant %s", got, text)
	}
}

func observe(t *testing.T) *observer.ObservedLogs {
	core, logs := observer.New(zap.InfoLevel)
	bag.SetLogger(zap.New(core))
	t.Cleanup(func() { bag.SetLogger(nil) })
	return logs
}

// listing marks each value that is not a default with its layer.
func listing(o bag.Object) string {
	var parts []string
	for v := range bag.List(o) {
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s=%s:%v", v.Name, v.Text, v.Layer), ":default"))
	}
	return strings.Join(parts, " ")
}

func rubber(t *testing.T) *templates.Template {
	t.Helper()
	set, _, err := templates.New(templates.Definition{Name: "rubber", Values: []templates.Value{{Key: "friction", Text: "0.9"}, {Key: "glare", Text: "1"}}})
	must(t, err)
	return set.Find("rubber")
}

func TestLayers(t *testing.T) {
	c := newCrate()
	want(t, c.Float("friction"), "0.2")
	want(t, listing(c), "density=1.0 friction=.2 note=")
	must(t, c.Set("template", rubber(t)))
	want(t, listing(c), "template=rubber:override density=1.0 friction=0.9:template note=")
	must(t, c.Set("friction", ""))
	origins, err := bag.Explain(c, "friction")
	must(t, err)
	var story []any
	for _, o := range origins {
		story = append(story, o.Layer, o.Text, o.Wins)
	}
	want(t, story, "[default .2 false template 0.9 false override  true]")
	must(t, c.Unset("friction"))
	want(t, c.Float("friction"), "0.9")
	must(t, c.Unset("template"))
	want(t, listing(c), listing(newCrate()))
}

func TestValueSetEqualToTheDefaultStaysWhenTheDefaultChanges(t *testing.T) {
	c := newCrate()
	must(t, c.Set("friction", ".2"), c.Set("template", rubber(t)))
	want(t, c.Float("friction"), "0.2")
}

func TestChangingAListThatAGetterReturnedChangesNoObject(t *testing.T) {
	c := newCrate()
	must(t, c.Set("note", "a=1"))
	bag.Get[[]string](c, "note")[0] = "x"
	bag.Get[map[string]int](c, "note")["a"] = 2
	bag.Get[[]float64](c, "friction")[0] = 9
	want(t, []any{bag.Get[[]string](c, "note"), bag.Get[map[string]int](c, "note"), bag.Get[[]float64](newCrate(), "friction")}, "[[a=1] map[a:1] [0.2]]")
}

func TestRenamedPropertyKeepsItsValues(t *testing.T) {
	logs, c := observe(t), newCrate()
	must(t, c.Set("mass", 3), c.Set(" Note", "n"))
	want(t, listing(c), "density=3:override friction=.2 note=n:override")
	want(t, logs.FilterLevelExact(zap.InfoLevel).Len(), "2")
}

func TestSetRefuses(t *testing.T) {
	observe(t)
	c := newCrate()
	for name, values := range map[string][]any{
		"density":  {21, "heavy", "1,5", ""},
		"note":     {nil, math.NaN(), "\x00", "\xff", func() {}, newCrate(), (*crate)(nil)},
		"template": {"rubber"},
		"densty":   {1},
	} {
		for _, value := range values {
			if err := c.Set(name, value); err == nil || errors.Is(err, bag.ErrUnknown) != (name == "densty") {
				t.Errorf("%s = %#v: got %v", name, value, err)
			}
		}
	}
	want(t, listing(c), listing(newCrate()))
}

func TestWarnsOncePerClassPropertyAndCause(t *testing.T) {
	logs := observe(t)
	for _, text := range []string{"a", "b", "1.5", "2.5"} {
		c := newCrate()
		must(t, c.Set("note", text))
		c.Int("note")
		c.Float("densty")
		if _, err := bag.Read[int](c, "quiet"); !errors.Is(err, bag.ErrUnknown) {
			t.Errorf("got %v", err)
		}
	}
	want(t, []int{logs.Len(), logs.FilterMessageSnippet(`did you mean "density"?`).FilterField(zap.String("class", "crate")).Len()}, "[3 1]")
}

func TestHookRunsOnceForEachChangeOrBatch(t *testing.T) {
	c := newCrate()
	var runs []string
	c.hook = func() {
		runs = append(runs, fmt.Sprint(c.Changed("density"), c.Changed("friction"), ";"))
		if !errors.Is(c.Set("note", "x"), bag.ErrInHook) || !errors.Is(c.Unset("note"), bag.ErrInHook) {
			t.Error("the hook changed its own object")
		}
	}
	ran := func(text string) {
		t.Helper()
		want(t, strings.Join(runs, ""), text)
		runs = nil
	}
	bag.Attach(c)
	ran("true true;")
	must(t, c.Set("density", "1.0"), c.Unset("density"))
	ran("")
	must(t, c.Set("density", 2), c.Set("template", rubber(t)))
	ran("true false;false true;")
	want(t, c.Batch(func() error {
		must(t, c.Set("density", 3), c.Batch(func() error { return c.Set("friction", 1) }))
		ran("")
		return errors.New("stop")
	}), "stop")
	ran("true true;")
	want(t, c.Changed("density"), "false")
}

func TestCloneSharesNothing(t *testing.T) {
	src, dst, bare := newCrate(), newCrate(), new(bag.Bag)
	must(t, src.Set("template", rubber(t)), src.Set("density", 2), dst.Set("note", "old"))
	before := listing(src)
	must(t, bag.Clone(dst, src), bag.Clone(bare, src), src.Set("density", 3))
	want(t, listing(dst), before)
	want(t, listing(bare), before)
	other := new(bag.Bag)
	other.Init("lamp", nil)
	want(t, bag.Clone(other, src), "cannot clone a crate into a lamp")
}

var density = bag.NewKey[float64]("density")

func TestKeyServesAnyClass(t *testing.T) {
	c, gas := newCrate(), new(bag.Bag)
	gas.Init("gas", func(d *classdef.Builder) { d.Add("heat", "9"); d.Add("density", "0.1") })
	must(t, density.Set(&c.Bag, 4))
	want(t, []float64{density.Get(&c.Bag), density.Get(gas), density.Get(&c.Bag)}, "[4 0.1 4]")
}

func TestConcurrentFirstReads(t *testing.T) {
	observe(t)
	for range 50 {
		c := newCrate()
		must(t, c.Set("density", 2), c.Set("template", rubber(t)))
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() {
				want(t, []any{c.Int("density"), density.Get(&c.Bag), c.Vec2("friction"), c.Float("friction"), c.Bool("typo")}, "[2 2 [0.9 0] 0.9 false]")
			})
		}
		wg.Wait()
	}
}

func TestSizeAndAllocations(t *testing.T) {
	if size := unsafe.Sizeof(bag.Bag{}); size > 64 {
		t.Errorf("a bag is %d bytes", size)
	}
	c := newCrate()
	want(t, testing.AllocsPerRun(100, func() { *c = crate{}; c.declare() }), "0")
	must(t, c.Set("note", "1 0 1"), c.Set("template", rubber(t)))
	want(t, testing.AllocsPerRun(100, func() {
		c.Float("friction")
		c.Int("density")
		density.Get(&c.Bag)
		c.Vec3("note")
		c.Color("note")
		c.String("note")
	}), "0")
}

func TestVetCatchesACopiedBag(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip(err)
	}
	out, _ := exec.CommandContext(t.Context(), "go", "vet", "-copylocks", "./testdata/copied").CombinedOutput()
	if strings.Count(string(out), "copies lock value") != 2 {
		t.Errorf("go vet said:\n%s", out)
	}
}

func TestTemporaries(t *testing.T) {
	observe(t)
	c := newCrate()
	must(t, bag.AddTemporary(c, "tries", "0", classdef.Int), c.Set("tries", 2))
	want(t, listing(c), "density=1.0 friction=.2 note= tries=2:temporary")
	if c.Set("tries", "x") == nil || newCrate().Set("tries", 1) == nil || bag.AddTemporary(c, "Mass", "") == nil || bag.ReleaseTemporary(c, "note") == nil {
		t.Error("a wrong use was accepted")
	}
	want(t, c.Int("tries"), "2")
	must(t, bag.ReleaseTemporary(c, "tries"))
	want(t, listing(c), listing(newCrate()))
}
