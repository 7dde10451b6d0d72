package tiled

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// worldMapPrefix starts the names under which a world's instance has its map's own
// values. A prefab's root is no object, so they would be lost otherwise.
const worldMapPrefix = "map."

var worldKind = newKind("level", "world", "onlyshowadjacentmaps=false gridwidth gridheight")

// worldMap is a map's place in a world, in pixels.
type worldMap struct {
	file                level.Property
	x, y, width, height level.Property
	pos                 diag.Position
}

// worldReader reads a world as a level that has an instance of each map.
type worldReader struct {
	*reader
	// mapValues has the values of each map's root, by the file's key. It has nil for a
	// file that holds no map.
	mapValues map[string][]level.Property
}

func decodeWorld(src *level.Source) (*level.Document, error) {
	w := worldReader{newReader(src), map[string][]level.Property{}}
	w.rootTag = "world"
	doc := new(level.Document)
	if v := w.parseJSON(w.main); v.Exists() {
		w.readTypes()
		doc.Root = w.world(v)
	}
	doc.BuiltinClasses = []string{worldKind.class, prefab.InstanceClass}
	doc.BuiltinProperties = append(slices.Sorted(maps.Keys(w.builtin)), prefab.FileAttr, "x", "y", "width", "height")
	private.Document(doc).Vet = func(root *level.Element) error {
		if root == doc.Root {
			return nil
		}
		return fmt.Errorf("%s: a world holds no changes to its maps, and is never written; open a map's own file to edit it", diag.Printable(src.Name))
	}
	return w.conclude(doc)
}

func (w worldReader) world(v jsonValue) *level.Element {
	fields := w.knownFields(v, "maps", "patterns", "properties", "type", "onlyShowAdjacentMaps", "gridWidth", "gridHeight")
	if sort := fields.get("type"); sort.Exists() && !names.Alike(sort.text(), "world") {
		w.fail(sort.pos(), diag.Syntax, "the file is used as a world, but holds a %s", report.Quote(sort.text()))
	}
	n := &node{pos: v.pos(), custom: jsonProperties(fields.get("properties"), jsonValue{}), comments: v.in.commentTexts()}
	for _, name := range worldKind.reserved {
		if field := fields.get(name); field.Exists() {
			n.attrs = append(n.attrs, level.Property{Name: name, Text: field.text(), Pos: field.pos()})
		}
	}
	root := w.element(w.plain(n, worldKind))
	var listed []worldMap
	for item := range fields.get("maps").items() {
		listed = append(listed, w.listedMap(item))
	}
	for _, m := range slices.Concat(listed, w.matchedMaps(fields.get("patterns"), listed)) {
		root.Children = append(root.Children, w.instance(m))
	}
	if len(root.Children) == 0 {
		w.note(v.pos(), diag.Unused, "the world has no maps")
	}
	return root
}

// knownFields is [jsonValue.fields] with a warning of each key that looks like a slip for
// a known one. Others are left to the tools that have added them.
func (r *reader) knownFields(v jsonValue, known ...string) jsonFields {
	for key, member := range v.members() {
		if slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, key) }) {
			continue
		}
		if hint := suggest(key, known...); hint != "" {
			r.warn(member.pos(), diag.Dropped, "%s is nothing that Tiled has here, and is left out%s", report.Quote(key), hint)
		} else {
			r.note(member.pos(), diag.Dropped, "%s is nothing that Tiled has here, and is left out", report.Quote(key))
		}
	}
	return v.fields()
}

func (w worldReader) listedMap(v jsonValue) worldMap {
	fields := w.knownFields(v, "fileName", "x", "y", "width", "height")
	m := worldMap{pos: v.pos()}
	if name := fields.get("filename"); strings.TrimSpace(name.text()) != "" {
		m.file = level.Property{Text: slashed(name.text()), Pos: name.pos()}
	} else {
		w.fail(v.pos(), diag.Syntax, "a world's map needs a fileName")
	}
	side := func(name string) level.Property {
		p := number(w.wholeNumber(fields, name, 0), v.pos())
		if field := fields.get(name); field.Exists() {
			p.Pos = field.pos()
		}
		return p
	}
	m.x, m.y, m.width, m.height = side("x"), side("y"), side("width"), side("height")
	return m
}

func number(n int64, pos diag.Position) level.Property {
	return level.Property{Text: strconv.FormatInt(n, 10), Pos: pos}
}

// wholeNumber returns a field, or like Tiled the fallback if it is absent or no such number.
func (r *reader) wholeNumber(fields jsonFields, name string, fallback int64) int64 {
	v := fields.get(strings.ToLower(name))
	stated := v.Exists()
	if !stated {
		return fallback
	}
	n, err := classdef.Parse[int32](v.text())
	if err != nil {
		r.warn(v.pos(), diag.BadValue, "%s: %s is no whole number of 32 bits, and is taken as %d", name, report.Quote(v.text()), fallback)
		return fallback
	}
	return int64(n)
}

func (w worldReader) instance(m worldMap) *level.Element {
	e := &level.Element{Class: prefab.InstanceClass, Pos: m.pos}
	add := func(name string, p level.Property) {
		p.Name = name
		e.Properties = append(e.Properties, p)
	}
	stem, _ := gamefs.Split(m.file.Text)
	add("name", level.Property{Text: stem, Pos: m.file.Pos})
	add(prefab.FileAttr, m.file)
	add("x", m.x)
	add("y", m.y)
	add("width", m.width)
	add("height", m.height)
	w.giveID(e, "map "+path.Clean(m.file.Text))
	if values := w.valuesOfMap(m.file.Text); values != nil {
		e.Inherited = []level.Inherited{{Layer: bag.Default, Source: "of " + m.file.Text, Properties: values}}
	}
	return e
}

// valuesOfMap returns the values of a map's root, or nil if the file is no sound map. It
// reports nothing, since the load goes on to read the file as a prefab.
func (w worldReader) valuesOfMap(name string) []level.Property {
	src, err := w.main.Open(name)
	if err != nil || w.halted {
		return nil
	}
	values, known := w.mapValues[src.Name]
	if !known {
		values = rootValues(src)
		w.mapValues[src.Name] = values
		w.spend(w.main.Position(0), overhead*len(values))
	}
	return values
}

func rootValues(src *level.Source) []level.Property {
	if !(tmx{}).Detect(src) && !(tmj{}).Detect(src) {
		return nil
	}
	r := newReader(src)
	n := r.parse(r.main, kindOfFile(src.Name))
	if n == nil || n.tag != "map" {
		return nil
	}
	r.readTypes()
	r.ranges = r.readRanges(n, r.main)
	e := r.mapElement(n)
	e.Properties = append(e.Properties, level.Property{Name: "class", Text: e.Class, Pos: e.Pos})
	values := r.resolve(e)
	for i := range values {
		values[i].Name = worldMapPrefix + values[i].Name
	}
	return values
}
