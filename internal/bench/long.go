package main

import (
	"runtime"
	"strconv"

	"github.com/propbag/propbag/level"
)

func measureLongGame(b *bench) {
	b.longGame("sets and reads", 100*b.objects, func(lvl *level.Level) func(int) {
		objects := spread(objectsOf(lvl), 1000)
		return func(i int) {
			p := objects[i%len(objects)].Properties()
			check(p.Set("layer", i))
			p.Int("layer")
		}
	})
	b.longGame("spawns and removals", 10*b.objects, func(lvl *level.Level) func(int) {
		var alive [100]level.Object
		return func(i int) {
			o := &alive[i%len(alive)]
			if *o != nil {
				check(lvl.Remove(*o))
			}
			name := "shot" + strconv.Itoa(i)
			must(lvl.Spawn(nil, "box", level.Values{"name": name, "template": "steel", "pos": movedTo}))
			*o = must(lvl.Find(name))
		}
	})
}

// longGame plays once, since a heap's size hardly varies.
func (b *bench) longGame(what string, steps int, start func(*level.Level) (step func(i int))) {
	const flat = 100_000 // bytes; a leak of one byte a step is far more at the default size
	before := liveHeap()
	lvl := indexed(b.scene)
	step := start(lvl)
	play := func(from, to int) (sample, float64) {
		s := stopwatch(ours).once(func() {
			for i := from; i < to; i++ {
				step(i)
			}
		})
		return s.per(to - from), liveHeap() - before
	}
	_, early := play(0, steps/10)
	s, late := play(steps/10, steps)
	runtime.KeepAlive(lvl)
	runtime.KeepAlive(step)
	b.row(longGameTable, target{"under " + size(flat), late-early < flat},
		grouped(steps)+" "+what+", "+duration(s.cost)+" each", size(early), size(late), size(late-early))
}
