package describe

import (
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

// Referable returns the names that a reference can be given: its catalogue's, or else the level's.
func Referable(lvl *level.Level, p *classdef.Property) []string {
	if p.In() != "" {
		catalogue, err := lvl.Catalogue(p.In())
		if err != nil {
			return nil
		}
		lvl = catalogue
	}
	var list []string
	for o := range lvl.All() {
		if name := o.Properties().String("name"); name != "" {
			list = append(list, name)
		}
	}
	return list
}
