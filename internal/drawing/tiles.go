package drawing

import "fmt"

// MostTiles bounds the tiles of one layer, for the sake of the browser's memory.
const MostTiles = 1 << 22

// ErrTooMany is the error of a layer beyond [MostTiles].
var ErrTooMany = fmt.Errorf("it has more than %d tiles", MostTiles)

// Tiles is the content of a [TileLayer].
type Tiles struct {
	Sprites []Sprite `json:"sprites"`
	// Places has x, y and an index into Sprites for each tile, in the order of drawing.
	Places []int `json:"places"`
	// Fallback, unless it is nil, is drawn in place of these if their image can't be.
	Fallback *Tiles `json:"fallback,omitempty"`
}

// TileSet collects [Tiles], with one sprite for each key.
type TileSet[Key comparable] struct {
	tiles   Tiles
	sprite  func(Key) Sprite
	indexes map[Key]int
}

// NewTileSet returns an empty set, which calls sprite once for each key.
func NewTileSet[Key comparable](sprite func(Key) Sprite) *TileSet[Key] {
	return &TileSet[Key]{tiles: Tiles{Sprites: []Sprite{}, Places: []int{}}, sprite: sprite, indexes: map[Key]int{}}
}

// Add puts a tile over the earlier ones.
func (s *TileSet[Key]) Add(x, y int, key Key) error {
	if len(s.tiles.Places) == 3*MostTiles {
		return ErrTooMany
	}
	index, known := s.indexes[key]
	if !known {
		index = len(s.tiles.Sprites)
		s.indexes[key] = index
		s.tiles.Sprites = append(s.tiles.Sprites, s.sprite(key))
	}
	s.tiles.Places = append(s.tiles.Places, x, y, index)
	return nil
}

// Tiles returns what has been added.
func (s *TileSet[Key]) Tiles() *Tiles { return &s.tiles }
