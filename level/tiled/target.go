package tiled

import (
	"fmt"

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
