package projectmerge

import (
	"slices"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// orderOf returns the step that sorts layers or fields as their definitions are, where the
// sides have those in different orders.
func (r *review) orderOf(k kind) func() []splice.Patch {
	return func() (patches []splice.Patch) {
		for _, owner := range r.merged.objects {
			instances := owner.all(k)
			isUndefined := func(o *object) bool { return o.definition() == nil }
			if slices.ContainsFunc(instances, isUndefined) || slices.IsSortedFunc(instances, byDefinitions) {
				continue
			}
			holders := r.versionsOf(instances[0].definition().parent.id)
			if slices.Equal(idsIn(holders[merge.Ours]), idsIn(holders[merge.Theirs])) {
				continue
			}
			for i, o := range slices.SortedStableFunc(slices.Values(instances), byDefinitions) {
				place := instances[i].node
				patches = append(patches, splice.Replace(place.Start, place.End, r.merged.text[o.node.Start:o.node.End]))
			}
		}
		return patches
	}
}

func byDefinitions(a, b *object) int { return a.definition().node.Start - b.definition().node.Start }

// idsIn returns the ids of the children of an object, which may be nil.
func idsIn(o *object) (ids []string) {
	if o == nil {
		return nil
	}
	for _, child := range o.children {
		ids = append(ids, child.id)
	}
	return ids
}
