package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/ldtk"
	"github.com/propbag/propbag/level/tiled"
)

// mapFormat is an editor's format with its peer.
type mapFormat struct {
	extension, peer string
	text            func(mapPlan) string
	// decode returns a function that sums the map as [sumOfMap] does.
	decode func(data []byte) (sum func() float64, err error)
}

var mapFormats = []mapFormat{
	{".tmx", "encoding/xml", mapPlan.tmx, decoder[tiledMap](xml.Unmarshal)},
	{".tmj", "encoding/json", mapPlan.tmj, decoder[tiledMap](json.Unmarshal)},
	{".ldtk", "encoding/json", mapPlan.ldtk, decoder[ldtkProject](json.Unmarshal)},
}

func decoder[T interface{ sum() float64 }](unmarshal func([]byte, any) error) func([]byte) (func() float64, error) {
	return func(data []byte) (func() float64, error) {
		var decoded T
		err := unmarshal(data, &decoded)
		return decoded.sum, err
	}
}

func measureMaps(b *bench) {
	objects, side := b.objects/5, int(math.Sqrt(2.5*float64(b.objects)))
	for _, f := range mapFormats {
		for i, plan := range []mapPlan{{objects: objects}, {side: side}} {
			what := [...]string{grouped(objects) + " objects", fmt.Sprintf("two layers of %d by %[1]d cells", side)}[i]
			name := "map" + f.extension
			paths := []string{filepath.Join(b.folderOf(map[string]string{name: f.text(plan)}), name)}
			s := b.compare(loadingMaps(paths, sumOfMap), f.decoding(paths))
			b.faster("load a "+f.extension+" of "+what, s[0], f.peer, s[1], 1)
		}
		if paths := f.realMaps(); len(paths) > 0 {
			s := b.inTurn(loadingMaps(paths, func(*level.Level) float64 { return 0 }), f.decoding(paths))
			b.faster(fmt.Sprintf("load %d real %s files, with those they refer to", len(paths), f.extension), s[0], f.peer+", the maps alone", s[1], 0)
		}
	}
}

func openMap(path string) (*level.Level, error) {
	return level.Open(path, level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)})
}

func loadingMaps(paths []string, sum func(*level.Level) float64) side {
	return side{ours, func(w stopwatch) sample {
		var last *level.Level
		s := w.once(func() {
			for _, path := range paths {
				last = must(openMap(path))
			}
		})
		return s.giving(sum(last))
	}}
}

func (f mapFormat) decoding(paths []string) side {
	return side{f.peer, func(w stopwatch) sample {
		var sumOfLast func() float64
		s := w.once(func() {
			for _, path := range paths {
				sumOfLast = must(f.decode(must(os.ReadFile(path))))
			}
		})
		return s.giving(sumOfLast())
	}}
}

// realMaps returns the maps below the folder PROPBAG_CORPUS that both sides can read.
func (f mapFormat) realMaps() (paths []string) {
	folder := os.Getenv("PROPBAG_CORPUS")
	if folder == "" {
		return nil
	}
	check(filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == f.extension {
			_, ourError := openMap(path)
			if _, theirError := f.decode(must(os.ReadFile(path))); ourError == nil && theirError == nil {
				paths = append(paths, path)
			}
		}
		return err
	}))
	return paths
}

// sumOfMap adds up each object's x and health, and each cell's number.
func sumOfMap(lvl *level.Level) (sum float64) {
	for o := range lvl.All() {
		switch kind, _ := bag.Read[string](o, "layertype"); kind {
		case "tilelayer":
			for cell := range must(tiled.Cells(o)) {
				sum += float64(cell.GID)
			}
		case "IntGrid":
			sum += total(must(ldtk.IntGrid(o)).Values)
		case "Tiles":
			for _, tile := range must(ldtk.Tiles(o)) {
				sum += float64(tile.ID)
			}
		default:
			if health, err := bag.Read[float64](o, "health"); err == nil {
				sum += health + o.Properties().Float("x")
			}
		}
	}
	return sum
}

func total[T int | uint32](numbers []T) (sum float64) {
	for _, n := range numbers {
		sum += float64(n)
	}
	return sum
}

// numberIn returns 0 for a text that is no number.
func numberIn(text string) float64 {
	n, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n
}

func (m tiledMap) sum() (sum float64) {
	for _, layer := range slices.Concat(m.Layers, m.ObjectGroups) {
		sum += total(layer.Data)
		for cell := range strings.SplitSeq(layer.CSV, ",") {
			sum += numberIn(cell)
		}
		for _, o := range layer.Objects {
			for _, p := range o.Properties {
				if value, _ := p.Value.(float64); p.Name == "health" {
					sum += o.X + value + numberIn(p.Text)
				}
			}
		}
	}
	return sum
}

func (p ldtkProject) sum() (sum float64) {
	for _, room := range p.Levels {
		for _, layer := range room.LayerInstances {
			sum += layer.sum()
		}
	}
	return sum
}

func (l ldtkLayer) sum() float64 {
	sum := total(l.IntGridCSV)
	for _, tile := range l.GridTiles {
		sum += float64(tile.T)
	}
	for _, e := range l.EntityInstances {
		for _, f := range e.FieldInstances {
			if value, _ := f.Value.(float64); f.Identifier == "health" {
				sum += float64(e.Px[0]) + value
			}
		}
	}
	return sum
}
