package classdef

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/internal/xmlsrc"
)

// Write writes a class file that holds the classes and their ancestors, each
// after its parent, and before them their records. A class lists only what it adds or
// changes. Two different classes of one name are an error; the second of two such
// records gets a number.
func Write(w io.Writer, classes ...*Class) error {
	doc := xmlsrc.NewDocument()
	root := doc.CreateElement("classes")
	recordName := exportRecords(root, records(classes))
	written := map[string]*Class{}
	var add func(*Class) error
	add = func(c *Class) error {
		if c == nil || written[c.name] == c {
			return nil
		}
		if err := add(c.parent); err != nil {
			return err
		}
		if written[c.name] != nil {
			return fmt.Errorf("two different classes are named %q", c.name)
		}
		written[c.name] = c
		c.export(root.CreateElement("class"), recordName)
		return nil
	}
	for _, c := range classes {
		if err := add(c); err != nil {
			return err
		}
	}
	text, err := xmlsrc.Finish(doc)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

// exportRecords writes each record once, and returns what gives their names in the file.
func exportRecords(root *etree.Element, all []*Record) func(*Record) string {
	named, taken := map[*Record]string{}, map[string]bool{}
	nameOf := func(r *Record) string { return named[r] }
	for i, r := range all {
		if twin := slices.IndexFunc(all[:i], func(s *Record) bool { return writtenAlike(r, s) }); twin >= 0 {
			named[r] = named[all[twin]]
			continue
		}
		name := r.Name()
		for n := 2; taken[name]; n++ {
			name = r.Name() + strconv.Itoa(n)
		}
		named[r], taken[name] = name, true
		e := root.CreateElement("record")
		r.members.export(e, nameOf)
		e.CreateAttr("name", name)
	}
	return nameOf
}

func (c *Class) export(e *etree.Element, recordName func(*Record) string) {
	e.CreateAttr("name", c.name)
	if c.parent != nil {
		e.CreateAttr("extends", c.parent.name)
	}
	for _, p := range c.all {
		before := c.implied(p.name)
		if before == p {
			continue
		}
		had := cmp.Or(before, untyped).spelled(recordName)
		changed := slices.DeleteFunc(p.spelled(recordName), func(s spelling) bool {
			return s.name == "name" || slices.Contains(had, s) && (s.name != "default" || before != nil || p.of != nil)
		})
		if len(changed) == 0 {
			continue
		}
		child := e.CreateElement("property")
		child.CreateAttr("name", p.name)
		for _, s := range changed {
			child.CreateAttr(s.name, s.text)
		}
	}
}

// implied returns the declaration that the class would have under a name without one of its own.
func (c *Class) implied(name string) *Property {
	if c.parent != nil && c.parent.declared(name) != nil {
		return c.parent.declared(name)
	}
	if list := c.listAround(name); list != nil && list.name != name {
		return list.part(name[len(list.name)+1:])
	}
	return nil
}

type spelling struct{ name, text string }

// spelled returns every attribute of the property in a class file.
func (p *Property) spelled(recordName func(*Record) string) []spelling {
	of := ""
	if p.of != nil {
		of = recordName(p.of)
	}
	number := func(n float64) string { return formatFloat(n, 64, false) }
	return []spelling{
		{"name", p.name}, {"type", p.kind.String()}, {"of", of}, {"in", p.in}, {"default", p.text},
		{"min", number(p.low)}, {"max", number(p.high)}, {"step", number(p.step)},
		{"choices", joinList(p.choices)}, {"uniform", strconv.FormatBool(p.uniform)}, {"decimals", strconv.Itoa(p.decimals)},
		{"flags", p.flags.String()}, {"was", joinList(p.former)}, {"doc", p.doc},
	}
}
