package rename

import (
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/level"
)

// definitions lists the classes that a file defines in itself, as elements with their
// properties. Its editor would go on using such a name, though no object has it yet.
func definitions(p *game.Project, path string, s *game.Setup) []*level.Element {
	options := p.OptionsFor(s)
	options.Classes, options.Strict = []*classdef.Class{}, false // the game's would hide the file's
	lvl, err := level.Open(path, options)
	if err != nil {
		return nil // the load with the game's classes speaks for the file
	}
	var list []*level.Element
	for _, class := range lvl.Classes() {
		e := &level.Element{Class: class.Name()}
		for property := range class.Properties() {
			if pos := property.Pos(); pos.File == lvl.Name() {
				e.Pos = pos
				e.Properties = append(e.Properties, level.Property{Name: property.Name(), Text: property.Default(), Pos: pos})
			}
		}
		if len(e.Properties) > 0 {
			list = append(list, e)
		}
	}
	return list
}
