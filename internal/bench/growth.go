package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

// grows reports the cost of one operation at two sizes, ten times apart. Linear
// work gives 1x plus cache misses, and quadratic work 10x.
func (r *report) grows(what string, few int, small sample, many int, large sample) {
	ratio := large.cost / small.cost
	r.row(growthTable, atMost(ratio, 3), what,
		duration(small.cost)+" at "+grouped(few), duration(large.cost)+" at "+grouped(many), figure(ratio)+"x")
}

// trial is a freshly loaded level of size n, whose objects are all below its root.
type trial struct {
	stopwatch
	*level.Level
	folder   string
	n        int
	children []level.Object
}

// atTwoSizes returns a function that reports how a cost grows from n/10 to n.
func (b *bench) atTwoSizes(n int, write func(n int) (folder string)) func(what string, round func(trial) sample) {
	few, many := write(n/10), write(n)
	return func(what string, round func(trial) sample) {
		at := func(n int, folder string) side {
			return side{ours, func(w stopwatch) sample {
				lvl := load(folder)
				return round(trial{w, lvl, folder, n, slices.Collect(lvl.Children(lvl.Root()))})
			}}
		}
		s := b.inTurn(at(n/10, few), at(n, many))
		b.grows(what, n/10, s[0], n, s[1])
	}
}

func (t trial) load() sample { return t.once(func() { indexed(t.folder) }).per(t.n) }

// scattered returns the ith of n places in an order that no cursor can follow.
func scattered(i, n int) int { return int(int64(i) * 1_000_003 % int64(n)) }

// expect finds the box at a place among its siblings, counted from 0.
func (t trial) expect(place int, want level.Object) {
	if path := "/level/box[" + strconv.Itoa(place+1) + "]"; must(t.Find(path)) != want {
		check(fmt.Errorf("%s is the wrong object", path))
	}
}

// removeOdd removes the ith of the children at odd places.
func (t trial) removeOdd(i int) { check(t.Remove(t.children[2*i+1])) }

func (t trial) removeHalf() {
	for i := range t.n / 2 {
		t.removeOdd(i)
	}
}

func measureSiblings(b *bench) {
	row := b.atTwoSizes(b.objects, func(n int) string {
		return b.withLevel(underRoot(strings.Repeat("\t<box pos=\"1 2 3\"/>\n", n)))
	})
	row("sibling: load", trial.load)
	row("sibling: find by path", func(t trial) sample {
		return t.each(t.n, func(i int) { t.expect(scattered(i, t.n), t.children[scattered(i, t.n)]) })
	})
	row("sibling: its path", func(t trial) sample {
		return t.each(t.n, func(i int) { t.Path(t.children[scattered(i, t.n)]) })
	})
	row("sibling: remove half", func(t trial) sample {
		return t.each(t.n/2, func(i int) { t.removeOdd(scattered(i, t.n/2)) })
	})
	row("sibling: find by path, with half removed", func(t trial) sample {
		t.removeHalf()
		return t.each(t.n/2, func(i int) { t.expect(scattered(i, t.n/2), t.children[2*scattered(i, t.n/2)]) })
	})
	row("sibling: remove and find by path, interleaved", func(t trial) sample {
		return t.each(t.n/2, func(i int) {
			t.removeOdd(i)
			if i%2 == 0 {
				t.expect(i, t.children[2*i])
			} else if last := t.n - 1; last != 2*i+1 {
				t.expect(last-i-1, t.children[last])
			}
		})
	})
	row("sibling: spawn and find by path, interleaved", func(t trial) sample {
		return t.each(t.n/2, func(i int) { t.expect(t.n+i, must(t.Spawn(nil, "box", nil))) })
	})
	row("sibling: save, with half removed", func(t trial) sample {
		t.removeHalf()
		return t.once(func() { must(t.WriteTo(io.Discard)) }).per(t.n)
	})
	row("sibling: reset, with half removed", func(t trial) sample {
		t.removeHalf()
		return t.once(t.Reset).per(t.n)
	})
}

func measureNamesakes(b *bench) {
	row := b.atTwoSizes(b.objects, func(n int) string {
		return b.withLevel(underRoot(strings.Repeat("\t<box name=\"twin\"/>\n", n)))
	})
	row("namesake: load", trial.load)
	row("namesake: find all", func(t trial) sample { return t.once(func() { must(t.FindAll("twin")) }).per(t.n) })
	row("namesake: rename", func(t trial) sample {
		must(t.FindAll("twin"))
		return t.each(t.n, func(i int) { check(t.children[scattered(i, t.n)].Properties().Set("name", "other")) })
	})
	row("namesake: remove half", func(t trial) sample {
		must(t.FindAll("twin"))
		return t.each(t.n/2, func(i int) { t.removeOdd(scattered(i, t.n/2)) })
	})
}

// measureWideClass has objects that override every property, and as many that override none.
func measureWideClass(b *bench) {
	const objects = 20
	names := make([]string, max(20, min(2000, b.objects/50)))
	for i := range names {
		names[i] = "p" + strconv.Itoa(i)
	}
	row := b.atTwoSizes(len(names), func(n int) string {
		var declared, set strings.Builder
		for i, name := range names[:n] {
			fmt.Fprintf(&declared, "<property name=%q type=\"float\" default=\"1\"/>\n", name)
			fmt.Fprintf(&set, ` %s="%d.5"`, names[scattered(i, n)], i)
		}
		return b.folderOf(map[string]string{
			classFile: `<classes><class name="wide">` + declared.String() + "</class></classes>", templatesFile: "<templates/>",
			levelFile: underRoot(strings.Repeat("<wide"+set.String()+"/>\n", objects) + strings.Repeat("<wide/>\n", objects)),
		})
	})
	// everyProperty times an operation on each property of the objects from first on.
	everyProperty := func(first int, do func(p *bag.Bag, name string)) func(trial) sample {
		return func(t trial) sample {
			return t.each(objects*t.n, func(i int) { do(t.children[first+i/t.n].Properties(), names[scattered(i, t.n)]) })
		}
	}
	row("property of a wide class: load", func(t trial) sample { return t.load().per(objects) })
	row("property of a wide class: first read", everyProperty(0, func(p *bag.Bag, name string) { p.Float(name) }))
	row("property of a wide class: set again", everyProperty(0, func(p *bag.Bag, name string) { check(p.Set(name, "2")) }))
	row("property of a wide class: first set", everyProperty(objects, func(p *bag.Bag, name string) { check(p.Set(name, "2")) }))
	row("property of a wide class: list", func(t trial) sample {
		return t.each(objects, func(i int) { _ = slices.Collect(bag.List(t.children[i])) }).per(t.n)
	})
}
