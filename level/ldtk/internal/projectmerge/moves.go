package projectmerge

import (
	"cmp"

	"github.com/propbag/propbag/internal/splice"
)

// locationOf returns what a reference says of an entity. A level's own file doesn't know its world.
func locationOf(entity *object) [3]string {
	level := entity.parent.parent
	world := level.in.root.text("dummyWorldIid")
	if level.parent != nil && level.parent.kind == kindWorld {
		world = level.parent.text("iid")
	}
	return [3]string{entity.parent.text("iid"), level.text("iid"), world}
}

var locationKeys = [...]string{"layerIid", "levelIid", "worldIid"}

// followMoves corrects the references to entities that the sides have in different places.
func (r *review) followMoves() (patches []splice.Patch) {
	moved := map[string][3]string{}
	for _, entity := range r.merged.all(kindEntity) {
		for _, version := range r.versionsOf(entity.id) {
			if now := locationOf(entity); version != nil && locationOf(version) != now {
				moved[entity.text("iid")] = now
			}
		}
	}
	var visit func(n *node)
	visit = func(n *node) {
		if location, ok := moved[textOf(get(n, "entityIid"))]; ok {
			for i, key := range locationKeys {
				patches = append(patches, r.merged.replace(get(n, key), newString(cmp.Or(location[i], textOf(get(n, key)))))...)
			}
		}
		for _, it := range n.Items {
			visit(it.Value)
		}
	}
	if len(moved) > 0 {
		visit(r.merged.root.node)
	}
	return patches
}
