package mapmerge

import (
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

var allSides = [...]merge.Side{merge.Base, merge.Ours, merge.Theirs}

// alignment holds three versions while they are renumbered.
type alignment struct {
	context merge.Context
	survey  surveyor
	// sides has an empty survey for an empty base.
	sides [3]*survey
	notes []string
}

func align(texts [3]string, c merge.Context, read surveyor) (merge.Aligned, error) {
	a := &alignment{context: c, survey: read}
	for side, text := range texts {
		a.sides[side] = &survey{text: text, root: new(element)}
		if strings.TrimSpace(text) == "" {
			continue
		}
		s, err := read(text, c)
		if err != nil {
			return merge.Aligned{}, err
		}
		a.sides[side] = s
	}
	originals := a.sides
	ranges, err := a.alignTiles()
	if err == nil {
		err = a.alignSizes()
	}
	if err == nil {
		err = a.alignIDs()
	}
	aligned := merge.Aligned{Notes: a.notes}
	for side, s := range a.sides {
		aligned.Texts[side] = s.text
	}
	aligned.Finish = func(merged string) (string, error) { return a.finish(merged, ranges, originals) }
	return aligned, err
}

// patch changes one version.
func (a *alignment) patch(side merge.Side, patches []splice.Patch) error {
	if len(patches) == 0 {
		return nil
	}
	s, err := a.survey(splice.Apply(a.sides[side].text, patches).String(), a.context)
	if err == nil {
		a.sides[side] = s
	}
	return err
}

func (a *alignment) finish(merged string, ranges *tileRanges, originals [3]*survey) (string, error) {
	s, err := a.survey(merged, a.context)
	if err != nil {
		return "", err
	}
	if err := s.unreadCells(); err != nil && originals[merge.Ours].unreadCells() == nil && originals[merge.Theirs].unreadCells() == nil {
		return "", err
	}
	patches, err := ranges.pack(s, originals)
	patches = append(patches, finishIDs(s, originals)...)
	patches = append(patches, boundChunks(s)...)
	return splice.Apply(merged, patches).String(), err
}
