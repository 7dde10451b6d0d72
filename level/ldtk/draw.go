package ldtk

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/drawing"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// artist is the [drawing.Artist] of a project, or of one level of it.
type artist struct {
	*project
	// file is the name of the project's file, where the paths of images start.
	file string
	// defs is the text of its definitions.
	defs string
	// style is read when it is first needed, which in most games is never.
	style func() *style
}

// style is what a project says of how things look.
type style struct {
	entities map[int]entityStyle
	// tilesets goes by uid, and tilesetByName by identifier.
	tilesets      map[int]tilesetStyle
	tilesetByName map[string]tilesetStyle
	// cellColors has the colours of an IntGrid's values, by the layer's identifier.
	cellColors map[string]map[int]string
	// worldTops has the offset that puts each world below the one before, by its iid.
	worldTops map[string]float64
}

type tilesetStyle struct {
	image    drawing.Image
	gridSize float64
}

type background struct {
	path   string
	sprite drawing.Sprite
}

var _ drawing.Artist = (*artist)(nil)

func (r *reader) newArtist() *artist {
	a := &artist{project: r.project, file: r.main.Name}
	if !r.header.absent() {
		a.file, a.defs = r.header.file.Name, r.header.get("defs").Spelling()
	}
	a.style = sync.OnceValue(a.readStyle)
	return a
}

// scanDefinitions returns the project's "defs". Their faults are not reported, since one in a style only spoils the picture.
func (a *artist) scanDefinitions() value {
	defs := value{origin: &origin{&file{Source: &level.Source{Text: a.defs}}, new(report.Collector)}}
	scanned, err := datatree.ScanJSON(a.defs, jsonLimits(new(level.Source).Limits()))
	if err != nil {
		return defs
	}
	return defs.child(scanned.Root())
}

func measure(v value) float64 { return drawing.Number(v.text(), 0) }

// measures returns the first four numbers of a list.
func measures(list value) (numbers [4]float64) {
	items := slices.Collect(list.items())
	for i, item := range items[:min(len(items), len(numbers))] {
		numbers[i] = measure(item)
	}
	return numbers
}

func (a *artist) readStyle() *style {
	s := &style{
		entities: map[int]entityStyle{}, tilesets: map[int]tilesetStyle{}, tilesetByName: map[string]tilesetStyle{},
		cellColors: map[string]map[int]string{}, worldTops: map[string]float64{},
	}
	defs := a.scanDefinitions()
	for v := range defs.get("tilesets").objects() {
		t := tilesetStyle{drawing.Image{From: a.file, Path: v.get("relPath").text()}, measure(v.get("tileGridSize"))}
		if atlas := v.get("embedAtlas").text(); atlas != "" {
			t.image.Path, t.image.Absence = atlas, "this image is built into LDtk, and is none of the game's files"
		}
		s.tilesets[v.get("uid").integer()], s.tilesetByName[v.get("identifier").text()] = t, t
	}
	for v := range defs.get("entities").objects() {
		s.entities[v.get("uid").integer()] = readEntityStyle(v)
	}
	for v := range defs.get("layers").objects() {
		colors := map[int]string{}
		for cell := range v.get("intGridValues").objects() {
			colors[cell.get("value").integer()] = cell.get("color").text()
		}
		s.cellColors[v.get("identifier").text()] = colors
	}
	s.stackWorlds(a.root, a.worldClass)
	return s
}

// readBackground notes a level's image, if it has one.
func (r *reader) readBackground(v value) {
	v.origin = &origin{v.file, new(report.Collector)} // a fault here only spoils the picture
	path := v.get("bgRelPath").text()
	if path == "" {
		return
	}
	place := v.get("__bgPos")
	corner, scale, crop := measures(place.get("topLeftPx")), measures(place.get("scale")), measures(place.get("cropRect"))
	sprite := drawing.Sprite{From: crop, At: [2]float64(corner[:]), Size: [2]float64{crop[2] * scale[0], crop[3] * scale[1]}}
	if v.get("bgPos").text() == "Repeat" {
		sprite = drawing.Sprite{Repeat: true, Size: [2]float64{measure(v.get("pxWid")), measure(v.get("pxHei"))}}
	}
	if r.backgrounds == nil {
		r.backgrounds = map[string]background{}
	}
	r.backgrounds[cmp.Or(v.get("iid").text(), v.get("identifier").text())] = background{path, sprite}
}

