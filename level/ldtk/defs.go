package ldtk

import (
	"math"
	"slices"
	"strconv"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// definitions are a project's "defs".
type definitions struct {
	tilesets map[int]*tileset
	enums    map[string]*enum
	// valueNames has the names of an IntGrid's values, by the uid of the layer's definition.
	valueNames map[int]map[int]string

	// classes has them all in order, the containers' first.
	classes                                          []*class
	projectClass, worldClass, levelClass, layerClass *class
	entityByUID                                      map[int]*class
	entityByName                                     names.Index[*class]
}

type tileset struct {
	name, image string
	// width and height are the image's, or 0 if the project doesn't say.
	width, height int
	tiles         map[int]tileNotes
}

// tileNotes is what a designer has said of one tile of a tileset.
type tileNotes struct {
	data string
	tags []string
}

type enum struct {
	members []string
	looks   map[string]look
}

// look is how the editor draws something. Either part may be zero.
type look struct {
	tile  tileRect
	color string
}

type tileRect struct{ tileset, x, y, width, height int }

// entityDefinition is what an entity's class has beyond fields.
type entityDefinition struct {
	uid           int
	identifier    string
	width, height int
	pivot         [2]float64
	tags          []string
	look          look
}

func (r *reader) readDefinitions(defs value) {
	for v := range defs.get("tilesets").objects() {
		r.tilesets[v.need("uid").integer()] = readTileset(v)
	}
	for _, key := range []string{"enums", "externalEnums"} {
		for v := range defs.get(key).objects() {
			r.enums[v.need("identifier").text()] = readEnum(v)
		}
	}
	for v := range defs.get("layers").objects() {
		named := map[int]string{}
		for cell := range v.get("intGridValues").objects() {
			named[cell.get("value").integer()] = cell.get("identifier").text()
		}
		r.valueNames[v.need("uid").integer()] = named
	}
	r.projectClass = r.newClass(projectClassName, projectAttributes, value{})
	r.worldClass = r.newClass(worldClassName, worldAttributes, value{})
	r.levelClass = r.newClass(levelClassName, levelAttributes, defs.get("levelFields"))
	r.layerClass = r.newClass(layerClassName, layerAttributes, value{})
	for v := range defs.get("entities").objects() {
		r.readEntityDefinition(v)
	}
}

func readTileset(v value) *tileset {
	t := &tileset{name: v.get("identifier").text(), image: v.get("relPath").text(), tiles: map[int]tileNotes{}}
	t.width, t.height = v.get("pxWid").integer(), v.get("pxHei").integer()
	for custom := range v.get("customData").objects() {
		t.tiles[custom.get("tileId").integer()] = tileNotes{data: custom.get("data").text()}
	}
	for tag := range v.get("enumTags").objects() {
		for item := range tag.get("tileIds").items() {
			id := item.integer()
			notes := t.tiles[id]
			notes.tags = append(notes.tags, tag.get("enumValueId").text())
			t.tiles[id] = notes
		}
	}
	return t
}

func readEnum(v value) *enum {
	e := &enum{looks: map[string]look{}}
	for m := range v.get("values").objects() {
		drawn := look{tile: readTileRect(m.get("tileRect"))}
		if old := slices.Collect(m.Get("__tileSrcRect").Items()); len(old) == 4 && drawn.tile == (tileRect{}) {
			side := func(i int) int { return m.child(old[i]).integer() }
			drawn.tile = tileRect{v.get("iconTilesetUid").integer(), side(0), side(1), side(2), side(3)}
		}
		if color := m.get("color"); !color.absent() && color.integer() >= 0 {
			drawn.color = hexColor(color.integer())
		}
		id := m.need("id").text()
		if _, repeated := e.looks[id]; !repeated {
			e.members = append(e.members, id)
		}
		e.looks[id] = drawn
	}
	return e
}

func readTileRect(v value) tileRect {
	side := func(key string) int { return v.get(key).integer() }
	return tileRect{side("tilesetUid"), side("x"), side("y"), side("w"), side("h")}
}

func (r *reader) readEntityDefinition(v value) {
	d := &entityDefinition{
		uid: v.need("uid").integer(), identifier: v.need("identifier").text(),
		width: v.get("width").integer(), height: v.get("height").integer(),
		pivot: [2]float64{v.get("pivotX").number(), v.get("pivotY").number()},
		tags:  v.get("tags").texts(),
		look:  look{readTileRect(v.get("tileRect")), v.get("color").text()},
	}
	name := entityClassName(d.identifier)
	if _, repeated := r.entityByName.Exact(name); repeated || r.entityByUID[d.uid] != nil {
		v.report(diag.Error, diag.Repeated, "the entity %s has the identifier or the uid of an earlier one", report.Quote(d.identifier))
		return
	}
	c := r.newClass(name, d.attributes(v), v.get("fieldDefs"))
	c.entity, c.pos = d, v.pos()
	r.entityByUID[d.uid] = c
	r.entityByName.Put(name, c)
}

func (d *entityDefinition) attributes(v value) []attribute {
	size := func(name string, usual int, least, most value) attribute {
		low, high := bounds(least, most)
		limits := classdef.Range(min(max(low, 1), float64(usual)), max(high, float64(usual)))
		return attribute{name: name, text: strconv.Itoa(usual), options: []classdef.Option{classdef.Int, limits}}
	}
	pivot := fixed("__pivot", classdef.Vec2)
	pivot.text = formatNumber(d.pivot[0]) + " " + formatNumber(d.pivot[1])
	pivot.inherited = true
	tags := fixed("__tags", classdef.List)
	tags.text = listText(d.tags)
	tags.inherited = true
	return []attribute{
		fixed("iid", classdef.String), editable("x", classdef.Int), editable("y", classdef.Int),
		size("width", d.width, v.get("minWidth"), v.get("maxWidth")),
		size("height", d.height, v.get("minHeight"), v.get("maxHeight")),
		pivot, tags,
	}
}

// bounds is infinite where a value is absent.
func bounds(least, most value) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if !least.absent() {
		low = least.number()
	}
	if !most.absent() {
		high = most.number()
	}
	return low, high
}
