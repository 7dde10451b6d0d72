package projectmerge

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// isDeleted reports whether a side has something that the result lacks.
func (r *review) isDeleted(id string) bool {
	return !r.merged.has(id) && (r.sides[merge.Ours].has(id) || r.sides[merge.Theirs].has(id))
}

// dropOrphans removes the unset fields and empty layers that one side's new entities and levels
// have of definitions which the other has deleted. It also closes up the lists that have lost all items.
func (r *review) dropOrphans() (patches []splice.Patch) {
	isOrphan := func(n *node) bool {
		o := r.merged.byNode[n]
		return o != nil && r.isDeleted(o.definitionID()) && (o.kind == kindField && isUnset(o) || o.kind == kindLayer && isEmptyLayer(o))
	}
	return r.merged.removeObjects(isOrphan)
}

// forgetInstances takes the fields and layers that neither side has out of the base. Otherwise
// deleting a definition would count as a change to each entity or level that the other side deletes.
func (a *alignment) forgetInstances() (patches sidePatches) {
	base, ours, theirs := a.sides[merge.Base], a.sides[merge.Ours], a.sides[merge.Theirs]
	isKept := func(o *object) bool { return ours.has(o.id) || theirs.has(o.id) }
	gone := map[*node]bool{}
	for _, o := range base.objects {
		if (o.kind == kindField || o.kind == kindLayer) && isKept(o.parent) && !isKept(o) && !slices.ContainsFunc(o.children, isKept) {
			gone[o.node] = true
		}
	}
	if len(gone) > 0 {
		patches[merge.Base] = base.removeObjects(func(n *node) bool { return gone[n] })
	}
	return patches
}

// removeObjects takes objects out of their lists.
func (v *version) removeObjects(isGone func(*node) bool) (patches []splice.Patch) {
	var visit func(o *object)
	visit = func(o *object) {
		for _, it := range o.node.Items {
			if kindsIn[o.kind][it.Key.Text] != "" {
				patches = append(patches, v.remove(it.Value, isGone)...)
			}
		}
		for _, child := range o.children {
			if !isGone(child.node) {
				visit(child)
			}
		}
	}
	visit(v.root)
	return patches
}

// remove takes items out of a list, each with the comma on one side of it.
func (v *version) remove(list *node, isGone func(*node) bool) (patches []splice.Patch) {
	items := itemsOf(list)
	first := slices.IndexFunc(items, func(n *node) bool { return !isGone(n) })
	if first < 0 {
		if len(items) > 0 || isSpreadAndEmpty(v.text[list.Start:list.End]) {
			return []splice.Patch{splice.Replace(list.Start, list.End, "[]")}
		}
		return nil
	}
	if first > 0 {
		patches = append(patches, splice.Replace(items[0].Start, items[first].Start, ""))
	}
	for i := first + 1; i < len(items); i++ {
		if isGone(items[i]) {
			patches = append(patches, splice.Replace(items[i-1].End, items[i].End, ""))
		}
	}
	return patches
}

func isSpreadAndEmpty(list string) bool {
	return strings.HasPrefix(list, "[\n") && strings.TrimSpace(list[1:]) == "]"
}
