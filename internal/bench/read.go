package main

import (
	"math"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

var frictionKey = bag.NewKey[float64]("friction")

// readers is the same objects in each design.
type readers struct {
	bags    []*bag.Bag
	plains  []*plainObject
	structs []*Solid
}

// readersOf returns up to n objects whose friction comes from a layer that fits.
func readersOf(lvl *level.Level, peer *plainLevel, n int, fits func(bag.Layer) bool) (r readers) {
	for i, o := range objectsOf(lvl) {
		if v, err := bag.Lookup(o, "friction"); err == nil && fits(v.Layer) && len(r.bags) < n {
			r.bags, r.plains = append(r.bags, o.Properties()), append(r.plains, peer.objects[i])
			r.structs = append(r.structs, &(&bakedBox{Solid: Solid{Friction: peer.objects[i].float("friction")}}).Solid)
		}
	}
	return r
}

// Each design has a loop of its own, so that no read pays for an indirect call.

func (r readers) byName() (sum float64) {
	for _, b := range r.bags {
		sum += b.Float("friction")
	}
	return sum
}

func (r readers) byKey() (sum float64) {
	for _, b := range r.bags {
		sum += frictionKey.Get(b)
	}
	return sum
}

func (r readers) byMap() (sum float64) {
	for _, o := range r.plains {
		sum += o.float("friction")
	}
	return sum
}

func (r readers) byField() (sum float64) {
	for _, s := range r.structs {
		sum += s.Friction
	}
	return sum
}

// time returns the cost of a read by name, by key, in the plain design and of a field.
func (r readers) time(b *bench) []sample {
	passes := max(1, 10*b.objects/len(r.bags))
	reading := func(name string, pass func() float64) side {
		return side{name, func(w stopwatch) sample {
			sum := pass() // converts the texts
			s := w.lap(func() {
				for range passes {
					sum += pass()
				}
			})
			return s.giving(sum).per(passes * len(r.bags))
		}}
	}
	return b.compare(reading(ours, r.byName), reading(ours, r.byKey), reading(plain, r.byMap), reading("struct", r.byField))
}

func measureReads(b *bench) {
	const warm = 1000 // objects that stay in the processor's cache
	lvl, peer := load(b.scene), loadPlain(b.scene)
	instances, written := b.prefabLevels(warm / prefabObjects)
	allocs := 0.0
	for _, layer := range []bag.Layer{bag.Default, bag.Template, bag.Prefab, bag.Override} {
		lvl, peer := lvl, peer
		if layer == bag.Prefab {
			lvl, peer = load(instances), loadPlain(written)
		}
		s := readersOf(lvl, peer, warm, func(l bag.Layer) bool { return l == layer }).time(b)
		b.faster("read by name, warm, from the "+layer.String(), s[0], plain, s[2], 6)
		b.faster("read by key, warm, from the "+layer.String(), s[1], plain, s[2], 15)
		if allocs = max(allocs, s[0].allocs, s[1].allocs); layer == bag.Override {
			b.faster("read by key, warm, from the "+layer.String(), s[1], "struct field", s[3], 0)
		}
	}
	allocs = math.Round(allocs*1000) / 1000 // the runtime makes a few of its own
	b.row(comparisonTable, target{"none", allocs == 0}, "allocations of a warm read", figure(allocs), "", "")

	s := readersOf(lvl, peer, b.objects, func(bag.Layer) bool { return true }).time(b)
	b.faster("read by name, across the whole level", s[0], plain, s[2], 0)
	b.faster("read by key, across the whole level", s[1], plain, s[2], 0)
	b.faster("read by key, across the whole level", s[1], "struct field", s[3], 0)
}
