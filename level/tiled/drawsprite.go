package tiled

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/propbag/propbag/internal/drawing"
)

// sprite returns the picture of a gid, and the attributes of its tileset.
func (a *artist) sprite(gid uint32, images *drawing.Images) (drawing.Sprite, *node) {
	sprite := drawing.Sprite{FlipX: hasFlip(gid, 0), FlipY: hasFlip(gid, 1), FlipDiagonal: hasFlip(gid, 2)}
	i := sort.Search(len(a.ranges), func(i int) bool { return a.ranges[i].first > gid&idBits }) - 1
	if i < 0 {
		return sprite, new(node)
	}
	set := a.ranges[i].set
	id := set.shownTile(gid&idBits - a.ranges[i].first)
	n := cmp.Or(set.node, new(node))
	sprite.Shift = [2]float64{measure(n, "tileoffset.x"), measure(n, "tileoffset.y")}
	sprite.Fit = n.attr("fillmode") == "preserve-aspect-fit"
	if image := a.imageOfSet(set); image.Path != "" {
		sprite.Image = images.ID(image)
		sprite.From = [4]float64{0, 0, measure(n, "tilewidth"), measure(n, "tileheight")}
		sprite.Sheet = &drawing.Sheet{Index: int(id), Margin: measure(n, "margin"), Spacing: measure(n, "spacing")}
	} else if tile := set.tiles[id]; tile != nil {
		described := &node{attrs: tile.withImage()}
		sprite.Image = images.ID(imageOf(described, n))
		sprite.From = [4]float64{measure(described, "x"), measure(described, "y"), measure(described, "width"), measure(described, "height")}
	}
	return sprite, n
}

// shownTile returns the first frame of an animated tile, which is what Tiled shows of it, and else the tile.
func (s *tileset) shownTile(id uint32) uint32 {
	if s.tiles[id] == nil {
		return id
	}
	animation := s.tiles[id].child("animation")
	if animation == nil || len(animation.children) == 0 {
		return id
	}
	if frame, ok := parseID(animation.children[0].attr("tileid")); ok {
		return frame
	}
	return id
}

func measure(n *node, name string) float64 { return drawing.Number(n.attr(name), 0) }

// imageOf returns the image of a tile or of its tileset, as seen from the tileset's own file.
func imageOf(n, set *node) drawing.Image {
	return drawing.Image{From: set.pos.File, Path: n.attr("image"), Transparent: transparentColor(n.attr("transparentcolor"))}
}

// imageOfSet returns the image that a tileset is cut from. That of a collection has no path.
func (a *artist) imageOfSet(set *tileset) drawing.Image {
	if set.node == nil {
		return drawing.Image{From: a.file, Path: set.path, Absence: "this tileset is not read, so its tiles are unknown"}
	}
	image := imageOf(set.node, set.node)
	if image.Path == "" && set.node.attr("imagewidth") != "" && measure(set.node, "columns") > 0 {
		image.Path, image.Absence = set.label(), "this tileset's image is no file of its own"
	}
	return image
}

func (a *artist) Images() []drawing.Image {
	var images []drawing.Image
	for _, r := range a.ranges {
		if image := a.imageOfSet(r.set); image.Path != "" {
			images = append(images, image)
			continue
		}
		for _, id := range slices.Sorted(maps.Keys(r.set.tiles)) {
			images = append(images, imageOf(&node{attrs: r.set.tiles[id].withImage()}, r.set.node))
		}
	}
	return images
}
