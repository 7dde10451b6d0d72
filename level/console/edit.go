package console

import (
	"errors"
	"fmt"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

func (c *Console) edit(change func(*level.Edit) error) error {
	return c.level.Blueprint().Edit("", change)
}

func (c *Console) set(in input) (string, error) {
	if in.rest == "" {
		return "", errors.New(`usage: set ADDRESS VALUE; the empty value is ""`)
	}
	value, err := wholeValue(in.rest)
	if err != nil {
		return "", err
	}
	o, property, err := c.locate(in.operand)
	if err == nil {
		err = c.edit(func(e *level.Edit) error { return e.Set(o, property, value) })
	}
	if err != nil {
		return "", err
	}
	return c.fleeting(o, property), nil
}

// fleeting says so if a change can't reach the file.
func (c *Console) fleeting(o level.Object, property string) string {
	v, _ := bag.Lookup(o, property)
	switch {
	case c.level.Info(o).Spawned:
		return "play spawned this object, so it won't be saved\n"
	case v.Flags&classdef.Transient != 0, v.Layer == bag.Temporary:
		return "this property is never saved\n"
	}
	return ""
}

func (c *Console) unset(in input) (string, error) {
	o, property, err := c.locate(in.operand)
	if err != nil {
		return "", err
	}
	return "", c.edit(func(e *level.Edit) error { return e.Unset(o, property) })
}

func (c *Console) spawn(in input) (string, error) {
	parent, rest := c.level.Root(), in.rest
	if rest != "" && !isPair(rest) {
		at, after, err := cutWord(rest)
		if err == nil {
			parent, err = c.level.Find(at)
		}
		if err != nil {
			return "", err
		}
		rest = after
	}
	values, err := pairs(rest)
	if err != nil {
		return "", err
	}
	var o level.Object
	err = c.edit(func(e *level.Edit) (err error) {
		o, err = e.Spawn(parent, in.operand, values)
		return err
	})
	if err != nil {
		return "", err
	}
	return c.level.Path(o) + "\n" + c.fleeting(o, "name"), nil
}

func pairs(text string) (level.Values, error) {
	values, given := level.Values{}, map[string]bool{}
	for text != "" {
		name, value, rest, err := cutPair(text)
		if err != nil {
			return nil, err
		}
		if given[names.Fold(name)] {
			return nil, fmt.Errorf("%s is given twice", report.Quote(name))
		}
		values[name], given[names.Fold(name)], text = value, true, rest
	}
	return values, nil
}

func (c *Console) remove(in input) (string, error) {
	o, err := c.level.Find(in.operand)
	if err != nil {
		return "", err
	}
	return "", c.edit(func(e *level.Edit) error { return e.Remove(o) })
}

func (c *Console) undo(input) (string, error) {
	if !c.level.Blueprint().Undo() {
		return "", errors.New("there is nothing to undo")
	}
	return "", nil
}

func (c *Console) redo(input) (string, error) {
	if !c.level.Blueprint().Redo() {
		return "", errors.New("there is nothing to redo")
	}
	return "", nil
}

func (c *Console) reset(input) (string, error) {
	if c.level.Reset(); c.level.Blueprint().Unsaved() {
		return "edits survive a reset; \"undo\" or \"revert\" takes them back\n", nil
	}
	return "", nil
}
