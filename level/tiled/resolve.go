package tiled

import (
	"slices"

	"github.com/propbag/propbag/level"
)

// resolve returns the values that an element would have as an object, each name once. It
// is for things that don't become objects: a cell's tile, and the root of a world's map.
func (r *reader) resolve(e *level.Element) []level.Property {
	var given []level.Property
	for _, layer := range e.Inherited {
		given = append(given, layer.Properties...)
	}
	given = append(given, e.Properties...)
	all := slices.Concat(r.gameValues(e.Class, given), given)
	if !r.spend(e.Pos, overhead*len(all)) {
		return nil
	}
	var values []level.Property
	places := make(map[string]int, len(all))
	for _, p := range all {
		if i, seen := places[p.Name]; seen {
			values[i] = p
			continue
		}
		places[p.Name] = len(values)
		values = append(values, p)
	}
	return values
}

// gameValues returns the defaults of the game's class, and then the values of the
// template that the given properties pick.
func (r *reader) gameValues(class string, given []level.Property) []level.Property {
	var values []level.Property
	to := subject{game: r.main.Class(class)}
	if to.game != nil {
		for p := range to.game.Properties() {
			values = append(values, level.Property{Name: p.Name(), Text: p.Default(), Pos: p.Pos()})
		}
	}
	for _, p := range given {
		if p.Name == templateProperty {
			to.template = r.main.Templates().Find(p.Text)
		}
	}
	if to.template == nil {
		return values
	}
	for v := range to.template.Values() {
		if r.gives(to, v.Key) {
			values = append(values, level.Property{Name: v.Key, Text: v.Text, Pos: v.Pos})
		}
	}
	return values
}
