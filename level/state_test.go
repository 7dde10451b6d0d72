package level_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

func TestResetRestoresACachedFieldThatTheGameChanged(t *testing.T) {
	lvl := game(`<level><crate name="a" density="3"/></level>`).load(t, typed())
	a := findAs[*crate](t, lvl, "a")
	a.density = 9
	lvl.Reset()
	equal(t, fmt.Sprint(a.density, a.loads, a.resets), "3 2 1")
}

func TestResetReturnsRemovedObjectsInTheirPlaces(t *testing.T) {
	lvl := game(`<level><crate name="a"/><group name="g"><crate name="b"/></group><crate name="c"/></level>`).load(t, typed())
	before, b, heard := dump(lvl), find(t, lvl, "b"), record(lvl)
	extra := spawn(t, lvl, nil, "crate", level.Values{"name": "x", "template": "wet"})
	must(t, errors.Join(lvl.Remove(find(t, lvl, "g")), lvl.Set("a.name", "z"), lvl.Set("c.template", "steel")))
	equal(t, heard(), "added x; removed g; removed b; changed z name; changed c template density")
	equal(t, lvl.Path(b), "")
	lvl.Reset()
	equal(t, heard(), "removed x; added g; added b; changed a name; changed c density template")
	equal(t, dump(lvl), before)
	equal(t, find(t, lvl, "b"), b)
	equal(t, level.Of(extra), nil)
	equal(t, extra.Properties().Float("friction"), 0.3)
	_, err := lvl.Find("z")
	equal(t, errors.Is(err, level.ErrNotFound), true)
}

func TestRefusedSpawnAddsNothing(t *testing.T) {
	lvl := game(`<level/>`).load(t, typed())
	for want, values := range map[string]level.Values{
		`did you mean "density"`: {"densty": "1"}, "above the maximum": {"density": "21"}, `did you mean "rubber"`: {"template": "ruber"},
	} {
		_, err := lvl.Spawn(nil, "crate", values)
		fails(t, err, want)
	}
	_, err := lvl.Spawn(nil, "crat", nil)
	fails(t, err, `did you mean "crate"`)
	fails(t, lvl.Remove(lvl.Root()), "root")
	equal(t, saved(t, lvl), `<level/>`)
}

func TestLoopMaySpawnAndRemove(t *testing.T) {
	lvl := game(`<level><group name="g"><crate name="a"/><crate name="b"/></group></level>`).load(t, typed())
	for _, name := range []string{"x", "y"} {
		spawn(t, lvl, nil, "crate", level.Values{"name": name})
	}
	var met []string
	for o := range lvl.All() {
		name := o.Properties().String("name")
		if met = append(met, name); name == "a" {
			must(t, lvl.Remove(lvl.Parent(o)))
		} else if name == "x" || name == "y" {
			must(t, lvl.Remove(o))
		}
	}
	equal(t, strings.Join(met, ","), ",g,a,x,y")
	equal(t, dump(lvl), "/level ")
}

func TestAddresses(t *testing.T) {
	lvl := game(`<level name="root">
<group name="left"><group><crate name="lamp" friction="1"/></group></group>
<group name="right"><crate name="lamp" friction="2"/><crate name="Lamp" friction="3"/></group>
<crate name='instance=MOD/a "b".xml' friction="4"/><crate name=" Door " friction="5"/>
</level>`).load(t, typed())
	for at, want := range map[string]string{
		"left/lamp.friction": "1", "right/lamp.friction": "2", "Lamp.friction": "3", "right/crate[2].friction": "3",
		"/level/group[1]/group[1]/crate[1].friction": "1", `"instance=MOD/a ""b"".xml".friction`: "4", "door.FRICTION": "5", "root.name": "root",
	} {
		equal(t, get(t, lvl, at), want)
	}
	for at, want := range map[string]string{
		"lamp.friction":        `"lamp" fits 2 objects: /level/group[1]/group[1]/crate[1], /level/group[2]/crate[1]`,
		"rigth/lamp.friction":  `did you mean "right"?`,
		"/level/crate[3].pos":  `"crate[3]" below /level`,
		"/scene.name":          "the root is /level",
		"Lamp.fricton":         `did you mean "friction"?`,
		"Lamp":                 "names no property",
		"/level/crate[0].name": "a number from 1",
	} {
		_, err := lvl.Get(at)
		fails(t, err, want)
	}
	all, err := lvl.FindAll("/level/group/crate")
	must(t, err)
	equal(t, len(all), 2)
}

