package tiled

import (
	"iter"
	"strings"

	"github.com/propbag/propbag/classdef"
)

// list returns the member for a list of records, and adds the class that its items have in Tiled.
func (x *exporter) list(p *classdef.Property) exportedMember {
	record := p.Of()
	if x.records == nil {
		x.records = map[string]bool{}
	}
	if !x.records[record.Name()] {
		x.records[record.Name()] = true
		members := []exportedMember{}
		for m := range record.Members() {
			if isOffered(record.Members(), m) {
				members = append(members, x.recordMember(record, m))
			}
		}
		name := record.Name()
		for x.taken[name] {
			name += "_"
		}
		x.add(exportedType{Name: name, Type: "class", Color: "#ffa0a0a4", UseAs: []string{"property"}, Members: members})
	}
	return exportedMember{Type: "list", Value: []string{}}
}

func (x *exporter) recordMember(record *classdef.Record, p *classdef.Property) exportedMember {
	m := member(p)
	if p.Of() != nil {
		m = x.list(p)
	} else if p.Kind() == classdef.Enum {
		m.PropertyType = x.addEnum(record.Name()+"."+p.Name(), p.Choices())
	}
	m.Name = p.Name()
	return m
}

// isOffered reports whether designers get a member for one of some properties. Tiled has no
// maps, and the default items of a list are the game's to give.
func isOffered(all iter.Seq[*classdef.Property], p *classdef.Property) bool {
	for list := range all {
		if list.Of() != nil && strings.HasPrefix(p.Name(), list.Name()+".") {
			return false
		}
	}
	return p.Kind() != classdef.Map && p.Flags()&(classdef.ReadOnly|classdef.Hidden|classdef.Transient) == 0
}
