package ldtk

import (
	"cmp"
	"strings"

	"github.com/propbag/propbag/internal/drawing"
)

// Tiles gives a layer's tiles, and the colours of its IntGrid if it has none, as LDtk does.
func (a *artist) Tiles(s drawing.Subject) func() (*drawing.Tiles, error) {
	text, gridSize := s.Level.Text(s.Object), s.Values.Number("gridSize")
	tileset, colors := a.style().tilesetByName[s.Values.Text("tileset")], a.style().cellColors[s.Values.Text("name")]
	image, size := s.Images.ID(tileset.image), cmp.Or(tileset.gridSize, gridSize)
	return func() (*drawing.Tiles, error) {
		tiles, err := paintedTiles(text, image, size)
		if err != nil {
			return nil, err
		}
		cells, err := coloredCells(text, colors, gridSize)
		if err != nil || len(tiles.Places) == 0 {
			return cells, err
		}
		if len(cells.Places) > 0 {
			tiles.Fallback = cells
		}
		return tiles, nil
	}
}

// tileLook is what tells one tile's sprite from another's.
type tileLook struct {
	sourceX, sourceY int
	flipX, flipY     bool
	alpha            float64
}

func paintedTiles(text string, image int, size float64) (*drawing.Tiles, error) {
	set := drawing.NewTileSet(func(t tileLook) drawing.Sprite {
		from := [4]float64{float64(t.sourceX), float64(t.sourceY), size, size}
		return drawing.Sprite{Image: image, From: from, FlipX: t.flipX, FlipY: t.flipY, Opacity: drawing.Opacity(t.alpha)}
	})
	for line := range strings.Lines(text) {
		rest, isTile := strings.CutPrefix(line, tileWord+" ")
		if !isTile {
			continue
		}
		t, err := parseTile(rest)
		if err != nil {
			return nil, err
		}
		if err := set.Add(t.X, t.Y, tileLook{t.SourceX, t.SourceY, t.FlipX, t.FlipY, t.Alpha}); err != nil {
			return nil, err
		}
	}
	return set.Tiles(), nil
}

func coloredCells(text string, colors map[int]string, size float64) (*drawing.Tiles, error) {
	var g Grid
	for line := range strings.Lines(text) {
		if row, isRow := strings.CutPrefix(strings.TrimSpace(line), rowWord+" "); isRow {
			if err := g.addRow(row); err != nil {
				return nil, err
			}
		}
	}
	set := drawing.NewTileSet(func(cell int) drawing.Sprite {
		return drawing.Sprite{Color: colors[cell], Size: [2]float64{size, size}}
	})
	for i, cell := range g.Values {
		if cell == 0 {
			continue
		}
		if err := set.Add(i%g.Columns*int(size), i/g.Columns*int(size), cell); err != nil {
			return nil, err
		}
	}
	return set.Tiles(), nil
}
