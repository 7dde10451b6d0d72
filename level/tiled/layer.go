package tiled

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// root returns the tree of the main file, or nil.
func (r *reader) root(n *node) *level.Element {
	switch r.rootTag = n.tag; n.tag {
	case "map":
		r.ranges = r.readRanges(n, r.main)
		r.infinite, _ = classdef.Parse[bool](n.attr("infinite"))
		r.cellPalette = r.newLazyPalette()
		children := r.layers(n, "tileset", "editorsettings")
		e := r.mapElement(n) // after the layers, whose templates may add tilesets
		e.Children, private.Element(e).Native = children, r.cellPalette
		r.cellPalette.artist = r.newArtist(n)
		return e
	case "tileset":
		return r.tilesetElement(n)
	case "template":
		r.ranges = r.readRanges(n, r.main)
		if object := r.objectOf(n); object != nil {
			e := r.element(thing{node: &node{pos: n.pos}, kind: holderKind, own: new(sheet)})
			e.Children = append(e.Children, r.object(object, false))
			return e
		}
	default:
		r.fail(n.pos, diag.Syntax, "a Tiled file holds a map, a tileset or a template, not %s", report.Quote(n.tag))
	}
	return nil
}

// mapElement returns a map without its layers.
func (r *reader) mapElement(n *node) *level.Element {
	t := r.plain(n, mapKind)
	r.describeTilesets(t.own)
	return r.element(t)
}

// layers returns the layers in a map or group, which may have those other parts.
func (r *reader) layers(parent *node, others ...string) []*level.Element {
	var list []*level.Element
	for _, n := range parent.children {
		if layerKinds[n.tag] != nil {
			list = append(list, r.layer(n, true))
		} else if !slices.Contains(others, n.tag) {
			r.leaveOut([]*node{n}, append(others, "layer", "objectgroup", "imagelayer", "group", "properties")...)
		}
	}
	return list
}

// layer reads a layer of a map, or else the collision shapes of a tile.
func (r *reader) layer(n *node, ofMap bool) *level.Element {
	t := r.plain(n, layerKinds[n.tag])
	var children []*level.Element
	var text string
	if n.tag == "group" {
		children = r.layers(n)
	}
	for c := range n.eachChild {
		switch n.tag + " " + c.tag {
		case "objectgroup object":
			children = append(children, r.object(c, ofMap))
		case "layer data":
			text, children = r.data(c, t)
		case "imagelayer image", "group " + c.tag:
		default:
			r.leaveOut([]*node{c}, "object", "data", "image", "properties")
		}
	}
	e := r.element(t)
	e.Text, e.Children = text, children
	if id, _ := parseID(n.attr("id")); ofMap && id != 0 {
		r.giveID(e, numberedID("layer", id))
	}
	if ofMap {
		private.Element(e).Native = r.cellPalette
	}
	return e
}

// data returns a tile layer's cells as text, or for an infinite map its chunks.
func (r *reader) data(n *node, layer thing) (string, []*level.Element) {
	layer.own.add(builtin("encoding", strings.ToLower(cmp.Or(n.attr("encoding"), "csv")), n.pos))
	if compression := n.attr("compression"); compression != "" {
		layer.own.add(builtin("compression", strings.ToLower(compression), n.pos))
	}
	var chunks []*level.Element
	for _, c := range n.children {
		if c.tag == "chunk" {
			chunk := r.element(r.plain(c, chunkKind))
			chunk.Text, chunks = cells(c, c.attr("width")), append(chunks, chunk)
		} else if c.tag != "tile" {
			r.leaveOut([]*node{c}, "chunk", "tile")
		}
	}
	return cells(n, layer.node.attr("width")), chunks
}

// cells returns the text of data or of a chunk without its indentation. The
// oldest form, an element a cell, becomes CSV.
func cells(n *node, width string) string {
	var list []string
	for _, c := range n.children {
		if c.tag == "tile" {
			list = append(list, cmp.Or(c.attr("gid"), "0"))
		}
	}
	if list != nil {
		return rows(slices.Values(list), width, 0)
	}
	for line := range strings.Lines(n.text) {
		if line = strings.TrimSpace(line); line != "" {
			list = append(list, line)
		}
	}
	return strings.Join(list, "\n")
}

// rows lays cells out as TMX does. Size is about that of the result, if it is known.
func rows(cells iter.Seq[string], width string, size int) string {
	columns, _ := parseID(width)
	var b strings.Builder
	b.Grow(size)
	column := uint32(0)
	for cell := range cells {
		if column > 0 {
			b.WriteByte(',')
		}
		if column > 0 && column == columns {
			b.WriteByte('\n')
			column = 0
		}
		b.WriteString(cell)
		column++
	}
	return b.String()
}

// tilesetElement returns a tileset that is loaded by itself, with the tiles that
// it says something about.
func (r *reader) tilesetElement(n *node) *level.Element {
	root := r.element(r.plain(n, tilesetKind))
	for _, tile := range n.children {
		if tile.tag != "tile" {
			continue
		}
		e := r.element(r.plain(tile, tileKind))
		if id, ok := parseID(tile.attr("id")); ok { // tiles count from 0
			r.giveID(e, numberedID("tile", id))
		}
		if animation := tile.child("animation"); animation != nil {
			for _, frame := range animation.children {
				e.Children = append(e.Children, r.element(r.plain(frame, frameKind)))
			}
		}
		if collision := tile.child("objectgroup"); collision != nil {
			e.Children = append(e.Children, r.layer(collision, false))
		}
		root.Children = append(root.Children, e)
	}
	return root
}