func TestPathsStayRightAmongManySiblings(t *testing.T) {
	lvl := game("<level>"+strings.Repeat("<a/><b/>", 200)+"</level>").load(t, quiet())
	check := func() {
		places := map[string]int{}
		for o := range lvl.Children(lvl.Root()) {
			class := o.Properties().Class().Name()
			places[class]++
			path := fmt.Sprintf("/level/%s[%d]", class, places[class])
			equal(t, lvl.Path(o), path)
			equal(t, find(t, lvl, path), o)
		}
		_, err := lvl.Find(fmt.Sprintf("/level/a[%d]", places["a"]+1))
		equal(t, errors.Is(err, level.ErrNotFound), true)
	}
	for round := range 4 {
		for i, o := range slices.Collect(lvl.Children(lvl.Root())) {
			if spawn(t, lvl, nil, "a", nil); i%3 != round {
				must(t, lvl.Remove(o))
			}
		}
		check()
	}
	lvl.Reset()
	check()
}

func TestSinksHearOfTheirClassInDocumentOrder(t *testing.T) {
	var heard []string
	options := typed()
	options.Sinks = []level.Sink{level.On("crate",
		func(c *crate) { heard = append(heard, fmt.Sprint("+", c.String("name"), c.density)) },
		func(c *crate) { heard = append(heard, "-"+c.String("name")) })}
	lvl := game(`<level><crate name="a" density="2"><unit/><crate name="b"/></crate><crate name="c"/></level>`).load(t, options)
	must(t, errors.Join(lvl.Remove(find(t, lvl, "c")), lvl.Remove(find(t, lvl, "a"))))
	lvl.Reset()
	equal(t, strings.Join(heard, " "), "+a2 +b1 +c1 -c -a -b +a2 +b1 +c1")
}

func TestSinkForAMisspelledClassWarns(t *testing.T) {
	options := typed()
	options.Sinks = []level.Sink{level.On[*crate]("crat", nil, nil)}
	equal(t, messages(game("<level/>").load(t, options).Diagnostics()), `warning: a sink waits for unknown class "crat"; did you mean "crate"?`)
}

func TestBoundFieldsAreSavedAsTypedValuesAndReset(t *testing.T) {
	const text = `<level><unit name="u" speed=".2" serial="7" frame="1"/></level>`
	lvl := game(text).load(t, typed())
	u := findAs[*unit](t, lvl, "u")
	equal(t, fmt.Sprint(u.Speed, u.Health, u.Serial), "0.2 100 7")
	u.Health, u.Items, u.Serial, u.Frame = 40, []string{"key", "old map"}, 8, 2
	equal(t, get(t, lvl, "u.health"), "40")
	equal(t, saved(t, lvl), `<level><unit name="u" speed=".2" serial="7" frame="1" items="key &quot;old map&quot;" health="40"/></level>`)
	u.Speed = 5
	lvl.Reset()
	equal(t, fmt.Sprint(u.Speed, u.Health, u.Items, u.Serial, u.Frame), "0.2 100 [] 7 1")
	equal(t, saved(t, lvl), text)

	u.Speed = float32(math.NaN())
	_, err := lvl.WriteTo(new(strings.Builder))
	fails(t, err, "/level/unit[1]", "unit.speed", "NaN")
}

func TestReadOnlyIsRefusedToScriptsAndEditorsButNotToTheGame(t *testing.T) {
	lvl := game(`<unit name="u" serial="7"/>`).load(t, typed())
	equal(t, errors.Is(lvl.Set("u.Serial", 1), level.ErrReadOnly), true)
	equal(t, errors.Is(lvl.Unset("u.serial"), level.ErrReadOnly), true)
	err := lvl.Blueprint().Edit("", func(e *level.Edit) error { return e.Set(lvl.Root(), "serial", 1) })
	equal(t, errors.Is(err, level.ErrReadOnly), true)
	must(t, lvl.Root().Properties().Unset("serial"))
	equal(t, saved(t, lvl), `<unit name="u" serial="7"/>`)
}

