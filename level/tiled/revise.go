package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// revision turns a level's changed elements into the nodes of its file.
type revision struct {
	*survey
	decoded map[diag.Position]*level.Element
	root    *level.Element
	ids     numbering
}

// revise returns the file's top node as a tree of elements has it.
func (w *writer) revise(root *level.Element) (*node, error) {
	if err := w.prepare(); err != nil {
		return nil, err
	}
	r := &revision{survey: w.survey, decoded: w.decoded, root: root}
	r.number()
	top, err := r.node(root, w.survey.top.tag, root.Pos)
	if err == nil && top != w.survey.top {
		r.ids.advance(top)
	}
	return top, err
}

func isNew(e *level.Element) bool { return e.Pos == diag.Position{} }

// basis returns the decoded element that another is a changed form or a duplicate of, or nil.
func (r *revision) basis(e *level.Element) *level.Element {
	return cmp.Or(private.Element(e).Original, r.decoded[e.Pos])
}

// node returns the node of an element that is, or is to become, of a tag. Around is the
// place to blame for a new one.
func (r *revision) node(e *level.Element, tag string, around diag.Position) (*node, error) {
	basis := r.basis(e)
	if basis == e {
		return r.nodes[e.Pos], nil
	}
	at := cmp.Or(e.Pos, around)
	n, err := r.changed(e, basis, tag)
	if err != nil {
		return nil, refusal(at, e, err)
	}
	var children []*node
	for _, child := range e.Children {
		childTag, err := r.tagIn(tag, child)
		if err != nil {
			return nil, refusal(at, child, err)
		}
		c, err := r.node(child, childTag, at)
		if err != nil {
			return nil, err
		}
		children = append(children, c)
	}
	if err := r.arrange(n, children); err != nil {
		return nil, refusal(at, e, err)
	}
	return n, nil
}

// changed returns a node with an element's values.
func (r *revision) changed(e, basis *level.Element, tag string) (*node, error) {
	edit := thingEdit{survey: r.survey, isNew: isNew(e)}
	edit.target = func(property, address string) (string, error) { return r.target(e, property, address) }
	var err error
	if basis != nil {
		edit.node = r.nodes[basis.Pos].editable()
	} else if edit.node, err = r.blank(tag, e); err != nil {
		return nil, err
	}
	if basis != nil && !isNew(e) && e.Class != basis.Class {
		r.setClass(edit.node, e.Class)
	}
	changes := r.changes(basis, e)
	if basis != nil {
		changes, err = r.addRetargeted(changes, e, edit.node)
	} else if tag == "layer" {
		changes = append(changes, r.unsetOfCells(e)...)
	}
	if err != nil {
		return nil, err
	}
	if number, numbered := r.ids.given[e]; numbered {
		edit.node.set("id", fmt.Sprint(number))
		changes = slices.DeleteFunc(changes, func(c change) bool { return c.name == "id" })
	}
	return edit.node, edit.apply(changes)
}

// refusal words why an element can't be written.
func refusal(pos diag.Position, e *level.Element, cause error) error {
	if _, worded := errors.AsType[diag.List](cause); worded {
		return cause
	}
	what := diag.Printable(e.Class)
	if name := effectiveValues(e)["name"]; name != "" {
		what += " " + report.Quote(name)
	}
	return report.Errorf(pos, diag.BadValue, "%s: %v", what, cause)
}

// holds reports whether the things in a node may be of a tag.
func holds(parent, child string) bool {
	switch parent {
	case "map", "group":
		return layerKinds[child] != nil
	case "objectgroup", "template":
		return child == "object"
	case "layer":
		return child == "chunk"
	case "tileset":
		return child == "tile"
	case "tile":
		return child == "frame" || child == "objectgroup"
	}
	return false
}

// contents says what each sort of node holds, for one that is given something else.
var contents = map[string]string{
	"map":         "a Tiled map holds only layers, and objects go into an object layer",
	"group":       "a group in Tiled holds only layers, and objects go into an object layer",
	"objectgroup": "an object layer in Tiled holds only objects",
	"object":      "an object in Tiled holds no others",
	"layer":       "a tile layer holds only cells",
	"template":    "a Tiled template holds one object",
	"tileset":     "a tileset holds only tiles",
	"tile":        "a tile holds only frames, and an objectgroup with its collision shapes",
}

// tagIn returns the tag of an element, and refuses one that its parent can't hold.
func (r *revision) tagIn(parent string, e *level.Element) (string, error) {
	tag := r.tagOf(parent, e, r.basis(e))
	switch {
	case holds(parent, tag):
		return tag, nil
	case parent == "object" && !prefab.RoleOf(prefab.Instance, e.Class).IsObject():
		return "", errors.New("a Tiled map has no place for changes to a prefab's objects; make them in the prefab's own file")
	}
	return "", errors.New(cmp.Or(contents[parent], "in Tiled, the "+parent+" holds nothing"))
}

// tagOf goes by an element's basis, or else by its class and its place.
func (s *survey) tagOf(parent string, e, basis *level.Element) string {
	if basis != nil {
		return s.nodes[basis.Pos].tag
	}
	switch stated := effectiveValues(e)[layerType]; {
	case stated == "tilelayer":
		return "layer"
	case layerKinds[stated] != nil:
		return stated
	case layerKinds[e.Class] != nil:
		return e.Class
	case parent == "tileset":
		return "tile"
	case parent == "tile" && e.Class == frameKind.class:
		return "frame"
	}
	return "object"
}
