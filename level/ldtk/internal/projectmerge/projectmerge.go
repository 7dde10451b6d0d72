// Package projectmerge adapts package merge to LDtk's projects and level files. A merge has three
// stages:
//
//  1. The base, ours and theirs are aligned, so that they can be compared. If both sides have added
//     something under one uid, theirs gets a new uid. If LDtk has rewritten much of one side, as it
//     does when a level is resized, the other versions are rewritten alike.
//  2. The values that designers set are merged. Those that LDtk derives from them are ignored.
//  3. A review of the merged text settles clashes of sizes and names, and updates the derived
//     values.
package projectmerge

import (
	"fmt"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
	"github.com/propbag/propbag/internal/splice"
)

// Format is a [merge.Format] and a [merge.Numbering].
type Format struct {
	// Replace returns the patches that make a value of a text say the same as another, in LDtk's layout.
	Replace func(text string, old, to *datatree.Node) []splice.Patch
	// LinearGap is the space between the levels of a row or a column.
	LinearGap int
}

// Outline is [merge.Format]'s.
func (f Format) Outline(text string, c merge.Context) (*merge.Outline, error) {
	v, err := f.read(text, c)
	if err != nil {
		return nil, err
	}
	return outline.Data(v.file, dialect{v, map[*merge.Node]*object{}}.describe)
}

// alignment holds three versions while they are aligned, and what the review must settle.
type alignment struct {
	// sides has an empty version for an empty base.
	sides   [3]*version
	notes   []string
	clashes []uidClash
	resizes []sizeClash
}

// Align is [merge.Numbering]'s.
func (f Format) Align(texts [3]string, c merge.Context) (merge.Aligned, error) {
	a := new(alignment)
	for side, text := range texts {
		a.sides[side] = &version{Format: f, context: c, root: new(object)}
		if strings.TrimSpace(text) == "" {
			continue
		}
		v, err := f.read(text, c)
		if err != nil {
			return merge.Aligned{}, err
		}
		a.sides[side] = v
	}
	if ours := a.sides[merge.Ours].root; ours.kind == kindLevel && ours.id != a.sides[merge.Theirs].root.id {
		return a.chooseLevel(), nil
	}
	if err := a.align(); err != nil {
		return merge.Aligned{}, err
	}
	aligned := merge.Aligned{Notes: a.notes, Finish: a.review}
	for side, v := range a.sides {
		aligned.Texts[side] = v.text
	}
	return aligned, nil
}

// sidePatches has the changes to each version.
type sidePatches [3][]splice.Patch

func (a *alignment) align() (err error) {
	steps := []func() sidePatches{
		a.alignUIDs, a.alignCellValues, a.alignEnumValues, a.alignTilesets, a.alignSizes, a.alignTargets, a.forgetInstances,
	}
	for _, step := range steps {
		for side, patches := range step() {
			a.sides[side], err = a.sides[side].patched(patches)
			if err != nil {
				return err
			}
		}
	}
	a.noteExportedValues()
	return nil
}

func (a *alignment) note(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}

// chooseLevel keeps two levels that have the same file from being mixed.
func (a *alignment) chooseLevel() merge.Aligned {
	ours := a.sides[merge.Ours]
	c := merge.Conflict{Object: ours.root.title(), Property: "iid", Cause: "the two sides have different levels in this file"}
	for side, v := range a.sides {
		if v.text != "" {
			c.Values[side] = new(v.root.text("iid"))
		}
	}
	return merge.Aligned{
		Texts:  [3]string{ours.text, ours.text, ours.text},
		Finish: func(_ string, settle settler) (string, error) { return a.sides[settle(c)].text, nil },
	}
}

type settler = func(merge.Conflict) merge.Side

// review is one look at a merged text, under one set of answers.
type review struct {
	*alignment
	merged *version
	settle settler
}

func (a *alignment) review(text string, settle settler) (string, error) {
	ours := a.sides[merge.Ours]
	merged, err := ours.read(text, ours.context)
	r := &review{a, merged, settle}
	// Each step sees the work of those before it. Until the last, uids mean what they do in the sides.
	steps := []func() []splice.Patch{
		r.dropOrphans, r.blendAutoTiles, r.settleSizes, r.followGridSizes, r.settleIdentifiers, r.followEnums,
		r.dropDeadTargets, r.followFields, r.orderOf(kindField), r.orderOf(kindLayer),
		r.refreshDerived, r.blendNeighbours, r.blendToc, r.followMoves, r.raiseCounter, r.settleUIDs,
	}
	for _, step := range steps {
		if err == nil {
			r.merged, err = r.merged.patched(step())
		}
	}
	if err != nil {
		return "", err
	}
	return r.merged.text, nil
}

// versionsOf returns an object as each side has it, or nil.
func (a *alignment) versionsOf(id string) (versions [3]*object) {
	for side, v := range a.sides {
		versions[side] = v.byID[id]
	}
	return versions
}

var bothSides = [...]merge.Side{merge.Ours, merge.Theirs}

func otherThan(side merge.Side) merge.Side { return merge.Ours + merge.Theirs - side }
