package classdef

import (
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/partname"
)

// This file derives the declarations of the parts of a list or a map of records.

// part returns the declaration that a name below one of the class's lists or maps stands for.
func (c *Class) part(name string) *Property {
	if c == nil {
		return nil
	}
	var found *Property
	for _, list := range c.collections {
		for _, spelling := range append([]string{list.name}, list.former...) {
			rest, ok := partname.BelowAlike(strings.TrimSpace(name), spelling)
			if !ok {
				continue
			}
			if p := list.part(rest); p != nil && (found == nil || p.name == name) {
				found = p
			}
		}
	}
	if found != nil && c.declared(found.name) != nil {
		return c.declared(found.name)
	}
	return found
}

// part returns the declaration of "length", "0.item" and the like, under its whole name.
func (p *Property) part(rest string) *Property {
	step, memberName, isMember := strings.Cut(rest, ".")
	if !isMember {
		if extent := p.extent(); names.Alike(p.name+"."+rest, extent.name) {
			return extent
		}
		return nil
	}
	if _, isIndex := partname.Index(step); step == "" || p.kind == List && !isIndex {
		return nil
	}
	member := p.of.Member(memberName)
	if member == nil {
		return nil
	}
	return member.below(p.name+"."+partname.Step(partname.Key(step)), p.flags)
}

// below returns a member as a part of a value that has a name and flags.
func (p *Property) below(name string, flags Flags) *Property {
	part := *p
	part.name, part.former = name+"."+p.name, nil
	part.flags = p.flags.within(flags)
	return &part
}

// within returns a member's flags inside a value, whose authority wins.
func (f Flags) within(outer Flags) Flags {
	const authority = ServerAuthority | ClientAuthority
	if outer&authority != 0 {
		f &^= authority
	}
	return f | outer
}

// extent declares the part that says which items there are: a list's length, or a map's keys.
func (p *Property) extent() *Property {
	extent := newProperty(p.name + "." + partname.Keys)
	extent.kind, extent.flags, extent.doc, extent.pos = List, p.flags, p.doc, p.pos
	if p.kind == List {
		extent.name, extent.kind, extent.text = p.name+"."+partname.Length, Int, "0"
		extent.low, extent.high = 0, partname.MostItems
	}
	return extent
}

// checkWhole returns an error unless a text for a whole list or map is empty, which clears it.
func (p *Property) checkWhole(text string) error {
	if items, err := splitList(text); err == nil && len(items) == 0 {
		return nil
	}
	step := "0"
	if p.kind == Map {
		step = "KEY"
	}
	return bad(text, "is not a %v of records; set its parts, such as %s.%s.%s", p.kind, p.name, step, p.of.members.all[0].name)
}

// makeRoom gives each list or map around a part that is being declared the item which that is
// in, unless the class has given the length or the keys itself.
func (b *Builder) makeRoom(name string) {
	c := b.class
	for end := range len(name) {
		if name[end] != '.' {
			continue
		}
		list := c.Property(name[:end])
		step, _, isMember := strings.Cut(name[end+1:], ".")
		if list == nil || list.of == nil || !isMember {
			continue
		}
		extent := *c.Property(list.extent().name)
		if text := withItem(list.kind, extent.text, step); text != extent.text && !b.own[extent.name] {
			extent.text = text
			c.put(&extent)
		}
	}
}

// withItem returns the text of a length or of keys that takes in an item.
func withItem(kind Kind, extent, step string) string {
	if kind == List {
		length, _ := Parse[int](extent) // a bad one has been reported
		if index, _ := partname.Index(step); index >= length {
			return strconv.Itoa(index + 1)
		}
		return extent
	}
	if keys, _ := splitList(extent); !slices.Contains(keys, step) {
		return joinList(append(keys, step))
	}
	return extent
}

// spreadFlags gives a list's flags to those of its parts that the class has inherited.
func (c *Class) spreadFlags(list *Property) {
	for i, p := range c.all {
		if _, isPart := partname.Below(p.name, list.name); isPart && p.flags.within(list.flags) != p.flags {
			flagged := *p
			flagged.flags = p.flags.within(list.flags)
			c.all[i] = &flagged
		}
	}
}

// listAround returns the list or map of the class that a property is or is a part of, or nil.
func (c *Class) listAround(name string) *Property {
	for _, list := range c.collections {
		if _, isPart := partname.Below(name, list.name); isPart || name == list.name {
			return list
		}
	}
	return nil
}

// noteCollection follows the declaration of a property that is no part of another.
func (c *Class) noteCollection(p *Property) {
	c.collections = slices.DeleteFunc(c.collections, func(list *Property) bool { return list.name == p.name })
	if p.of != nil {
		c.collections = append(c.collections, p)
		c.spreadFlags(p)
	}
}
