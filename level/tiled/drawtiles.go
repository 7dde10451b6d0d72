package tiled

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/drawing"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled/internal/celldata"
)

const (
	orthogonal = "orthogonal"
	isometric  = "isometric"
)

// grid is how a map lays out its cells.
type grid struct {
	orientation, renderOrder             string
	width, height, tileWidth, tileHeight int
}

// setting returns an attribute of the map, as edits have left it.
func (a *artist) setting(s drawing.Subject, name string) string {
	root := s.Level.Root()
	if lazy, ok := private.Level(s.Level).Native(root).(*lazyPalette); !ok || lazy.artist != a {
		return a.loaded.attr(name)
	}
	v, _ := bag.Lookup(root, name) // an absent one is empty
	return v.Text
}

func (a *artist) gridOf(s drawing.Subject) grid {
	count := func(name string) int { return wholeOf(drawing.Number(a.setting(s, name), 0)) }
	return grid{
		orientation: cmp.Or(a.setting(s, "orientation"), orthogonal), renderOrder: a.setting(s, "renderorder"),
		width: count("width"), height: count("height"), tileWidth: count("tilewidth"), tileHeight: count("tileheight"),
	}
}

// wholeOf keeps a column, a row or a tile's side to what can be multiplied by another.
func wholeOf(x float64) int { return int(max(-1<<30, min(x, 1<<30))) }

// problem says why the cells are not drawn, or is "".
func (g grid) problem() string {
	if g.orientation != orthogonal && g.orientation != isometric {
		return fmt.Sprintf("the map's orientation is %s, and only the tiles of orthogonal and isometric maps are drawn", report.Quote(g.orientation))
	}
	if g.tileWidth <= 0 || g.tileHeight <= 0 {
		return "the map has no tilewidth or no tileheight, so its tiles are not drawn"
	}
	return ""
}

func (g grid) isIsometric() bool { return g.orientation == isometric && g.problem() == "" }

// originX is where the top corner of the first cell lies.
func (g grid) originX() int {
	if g.isIsometric() {
		return g.height * g.tileWidth / 2
	}
	return 0
}

// axes are those of objects. In an isometric map, a cell measures the height of a tile along both.
func (g grid) axes() [2][2]float64 {
	if !g.isIsometric() {
		return drawing.Square
	}
	across := float64(g.tileWidth) / float64(g.tileHeight) / 2
	return [2][2]float64{{across, 0.5}, {-across, 0.5}}
}

// foot returns the lower left corner of a cell's rectangle, on which its tile stands.
func (g grid) foot(column, row int) (x, y int) {
	if g.isIsometric() {
		return g.originX() + (column-row-1)*g.tileWidth/2, (column+row)*g.tileHeight/2 + g.tileHeight
	}
	return column * g.tileWidth, (row + 1) * g.tileHeight
}

// box returns the rectangle around the cells from one column and row up to others.
func (g grid) box(firstColumn, firstRow, endColumn, endRow int) [4]float64 {
	left, _ := g.foot(firstColumn, endRow-1)
	right, _ := g.foot(endColumn-1, firstRow)
	_, top := g.foot(firstColumn, firstRow)
	_, bottom := g.foot(endColumn-1, endRow-1)
	return [4]float64{float64(left), float64(top - g.tileHeight), float64(right - left + g.tileWidth), float64(bottom - top + g.tileHeight)}
}

// holder is a layer or a chunk, with its place and size in cells.
type holder struct {
	object              level.Object
	x, y, width, height int
}

// holdersOf returns a tile layer's chunks, or else the layer.
func holdersOf(s drawing.Subject) []holder {
	var holders []holder
	var v drawing.Values
	for chunk := range s.Level.Children(s.Object) {
		v = drawing.ValuesOf(chunk, v)
		holders = append(holders, holder{chunk, wholeOf(v.Number("x")), wholeOf(v.Number("y")), wholeOf(v.Number("width")), wholeOf(v.Number("height"))})
	}
	if holders == nil {
		return []holder{{object: s.Object, width: wholeOf(s.Values.Number("width")), height: wholeOf(s.Values.Number("height"))}}
	}
	return holders
}

func (g grid) extentOf(holders []holder) (box [4]float64, cells int) {
	left, top, right, bottom := holders[0].x, holders[0].y, holders[0].x, holders[0].y
	for _, h := range holders {
		left, top, right, bottom = min(left, h.x), min(top, h.y), max(right, h.x+h.width), max(bottom, h.y+h.height)
		cells += min(max(h.width*h.height, 0), drawing.MostTiles)
	}
	if cells == 0 {
		return box, 0
	}
	return g.box(left, top, right, bottom), cells
}

type placedTile struct {
	column, row int
	gid         uint32
}

func (a *artist) Tiles(s drawing.Subject) func() (*drawing.Tiles, error) {
	g, holders, images := a.gridOf(s), holdersOf(s), s.Images
	decoder := celldata.Decoder{Encoding: s.Values.Text("encoding"), Compression: s.Values.Text("compression"), Limit: a.limit}
	texts := make([]string, len(holders))
	for i, h := range holders {
		texts[i] = s.Level.Text(h.object)
	}
	return func() (*drawing.Tiles, error) {
		defer decoder.Close()
		placed, err := decodeTiles(&decoder, holders, texts)
		if err != nil {
			return nil, err
		}
		slices.SortFunc(placed, g.order())
		set := drawing.NewTileSet(func(gid uint32) drawing.Sprite { return a.cellSprite(gid, g, images) })
		for _, tile := range placed {
			x, y := g.foot(tile.column, tile.row)
			if err := set.Add(x, y, tile.gid); err != nil {
				return nil, err
			}
		}
		return set.Tiles(), nil
	}
}

func decodeTiles(decoder *celldata.Decoder, holders []holder, texts []string) ([]placedTile, error) {
	var placed []placedTile
	for i, h := range holders {
		if texts[i] == "" {
			continue
		}
		gids, err := decoder.Decode(texts[i], int64(max(h.width, 0))*int64(max(h.height, 0)))
		if err != nil {
			return nil, err
		}
		b := block{x: h.x, y: h.y, width: h.width, gids: gids}
		for index, gid := range b.placed {
			if len(placed) == drawing.MostTiles {
				return nil, drawing.ErrTooMany
			}
			column, row := b.place(index)
			placed = append(placed, placedTile{column, row, gid})
		}
	}
	return placed, nil
}

// order compares tiles by when they are drawn.
func (g grid) order() func(a, b placedTile) int {
	if g.isIsometric() {
		return func(a, b placedTile) int { return cmp.Or(a.column+a.row-b.column-b.row, a.column-b.column) }
	}
	across, down := 1, 1
	if strings.HasPrefix(g.renderOrder, "left") {
		across = -1
	}
	if strings.HasSuffix(g.renderOrder, "up") {
		down = -1
	}
	return func(a, b placedTile) int { return cmp.Or(down*(a.row-b.row), across*(a.column-b.column)) }
}

func (a *artist) cellSprite(gid uint32, g grid, images *drawing.Images) drawing.Sprite {
	sprite, set := a.sprite(gid, images)
	sprite.Anchor = alignments["bottomleft"]
	isUnknown := sprite.Image == 0 || sprite.Sheet != nil && sprite.From[2] == 0
	if isUnknown || set.attr("tilerendersize") == "grid" {
		sprite.Size = [2]float64{float64(g.tileWidth), float64(g.tileHeight)}
	}
	return sprite
}
