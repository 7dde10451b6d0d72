package classdef

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/beevik/etree"

	"github.com/propbag/propbag/internal/xmlsrc"
)

// Write writes a class file that holds the classes and their ancestors, each
// after its parent. Two different classes of one name are an error.
func Write(w io.Writer, classes ...*Class) error {
	doc := xmlsrc.NewDocument()
	root := doc.CreateElement("classes")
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
		c.export(root.CreateElement("class"))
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

func (c *Class) export(e *etree.Element) {
	e.CreateAttr("name", c.name)
	if c.parent != nil {
		e.CreateAttr("extends", c.parent.name)
	}
	for i, p := range c.all {
		before := untyped
		if c.parent != nil && i < len(c.parent.all) {
			if before = c.parent.all[i]; before == p {
				continue
			}
		}
		child := e.CreateElement("property")
		for _, s := range p.spelled() {
			if s.name == "name" || s.name == "default" || !slices.Contains(before.spelled(), s) {
				child.CreateAttr(s.name, s.text)
			}
		}
	}
}

type spelling struct{ name, text string }

// spelled returns every attribute of the property in a class file.
func (p *Property) spelled() []spelling {
	number := func(n float64) string { return formatFloat(n, 64, false) }
	return []spelling{
		{"name", p.name}, {"type", p.kind.String()}, {"in", p.In}, {"default", p.text},
		{"min", number(p.low)}, {"max", number(p.high)}, {"step", number(p.step)},
		{"choices", joinList(p.choices)}, {"uniform", strconv.FormatBool(p.uniform)}, {"decimals", strconv.Itoa(p.decimals)},
		{"flags", p.flags.String()}, {"was", joinList(p.former)}, {"doc", p.doc},
	}
}
