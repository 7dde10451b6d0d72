package mapmerge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/level/tiled/internal/celldata"
)

// roomForUnknown is how many gids a tileset gets whose size no version tells. Its file is not
// opened, since git may not have written it yet. Tiled closes the gap when it next saves the map.
const roomForUnknown = 10_000

// tileRange is one tileset, as each version has it.
type tileRange struct {
	versions [3]*tileset
	// rooms has how many gids each version leaves it, or 0 if that doesn't tell.
	rooms [3]int
	// used is one more than its highest tile that any version uses.
	used int
	// first is its first gid in the aligned versions.
	first int
}

// tileRanges has the tilesets of all three versions.
type tileRanges struct {
	list []*tileRange
	of   map[*tileset]*tileRange
	// start is the first gid of the result's first tileset.
	start int
}

// alignTiles gives each tile one gid in all versions. It returns nil if they have that already.
func (a *alignment) alignTiles() (*tileRanges, error) {
	r := &tileRanges{of: map[*tileset]*tileRange{}}
	for _, side := range allSides {
		r.add(side, a.sides[side], a.sides[merge.Base])
	}
	var layouts [3]string
	for side, s := range a.sides {
		for _, t := range s.tilesets {
			layouts[side] += fmt.Sprint(slices.Index(r.list, r.of[t]), "@", t.first, " ")
		}
	}
	if layouts[merge.Ours] == layouts[merge.Theirs] && (layouts[merge.Base] == layouts[merge.Ours] || layouts[merge.Base] == "") {
		return nil, nil
	}
	model := merge.Ours
	if layouts[merge.Ours] == layouts[merge.Base] {
		model = merge.Theirs
	}
	if err := r.number(a.sides, model); err != nil {
		return nil, err
	}
	for _, side := range allSides {
		patches, err := renumberTiles(a.sides[side], nil, func(t *tileset) int { return r.of[t].first })
		if err == nil {
			err = a.patch(side, patches)
		}
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// add pairs a version's tilesets with those that are known: by name, and then by use.
func (r *tileRanges) add(side merge.Side, s, base *survey) {
	take := func(t *tileset, fits func(*tileRange) bool) {
		i := slices.IndexFunc(r.list, func(known *tileRange) bool { return known.versions[side] == nil && fits(known) })
		if r.of[t] == nil && i >= 0 {
			r.list[i].versions[side], r.of[t] = t, r.list[i]
		}
	}
	for _, t := range s.tilesets {
		take(t, func(known *tileRange) bool { return known.has(func(v *tileset) bool { return isSameFile(v, t) }) })
	}
	for _, t := range s.tilesets {
		take(t, func(known *tileRange) bool {
			return known.has(func(v *tileset) bool { return strings.EqualFold(v.name, t.name) })
		})
	}
	for _, t := range s.tilesets {
		take(t, func(known *tileRange) bool {
			old := known.versions[merge.Base]
			return old != nil && side != merge.Base && isRenamed(base, old, s, t)
		})
		if r.of[t] == nil {
			r.of[t] = new(tileRange)
			r.of[t].versions[side] = t
			r.list = append(r.list, r.of[t])
		}
	}
	r.measure(side, s)
}

func isSameFile(a, b *tileset) bool { return a.name == b.name && a.text("source") == b.text("source") }

func (t *tileRange) has(fits func(*tileset) bool) bool {
	return slices.ContainsFunc(t.versions[:], func(v *tileset) bool { return v != nil && fits(v) })
}

// isRenamed reports whether most places that had a tile of an old tileset now have the same
// tile of a fresh one.
func isRenamed(base *survey, old *tileset, s *survey, fresh *tileset) bool {
	places, agreeing := 0, 0
	compare := func(before, now uint32) {
		if set, id := base.tileOf(before); set == old {
			places++
			if set, same := s.tileOf(now); set == fresh && same == id {
				agreeing++
			}
		}
	}
	for _, b := range base.blocks {
		counterpart := s.counterpart(b)
		for i, gid := range b.cells {
			compare(gid, counterpart.at(b.placeOf(i)))
		}
	}
	things := s.byID()
	for _, thing := range base.things {
		for _, now := range things[idOf(thing)] {
			compare(gidOf(thing), gidOf(now))
		}
	}
	return 2*agreeing > places
}

func (r *tileRanges) measure(side merge.Side, s *survey) {
	for i, t := range s.ranges {
		r.of[t].rooms[side] = t.attr("tilecount").number()
		if i+1 < len(s.ranges) {
			r.of[t].rooms[side] = s.ranges[i+1].first - t.first
		}
	}
	for t, used := range s.usedTiles() {
		r.of[t].used = max(r.of[t].used, used)
	}
}

// usedTiles returns one more than the highest tile of each tileset that the file uses.
func (s *survey) usedTiles() map[*tileset]int {
	used := map[*tileset]int{}
	s.eachGID(func(gid uint32) {
		if t, id := s.tileOf(gid); t != nil && id >= used[t] {
			used[t] = id + 1
		}
	})
	return used
}

// number gives each tileset the first gid that it has in the model, unless that leaves too
// little room for the one before. Those that the model lacks come last.
func (r *tileRanges) number(sides [3]*survey, model merge.Side) error {
	var order []*tileRange
	for _, t := range sides[model].ranges {
		r.of[t].first = t.first
		order = append(order, r.of[t])
	}
	r.start = 1
	if len(order) > 0 {
		r.start = max(order[0].first, 1)
	}
	for _, t := range r.list {
		if t.versions[model] == nil {
			order = append(order, t)
		}
	}
	next := 1
	for _, t := range order {
		t.first = max(t.first, next)
		next = t.first + max(t.used, 1)
	}
	if next > celldata.IDBits {
		return errTooManyTiles
	}
	return nil
}

var errTooManyTiles = errors.New("the tilesets of both sides have more tiles than a map can number")

// room returns how many gids a tileset takes in the result: as many as on the side that has
// changed that.
func (t *tileRange) room() int {
	base, ours, theirs := t.rooms[merge.Base], t.rooms[merge.Ours], t.rooms[merge.Theirs]
	room := max(ours, theirs)
	if base != 0 && ours != 0 && theirs != 0 && (ours == base || theirs == base) {
		room = ours + theirs - base
	}
	return cmp.Or(room, base, roomForUnknown)
}

// pack returns the patches that make a merged file's tilesets follow each other.
func (r *tileRanges) pack(merged *survey, originals [3]*survey) ([]splice.Patch, error) {
	if r == nil {
		return nil, nil
	}
	firsts, used, next := map[*tileset]int{}, merged.usedTiles(), r.start
	for _, t := range merged.tilesets {
		i := slices.IndexFunc(r.list, func(known *tileRange) bool { return known.first == t.first })
		if i < 0 || next > celldata.IDBits-used[t] {
			return nil, errTooManyTiles
		}
		firsts[t] = next
		next += max(r.list[i].room(), used[t])
	}
	return renumberTiles(merged, originals[merge.Ours:], func(t *tileset) int { return firsts[t] })
}

// renumberTiles returns the patches that give a file's tilesets other first gids. A block
// that comes to equal its counterpart in an original gets that one's bytes.
func renumberTiles(s *survey, originals []*survey, firstOf func(*tileset) int) ([]splice.Patch, error) {
	var patches []splice.Patch
	for _, t := range s.tilesets {
		patches = append(patches, t.attr("firstgid").set(firstOf(t))...)
	}
	if len(patches) == 0 {
		return nil, nil
	}
	follow := func(gid uint32) uint32 {
		if t, id := s.tileOf(gid); t != nil {
			return gid&^celldata.IDBits | uint32(firstOf(t)+id) //nolint:gosec // the ranges end within IDBits
		}
		return gid
	}
	for _, thing := range s.things {
		if gid := gidOf(thing); follow(gid) != gid {
			patches = append(patches, thing.attr("gid").replace(strconv.FormatUint(uint64(follow(gid)), 10)))
		}
	}
	for _, b := range s.blocks {
		cells := make([]uint32, len(b.cells))
		for i, gid := range b.cells {
			cells[i] = follow(gid)
		}
		if !slices.Equal(cells, b.cells) {
			patches = append(patches, b.replace(respell(b, cells, originals)))
		}
	}
	return patches, s.unreadCells()
}

// respell prefers bytes that Tiled has written, since its compression gives others than ours.
func respell(b *block, cells []uint32, originals []*survey) string {
	for _, s := range originals {
		if known := s.counterpart(b); known != nil && b.compression != "" && known.compression == b.compression && slices.Equal(known.cells, cells) {
			return strings.Replace(b.text, strings.TrimSpace(b.text), strings.TrimSpace(known.text), 1)
		}
	}
	return b.spell(cells, b.width)
}
