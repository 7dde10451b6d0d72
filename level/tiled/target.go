package tiled

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// target returns the id of the object that an element's declared reference gives.
func (r *revision) target(from *level.Element, property, address string) (string, error) {
	e := private.Element(from).Targets[property]
	if e == nil {
		return "", fmt.Errorf("%s is no single object of the map, and Tiled refers to objects by their ids", report.Quote(address))
	}
	number, isNumbered := r.ids.given[e]
	if !isNumbered {
		number, _ = parseID(ownValue(e, "id"))
	}
	if number == 0 || r.tagOf("objectgroup", e, r.basis(e)) != "object" {
		return "", fmt.Errorf("%s is no object with an id, and Tiled refers only to those", report.Quote(address))
	}
	return fmt.Sprint(number), nil
}

// addRetargeted adds a change for each reference that has kept its text, but gives another
// object than the id in its node does, as when a new object takes a removed one's name.
func (r *revision) addRetargeted(changes []change, e *level.Element, n *node) ([]change, error) {
	if len(private.Element(e).Targets) == 0 {
		return changes, nil
	}
	read, err := r.read(n)
	if err != nil {
		return nil, err
	}
	inFile, inLevel := effectiveValues(read.Element), effectiveValues(e)
	for _, name := range slices.Sorted(maps.Keys(inFile)) {
		declared, text := r.declaration(read.game, name), inLevel[name]
		isChanged := slices.ContainsFunc(changes, func(c change) bool { return c.name == name })
		if declared == nil || private.Element(e).Targets[declared.Name()] == nil || isChanged || text == "" || text == inFile[name] {
			continue
		}
		if id, err := r.target(e, declared.Name(), text); err != nil || id != inFile[name] {
			changes = append(changes, change{name: name, text: text})
		}
	}
	return changes, nil
}

// key returns an object's id. Layers and tiles are numbered apart, and nothing refers to them.
func (w *writer) key(e *level.Element) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if id := ownValue(e, "id"); id != "0" && w.prepare() == nil && w.tagOf(e) == "object" {
		return id
	}
	return ""
}

// refersByID reports whether a property is of Tiled's type object, and stays an id in the level.
// What can't be read refers to nothing, and the end of an edit says why.
func (w *writer) refersByID(e *level.Element, property string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.prepare() != nil {
		return false
	}
	n, err := w.nodeOf(e)
	if err != nil {
		return false
	}
	read, err := w.survey.read(n)
	if err != nil {
		return false
	}
	if declared := w.survey.declaration(read.game, property); declared != nil && declared.Kind() == classdef.Ref {
		return false
	}
	isID := false
	for _, sheet := range read.sheets {
		for _, v := range sheet.values {
			if read.kind.nameOf(&v, read.further) == property {
				isID = v.kind == "object"
			}
		}
	}
	return isID
}

// nodeOf returns the node of an element or of its original, or a blank one for what was spawned.
func (w *writer) nodeOf(e *level.Element) (*node, error) {
	if n := w.survey.nodes[cmp.Or(private.Element(e).Original, e).Pos]; n != nil {
		return n, nil
	}
	return w.survey.blank(w.tagOf(e), e)
}
