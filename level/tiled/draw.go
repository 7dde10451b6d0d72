package tiled

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/drawing"
	"github.com/propbag/propbag/internal/names"
)

// shapeFill is how much of its colour a shape has inside.
const shapeFill = 0.2

// artist is the [drawing.Artist] of a map.
type artist struct {
	// file is the map's name.
	file string
	// loaded has the map's attributes, for a prefab, whose root is no object.
	loaded *node
	// ranges are by rising first gid.
	ranges []tileRange
	// limit is the most bytes of a layer's cells.
	limit int64
}

var _ drawing.Artist = (*lazyPalette)(nil)

// newArtist must follow the reading of the layers, whose templates may add tilesets.
func (r *reader) newArtist(n *node) *artist {
	loaded := &node{attrs: slices.Clone(n.attrs)}
	return &artist{file: r.main.Name, loaded: loaded, ranges: slices.Concat(r.ranges, r.added), limit: r.limits.Bytes}
}

// Look tells things apart by what they have, since any may have a class of the designer's.
func (a *artist) Look(s drawing.Subject) *drawing.Look {
	if sort := s.Values.Text(layerType); sort != "" {
		return a.layerLook(s, sort)
	}
	if s.Level.Parent(s.Object) == nil {
		return a.mapLook(s)
	}
	if isChunk(s) {
		return &drawing.Look{Kind: drawing.Group}
	}
	return a.objectLook(s)
}

func isChunk(s drawing.Subject) bool {
	return names.Alike(s.Object.Properties().Class().Name(), chunkKind.class) && s.Values.Text("rotation") == ""
}

func (a *artist) mapLook(s drawing.Subject) *drawing.Look {
	look := &drawing.Look{Kind: drawing.Backdrop, Color: s.Values.Text("backgroundcolor"), Fill: 1}
	if g := a.gridOf(s); g.problem() == "" && !s.Values.Is("infinite", false) {
		look.Box = g.box(0, 0, g.width, g.height)
	}
	return look
}

func (a *artist) layerLook(s drawing.Subject, sort string) *drawing.Look {
	v, g := s.Values, a.gridOf(s)
	look := &drawing.Look{
		Kind: drawing.Group, Hidden: !v.Is("visible", true), Locked: v.Is("locked", false), Tint: v.Text("tintcolor"),
		Opacity: drawing.Opacity(drawing.Number(v.Text("opacity"), 1)), Offset: [2]float64{v.Number("offsetx"), v.Number("offsety")},
	}
	switch sort {
	case "tilelayer":
		look.Problem = g.problem()
		if look.Problem == "" {
			look.Kind, look.Layout = drawing.TileLayer, fmt.Sprint(g)
			look.Box, look.Cells = g.extentOf(holdersOf(s))
		}
	case "objectgroup":
		look.Color = v.Text("color")
		look.Plane = &drawing.Plane{Axes: g.axes(), TopDown: v.Text("draworder") != "index"}
		look.Offset[0] += float64(g.originX())
	case "imagelayer":
		look.Kind = drawing.Backdrop
		image := s.Images.ID(drawing.Image{From: a.file, Path: v.Text("image"), Transparent: transparentColor(v.Text("transparentcolor"))})
		look.Box = [4]float64{0, 0, v.Number("imagewidth"), v.Number("imageheight")}
		if image != 0 {
			look.Sprites = []drawing.Sprite{{Image: image, Endless: [2]bool{v.Is("repeatx", false), v.Is("repeaty", false)}}}
		}
	}
	return look
}

func (a *artist) objectLook(s drawing.Subject) *drawing.Look {
	v := s.Values
	look := &drawing.Look{
		Kind: drawing.Rectangle, Hidden: !v.Is("visible", true), Rotation: v.Number("rotation"), Fill: shapeFill,
		Box: [4]float64{0, 0, v.Number("width"), v.Number("height")},
	}
	if opacity := v.Number("opacity"); opacity > 0 { // a custom property of that name is often 0
		look.Opacity = drawing.Opacity(opacity)
	}
	switch gid, _ := parseID(cmp.Or(v.Text("gid"), "0")); {
	case gid&idBits != 0:
		a.drawTileObject(s, gid, look)
	case v.Text("text.pixelsize") != "":
		look.Kind, look.Color, look.Text = drawing.Words, v.Text("text.color"), textOf(v)
	case v.Is("point", false):
		look.Kind, look.Box = drawing.Point, [4]float64{}
	case v.Is("ellipse", false):
		look.Kind = drawing.Ellipse
	case v.Is("capsule", false):
		look.Kind = drawing.Capsule
	default:
		for _, kind := range [...]drawing.Kind{drawing.Polygon, drawing.Polyline} {
			if points := pointsIn(v.Text(string(kind))); points != nil {
				look.Kind, look.Points = kind, points
			}
		}
	}
	return look
}

// pointsIn returns nil unless a text is a list of points.
func pointsIn(text string) [][2]float64 {
	if text == "" {
		return nil
	}
	points, err := classdef.Parse[[][2]float64](text)
	if err != nil || slices.ContainsFunc(points, func(p [2]float64) bool { return !drawing.IsSane(p[0]) || !drawing.IsSane(p[1]) }) {
		return nil
	}
	return points
}

// alignments has the words of objectalignment, halign and valign as places along a side.
var alignments = map[string][2]float64{
	"topleft": {0, 0}, "top": {0.5, 0}, "topright": {1, 0},
	"left": {0, 0.5}, "center": {0.5, 0.5}, "right": {1, 0.5},
	"bottomleft": {0, 1}, "bottom": {0.5, 1}, "bottomright": {1, 1},
}

func textOf(v drawing.Values) *drawing.Text {
	return &drawing.Text{
		Words: v.Text("text"), Family: v.Text("text.fontfamily"), Size: v.Number("text.pixelsize"),
		Bold: v.Is("text.bold", false), Italic: v.Is("text.italic", false), Wrap: v.Is("text.wrap", false),
		Align: [2]float64{alignments[v.Text("text.halign")][0], alignments[v.Text("text.valign")][1]},
	}
}

func (a *artist) drawTileObject(s drawing.Subject, gid uint32, look *drawing.Look) {
	sprite, set := a.sprite(gid, s.Images)
	anchor, stated := alignments[set.attr("objectalignment")]
	if !stated {
		anchor = alignments["bottomleft"]
		if a.setting(s, "orientation") == isometric {
			anchor = alignments["bottom"]
		}
	}
	sprite.Anchor, sprite.Size = anchor, [2]float64{look.Box[2], look.Box[3]}
	isGuess := sprite.From[2] == 0 && sprite.Size == [2]float64{measure(set, "tilewidth"), measure(set, "tileheight")}
	if isGuess && s.Values.Get("width").Layer < bag.Prefab { // only the image tells the size of this tile
		sprite.Size = [2]float64{}
	}
	look.Kind, look.Box, look.Fill, look.Sprites = drawing.Picture, [4]float64{}, 0, []drawing.Sprite{sprite}
}

// transparentColor returns a colour as #RRGGBB. TMX leaves out the sign.
func transparentColor(text string) string {
	digits := strings.TrimPrefix(strings.TrimSpace(text), "#")
	if len(digits) < len("RRGGBB") {
		return ""
	}
	return "#" + digits[:len("RRGGBB")]
}
