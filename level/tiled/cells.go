package tiled

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/tiled/internal/celldata"
)

// Cell is a tile as a layer has placed it.
type Cell struct {
	// X and Y are the column and the row. In an infinite map they may be negative.
	X, Y int
	// GID is the tile's number in the map, without the flip bits.
	GID int
	// Tileset is the tileset's name, and TilesetIndex its N in the map's tilesets.N.
	Tileset      string
	TilesetIndex int
	// Tile is the tile's id in its tileset.
	Tile int
	// Image is the tile's own or else its tileset's, as a path from the map's folder.
	Image string
	// FlipDiagonal is applied first. In a hexagonal map it is a turn by 60 degrees, and
	// only such a map has Rotate120.
	FlipX, FlipY, FlipDiagonal, Rotate120 bool
	// Class is the tile's, or "".
	Class string
	// Properties has the tile's custom properties and its class's defaults, or is nil.
	// All cells of a tile share it, so it must not be changed.
	Properties map[string]string
}

// Cells decodes a tile layer, and yields the cells that aren't empty: row by row, and in
// an infinite map chunk by chunk. The result can be ranged over again, without decoding.
//
// Data that is damaged, doesn't fit the layer's size or exceeds [level.Limits] at four
// bytes a cell is an error, a [diag.List]. On a converted map the cells have no Class or
// Properties.
func Cells(layer level.Object) (iter.Seq[Cell], error) {
	lvl := level.Of(layer)
	if lvl == nil {
		return nil, errors.New("the layer is in no level")
	}
	if sort, _ := bag.Read[string](layer, layerType); sort != "tilelayer" {
		return nil, fmt.Errorf("%s is no tile layer", diag.Printable(lvl.Path(layer)))
	}
	tiles := paletteOf(lvl, layer)
	if tiles.fault != nil {
		return nil, tiles.fault
	}
	blocks, err := readBlocks(lvl, layer, tiles)
	if err != nil {
		return nil, err
	}
	return func(yield func(Cell) bool) {
		for _, b := range blocks {
			for i, gid := range b.placed {
				c := tiles.cell(gid)
				c.X, c.Y = b.place(i)
				if !yield(c) {
					return
				}
			}
		}
	}, nil
}

// block is the cells of a layer, or of one of its chunks.
type block struct {
	x, y, width int
	// gids has a little-endian number for each cell.
	gids []byte
}

// placed yields the index and the gid of each cell that has a tile.
func (b block) placed(yield func(int, uint32) bool) {
	for i := range len(b.gids) / celldata.Size {
		if gid := binary.LittleEndian.Uint32(b.gids[i*celldata.Size:]); gid&idBits != 0 && !yield(i, gid) {
			return
		}
	}
}

func (b block) place(index int) (x, y int) { return b.x + index%b.width, b.y + index/b.width }

func readBlocks(lvl *level.Level, layer level.Object, tiles *palette) ([]block, error) {
	d := celldata.Decoder{Limit: tiles.limit}
	defer d.Close()
	d.Encoding, _ = bag.Read[string](layer, "encoding")
	d.Compression, _ = bag.Read[string](layer, "compression")
	holders := []level.Object{layer}
	for child := range lvl.Children(layer) {
		if names.Alike(child.Properties().Class().Name(), chunkKind.class) {
			holders = append(holders, child)
		}
	}
	var blocks []block
	for _, holder := range holders {
		text := lvl.Text(holder)
		if text == "" && holder == layer {
			continue
		}
		b, err := readBlock(holder, holder != layer, text, &d)
		if err == nil {
			err = tiles.check(b)
		}
		if err != nil {
			name, _ := bag.Read[string](layer, "name")
			return nil, report.Errorf(lvl.Info(holder).Pos, codeOf(err), "layer %s: %v", report.Quote(name), err)
		}
		blocks = append(blocks, b)
	}
	return blocks, nil
}

func readBlock(holder level.Object, isChunk bool, text string, d *celldata.Decoder) (block, error) {
	width, errWidth := bag.Read[int32](holder, "width")
	height, errHeight := bag.Read[int32](holder, "height")
	if errWidth != nil || errHeight != nil || width < 0 || height < 0 {
		return block{}, errors.New("its cells need a width and a height, which are whole numbers from 0 up")
	}
	b := block{width: int(width)}
	if isChunk {
		x, errX := bag.Read[int32](holder, "x")
		y, errY := bag.Read[int32](holder, "y")
		if err := cmp.Or(errX, errY); err != nil {
			return block{}, err
		}
		b.x, b.y = int(x), int(y)
	}
	var err error
	b.gids, err = d.Decode(text, int64(width)*int64(height))
	return b, err
}

func codeOf(err error) diag.Code {
	if errors.Is(err, celldata.ErrTooMany) {
		return diag.Limit
	}
	return diag.BadValue
}
