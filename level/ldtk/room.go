package ldtk

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strconv"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// linearGap is the space that LDtk leaves between the levels of a row or a column.
const linearGap = 48

func roomID(v value) string { return cmp.Or(v.get("iid").text(), v.get("uid").text()) }

// listRooms notes a world's levels and where they lie, without looking into them.
func (r *reader) listRooms(w *world, list value) {
	next := 0
	for v := range list.objects() {
		listed := &room{world: w, iid: v.get("iid").text(), name: v.need("identifier").text(), header: v}
		switch w.layout {
		case "LinearHorizontal":
			listed.x = next
			next += v.get("pxWid").integer() + linearGap
		case "LinearVertical":
			listed.y = next
			next += v.get("pxHei").integer() + linearGap
		default:
			listed.x, listed.y = v.get("worldX").integer(), v.get("worldY").integer()
		}
		r.rooms = append(r.rooms, listed)
		r.roomByID[roomID(v)] = listed
	}
}

// openRoom returns the object that holds a level's layers, or else its header.
func (r *reader) openRoom(listed *room) value {
	reference := listed.header.get("externalRelPath")
	if !listed.header.get("layerInstances").absent() || r.overLimit() {
		return listed.header
	}
	if reference.absent() {
		listed.header.need("layerInstances")
		return listed.header
	}
	src, err := r.main.Open(reference.text())
	list, worded := errors.AsType[diag.List](err)
	switch name := report.Quote(reference.text()); {
	case worded:
		r.problems.Add(list...)
	case err != nil:
		if errors.Is(err, fs.ErrNotExist) {
			err = fs.ErrNotExist
		}
		reference.warn(diag.MissingFile, "the level's file %s is not read, so it has no layers: %v", name, err)
		r.readOnly = "the project is only read while the level's file " + name + " is missing"
	case slices.ContainsFunc(r.files, func(f *file) bool { return f.Name == src.Name }):
		reference.report(diag.Error, diag.Repeated, "the file %s is the project's, or another level's", name)
	default:
		return r.ownObject(listed, r.parse(src))
	}
	return listed.header
}

// ownObject returns the root of a level's file, if that is the level's.
func (r *reader) ownObject(listed *room, top value) value {
	if top.absent() {
		return listed.header
	}
	top.need("layerInstances")
	if id := roomID(listed.header); roomID(top) != id {
		top.fail("this is not the level %s, whose id in the project is %s", report.Quote(listed.name), report.Quote(id))
	}
	return top
}

func (r *reader) readRoom(listed *room, v value) *container {
	c := r.newContainer(r.levelClass, v)
	if !listed.header.absent() && listed.header.part() != v.part() {
		c.objects = append(c.objects, listed.header.part())
	}
	c.setName(v.need("identifier"))
	e := c.element
	e.Properties = append(e.Properties, v.get("worldX").property("x", strconv.Itoa(listed.x)), v.get("worldY").property("y", strconv.Itoa(listed.y)))
	c.set("width", v.need("pxWid"))
	c.set("height", v.need("pxHei"))
	c.set("bgColor", v.get("__bgColor"))
	depth := v.get("worldDepth")
	e.Properties = append(e.Properties, depth.property("worldDepth", strconv.Itoa(depth.integer())))
	c.copyAttributes(v, "bgRelPath")
	r.readBackground(v)
	r.readNeighbours(c, v.get("__neighbours"))
	r.readFields(e, r.levelClass, v, listed)
	for item := range v.get("layerInstances").objects() {
		if r.overLimit() {
			break
		}
		c.add(r.readLayer(listed, item))
	}
	return c
}

// directionWords replaces the signs that LDtk has for neighbours at other depths.
var directionWords = map[string]string{"<": "below", ">": "above", "o": "overlapping"}

func (r *reader) readNeighbours(c *container, list value) {
	var properties []string
	neighbours := map[string][]string{}
	for v := range list.objects() {
		other := r.roomByID[cmp.Or(v.get("levelIid").text(), v.get("levelUid").text())]
		if other == nil || !r.expand(v, int64(len(other.name))) {
			continue
		}
		direction := v.get("dir").text()
		name := "neighbours." + cmp.Or(directionWords[direction], direction)
		if neighbours[name] == nil {
			properties = append(properties, name)
		}
		neighbours[name] = append(neighbours[name], other.name)
	}
	for _, name := range properties {
		r.builtin[name] = true
		c.element.Properties = append(c.element.Properties, list.property(name, listText(neighbours[name])))
	}
}

func (r *reader) readLayer(in *room, v value) *container {
	c := r.newContainer(r.layerClass, v)
	c.setName(v.need("__identifier"))
	c.set("layertype", v.need("__type"))
	c.set("gridSize", v.need("__gridSize"))
	c.set("columns", v.need("__cWid"))
	c.set("rows", v.need("__cHei"))
	c.set("offsetX", v.get("__pxTotalOffsetX"))
	c.set("offsetY", v.get("__pxTotalOffsetY"))
	c.set("opacity", v.get("__opacity"))
	c.copyAttributes(v, "visible")
	var tiles *tileset
	if uid := v.get("__tilesetDefUid"); !uid.absent() {
		tiles = r.tilesets[uid.integer()]
	}
	if tiles != nil {
		c.element.Properties = append(c.element.Properties, v.get("__tilesetDefUid").property("tileset", tiles.name))
	}
	c.set("image", v.get("__tilesetRelPath"))

	l := &layer{
		room: in, element: c.element, iid: c.element.ID, holdsEntities: v.get("__type").text() == "Entities",
		gridSize: v.get("__gridSize").integer(), columns: v.get("__cWid").integer(), rows: v.get("__cHei").integer(),
		list: v.get("entityInstances").part(),
	}
	if l.holdsEntities {
		v.need("entityInstances")
	}
	c.layer = l
	c.element.Text = r.readCells(l, v, tiles)
	r.layers = append(r.layers, l)
	for item := range v.get("entityInstances").objects() {
		if !r.admit(item) {
			break
		}
		r.readEntity(l, item)
	}
	return c
}
