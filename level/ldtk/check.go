package ldtk

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// check returns an error if LDtk would reject, alter or drop a field's new value. It
// lets pass what the object had before, so that an old fault doesn't block an edit.
func (r *revision) check(s *subject, f *field) error {
	text, given := s.now[f.property]
	entersLayer := s.arrived && f.itemType == pointType
	if !s.differs(f.property) && !entersLayer {
		return nil
	}
	if f.itemType == unknownType {
		return fmt.Errorf("a field of type %s can be changed only in LDtk", report.Quote(f.typeName))
	}
	if !given {
		return nil
	}
	items, before := []string{text}, []string{s.before[f.property]}
	if f.isArray {
		before, _ = classdef.Parse[[]string](before[0]) // the reader has spelled it
		var err error
		items, err = f.split(text, len(before))
		if err != nil {
			return err
		}
	}
	old := map[string]bool{}
	for _, item := range before {
		old[item] = item != "" && !entersLayer
	}
	for _, item := range items {
		if old[item] {
			continue
		}
		if err := r.checkItem(s, f, item); err != nil {
			return err
		}
	}
	return nil
}

// split returns an array's items, if they are as many as it had or as its definition allows.
func (f *field) split(text string, had int) ([]string, error) {
	items, err := classdef.Parse[[]string](text)
	switch count := len(items); {
	case err != nil, count == had:
	case float64(count) < f.fewest:
		err = fmt.Errorf("the list needs at least %v items, and has %d", f.fewest, count)
	case float64(count) > f.most:
		err = fmt.Errorf("the list takes at most %v items, and has %d", f.most, count)
	}
	return items, err
}

func (r *revision) checkItem(s *subject, f *field, text string) error {
	item, err := r.respell(f, text)
	if err != nil || item == "" {
		return err
	}
	switch f.itemType {
	case intType, floatType:
		if bound := f.clamp(item); bound != item {
			return fmt.Errorf("%s is beyond the field's limit of %s", report.Quote(text), bound)
		}
	case pointType:
		cell, _ := classdef.Parse[[2]int](item) // it has been respelled
		if l := s.layer; l != nil && (cell[0] < 0 || cell[0] >= l.columns || cell[1] < 0 || cell[1] >= l.rows) {
			return fmt.Errorf("the point %s is outside the layer's %d by %d cells, where LDtk would drop it", report.Quote(text), l.columns, l.rows)
		}
	case tileType:
		if r.tilesets[f.tileset] == nil {
			return errors.New("the field has no tileset, so LDtk would drop a tile")
		}
		return r.tilesets[f.tileset].checkTile(item)
	case refType:
		return r.checkTarget(s, f, item)
	default:
	}
	return nil
}

// checkTile takes an item that has been respelled.
func (t *tileset) checkTile(item string) error {
	rect, _ := classdef.Parse[[4]int](item)
	x, y, width, height := rect[0], rect[1], rect[2], rect[3]
	switch {
	case x < 0 || y < 0 || width < 1 || height < 1:
		return fmt.Errorf("the tile %s needs an x and y of at least 0, and a width and height of at least 1", report.Quote(item))
	case t.width > 0 && width > t.width-x, t.height > 0 && height > t.height-y:
		return fmt.Errorf("the tile %s is outside the tileset's %d by %d pixels", report.Quote(item), t.width, t.height)
	}
	return nil
}

// respell returns an item as LDtk spells it, given any text that a property of its kind takes.
func (r *revision) respell(f *field, text string) (string, error) {
	if f.isNullItem(text) {
		return "", nil
	}
	switch f.itemType {
	case intType:
		n, err := classdef.Parse[int32](text)
		return strconv.Itoa(int(n)), err
	case floatType:
		return respellFloat(text)
	case boolType:
		return respellBool(text)
	case colorType:
		return respellColor(text)
	case pointType:
		return respellNumbers(text, len(pointKeys))
	case tileType:
		return respellNumbers(text, len(tileKeys))
	case enumType:
		if member, ok := names.Match(text, slices.Values(f.enum.members)); ok {
			return member, nil
		}
		return "", fmt.Errorf("%s is not in the enum%s", report.Quote(text), diag.DidYouMean(text, slices.Values(f.enum.members)))
	case refType:
		return r.resolve(text, !f.isArray)
	default:
		return text, nil
	}
}

func respellBool(text string) (string, error) {
	b, err := classdef.Parse[bool](text)
	return strconv.FormatBool(b), err
}

// respellFloat keeps a number's spelling where JSON allows it, so that it reads back as it was typed.
func respellFloat(text string) (string, error) {
	n, err := classdef.Parse[float64](text)
	switch {
	case err != nil:
		return "", err
	case math.IsInf(n, 0):
		return "", fmt.Errorf("JSON has no number %s", report.Quote(text))
	case datatree.IsLiteral(text) && !isBool(newLiteral(text)):
		return text, nil
	}
	return formatNumber(n), nil
}

func respellColor(text string) (string, error) {
	c, err := classdef.Parse[classdef.RGBA](text)
	switch {
	case err != nil:
		return "", err
	case c[3] != 1:
		return "", fmt.Errorf("%s is not opaque, and a colour in LDtk has no alpha", report.Quote(text))
	case slices.Min(c[:]) < 0 || slices.Max(c[:]) > 1:
		return "", fmt.Errorf("%s has a channel beyond 0 to 1", report.Quote(text))
	}
	rgb := 0
	for _, channel := range c[:3] {
		rgb = rgb<<8 | int(math.Round(channel*math.MaxUint8))
	}
	return hexColor(rgb), nil
}

// respellNumbers takes a vector of so many whole numbers.
func respellNumbers(text string, count int) (string, error) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t,;()[]", r) })
	sound := len(parts) == count
	for i, part := range parts {
		n, err := classdef.Parse[int32](part)
		parts[i] = strconv.Itoa(int(n))
		sound = sound && err == nil
	}
	if !sound {
		return "", fmt.Errorf("%s is not %d whole numbers", report.Quote(text), count)
	}
	return strings.Join(parts, " "), nil
}
