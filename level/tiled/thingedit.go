package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// change is a property that was set or unset, by its name in the level.
type change struct {
	name, text string
	unset      bool
}

// changes returns how an element's own values differ from those of its basis, which may be nil.
func (s *survey) changes(basis, e *level.Element) []change {
	had, spellings := map[string]string{}, map[*classdef.Property]string{}
	game := s.main.Class(e.Class)
	for _, p := range cmp.Or(basis, new(level.Element)).Properties {
		had[p.Name], spellings[s.declaration(game, p.Name)] = p.Text, p.Name
	}
	has := map[string]string{}
	for _, p := range e.Properties {
		// A duplicate has the declared name for what the file spells otherwise.
		if declared := s.declaration(game, p.Name); isNew(e) && declared != nil && spellings[declared] != "" {
			p.Name = spellings[declared]
		}
		has[p.Name] = p.Text
	}
	var list []change
	for _, name := range slices.Sorted(maps.Keys(had)) {
		if _, stays := has[name]; !stays {
			list = append(list, change{name: name, unset: true})
		}
	}
	dropped := s.droppedLists(game, list)
	var others []change
	for _, name := range slices.Sorted(maps.Keys(has)) {
		isDropped := slices.ContainsFunc(dropped, func(whole string) bool { return name == whole || strings.HasPrefix(name, whole+".") })
		switch was, known := had[name]; {
		case known && was == has[name] && !isDropped:
		case strings.HasSuffix(name, lengthSuffix): // a list gets its length before its items
			list = append(list, change{name: name, text: has[name]})
		default:
			others = append(others, change{name: name, text: has[name]})
		}
	}
	return append(list, others...)
}

// droppedLists returns the lists of records that some unsets take out of the file whole. The
// parts of those that the level keeps must be written again.
func (s *survey) droppedLists(game *classdef.Class, unsets []change) []string {
	var lists []string
	for _, c := range unsets {
		name := strings.TrimSuffix(c.name, lengthSuffix)
		if declared := s.declaration(game, name); declared != nil && declared.Of() != nil {
			lists = append(lists, name)
		}
	}
	return lists
}

// thingEdit changes the values of one editable node.
type thingEdit struct {
	*survey
	node  *node
	isNew bool
	// target returns the id of the object that a declared reference gives.
	target func(property, address string) (string, error)
	// like, if not nil, returns the custom property that a name has elsewhere, for its type.
	like func(name string) (property, bool)
	// game, if not nil, is the class that declares the values in place of the node's own.
	game *classdef.Class

	// before is the node as it was read, but for a new tile or template.
	before reading
	// changed has the changes by name, and wanted the values that the node must be read with.
	changed map[string]change
	wanted  map[string]string
}

// apply makes changes, and refuses them unless the node then reads as the level does.
func (t *thingEdit) apply(changes []change) error {
	if len(changes) == 0 {
		return nil
	}
	original, err := t.read(t.node)
	if err != nil {
		return err
	}
	changes, err = t.applySources(changes)
	if err != nil {
		return err
	}
	t.want(changes)
	for _, c := range changes {
		if err := t.make(c); err != nil {
			return fmt.Errorf("%s: %w", diag.Printable(c.name), err)
		}
	}
	after, err := t.keepRelated()
	if err != nil {
		return err
	}
	if err := t.dropInheritedText(after); err != nil {
		return err
	}
	if err := t.refuseShapedTile(original, after); err != nil {
		return err
	}
	for _, doubt := range after.doubts {
		if !slices.ContainsFunc(original.doubts, func(d diag.Diagnostic) bool { return d.Message == doubt.Message }) {
			return errors.New(doubt.Message)
		}
	}
	return t.verify(effectiveValues(after.Element))
}

// applySources makes the changes that decide what an object inherits, and returns the others.
func (t *thingEdit) applySources(changes []change) (others []change, err error) {
	for _, c := range changes {
		if t.node.tag != "object" || !slices.Contains(sourceAttributes, c.name) {
			others = append(others, c)
		} else if err := t.setSource(t.node, c); err != nil {
			return nil, err
		}
	}
	t.before, err = t.read(t.node)
	t.before.game = cmp.Or(t.game, t.before.game)
	return others, err
}

