package vet

import (
	"iter"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/partname"
	"github.com/propbag/propbag/internal/store"
)

// property is as much of a declaration as can be known without running the game.
type property struct {
	Name   string
	Former []string
	// Kind is Untyped also where it can't be known.
	Kind classdef.Kind
	// Default is set only for an untyped property, whose kind it hints at.
	Default string
	// HasRecords is true of a list or a map of records. Members is nil if they are not known.
	HasRecords bool
	Members    []property
}

// identity has the properties of every object.
var identity = []property{{Name: "name", Kind: classdef.String}, {Name: "template", Kind: classdef.String}}

// undeclared are the properties that any object may be given without a declaration.
var undeclared = []string{store.UID, store.FormerNames}

func describe(declared iter.Seq[*classdef.Property]) []property {
	var list []property
	for p := range declared {
		described := property{Name: p.Name(), Former: p.FormerNames(), Kind: p.Kind(), HasRecords: p.Of() != nil}
		if p.Kind() == classdef.Untyped {
			described.Default = p.Default()
		}
		if p.Of() != nil {
			described.Members = describe(p.Of().Members())
		}
		list = append(list, described)
	}
	return list
}

// lookup returns each property that a name stands for, as the library takes it: in any letter
// case, by a former name, or as a part of a list of records.
func lookup(properties []property, name string) (found []property) {
	for _, p := range properties {
		for _, spelling := range append([]string{p.Name}, p.Former...) {
			if names.Alike(spelling, name) {
				found = append(found, p)
			} else if rest, isBelow := partname.BelowAlike(name, spelling); isBelow && p.HasRecords {
				found = append(found, p.parts(rest)...)
			}
		}
	}
	return found
}

// parts returns what "length", "0.item" and the like stand for.
func (p property) parts(rest string) []property {
	step, member, isMember := strings.Cut(rest, ".")
	_, isIndex := partname.Index(step)
	switch {
	case p.Members == nil:
		return []property{{Name: rest}}
	case !isMember && names.Alike(rest, p.extent().Name):
		return []property{p.extent()}
	case isMember && (isIndex || p.Kind == classdef.Map):
		return lookup(p.Members, member)
	}
	return nil
}

// extent is the part that says which items there are.
func (p property) extent() property {
	if p.Kind == classdef.Map {
		return property{Name: partname.Keys, Kind: classdef.List}
	}
	return property{Name: partname.Length, Kind: classdef.Int}
}

// candidates returns the names that a misspelt one may have been meant as.
func candidates(properties []property, misspelt string) (list []string) {
	for _, p := range properties {
		list = append(list, p.Name)
		if !p.HasRecords {
			continue
		}
		list = append(list, p.Name+"."+p.extent().Name)
		steps := strings.SplitN(misspelt, ".", strings.Count(p.Name, ".")+3)
		if n := len(steps); n >= 3 {
			for _, member := range candidates(p.Members, steps[n-1]) {
				list = append(list, p.Name+"."+steps[n-2]+"."+member)
			}
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}
