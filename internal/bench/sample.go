package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"
)

// sample is one round of one side.
type sample struct {
	cost   float64 // nanoseconds an operation, or bytes
	allocs float64 // an operation
	// sum is computed from the work's outcome, for the sides to agree on.
	sum float64
}

// side is one contestant of a comparison.
type side struct {
	name  string
	round func(stopwatch) sample
}

const (
	ours  = "propbag"
	plain = "plain design"
)

// inTurn runs the sides alternately, and returns the medians of each.
func (b *bench) inTurn(sides ...side) []sample {
	rounds := make([][]sample, len(sides))
	for range b.rounds {
		for i, s := range sides {
			rounds[i] = append(rounds[i], s.round(stopwatch(s.name)))
		}
	}
	medians := make([]sample, len(sides))
	for i, r := range rounds {
		medians[i] = sample{
			cost:   median(r, func(s sample) float64 { return s.cost }),
			allocs: median(r, func(s sample) float64 { return s.allocs }),
			sum:    r[0].sum,
		}
	}
	return medians
}

// compare is inTurn for sides that must compute the same.
func (b *bench) compare(sides ...side) []sample {
	medians := b.inTurn(sides...)
	for i, m := range medians {
		if m.sum != medians[0].sum {
			check(fmt.Errorf("%s computes %v where %s computes %v", sides[i].name, m.sum, sides[0].name, medians[0].sum))
		}
	}
	return medians
}

func median(samples []sample, of func(sample) float64) float64 {
	var values []float64
	for _, s := range samples {
		values = append(values, of(s))
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// stopwatch times a side, whose name it is and tags the profile with.
type stopwatch string

// once times work, with no garbage left over from before.
func (w stopwatch) once(work func()) sample {
	runtime.GC()
	return w.lap(work)
}

func (w stopwatch) lap(work func()) (s sample) {
	pprof.Do(context.Background(), pprof.Labels("side", string(w)), func(context.Context) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		work()
		s.cost = float64(time.Since(start))
		runtime.ReadMemStats(&after)
		s.allocs = float64(after.Mallocs - before.Mallocs)
	})
	return s
}

// each times operations 0 to n-1. It gives up on the rest after a while, so
// that a quadratic cost shows as a figure and not as a hang.
func (w stopwatch) each(n int, operation func(i int)) sample {
	const patience = 500 * time.Millisecond
	done := 0
	s := w.once(func() {
		for start := time.Now(); done < n && (done%64 != 63 || time.Since(start) < patience); done++ {
			operation(done)
		}
	})
	return s.per(done)
}

func (s sample) per(operations int) sample {
	return sample{s.cost / float64(operations), s.allocs / float64(operations), s.sum}
}

func (s sample) giving(sum float64) sample { return sample{s.cost, s.allocs, sum} }

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // the second empties sync.Pools
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// retained returns the bytes that build's result keeps alive.
func retained[T any](build func() T) sample {
	before := liveHeap()
	kept := build()
	after := liveHeap()
	runtime.KeepAlive(kept)
	return sample{cost: after - before}
}
