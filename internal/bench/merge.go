package main

import (
	"bytes"
	"fmt"

	"github.com/propbag/propbag/level"
)

// measureMerge joins two sides that have each moved another 1% of the objects.
func measureMerge(b *bench) {
	moved := func(firsts ...int) []byte {
		lvl := load(b.scene)
		for _, first := range firsts {
			move(spread(objectsOf(lvl)[first:], b.objects/100))
		}
		var text bytes.Buffer
		must(lvl.WriteTo(&text))
		return text.Bytes()
	}
	base, our, their, both := moved(), moved(1), moved(50), moved(1, 50)
	options := level.Options{Registry: new(level.Registry), Classes: load(b.scene).Classes()}
	s := b.inTurn(loading(ours, b.scene), side{ours, func(w stopwatch) sample {
		var text []byte
		s := w.once(func() { text = must(must(level.Merge("level.xml", base, our, their, options)).Bytes()) })
		if !bytes.Equal(text, both) {
			check(fmt.Errorf("the merge has %d bytes that differ from the %d of both changes", len(text), len(both)))
		}
		return s
	}})
	b.within("merge, with 1% changed on each side", s[1], "a load", s[0], 10)
}
