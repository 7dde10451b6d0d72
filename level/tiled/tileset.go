package tiled

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled/internal/celldata"
)

// tileset is a tileset, embedded or in a file of its own.
type tileset struct {
	// node is nil if the file is missing.
	node *node
	// path is empty for an embedded one.
	path, folder string
	tiles        map[uint32]*node
	// count is how many ids it takes up. It is a guess where the file doesn't tell.
	count uint32
}

// tileRange is the global ids of a tileset, in a map or a template.
type tileRange struct {
	first uint32
	set   *tileset
	pos   diag.Position
}

// cell is a tile, and how it is flipped. The zero value is no tile.
type cell struct {
	set       *tileset
	id, flips uint32
}

// flipNames are the properties of a global id's four highest bits, from the top.
var flipNames = [...]string{"gid.flipx", "gid.flipy", "gid.flipdiagonal", "gid.rotate120"}

const idBits = celldata.IDBits

// hasFlip reports whether a gid has the bit of an index into flipNames.
func hasFlip(gid uint32, flip int) bool { return gid<<flip>>31 == 1 }

// readRanges returns the tilesets of a map or template, by rising first id.
func (r *reader) readRanges(root *node, in file) []tileRange {
	var ranges []tileRange
	for _, n := range root.children {
		if n.tag != "tileset" {
			continue
		}
		first, ok := parseID(n.attr("firstgid"))
		if !ok || first == 0 || first > idBits {
			r.fail(n.pos, diag.BadValue, "a tileset's firstgid is a number from 1 up, not %s", report.Quote(n.attr("firstgid")))
			continue
		}
		ranges = append(ranges, tileRange{first, r.tileset(n, in), n.pos})
		if set := ranges[len(ranges)-1].set; in == r.main && r.firstGIDs[set] == 0 {
			r.firstGIDs[set] = first
		}
	}
	slices.SortStableFunc(ranges, func(a, b tileRange) int { return cmp.Compare(a.first, b.first) })
	return ranges
}

func (r *reader) tileset(n *node, in file) *tileset {
	a, _ := n.find("source")
	if a.Text == "" {
		return newTileset(n, "", in.folder)
	}
	f := r.open(in, a, "tileset")
	if r.tilesets[f.key()] == nil {
		r.tilesets[f.key()] = newTileset(r.parseAs(f, "tileset"), f.path, f.folder)
	}
	return r.tilesets[f.key()]
}

func newTileset(n *node, path, folder string) *tileset {
	set := &tileset{path: path, folder: folder, tiles: map[uint32]*node{}}
	if n == nil {
		return set
	}
	set.node = &node{tag: n.tag, attrs: n.withImage(), custom: n.custom, pos: n.pos}
	set.count, _ = parseID(n.attr("tilecount"))
	if set.count == 0 {
		across := func(image, tile string) float64 { return set.node.number(image) / max(n.number(tile), 1) }
		if count := across("imagewidth", "tilewidth") * across("imageheight", "tileheight"); count > 0 {
			set.count = uint32(min(count, idBits))
		}
	}
	for _, tile := range n.children {
		if id, ok := parseID(tile.attr("id")); ok && id <= idBits && tile.tag == "tile" {
			set.tiles[id], set.count = tile, max(set.count, id+1)
		}
	}
	return set
}

// cell returns the tile that a gid stands for.
func (r *reader) cell(a level.Property, ranges []tileRange) cell {
	gid, ok := parseID(a.Text)
	id := gid & idBits
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].first > id }) - 1
	if !ok || i < 0 {
		r.warn(a.Pos, diag.BadValue, "gid %s is a tile of no tileset", report.Quote(a.Text))
		return cell{}
	}
	c := cell{ranges[i].set, id - ranges[i].first, gid &^ idBits}
	if c.set.count > 0 && c.id >= c.set.count {
		r.warn(a.Pos, diag.BadValue, "gid %s is tile %d of %s, which has no such tile", a.Text, c.id, report.Quote(c.set.label()))
	}
	return c
}

func (s *tileset) label() string {
	if s.path != "" {
		return s.path
	}
	return s.node.attr("name")
}

// gidInMap returns the map's number for a template's tile. As in Tiled, a tileset
// that the map lacks is added after the others.
func (r *reader) gidInMap(c cell) string {
	if r.firstGIDs[c.set] == 0 {
		first := uint32(1)
		for _, list := range [...][]tileRange{r.ranges, r.added} {
			if len(list) > 0 {
				last := list[len(list)-1]
				first = min(last.first+min(max(last.set.count, 1), idBits), idBits)
			}
		}
		r.firstGIDs[c.set], r.added = first, append(r.added, tileRange{first: first, set: c.set})
	}
	return strconv.FormatUint(uint64((r.firstGIDs[c.set]+c.id)&idBits|c.flips), 10)
}

// tileValues is what objects take from a tile.
type tileValues struct {
	class string
	sheet *sheet
}

func (r *reader) tile(c cell) tileValues {
	if r.tiles[c].sheet == nil {
		tile := cmp.Or(c.set.tiles[c.id], new(node))
		r.tiles[c] = tileValues{tile.class(), r.tileSheet(c, tile)}
	}
	return r.tiles[c]
}

func (r *reader) tileSheet(c cell, tile *node) *sheet {
	s := &sheet{layer: bag.Template, source: fmt.Sprintf("tile %d of %s", c.id, c.set.label())}
	set := cmp.Or(c.set.node, new(node))
	pos := cmp.Or(tile.pos, set.pos)
	if !r.spend(pos, 8*overhead+len(s.source)+len(set.attrs)+len(tile.attrs)+len(tile.children)) {
		return s
	}
	described := &node{attrs: tile.withImage()}
	for _, side := range [...]string{"width", "height"} {
		if size := cmp.Or(described.attr(side), described.attr("image"+side), set.attr("tile"+side)); size != "" {
			s.add(builtin(side, size, pos))
		}
	}
	s.add(builtin("gid.tileset", set.attr("name"), pos), builtin("gid.tile", strconv.FormatUint(uint64(c.id), 10), pos))
	s.add(builtin("gid.image", rebase(c.set.folder, slashed(cmp.Or(described.attr("image"), set.attr("image")))), pos))
	for i, name := range flipNames {
		s.add(builtin(name, strconv.FormatBool(hasFlip(c.flips, i)), diag.Position{}))
	}
	r.flatten(s, tile.custom)
	return s
}

// describeTilesets gives a map what a renderer needs to know of its tilesets.
func (r *reader) describeTilesets(own *sheet) {
	all := slices.Concat(r.ranges, r.added)
	own.add(builtin("tilesets.length", strconv.Itoa(len(all)), diag.Position{}))
	for i, t := range all {
		prefix := "tilesets." + strconv.Itoa(i) + "."
		own.add(builtin(prefix+"firstgid", strconv.FormatUint(uint64(t.first), 10), t.pos))
		if t.set.path != "" {
			own.add(builtin(prefix+"source", t.set.path, t.pos))
		}
		if t.set.node == nil || !r.spend(t.pos, overhead*len(t.set.node.attrs)) {
			continue
		}
		for _, v := range r.attributes(t.set.node, tilesetKind, "", t.set.folder) {
			unset := v.Text == "0" && (v.Name == "margin" || v.Name == "spacing")
			if !unset && v.Name != "firstgid" && v.Name != "source" && v.Name != "version" && v.Name != "tiledversion" {
				v.Name = prefix + v.Name
				own.add(v)
			}
		}
	}
}
