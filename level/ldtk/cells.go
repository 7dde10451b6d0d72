package ldtk

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// Grid is the values of an IntGrid layer. An empty cell has 0.
type Grid struct {
	Columns, Rows int
	// Values has the rows from the top, each from the left.
	Values []int
	// Names has the identifiers of the values in use, where the designer has given any.
	Names map[int]string
}

// At returns a cell's value, and 0 outside the grid.
func (g Grid) At(column, row int) int {
	if column < 0 || column >= g.Columns || row < 0 || row >= g.Rows {
		return 0
	}
	return g.Values[row*g.Columns+column]
}

// Tile is a tile that a designer or a rule has put on a layer.
type Tile struct {
	// X and Y are its top left corner in the layer, in pixels.
	X, Y int
	// SourceX and SourceY are its top left corner in the layer's image.
	SourceX, SourceY int
	// ID is its number in the tileset.
	ID           int
	FlipX, FlipY bool
	// Alpha is its opacity, from 0 to 1.
	Alpha float64
	// Data and Tags are the tileset's custom data and enum tags for it. Tiles with one
	// ID share the list.
	Data string
	Tags []string
}

// IntGrid returns the values of an IntGrid layer, and an empty grid for a layer of another type.
// It decodes them on each call, so keep the result. It also works on a project that was
// converted to another format.
func IntGrid(layer level.Object) (Grid, error) {
	g := Grid{Names: map[int]string{}}
	err := eachLine(layer, func(word, rest string) error {
		switch word {
		case rowWord:
			return g.addRow(rest)
		case nameWord:
			cell, texts, err := numbered(rest)
			g.Names[cell] = texts[0]
			return err
		}
		return nil
	})
	if err != nil {
		return Grid{}, err
	}
	return g, nil
}

func (g *Grid) addRow(row string) error {
	columns := 0
	for cell := range strings.SplitSeq(row, ",") {
		n, err := strconv.Atoi(cell)
		if err != nil {
			return errNoCells
		}
		g.Values = append(g.Values, n)
		columns++
	}
	if g.Rows > 0 && columns != g.Columns {
		return fmt.Errorf("has %d cells, and the rows above have %d", columns, g.Columns)
	}
	g.Columns = columns
	g.Rows++
	return nil
}

// Tiles returns a layer's tiles in the order in which they are drawn; several may lie on one
// cell. Like [IntGrid] it decodes them on each call, and works on a converted project.
func Tiles(layer level.Object) ([]Tile, error) {
	var tiles []Tile
	notes := map[int][]string{}
	err := eachLine(layer, func(word, rest string) error {
		switch word {
		case tileWord:
			tile, err := parseTile(rest)
			tiles = append(tiles, tile)
			return err
		case notesWord:
			id, texts, err := numbered(rest)
			notes[id] = texts
			return err
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i := range tiles {
		if texts := notes[tiles[i].ID]; texts != nil {
			tiles[i].Data, tiles[i].Tags = texts[0], texts[1:]
		}
	}
	return tiles, nil
}

var errNoCells = errors.New("holds no cells of LDtk")

func parseTile(line string) (t Tile, err error) {
	var flips int
	targets := [...]*int{&t.X, &t.Y, &t.SourceX, &t.SourceY, &t.ID, &flips}
	parts := strings.Fields(line)
	if len(parts) != len(targets)+1 {
		return t, errNoCells
	}
	for i, target := range targets {
		*target, err = strconv.Atoi(parts[i])
		if err != nil {
			return t, errNoCells
		}
	}
	t.FlipX, t.FlipY = flips&1 != 0, flips&2 != 0
	t.Alpha, err = strconv.ParseFloat(parts[len(targets)], 64)
	if err != nil {
		return t, errNoCells
	}
	return t, nil
}

// numbered reads a number and the texts after it. There is always one, even with an error.
func numbered(line string) (int, []string, error) {
	first, rest, _ := strings.Cut(line, " ")
	number, errNumber := strconv.Atoi(first)
	texts, errTexts := classdef.Parse[[]string](rest)
	if errNumber != nil || errTexts != nil || len(texts) == 0 {
		return 0, []string{""}, errNoCells
	}
	return number, texts, nil
}

// eachLine goes over the text that [reader.readCells] has given a layer.
func eachLine(layer level.Object, read func(word, rest string) error) error {
	lvl := level.Of(layer)
	if lvl == nil {
		return errors.New("the layer is in no level")
	}
	if _, err := bag.Lookup(layer, "layertype"); err != nil {
		return fmt.Errorf("%s is no layer", lvl.Path(layer))
	}
	for line := range strings.Lines(lvl.Text(layer)) {
		word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		var err error
		switch word {
		case "":
		case rowWord, nameWord, tileWord, notesWord:
			err = read(word, rest)
		default:
			err = errNoCells
		}
		if err != nil {
			return fmt.Errorf("%s: the line %s %w", lvl.Path(layer), report.Quote(strings.TrimSpace(line)), err)
		}
	}
	return nil
}
