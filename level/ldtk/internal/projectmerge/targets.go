package projectmerge

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// alignTargets lets both sides' removals from a list of references stand, if that is all that they have done to it.
func (a *alignment) alignTargets() (patches sidePatches) {
	for _, field := range a.sides[merge.Base].all(kindField) {
		if field.text("__type") != "Array<EntityRef>" || field.in.byID[field.id] == nil {
			continue
		}
		versions := a.versionsOf(field.id)
		isShortened := func(side merge.Side) bool {
			old, now := targetsOf(field), targetsOf(versions[side])
			left := slices.DeleteFunc(slices.Clone(old), func(iid string) bool { return !slices.Contains(now, iid) })
			return versions[side] != nil && len(now) < len(old) && slices.Equal(left, now)
		}
		if !isShortened(merge.Ours) || !isShortened(merge.Theirs) {
			continue
		}
		for _, side := range bothSides {
			others := targetsOf(versions[otherThan(side)])
			patches[side] = append(patches[side], dropTargets(versions[side], func(iid string) bool { return !slices.Contains(others, iid) })...)
		}
	}
	return patches
}

func targetOf(reference *node) string { return textOf(get(reference, "entityIid")) }

func targetsOf(field *object) (iids []string) {
	for _, item := range oneOrMany(field.get("__value")) {
		iids = append(iids, targetOf(item))
	}
	return iids
}

// dropDeadTargets clears the references to deleted entities that settling a conflict has brought
// back. In a level's own file, such an entity may only have moved to another.
func (r *review) dropDeadTargets() (patches []splice.Patch) {
	if r.merged.root.kind == kindLevel {
		return nil
	}
	for _, field := range r.merged.all(kindField) {
		patches = append(patches, dropTargets(field, func(iid string) bool {
			id := idOf(kindEntity, iid)
			return r.isDeleted(id) && slices.ContainsFunc(r.sides[merge.Ours:], func(side *version) bool {
				return !side.has(id) && !slices.Contains(targetsOf(side.byID[field.id]), iid)
			})
		})...)
	}
	return patches
}

// dropTargets takes some references out of a field, as LDtk does when their entities are deleted.
func dropTargets(field *object, isGone func(iid string) bool) (patches []splice.Patch) {
	item, isArray := typeOf(field)
	if item != "EntityRef" || !slices.ContainsFunc(targetsOf(field), isGone) {
		return nil
	}
	if !isArray {
		return append(field.set("__value", newNull()), field.set("realEditorValues", newList())...)
	}
	for _, key := range [...]string{"__value", "realEditorValues"} {
		if list := field.get(key); list != nil {
			patches = append(patches, field.in.remove(list, func(n *node) bool { return isGone(cmp.Or(targetOf(n), textOf(paramOf(n)))) })...)
		}
	}
	return patches
}
