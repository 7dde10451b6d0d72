package tiled

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"sync"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

// palette is what the gids of one map stand for. It is safe for concurrent use.
type palette struct {
	// sets are by rising first gid.
	sets []paletteSet
	// limit is the most bytes of a layer's cells.
	limit int64
	// fault is set if the tiles' values exceed the limits.
	fault error
}

type paletteSet struct {
	first       uint32
	name, image string
	// described has the tiles that the tileset says something about.
	described map[uint32]describedTile
}

type describedTile struct {
	class, image string
	properties   map[string]string
}

// lazyPalette is the Native of the elements of a map and of its layers. Most loads
// ask for no cells, and so don't pay for the values of every tile.
type lazyPalette struct {
	get func() *palette
	*artist
}

// newLazyPalette keeps of the reader only what tiles need.
func (r *reader) newLazyPalette() *lazyPalette {
	src, ranges, types := r.main.Source, r.ranges, r.types
	return &lazyPalette{get: sync.OnceValue(func() *palette {
		tiles := newReader(src)
		tiles.types = types
		return tiles.palette(ranges)
	})}
}

// palette reports nothing about the tiles' values. A check of the tileset's file does.
func (r *reader) palette(ranges []tileRange) *palette {
	p := &palette{limit: r.limits.Bytes}
	described := map[*tileset]map[uint32]describedTile{}
	for _, t := range ranges {
		if described[t.set] == nil {
			described[t.set] = r.describeTiles(t.set)
		}
		n := cmp.Or(t.set.node, new(node))
		p.sets = append(p.sets, paletteSet{t.first, n.attr("name"), rebase(t.set.folder, slashed(n.attr("image"))), described[t.set]})
	}
	if r.halted {
		p.fault = r.problems.List().Err()
	}
	return p
}

func (r *reader) describeTiles(set *tileset) map[uint32]describedTile {
	described := make(map[uint32]describedTile, len(set.tiles))
	for _, id := range slices.Sorted(maps.Keys(set.tiles)) {
		n := set.tiles[id]
		bare := &node{custom: n.custom, pos: n.pos}
		e := r.element(thing{node: bare, kind: bareTileKind, class: n.class(), own: &sheet{layer: bag.Override}})
		tile := describedTile{class: n.class(), image: rebase(set.folder, slashed((&node{attrs: n.withImage()}).attr("image")))}
		for _, p := range r.resolve(e) {
			if tile.properties == nil {
				tile.properties = map[string]string{}
			}
			tile.properties[p.Name] = p.Text
		}
		described[id] = tile
	}
	return described
}

// paletteOf returns the palette of the map that a layer is in. A copy of a layer finds
// it further up.
func paletteOf(lvl *level.Level, layer level.Object) *palette {
	for o := layer; o != nil; o = lvl.Parent(o) {
		if lazy, ok := private.Level(lvl).Native(o).(*lazyPalette); ok {
			return lazy.get()
		}
		if prefab.IsInstance(o.Properties().Class().Name()) {
			return describedPalette(o, worldMapPrefix)
		}
	}
	return describedPalette(lvl.Root(), "")
}

// describedPalette returns what an object's tilesets.* say, as in a converted map.
func describedPalette(o level.Object, prefix string) *palette {
	p := &palette{limit: new(level.Source).Limits().Bytes}
	for i := 0; ; i++ {
		of := prefix + "tilesets." + strconv.Itoa(i) + "."
		first, err := bag.Read[uint32](o, of+"firstgid")
		if err != nil {
			return p
		}
		set := paletteSet{first: first}
		set.name, _ = bag.Read[string](o, of+"name")
		set.image, _ = bag.Read[string](o, of+"image")
		p.sets = append(p.sets, set)
	}
}

// check returns an error if a block has a gid that [palette.cell] can't take.
func (p *palette) check(b block) error {
	for i, gid := range b.placed {
		if len(p.sets) == 0 || gid&idBits < p.sets[0].first {
			x, y := b.place(i)
			return fmt.Errorf("gid %d in column %d, row %d is a tile of no tileset", gid&idBits, x, y)
		}
	}
	return nil
}

func (p *palette) cell(gid uint32) Cell {
	id := gid & idBits
	index := max(sort.Search(len(p.sets), func(i int) bool { return p.sets[i].first > id })-1, 0)
	set := &p.sets[index]
	tile := set.described[id-set.first]
	return Cell{
		GID: int(id), Tileset: set.name, TilesetIndex: index, Tile: int(id - set.first), Image: cmp.Or(tile.image, set.image),
		FlipX: hasFlip(gid, 0), FlipY: hasFlip(gid, 1), FlipDiagonal: hasFlip(gid, 2), Rotate120: hasFlip(gid, 3),
		Class: tile.class, Properties: tile.properties,
	}
}
