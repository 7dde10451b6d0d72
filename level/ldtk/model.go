package ldtk

import (
	"sync"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/level"
)

// project is what an edit needs to know of the files that were read. It never changes
// after the load.
type project struct {
	definitions
	version version
	limits  level.Limits
	// readOnly says why the project can't be edited, and is empty if it can.
	readOnly string
	// partial is true if only one level was read.
	partial bool
	// toc is the project's table of contents.
	toc part
	// listsOldToc is true if the table of contents has its entities under "instances" too.
	listsOldToc bool

	root   *container
	layers []*layer
	// byPlace is filled by [project.entityAt].
	byPlace     map[diag.Position]*entity
	byPlaceOnce sync.Once
	byIID       map[string]*entity
	// elsewhere has the entities that references know of, but that were not read.
	elsewhere map[string]location
	// misplaced has the iids of the entities that a reference looks for in the wrong layer or level.
	misplaced map[string]bool
	// backgrounds has the levels' images, by iid or else by identifier.
	backgrounds map[string]background
}

// entityAt goes by Element.Pos, which an edit keeps and which, unlike an iid, is never repeated.
func (p *project) entityAt(pos diag.Position) *entity {
	p.byPlaceOnce.Do(func() {
		p.byPlace = map[diag.Position]*entity{}
		for _, l := range p.layers {
			for _, e := range l.entities {
				p.byPlace[e.element.Pos] = e
			}
		}
	})
	return p.byPlace[pos]
}

// container is the project, a world, a level or a layer.
type container struct {
	element  *level.Element
	class    *class
	children []*container
	// objects hold its values. A level in a file of its own is in the project's file too.
	objects []part
	// layer is nil unless the container is one.
	layer *layer
}

// world is one of a project's, or the only one, which has no object of its own.
type world struct {
	iid, name, layout string
}

// isLinear reports whether LDtk puts the levels in a row, and stores no positions.
func (w *world) isLinear() bool {
	return w.layout == "LinearHorizontal" || w.layout == "LinearVertical"
}

// room is a level of LDtk. The word "level" is taken by the whole tree.
type room struct {
	world     *world
	iid, name string
	x, y      int
	// header is its object in the project's file, while that is read.
	header value
}

type layer struct {
	room    *room
	element *level.Element
	iid     string
	// holdsEntities is false for the layers of cells.
	holdsEntities           bool
	gridSize, columns, rows int
	list                    part
	entities                []*entity
}

type entity struct {
	element *level.Element
	class   *class
	layer   *layer
	// span is its bytes in the layer's file.
	span datatree.Span
}

// location is how a reference says where an entity is.
type location struct{ layer, level, world string }

func (l *layer) location() location { return location{l.iid, l.room.iid, l.room.world.iid} }
