package classdef

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// Record describes a value with named members, like a Go struct. Unlike a class it makes no
// objects: its values are the items of a [List] or a [Map] that is declared with [Of]. A Record
// never changes.
type Record struct {
	members *Class
	// size counts the members, with those of the records in them.
	size int
}

// mostMembers bounds a record's size, which nesting can make exponential in that of a file.
const mostMembers = 1024

// NewRecord makes a record. Build adds its members as it would a class's
// properties, and may call them "name" and "template" too.
func NewRecord(name string, build func(*Builder)) (*Record, error) {
	if strings.TrimSpace(name) == "" || xmlsrc.Storable(name) != nil {
		return nil, fmt.Errorf("%s is no name for a record", report.Quote(name))
	}
	b := newRecordBuilder(name)
	members, err := b.run(build)
	if err != nil {
		return nil, err
	}
	return recordOf(members)
}

func newRecordBuilder(name string) *Builder {
	b := newBuilder(nil, name)
	b.ofRecord = true
	return b
}

func recordOf(members *Class) (*Record, error) {
	r := &Record{members: members, size: len(members.all)}
	for _, m := range members.all {
		if m.of != nil {
			r.size += m.of.size
		}
	}
	switch {
	case r.size == 0:
		return nil, fmt.Errorf("record %s has no members", report.Quote(members.name))
	case r.size > mostMembers:
		return nil, fmt.Errorf("record %s has more than the limit of %d members, with those of the records in it", report.Quote(members.name), mostMembers)
	}
	return r, nil
}

// Name returns the record's name.
func (r *Record) Name() string { return r.members.name }

// Pos returns the place of the record in its class file, if it came from one.
func (r *Record) Pos() diag.Position { return r.members.pos }

// Members yields the members in declared order. One that is itself a list or a map of records is
// yielded once, without its items.
func (r *Record) Members() iter.Seq[*Property] {
	return func(yield func(*Property) bool) {
		for _, m := range r.members.all {
			if r.members.part(m.name) == nil && !yield(m) {
				return
			}
		}
	}
}

// Member returns the member of a name or former name, in any letter case, or nil. A dotted name,
// such as "effects.0.power", reaches into a member that holds records.
func (r *Record) Member(name string) *Property {
	if m := r.members.Property(name); m != nil {
		return m
	}
	for _, m := range r.members.all {
		if names.Alike(m.name, name) || slices.ContainsFunc(m.former, func(former string) bool { return names.Alike(former, name) }) {
			return m
		}
	}
	return nil
}

func (r *Record) equal(s *Record) bool {
	return r == s || r != nil && s != nil && r.members.equal(s.members)
}

// Of makes a property a [List] of records, or with the kind [Map] a map of them.
//
// Such a property has no text of its own. Its parts are properties with dotted
// names: "loot.length" and "loot.0.item" for a list, "worn.keys" and
// "worn.head.item" for a map. Add those after it to give the class default items.
func Of(record *Record) Option {
	return optionFunc(func(p *Property) {
		p.of = record
		if record != nil && p.kind == Untyped {
			p.kind = List
		}
	})
}

func givesRecord(options []Option) bool {
	probe := newProperty("")
	for _, o := range options {
		o.apply(probe)
	}
	return probe.of != nil
}

// Of returns the record that a list or a map holds, or nil for any other property.
func (p *Property) Of() *Record { return p.of }

// records returns the records that the classes use, each after those in it.
func records(classes []*Class) []*Record {
	var all []*Record
	var visit func(*Class)
	visit = func(c *Class) {
		for _, p := range c.collections {
			if !slices.Contains(all, p.of) {
				visit(p.of.members)
				all = append(all, p.of)
			}
		}
	}
	for _, c := range classes {
		for ; c != nil; c = c.parent {
			visit(c)
		}
	}
	return all
}
