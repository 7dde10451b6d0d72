package console

import (
	"strconv"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/describe"
	"github.com/propbag/propbag/level"
)

func (c *Console) list(in input) (string, error) {
	var rows [][]string
	if in.operand == "" {
		for o := range c.level.All() {
			rows = append(rows, []string{c.level.Path(o), spell(o.Properties().String("name"))})
		}
		return describe.Table(rows), nil
	}
	o, err := c.level.Find(in.operand)
	if err != nil {
		return "", err
	}
	for v := range bag.List(o) {
		// The value is last, so that a long one widens no other line.
		if v.Flags&classdef.Hidden == 0 {
			rows = append(rows, []string{"  " + v.Name, v.Layer.String(), strconv.Quote(v.Text) + note(v.Flags)})
		}
	}
	heading := c.level.Path(o)
	if text := c.level.Text(o); text != "" {
		heading += " text: " + strconv.Quote(text)
	}
	return heading + "\n" + describe.Table(rows), nil
}

func note(flags classdef.Flags) string {
	if flags == 0 {
		return ""
	}
	return " (" + flags.String() + ")"
}

// locate returns the object and the property's name at an address.
func (c *Console) locate(at string) (level.Object, string, error) {
	object, property, err := level.SplitAddress(at)
	if err != nil {
		return nil, "", err
	}
	o, err := c.level.Find(object)
	return o, property, err
}

// lookup finds a property, and has the level warn if its value is bad.
func (c *Console) lookup(at string) (level.Object, bag.Value, error) {
	o, property, err := c.locate(at)
	if err != nil {
		return nil, bag.Value{}, err
	}
	v, err := bag.Lookup(o, property)
	if err == nil {
		o.Properties().String(v.Name)
	}
	return o, v, err
}

func (c *Console) get(in input) (string, error) {
	_, v, err := c.lookup(in.operand)
	return v.Text + "\n", err
}

func (c *Console) explain(in input) (string, error) {
	o, v, err := c.lookup(in.operand)
	if err != nil {
		return "", err
	}
	origins, err := bag.Explain(o, v.Name)
	return describe.Explanation(c.level.Path(o), v, origins), err
}
