package tiled

import (
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// target returns the id of the object that an element's declared reference gives.
func (r *revision) target(from *level.Element, property, address string) (string, error) {
	e := from.Targets[property]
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
	if len(e.Targets) == 0 {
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
		if declared == nil || e.Targets[declared.Name()] == nil || isChanged || text == "" || text == inFile[name] {
			continue
		}
		if id, err := r.target(e, declared.Name(), text); err != nil || id != inFile[name] {
			changes = append(changes, change{name: name, text: text})
		}
	}
	return changes, nil
}
