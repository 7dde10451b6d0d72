package ldtk

import (
	"cmp"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/drawing"
)

// entityStyle is how an entity's definition has it drawn.
type entityStyle struct {
	kind drawing.Kind
	// tileMode is how a tile is fitted to the entity.
	tileMode                 string
	fillOpacity, tileOpacity float64
	// borders are those of nine slices: top, right, bottom and left.
	borders [4]float64
}

var entityKinds = map[string]drawing.Kind{"Ellipse": drawing.Ellipse, "Cross": drawing.Cross}

func readEntityStyle(v value) entityStyle {
	s := entityStyle{
		kind: cmp.Or(entityKinds[v.get("renderMode").text()], drawing.Rectangle), tileMode: v.get("tileRenderMode").text(),
		fillOpacity: drawing.Number(v.get("fillOpacity").text(), 1), tileOpacity: drawing.Number(v.get("tileOpacity").text(), 1),
		borders: measures(v.get("nineSliceBorders")),
	}
	if v.get("hollow").isTrue() {
		s.fillOpacity = 0
	}
	return s
}

func (a *artist) entityLook(s drawing.Subject, c *class) *drawing.Look {
	d, style, own := c.entity, a.style().entities[c.entity.uid], c.lookOfFields(s.Values)
	size := [2]float64{cmp.Or(s.Values.Number("width"), float64(d.width)), cmp.Or(s.Values.Number("height"), float64(d.height))}
	pivot := d.pivot
	if !drawing.IsSane(pivot[0]) || !drawing.IsSane(pivot[1]) {
		pivot = [2]float64{}
	}
	drawn := &drawing.Look{
		Kind: style.kind, Color: cmp.Or(own.color, d.look.color), Fill: style.fillOpacity,
		Box: [4]float64{0 - pivot[0]*size[0], 0 - pivot[1]*size[1], size[0], size[1]},
	}
	tile := cmp.Or(own.tile, d.look.tile)
	image := s.Images.ID(a.style().tilesets[tile.tileset].image)
	if image == 0 || tile.width <= 0 || tile.height <= 0 {
		return drawn
	}
	drawn.Kind = drawing.Rectangle
	drawn.Sprites = style.fit([4]float64{float64(tile.x), float64(tile.y), float64(tile.width), float64(tile.height)}, size, pivot)
	for i := range drawn.Sprites {
		drawn.Sprites[i].Image, drawn.Sprites[i].Opacity = image, drawing.Opacity(style.tileOpacity)
	}
	return drawn
}

// lookOfFields returns the tile and the colour that an entity's fields give it now.
func (c *class) lookOfFields(values drawing.Values) (drawn look) {
	for _, f := range c.fields {
		if !f.givesTile && !f.givesColor {
			continue
		}
		items := []string{values.Text(f.property)}
		if f.isArray {
			items, _ = classdef.Parse[[]string](items[0]) // a text that is no list gives nothing
		}
		own := fieldValue{field: f, items: items}.look()
		drawn = look{cmp.Or(drawn.tile, own.tile), cmp.Or(drawn.color, own.color)}
	}
	return drawn
}

// fit returns the sprites that show a tile on an entity.
func (s entityStyle) fit(tile [4]float64, size, pivot [2]float64) []drawing.Sprite {
	sprite := drawing.Sprite{From: tile, Anchor: pivot, Size: size}
	across, down := size[0]/tile[2], size[1]/tile[3]
	switch s.tileMode {
	case "FitInside":
		scale := min(across, down)
		sprite.Size = [2]float64{tile[2] * scale, tile[3] * scale}
	case "Cover":
		scale := max(across, down, 1e-6)
		sprite.From = cropped(tile, size[0]/scale, size[1]/scale, pivot)
	case "FullSizeCropped":
		sprite.From, sprite.Size = cropped(tile, size[0], size[1], pivot), [2]float64{}
	case "FullSizeUncropped":
		sprite.Size = [2]float64{}
	case "Repeat":
		sprite.Repeat = true
	case "NineSlice":
		return s.nineSlices(tile, size, pivot)
	}
	return []drawing.Sprite{sprite}
}

// cropped returns as much of a tile as a width and a height allow, from around the pivot.
func cropped(tile [4]float64, width, height float64, pivot [2]float64) [4]float64 {
	width, height = min(width, tile[2]), min(height, tile[3])
	return [4]float64{tile[0] + (tile[2]-width)*pivot[0], tile[1] + (tile[3]-height)*pivot[1], width, height}
}

// nineSlices keeps the corners of a tile, and repeats its edges and its middle.
func (s entityStyle) nineSlices(tile [4]float64, size, pivot [2]float64) []drawing.Sprite {
	top, right, bottom, left := s.borders[0], s.borders[1], s.borders[2], s.borders[3]
	cuts := func(start, length, first, last float64) [4]float64 {
		return [4]float64{start, start + first, start + length - last, start + length}
	}
	fromX, fromY := cuts(tile[0], tile[2], left, right), cuts(tile[1], tile[3], top, bottom)
	toX, toY := cuts(-pivot[0]*size[0], size[0], left, right), cuts(-pivot[1]*size[1], size[1], top, bottom)
	var sprites []drawing.Sprite
	for row := range 3 {
		for column := range 3 {
			slice := drawing.Sprite{
				From: [4]float64{fromX[column], fromY[row], fromX[column+1] - fromX[column], fromY[row+1] - fromY[row]},
				At:   [2]float64{toX[column], toY[row]}, Size: [2]float64{toX[column+1] - toX[column], toY[row+1] - toY[row]}, Repeat: true,
			}
			if min(slice.From[2], slice.From[3], slice.Size[0], slice.Size[1]) > 0 {
				sprites = append(sprites, slice)
			}
		}
	}
	return sprites
}
