package projectmerge

import (
	"slices"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// alignEnumValues repeats one side's renaming of an enum value in the versions that lack it.
func (a *alignment) alignEnumValues() (patches sidePatches) {
	for _, old := range a.sides[merge.Base].all(kindEnumValue) {
		for _, renamer := range bothSides {
			other, renamed := otherThan(renamer), renamedIn(a.sides[renamer], old)
			if renamed == nil || !a.sides[other].has(old.id) || a.sides[other].has(renamed.id) {
				continue
			}
			a.note("%v has renamed %s of %s to %q, and its uses in this file follow", renamer, old.title(), old.parent.title(), renamed.name())
			for _, side := range [...]merge.Side{merge.Base, other} {
				patches[side] = append(patches[side], a.sides[side].renameEnumValue(old, renamed.get("id"))...)
			}
		}
	}
	return patches
}

// renamedIn returns the new value that a side has in the place of an old one, or nil. The two must
// differ in nothing else, and a field that had the old one must have the new one, if there is any such field.
func renamedIn(side *version, old *object) *object {
	enum := side.byID[old.parent.id]
	if enum == nil || side.has(old.id) || old.in.byID[old.id] == nil {
		return nil
	}
	at := slices.Index(old.parent.children, old)
	if at >= len(enum.children) {
		return nil
	}
	fresh := enum.children[at]
	if old.in.has(fresh.id) || meaningOf(with(old.node, "id", fresh.get("id"))) != meaningOf(fresh.node) {
		return nil
	}
	holds := func(field, value *object) bool {
		return slices.Contains(enumValuesIn(field.get("__value"), field), value.id)
	}
	isCleared := false
	for _, field := range old.in.all(kindField) {
		if now := side.byID[field.id]; now != nil && holds(field, old) {
			if holds(now, fresh) {
				return fresh
			}
			isCleared = true
		}
	}
	if isCleared {
		return nil
	}
	return fresh
}

func (v *version) renameEnumValue(old *object, to *node) (patches []splice.Patch) {
	rename := func(values ...*node) {
		for _, n := range values {
			if textOf(n) == old.name() {
				patches = append(patches, v.replace(n, to)...)
			}
		}
	}
	isOfEnum := func(field *object) bool { return v.enumOf(field) != nil && v.enumOf(field).id == old.parent.id }
	for _, o := range v.objects {
		switch {
		case o.id == old.id:
			rename(o.get("id"))
		case o.kind == kindEnumTag && idOf(kindEnum, o.parent.text("tagsSourceEnumUid")) == old.parent.id:
			rename(o.get("enumValueId"))
		case o.kind == kindRuleGroup && isOfEnum(v.byID[idOf(kindFieldDef, o.parent.text("biomeFieldUid"))]):
			rename(itemsOf(o.get("requiredBiomeValues"))...)
		case o.kind == kindFieldDef && isOfEnum(o):
			rename(paramOf(o.get("defaultOverride")))
		case o.kind == kindField && isOfEnum(o):
			rename(oneOrMany(o.get("__value"))...)
			for _, stored := range itemsOf(o.get("realEditorValues")) {
				rename(paramOf(stored))
			}
		}
	}
	return patches
}
