package main

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// loading times a load and the first look-up by name, in case the index is lazy.
func loading(name, folder string) side {
	root := strings.Clone(load(folder).Root().Properties().String("name")) // lets the level go
	return side{name, func(w stopwatch) sample {
		var lvl *level.Level
		s := w.once(func() {
			lvl = load(folder)
			must(lvl.FindAll(root))
		})
		return s.giving(float64(count(lvl)))
	}}
}

func decoding(name, folder string, decode func(data []byte, into any) error) side {
	return side{name, func(w stopwatch) sample {
		var objects int
		s := w.once(func() {
			var all baked
			check(decode(must(os.ReadFile(filepath.Join(folder, name))), &all))
			objects = all.index()
		})
		return s.giving(float64(objects))
	}}
}

func toGob(all *baked) []byte {
	var out bytes.Buffer
	check(gob.NewEncoder(&out).Encode(all))
	return out.Bytes()
}

func fromGob(data []byte, into any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(into) }

func measureLoad(b *bench) {
	all := bake(loadPlain(b.scene))
	encoded := b.folderOf(map[string]string{"gob": string(toGob(all)), "json": string(must(json.Marshal(all)))})
	sides := []side{
		loading(ours, b.scene),
		{plain, func(w stopwatch) sample {
			var objects int
			s := w.once(func() { objects = len(loadPlain(b.scene).objects) })
			return s.giving(float64(objects))
		}},
		decoding("gob", encoded, fromGob),
		decoding("json", encoded, json.Unmarshal),
	}
	pugixml, installed := b.pugixml()
	if installed {
		sides = append(sides, pugixml)
	}
	const what = "load, names indexed"
	s := b.compare(sides...)
	b.faster(what, s[0], plain, s[1], 10)
	b.faster(what, s[0], "gob", s[2], 2)
	b.faster(what, s[0], "encoding/json", s[3], 0)
	if installed {
		b.faster(what, s[0], "pugixml, parse only", s[4], 1)
	} else {
		b.row(comparisonTable, target{}, what, duration(s[0].cost), "pugixml: needs g++ and libpugixml-dev", "")
	}
	b.row(comparisonTable, target{"under 5,000", s[0].allocs < 5000},
		"allocations of a load", figure(s[0].allocs), plain+": "+figure(s[1].allocs), "")
}

func measureHeap(b *bench) {
	s := b.inTurn(
		side{ours, func(stopwatch) sample { return retained(func() *level.Level { return indexed(b.scene) }) }},
		side{ours, func(stopwatch) sample {
			return retained(func() *level.Level { return readOverrides(indexed(b.scene)) })
		}},
		side{plain, func(stopwatch) sample { return retained(func() *plainLevel { return loadPlain(b.scene) }) }},
	)
	peer := s[2].per(b.objects).cost
	for i, what := range []string{"retained heap an object, with the source", "the same, after reading every override"} {
		each := s[i].per(b.objects).cost
		goal := [...]target{{"at most 215 B", each <= 215}, {"at most 320 B", each <= 320}}[i]
		b.row(comparisonTable, goal, what, size(each), plain+": "+size(peer), figure(each/peer)+"x the memory")
	}
}

func indexed(folder string) *level.Level {
	lvl := load(folder)
	must(lvl.FindAll(lvl.Root().Properties().String("name")))
	return lvl
}

// readOverrides reads each override once, as its declared kind.
func readOverrides(lvl *level.Level) *level.Level {
	for o := range lvl.All() {
		for v := range bag.List(o) {
			if v.Layer == bag.Override {
				readAs(o.Properties(), v.Name, v.Kind)
			}
		}
	}
	return lvl
}

func readAs(p *bag.Bag, name string, kind classdef.Kind) any {
	switch kind {
	case classdef.Float:
		return p.Float(name)
	case classdef.Int:
		return p.Int(name)
	case classdef.Bool:
		return p.Bool(name)
	case classdef.Vec3:
		return p.Vec3(name)
	case classdef.Color:
		c := p.Color(name)
		return vec3(c[:3])
	default:
		return p.String(name)
	}
}

func measureMillion(b *bench) {
	large := b.generated(10 * b.objects)
	what, base := grouped(10*b.objects)+" objects", grouped(b.objects)+" objects"
	s := b.inTurn(loading(ours, large), loading("a tenth", b.scene))
	b.within("load of "+what, s[0], base, s[1], 12)
	heap := func(folder string) float64 { return retained(func() *level.Level { return indexed(folder) }).cost }
	more, less := heap(large), heap(b.scene)
	b.row(comparisonTable, atMost(more/less, 11), "heap of "+what, size(more), base+": "+size(less), figure(more/less)+"x the memory")
}

// measureGet does the work of "levelio get" on a level of a usual size.
func measureGet(b *bench) {
	path := filepath.Join(b.generated(8200), levelFile)
	s := b.inTurn(side{ours, func(w stopwatch) sample {
		return w.once(func() { must(must(level.Open(path, level.Options{Registry: new(level.Registry)})).Get("group_2.pos")) })
	}})
	b.row(comparisonTable, target{}, "open a level of "+size(float64(must(os.Stat(path)).Size()))+" and get a value", duration(s[0].cost), "", "")
}