func TestTemporaryPropertiesAreListedNeverSavedAndGoneAfterReset(t *testing.T) {
	lvl := game(`<a/>`).load(t, quiet())
	must(t, errors.Join(bag.AddTemporary(lvl.Root(), "logins", "0"), lvl.Set("/a.logins", 3)))
	equal(t, dump(lvl), `/a "logins"="3"(temporary)`)
	equal(t, saved(t, lvl), `<a/>`)
	lvl.Reset()
	equal(t, dump(lvl), "/a ")
}

func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestALongGameLeavesTheHeapFlat(t *testing.T) {
	lvl := game("<level>"+strings.Repeat("<crate/>", 100)+"</level>").load(t, typed())
	_, _, err := lvl.Update(level.Server, 0)
	must(t, err)
	play := func() {
		for i := range 10_000 {
			o := spawn(t, lvl, nil, "crate", level.Values{"name": fmt.Sprint("n", i)})
			must(t, errors.Join(lvl.Set("/level/crate[70].friction", i), lvl.Remove(o)))
		}
	}
	play()
	before := liveHeap()
	play()
	if grown := liveHeap() - before; grown > 40_000 {
		t.Errorf("10,000 cycles left %d bytes", grown)
	}
	runtime.KeepAlive(lvl)
}

func TestLoadAllocatesInBlocksAndWarmReadsNotAtAll(t *testing.T) {
	fsys := game("<level>" + strings.Repeat(`<box name="a" template="steel" pos="1 2 3" size="2"/>`, 20_000) + "</level>").fs()
	var lvl *level.Level
	if n := testing.AllocsPerRun(1, func() { lvl, _ = level.Load(fsys, "a.xml", quiet()) }); n > 1000 {
		t.Errorf("loading 20,000 objects took %v allocations", n)
	}
	b, key := find(t, lvl, "/level/box[1]").Properties(), bag.NewKey[float64]("size")
	equal(t, testing.AllocsPerRun(10, func() {
		if b.Float("density")+b.Vec3("pos")[2]+key.Get(b)+float64(len(b.String("name"))) != 13.8 {
			t.Error("wrong values")
		}
	}), 0)
}

func TestATemporaryHidesATemplateKeyOfItsNameFromEveryReader(t *testing.T) {
	lvl := game(`<level><ufo name="u"/></level>`).load(t, quiet())
	u := find(t, lvl, "u")
	must(t, bag.AddTemporary(u, "density", "3"))
	must(t, u.Properties().Set("template", "steel"))
	other := spawn(t, lvl, nil, "ufo", level.Values{"template": "steel"})
	equal(t, other.Properties().Float("density"), 7.8) // the template's conversion is now cached

	read, err := bag.Read[string](u, "density")
	must(t, err)
	equal(t, read, "3")
	equal(t, u.Properties().String("density"), "3")
	equal(t, u.Properties().Float("density"), 3)
	equal(t, bag.NewKey[float64]("density").Get(u.Properties()), 3)
	equal(t, textsOf(u), "[density=3 name=u template=steel]")

	must(t, bag.ReleaseTemporary(u, "density"))
	equal(t, u.Properties().Float("density"), 7.8)
}

func TestBadReadsWarnOnceForEachCauseWhateverTheText(t *testing.T) {
	lvl := game(`<level><a n="x"/><a n="y, which: z"/><a n="1,5"/><a n="2,5"/></level>`).load(t, quiet())
	for o := range lvl.Children(lvl.Root()) {
		o.Properties().Float("n")
	}
	equal(t, messages(lvl.Diagnostics()), `a.xml:1:11: warning: a.n: "x" is not a number
a.xml:1:41: warning: a.n: "1,5" has a decimal comma; write 1.5`)
}
