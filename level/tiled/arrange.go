package tiled

import (
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/internal/datatree"
)

// arrange makes some nodes the things in an editable node.
func (s *survey) arrange(n *node, things []*node) error {
	switch n.tag {
	case "layer":
		return s.keepChunks(n, things)
	case "tile":
		return arrangeTile(n, things)
	case "template":
		if len(things) != 1 {
			return errors.New(contents[n.tag])
		}
	case "tileset":
		if err := s.vetTiles(things); err != nil {
			return err
		}
	}
	n.replaceChildren(things, func(c *node) bool { return holds(n.tag, c.tag) })
	return nil
}

// replaceChildren replaces those of some sort. The others keep their places among them.
func (n *node) replaceChildren(with []*node, isOfSort func(*node) bool) {
	// What follows the last of the sort stays at the end.
	end := len(n.children)
	for end > 0 && !isOfSort(n.children[end-1]) {
		end--
	}
	if end == 0 {
		end = len(n.children)
		if i := slices.IndexFunc(n.children, func(c *node) bool { return c.tag == "wangsets" || c.tag == "animation" }); i >= 0 {
			end = i
		}
	}
	var children []*node
	for _, c := range n.children[:end] {
		if !isOfSort(c) {
			children = append(children, c)
		} else if len(with) > 0 {
			children, with = append(children, with[0]), with[1:]
		}
	}
	n.children = slices.Concat(children, with, n.children[end:])
}

func (s *survey) keepChunks(layer *node, chunks []*node) error {
	var had []*node
	if data := layer.child("data"); data != nil {
		had = slices.DeleteFunc(slices.Clone(data.children), func(c *node) bool { return c.tag != "chunk" })
	}
	if !slices.EqualFunc(had, chunks, func(a, b *node) bool { return a.pos == b.pos }) {
		return errors.New("the chunks of a tile layer are its cells, which only Tiled changes")
	}
	return nil
}

func arrangeTile(tile *node, things []*node) error {
	isFrame := func(c *node) bool { return c.tag == "frame" }
	isGroup := func(c *node) bool { return c.tag == "objectgroup" }
	frames, groups := slices.DeleteFunc(slices.Clone(things), isGroup), slices.DeleteFunc(things, isFrame)
	if len(groups) > 1 {
		return errors.New("a tile has only one objectgroup")
	}
	tile.replaceChildren(groups, isGroup)
	var had []*node
	if animation := tile.child("animation"); animation != nil {
		had = animation.children
	}
	switch {
	case slices.Equal(frames, had):
	case len(frames) == 0:
		tile.removeChild("animation")
	default:
		tile.editableChild("animation").children = frames
	}
	return nil
}

// vetTiles refuses tiles that the tileset doesn't have, or that it would describe twice.
func (s *survey) vetTiles(tiles []*node) error {
	isTile := func(c *node) bool { return c.tag == "tile" }
	had := slices.DeleteFunc(slices.Clone(s.top.children), func(c *node) bool { return !isTile(c) })
	if slices.Equal(tiles, had) {
		return nil
	} else if s.keysTilesByID() {
		return errors.New("its tiles are in the form of Tiled before 1.2; save the file in a later version first")
	}
	set, described := newTileset(s.top, "", "."), map[uint32]*node{}
	for _, tile := range tiles {
		number, _ := parseID(tile.attr("id"))
		switch other := described[number]; {
		case other != nil && (s.nodes[other.pos] == nil || s.nodes[tile.pos] == nil || other.pos == tile.pos):
			return fmt.Errorf("it would describe the tile %d twice", number)
		case set.tiles[number] == nil && (number >= set.count || !set.node.has("image")):
			return fmt.Errorf("it has no tile %d", number)
		}
		described[number] = tile
	}
	return nil
}

// keysTilesByID reports whether a tileset in JSON has its tiles in objects, and not in a list.
func (s *survey) keysTilesByID() bool {
	if s.isXML {
		return false
	}
	fields := s.parseJSON(s.main).fields()
	return fields.get("tiles").is(datatree.Map) || fields.get("tileproperties").is(datatree.Map)
}
