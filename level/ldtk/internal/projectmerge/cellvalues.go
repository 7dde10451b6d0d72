package projectmerge

import (
	"slices"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// renumbering maps old numbers to new ones.
type renumbering map[int]int

// patches changes the numbers in a value, and in its lists at any depth.
func (given renumbering) patches(n *node) (patches []splice.Patch) {
	for _, item := range itemsOf(n) {
		patches = append(patches, given.patches(item)...)
	}
	if number, ok := given[numberOf(n)]; ok && textOf(n) != "" {
		patches = append(patches, splice.Replace(n.Start, n.End, newInt(number).Text))
	}
	return patches
}

// alignCellValues gives a new number to each IntGrid value or group that theirs has added under
// the number of another that ours has added.
func (a *alignment) alignCellValues() (patches sidePatches) {
	theirs := a.sides[merge.Theirs]
	for _, definition := range theirs.all(kindLayerDef) {
		values, groups := a.freeNumbers(definition, kindCellValue), a.freeNumbers(definition, kindValueGroup)
		if len(values)+len(groups) == 0 {
			continue
		}
		inPatterns := renumbering{} // a negative number forbids a value
		for old, fresh := range values {
			inPatterns[old], inPatterns[-old] = fresh, -fresh
		}
		for old, fresh := range groups {
			old, fresh = (old+1)*1000, (fresh+1)*1000 // as a pattern names a group
			inPatterns[old], inPatterns[-old] = fresh, -fresh
		}
		follow := func(given renumbering, n *node) {
			patches[merge.Theirs] = append(patches[merge.Theirs], given.patches(n)...)
		}
		for _, o := range theirs.objects {
			switch {
			case o.kind == kindCellValue && o.parent == definition:
				follow(values, o.get("value"))
				follow(groups, o.get("groupUid"))
			case o.kind == kindValueGroup && o.parent == definition:
				follow(groups, o.get("uid"))
			case o.kind == kindLayer && o.definition() == definition:
				follow(values, o.get("intGridCsv"))
			case o.kind == kindRule && textOf(firstValue(o.parent.parent.get("autoSourceLayerDefUid"), o.parent.parent.get("uid"))) == definition.text("uid"):
				follow(inPatterns, o.get("pattern"))
				follow(values, o.get("outOfBoundsValue"))
			}
		}
	}
	return patches
}

// freeNumbers returns new numbers for those of their layer definition's values or groups that need one.
func (a *alignment) freeNumbers(definition *object, k kind) renumbering {
	holders := a.versionsOf(definition.id)
	if slices.Contains(holders[:], nil) {
		return nil
	}
	given, last := renumbering{}, 0
	for _, holder := range holders {
		for _, o := range holder.all(k) {
			last = max(last, o.number(k.idKey()))
		}
	}
	for _, theirs := range definition.all(k) {
		ours, number := a.sides[merge.Ours].byID[theirs.id], theirs.number(k.idKey())
		switch name := theirs.text("identifier"); {
		case ours == nil, number <= 0, a.sides[merge.Base].has(theirs.id):
		case meaningOf(ours.node) == meaningOf(theirs.node), name != "" && name == ours.text("identifier"):
		case k == kindCellValue && (ours.in.isSplit() || theirs.in.isSplit()):
			a.note("%s of ours and %s of theirs are both %d in %s; the cells that either side has painted with it in the levels' own files will be of the one that is chosen",
				ours.title(), theirs.title(), number, definition.title())
		default:
			last++
			given[number] = last
			a.note("both sides have added %s %d to %s; their %s is now %d", k, number, definition.title(), theirs.title(), last)
		}
	}
	return given
}
