package mapmerge

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/level/tiled/internal/celldata"
)

// survey lists the numbers of one version of a file, in the file's order.
type survey struct {
	text string
	root *element
	// elements has each element by where it starts.
	elements map[int]*element
	tilesets []*tileset
	// things are the map's layers and objects.
	things []*element
	blocks []*block
	// references are the values of properties that name an object by its id.
	references []attribute

	ranges  []*tileset // by rising first gid
	blockOf map[*element]*block
}

// tileset is a map's or a template's use of one.
type tileset struct {
	*element
	name  string
	first int
}

type surveyor func(text string, c merge.Context) (*survey, error)

func isLayer(tag string) bool {
	return tag == "layer" || tag == "objectgroup" || tag == "imagelayer" || tag == "group"
}

func newSurvey(text string, root *element, c merge.Context) *survey {
	s := &survey{text: text, root: root, elements: map[int]*element{}, blockOf: map[*element]*block{}}
	decoder := &celldata.Decoder{Limit: c.Bytes}
	defer decoder.Close()
	s.visit(root, decoder)
	s.ranges = slices.SortedStableFunc(slices.Values(s.tilesets), func(a, b *tileset) int { return a.first - b.first })
	return s
}

func (s *survey) visit(e *element, decoder *celldata.Decoder) {
	s.elements[e.start] = e
	switch {
	case e == s.root:
	case e.tag == "tileset":
		s.tilesets = append(s.tilesets, &tileset{e, tilesetName(e), e.attr("firstgid").number()})
		s.index(e)
		return // the objects in its tiles are not the map's
	case e.tag == "object", isLayer(e.tag):
		s.things = append(s.things, e)
	case isReference(e):
		s.references = append(s.references, e.attr("value"))
	case e.tag == "tile":
		s.index(e)
		return
	}
	if b := readBlock(s.text, e, decoder); b != nil {
		s.blocks, s.blockOf[e] = append(s.blocks, b), b
	}
	for _, child := range e.children {
		s.visit(child, decoder)
	}
}

func (s *survey) index(e *element) {
	s.elements[e.start] = e
	for _, child := range e.children {
		s.index(child)
	}
}

func isReference(e *element) bool {
	return (e.tag == "property" || e.tag == "item") && e.text("type") == "object"
}

// tilesetName stays the same when a tileset's file is moved, or when it is embedded.
func tilesetName(e *element) string {
	if file := path.Base(strings.ReplaceAll(e.text("source"), `\`, "/")); file != "." {
		return strings.TrimSuffix(file, path.Ext(file))
	}
	return e.text("name")
}

// tileOf returns the tileset of a gid and the tile's id in it, or nil.
func (s *survey) tileOf(gid uint32) (*tileset, int) {
	number := int(gid & celldata.IDBits)
	i, _ := slices.BinarySearchFunc(s.ranges, number, func(t *tileset, number int) int { return cmp.Or(cmp.Compare(t.first, number), -1) })
	if i == 0 || number == 0 {
		return nil, 0
	}
	return s.ranges[i-1], number - s.ranges[i-1].first
}

// describeTile words a gid without its number, which may be another in each version.
func (s *survey) describeTile(gid uint32) string {
	set, id := s.tileOf(gid)
	if set == nil {
		return fmt.Sprint(gid)
	}
	words := fmt.Sprintf("tile %d of %s", id, set.name)
	for bit, flip := range [...]string{"flipx", "flipy", "flipdiagonal", "rotate120"} {
		if gid<<bit>>31 == 1 {
			words += ", " + flip
		}
	}
	return words
}

// gidOf returns a tile object's gid, or 0.
func gidOf(object *element) uint32 {
	return uint32(object.attr("gid").number()) //nolint:gosec // old files spell a flipped gid as a negative number
}

// eachGID visits the gids of all cells and tile objects.
func (s *survey) eachGID(visit func(gid uint32)) {
	for _, b := range s.blocks {
		for _, gid := range b.cells {
			visit(gid)
		}
	}
	for _, thing := range s.things {
		visit(gidOf(thing))
	}
}

// unreadCells returns why some layer's cells can't be read, or nil.
func (s *survey) unreadCells() error {
	for _, b := range s.blocks {
		if b.err != nil {
			return fmt.Errorf("the cells of layer %q can't be read: %w", b.layer.text("name"), b.err)
		}
	}
	return nil
}