func (t *thingEdit) make(c change) error {
	switch {
	case isChoice(c.name):
		return t.changeChoice(c)
	case t.isAttribute(c):
		return t.changeAttribute(c)
	case c.unset:
		return t.unsetCustom(c.name)
	}
	return t.setCustom(c.name, c.text)
}

// family returns what the names of a class's members, a list's items or a text's style share.
func family(name string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(name, customPrefix), ".")
	return first
}

// want notes the node's own values, and the inherited ones that are related to a change.
func (t *thingEdit) want(changes []change) {
	t.changed, t.wanted = map[string]change{}, map[string]string{}
	families := map[string]bool{}
	for _, c := range changes {
		t.changed[c.name], families[family(c.name)] = c, true
	}
	inherited := inheritedValues(t.before.Element)
	for name, text := range inherited {
		if families[family(name)] {
			t.wanted[name] = text
		}
	}
	for _, p := range t.before.Properties {
		t.wanted[p.Name] = p.Text
	}
	maps.DeleteFunc(t.wanted, func(name, _ string) bool { return strings.HasSuffix(name, lengthSuffix) || isChoice(name) })
	for _, c := range changes {
		text, inherits := inherited[c.name]
		switch {
		case isChoice(c.name):
		case !c.unset:
			t.wanted[c.name] = c.text
		case inherits:
			t.wanted[c.name] = text
		default:
			delete(t.wanted, c.name)
		}
	}
}

// forget stops wanting the values that go with one that was removed, but for those that are set.
func (t *thingEdit) forget(prefix string) {
	maps.DeleteFunc(t.wanted, func(name, _ string) bool { return strings.HasPrefix(name, prefix) && !t.isSet(name) })
}

func (t *thingEdit) isSet(name string) bool {
	c, changed := t.changed[name]
	return changed && !c.unset
}

// keepRelated writes out what a change would otherwise take with it: in Tiled, an object's
// own text or class value replaces the whole of the inherited one.
func (t *thingEdit) keepRelated() (reading, error) {
	after, err := t.read(t.node)
	if err != nil {
		return reading{}, err
	}
	got, mended := effectiveValues(after.Element), false
	for _, name := range slices.Sorted(maps.Keys(t.wanted)) {
		text, present := got[name]
		isPart := strings.Contains(name, ".") || name == "text"
		if !isPart || !present || t.isSet(name) || sameValue(text, t.wanted[name]) {
			continue
		}
		if err := t.make(change{name: name, text: t.wanted[name]}); err != nil {
			return reading{}, fmt.Errorf("%s: %w", diag.Printable(name), err)
		}
		mended = true
	}
	if !mended {
		return after, nil
	}
	return t.read(t.node)
}

func (t *thingEdit) verify(got map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(t.wanted)) {
		wanted := t.wanted[name]
		switch text, present := got[name]; {
		case sameValue(text, wanted):
		case present && t.isSet(name) && !t.isAttribute(t.changed[name]): // its type has respelled it
		case present:
			return fmt.Errorf("%s: Tiled would read %s, not %s", diag.Printable(name), report.Quote(text), report.Quote(wanted))
		default:
			return fmt.Errorf("%s: Tiled would lose the value %s", diag.Printable(name), report.Quote(wanted))
		}
	}
	return nil
}

// sameValue reports whether two texts are one value in the spellings of some type.
func sameValue(a, b string) bool {
	sameColor := func(x, y classdef.RGBA) bool {
		return slices.EqualFunc(x[:], y[:], func(p, q float64) bool { return math.Round(p*255) == math.Round(q*255) })
	}
	return a == b || sameAs(a, b, equal[float64]) || sameAs(a, b, equal[bool]) || sameAs(a, b, slices.Equal[[][2]float64]) ||
		(strings.HasPrefix(a, "#") || strings.HasPrefix(b, "#")) && sameAs(a, b, sameColor)
}

func equal[T comparable](a, b T) bool { return a == b }

func sameAs[T any](a, b string, same func(x, y T) bool) bool {
	x, errX := classdef.Parse[T](a)
	y, errY := classdef.Parse[T](b)
	return errX == nil && errY == nil && same(x, y)
}
