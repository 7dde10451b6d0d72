package infer

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/partname"
)

// list is a list of records that a class's dotted names show, as "loot.0.item" does.
type list struct {
	name string
	// members has the properties of all items together.
	members *class
}

// listOf returns the name of the outermost list that a name is a member in, or "".
func listOf(name string) string {
	steps := strings.Split(name, ".")
	for i := 1; i < len(steps)-1; i++ {
		if _, isIndex := partname.Index(steps[i]); isIndex {
			return strings.Join(steps[:i], ".")
		}
	}
	return ""
}

// takeLists removes the parts of lists from a class's properties, and returns those lists.
// Names that are not all parts of one, such as "frames.0" beside "frames.1.time", stay.
func (c *class) takeLists(exempt map[string]bool) []list {
	var lists []list
	tried := map[string]bool{"": true, "name": true, "template": true}
	for _, p := range slices.Clone(c.order) {
		name := listOf(p.name)
		if tried[names.Fold(name)] || exempt[names.Fold(name)] {
			continue
		}
		tried[names.Fold(name)] = true
		isPart := func(p *property) bool {
			_, isBelow := partname.BelowAlike(p.name, name)
			return isBelow || names.Alike(p.name, name)
		}
		if members := c.membersOf(name, isPart); members != nil {
			lists, c.order = append(lists, list{name, members}), slices.DeleteFunc(c.order, isPart)
		}
	}
	return lists
}

// membersOf pools the members of a list's items. It returns nil if a part doesn't fit a list.
func (c *class) membersOf(list string, isPart func(*property) bool) *class {
	members := newClass(c.name)
	for _, p := range c.order {
		if !isPart(p) {
			continue
		}
		rest, _ := partname.BelowAlike(p.name, list)
		step, member, _ := strings.Cut(rest, ".")
		switch _, isIndex := partname.Index(step); {
		case isIndex && strings.TrimSpace(member) != "":
			members.property(member).absorb(p)
		case rest == partname.Length && p.tally(isLength) == p.count():
		case rest != "" || p.tally(func(text string) bool { return text == "" }) < p.count():
			return nil
		}
	}
	return members
}

func isLength(text string) bool {
	_, isIndex := partname.Index(text)
	return isIndex
}

// addLists declares lists, with a record for each. Prefix is what their names have before them.
func (l *learner) addLists(b *classdef.Builder, prefix string, lists []list) {
	for _, each := range lists {
		record, err := classdef.NewRecord(each.name, func(b *classdef.Builder) { l.addMembers(b, prefix+each.name+".0.", each.members) })
		if err != nil {
			l.findings = append(l.findings, diag.Diagnostic{Severity: diag.Error, Code: diag.BadDeclaration, Class: each.members.name, Message: err.Error()})
			continue
		}
		b.Add(each.name, "", classdef.Of(record))
	}
}

func (l *learner) addMembers(b *classdef.Builder, prefix string, members *class) {
	lists := members.takeLists(nil)
	l.joinProperties(members)
	var siblings crowd
	for _, p := range members.order {
		siblings.add(p.name, p.count())
	}
	siblings.rank()
	for _, p := range members.order {
		if twin := siblings.twin(p.name); twin != "" {
			l.suspect(p.uses, diag.Diagnostic{Code: diag.UnknownProperty, Class: members.name, Property: prefix + p.name}, "member", p.name, twin, &siblings)
			continue
		}
		text, options := l.declare(members, p)
		b.Add(p.name, text, options...)
	}
	l.addLists(b, prefix, lists)
}
