package mapmerge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// The attributes of a map that have the next id. Tiled counts objects and layers apart.
const (
	objectCounter = "nextobjectid"
	layerCounter  = "nextlayerid"
)

type id struct {
	counter string
	number  int
}

// idOf returns a thing's id, whose number is 0 if it has none.
func idOf(thing *element) id {
	if thing.tag == "object" {
		return id{objectCounter, thing.attr("id").number()}
	}
	return id{layerCounter, thing.attr("id").number()}
}

func (s *survey) byID() map[id][]*element {
	things := make(map[id][]*element, len(s.things))
	for _, thing := range s.things {
		if own := idOf(thing); own.number != 0 {
			things[own] = append(things[own], thing)
		}
	}
	return things
}

// freeIDs returns, for each counter, the first number that no version has given out.
func freeIDs(versions ...*survey) map[string]int {
	next := map[string]int{}
	for _, s := range versions {
		for _, counter := range [...]string{objectCounter, layerCounter} {
			next[counter] = max(next[counter], s.root.attr(counter).number(), 1)
		}
		for _, thing := range s.things {
			own := idOf(thing)
			next[own.counter] = max(next[own.counter], own.number+1)
		}
	}
	return next
}

// alignIDs gives a new id to each thing that theirs has added under the id of another that ours
// has added. That may make further ones differ, by their parent or by what they refer to.
func (a *alignment) alignIDs() error {
	old, ours := a.sides[merge.Base].byID(), a.sides[merge.Ours].byID()
	next := freeIDs(a.sides[:]...)
	for {
		theirs := a.sides[merge.Theirs]
		given := map[id]int{}
		var patches []splice.Patch
		for _, thing := range theirs.things {
			own := idOf(thing)
			isSame := func(other *element) bool { return a.areOneThing(other, thing) }
			if len(old[own]) > 0 || len(ours[own]) == 0 || slices.ContainsFunc(ours[own], isSame) {
				continue
			}
			given[own] = next[own.counter]
			next[own.counter]++
			patches = append(patches, thing.attr("id").set(given[own])...)
			a.noteNewID(thing, given[own])
		}
		if len(patches) == 0 {
			return nil
		}
		for _, reference := range theirs.references {
			if number, ok := given[id{objectCounter, reference.number()}]; ok {
				patches = append(patches, reference.set(number)...)
			}
		}
		if err := a.patch(merge.Theirs, patches); err != nil {
			return err
		}
	}
}

func (a *alignment) noteNewID(thing *element, number int) {
	if a.isInBase(thing) {
		return // it keeps our id
	}
	name := ""
	if thing.text("name") != "" {
		name = fmt.Sprintf(" %q", thing.text("name"))
	}
	a.notes = append(a.notes, fmt.Sprintf("both sides have added id %d; their %s%s is now %d", idOf(thing).number, thing.tag, name, number))
}

// isInBase is true of a layer that the base has too, from a Tiled that gave it no id.
func (a *alignment) isInBase(layer *element) bool {
	return layer.tag != "object" && slices.ContainsFunc(a.sides[merge.Base].things, func(old *element) bool {
		return old.tag == layer.tag && old.text("name") == layer.text("name") && idOf(old).number == 0
	})
}

// areOneThing reports whether two things with one id, which the base lacks, are the same.
func (a *alignment) areOneThing(ours, theirs *element) bool {
	if ours.tag == theirs.tag && ours.text("name") == theirs.text("name") && a.isInBase(theirs) {
		return true
	}
	words := func(side merge.Side, e *element) []string { return strings.Fields(a.sides[side].text[e.start:e.end]) }
	return idOf(ours.parent) == idOf(theirs.parent) && slices.Equal(words(merge.Ours, ours), words(merge.Theirs, theirs))
}

// finishIDs returns the patches that part things which the merge has given one id, and that
// move the counters above every id. A counter that no side kept sound is left alone.
func finishIDs(merged *survey, originals [3]*survey) []splice.Patch {
	var patches []splice.Patch
	ours, theirs := originals[merge.Ours].byID(), originals[merge.Theirs].byID()
	next, highest := freeIDs(merged, originals[merge.Ours], originals[merge.Theirs]), map[string]int{}
	seen := map[id]bool{}
	for _, thing := range merged.things {
		own := idOf(thing)
		if seen[own] && own.number != 0 && len(ours[own]) < 2 && len(theirs[own]) < 2 {
			own.number = next[own.counter]
			next[own.counter]++
			patches = append(patches, thing.attr("id").set(own.number)...)
		}
		seen[own] = true
		highest[own.counter] = max(highest[own.counter], own.number)
	}
	for _, counter := range [...]string{objectCounter, layerCounter} {
		stated := merged.root.attr(counter)
		if stated.number() <= highest[counter] && (originals[merge.Ours].isSound(counter) || originals[merge.Theirs].isSound(counter)) {
			patches = append(patches, stated.set(highest[counter]+1)...)
		}
	}
	return patches
}

// isSound reports whether a counter is above every id of its kind.
func (s *survey) isSound(counter string) bool {
	stated := s.root.attr(counter).number()
	return !slices.ContainsFunc(s.things, func(thing *element) bool { return idOf(thing).counter == counter && idOf(thing).number >= stated })
}