// stackWorlds keeps the worlds apart, since each has coordinates of its own.
func (s *style) stackWorlds(root *container, worldClass *class) {
	const gap = 4 * linearGap
	end := 0.0
	for i, w := range root.children {
		if w.class != worldClass {
			return
		}
		top, bottom := 0.0, 0.0
		for _, room := range w.children {
			values := room.class.valuesOf(room.element)
			y := drawing.Number(values["y"], 0)
			top, bottom = min(top, y), max(bottom, y+drawing.Number(values["height"], 0))
		}
		if i > 0 {
			s.worldTops[w.element.ID] = end + gap - top
		}
		end = s.worldTops[w.element.ID] + bottom
	}
}

func (a *artist) Images() []drawing.Image {
	var images []drawing.Image
	for t := range maps.Values(a.style().tilesets) {
		images = append(images, t.image)
	}
	for b := range maps.Values(a.backgrounds) {
		images = append(images, drawing.Image{From: a.file, Path: b.path})
	}
	slices.SortFunc(images, func(a, b drawing.Image) int { return strings.Compare(a.Path, b.Path) })
	return images
}

func (a *artist) Look(s drawing.Subject) *drawing.Look {
	name := s.Object.Properties().Class().Name()
	if c, isEntity := a.entityByName.Get(name); isEntity {
		return a.entityLook(s, c)
	}
	switch strings.ToLower(name) {
	case projectClassName:
		return &drawing.Look{Kind: drawing.Group}
	case worldClassName:
		return &drawing.Look{Kind: drawing.Group, Offset: [2]float64{0, a.style().worldTops[s.Values.Text("iid")]}}
	case levelClassName:
		return a.levelLook(s)
	case layerClassName:
		return layerLook(s)
	}
	return nil
}

func (a *artist) levelLook(s drawing.Subject) *drawing.Look {
	v := s.Values
	look := &drawing.Look{
		Kind: drawing.Rectangle, Box: [4]float64{0, 0, v.Number("width"), v.Number("height")},
		Color: v.Text("bgColor"), Fill: 1, Z: int(v.Number("worldDepth")),
	}
	if b := a.backgrounds[cmp.Or(v.Text("iid"), v.Text("name"))]; b.path != "" {
		b.sprite.Image = s.Images.ID(drawing.Image{From: a.file, Path: b.path})
		look.Sprites = []drawing.Sprite{b.sprite}
	}
	return look
}

func layerLook(s drawing.Subject) *drawing.Look {
	v := s.Values
	look := &drawing.Look{Kind: drawing.TileLayer, Hidden: !v.Is("visible", true), Offset: [2]float64{v.Number("offsetX"), v.Number("offsetY")}}
	if opacity := v.Get("opacity"); opacity.Layer != bag.Default { // the class's is 0
		look.Opacity = drawing.Opacity(drawing.Number(opacity.Text, 1))
	}
	for sibling := range s.Level.Children(s.Level.Parent(s.Object)) { // the topmost comes first
		if sibling.Properties() == s.Object.Properties() {
			break
		}
		look.Z--
	}
	if v.Text("layertype") == "Entities" {
		look.Kind, look.Plane = drawing.Group, &drawing.Plane{Axes: drawing.Square}
		return look
	}
	columns, rows, size := v.Number("columns"), v.Number("rows"), v.Number("gridSize")
	look.Box, look.Cells = [4]float64{0, 0, columns * size, rows * size}, int(min(columns*rows, drawing.MostTiles))
	return look
}
