package tiled

import (
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

// mostObjects returns how many objects a file may hold. Those of a file that the
// map refers to are not the level's, so a game's lower limit is not meant for them.
func (r *reader) mostObjects(f file) int {
	if f.Source == r.main.Source {
		return r.limits.Objects
	}
	return max(r.limits.Objects, new(level.Source).Limits().Objects)
}

func (r *reader) jsonLimits(f file) datatree.Limits {
	return datatree.Limits{
		Depth:   2 * r.limits.Depth, // an object takes two levels: itself, and the list that it is in
		Objects: r.mostObjects(f), ObjectKeys: []string{"layers", "objects", "chunks", "tiles", "animation", "maps"},
		Unfolded: 1 << 12, Dense: true,
	}
}

// admitXML counts a file's objects before a tree is built of it, and reports
// whether they keep to the limit.
func (r *reader) admitXML(f file, text *textfile.File) bool {
	limit := r.mostObjects(f)
	var root, top string
	at, beyond := xmlsrc.Beyond(text, limit, r.limits.Depth, func(name string, depth int) bool {
		tag := strings.ToLower(name)
		switch depth {
		case 1:
			root = tag
			return true
		case 2:
			top = tag
		}
		switch {
		case root == "tileset":
			return top == "tile" && (depth == 2 || tag == "frame" || tag == "objectgroup" || tag == "object")
		case top == "tileset":
			return false
		}
		return tag == "object" || tag == "chunk" || layerKinds[tag] != nil
	})
	if beyond {
		r.fail(f.Position(at), diag.Limit, "the level has more than the limit of %d objects", limit)
	}
	return !beyond
}
