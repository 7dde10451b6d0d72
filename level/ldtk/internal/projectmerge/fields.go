package projectmerge

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// typeOf returns the type of the items of a field or a field's definition. All enums are one type.
func typeOf(field *object) (item string, isArray bool) {
	item, isArray = strings.CutPrefix(field.text("__type"), "Array<")
	if strings.Contains(item, "Enum.") {
		return "Enum", isArray
	}
	return strings.Replace(strings.TrimSuffix(item, ">"), "Multilines", "String", 1), isArray
}

func haveOneType(a, b *object) bool {
	item, isArray := typeOf(a)
	otherItem, isOtherArray := typeOf(b)
	return item == otherItem && isArray == isOtherArray
}

// paramOf returns what an item of realEditorValues or a defaultOverride holds, or nil.
func paramOf(stored *node) *node {
	if params := itemsOf(get(stored, "params")); len(params) > 0 {
		return params[0]
	}
	return nil
}

var zeros = map[string]*node{"Int": newInt(0), "Float": newInt(0), "Bool": {Text: "false"}, "Color": newString("#000000")}

// defaultOf returns the __value of an item that nobody has set.
func defaultOf(definition *object) *node {
	item, _ := typeOf(definition)
	given := paramOf(definition.get("defaultOverride"))
	switch {
	case isNull(given) && zeros[item] != nil && definition.text("canBeNull") != "true":
		given = zeros[item]
	case isNull(given), item == "FilePath", item == "Point", item == "EntityRef": // LDtk ignores their defaults
		return newNull()
	case item == "Color":
		return newString(fmt.Sprintf("#%06X", numberOf(given)))
	case item == "Tile":
		rect, numbers := &node{Kind: datatree.Map}, strings.Split(given.Text+",,,", ",")
		rect.Put("tilesetUid", newInt(definition.number("tilesetUid")))
		for i, key := range [...]string{"x", "y", "w", "h"} {
			rect.Put(key, newInt(numberOf(newString(numbers[i]))))
		}
		return rect
	}
	if low := definition.get("min"); floatOf(given) < floatOf(low) {
		return low
	}
	if high := definition.get("max"); floatOf(given) > floatOf(high) {
		return high
	}
	return given
}

// floatOf returns NaN for what is no number.
func floatOf(n *node) float64 {
	number, err := strconv.ParseFloat(textOf(n), 64)
	if err != nil || n.Style != datatree.Bare {
		return math.NaN()
	}
	return number
}

func isDefault(item *node, definition *object) bool {
	const rounding = 0.00051 // LDtk exports three decimals
	usual := defaultOf(definition)
	return meaningOf(item) == meaningOf(usual) || math.Abs(floatOf(item)-floatOf(usual)) < rounding
}

// isUnset is true of a field that has its definition's default. A script may have changed __value
// alone, which only the definition can tell.
func isUnset(field *object) bool {
	stored, value := field.get("realEditorValues"), field.get("__value")
	items := itemsOf(stored)
	if _, isArray := typeOf(field); isArray {
		return stored != nil && len(items) == 0 && len(itemsOf(value)) == 0
	}
	definition := field.definition()
	return stored != nil && (len(items) == 0 || isNull(items[0])) && (value == nil || definition == nil || isDefault(value, definition))
}

// noteExportedValues finds, in a level's own file, each change to __value alone that the other
// side's change overrides. It may be a new default, or a script's work.
func (a *alignment) noteExportedValues() {
	for _, old := range a.sides[merge.Base].all(kindField) {
		if old.definition() != nil || !isUnset(old) {
			continue
		}
		versions := a.versionsOf(old.id)
		var values [3]string
		for side, field := range versions {
			values[side] = meaningOf(field.get("__value"))
		}
		if _, sure := merge.Pick(values[merge.Base], values[merge.Ours], values[merge.Theirs]); sure || slices.Contains(versions[:], nil) {
			continue
		}
		for _, side := range [...]merge.Side{merge.Theirs, merge.Ours} {
			if field := versions[side]; isUnset(field) {
				a.note("%s of %s is %s in %v, but only in __value, so it is taken for a default and yields to %v",
					field.title(), field.parent.title(), strings.TrimSpace(values[side]), side, otherThan(side))
				break
			}
		}
	}
}

// followFields gives one side's fields the types and defaults that the other has defined.
func (r *review) followFields() (patches []splice.Patch) {
	for _, field := range r.merged.all(kindField) {
		definition := field.definition()
		side, old := r.originOf(field)
		switch {
		case definition == nil || old == nil:
		case !haveOneType(old, definition):
			patches = append(patches, r.retype(field, side)...)
		default:
			stored := itemsOf(field.get("realEditorValues"))
			for i, item := range oneOrMany(field.get("__value")) {
				if (i >= len(stored) || isNull(stored[i])) && isDefault(item, old) && !isDefault(item, definition) && field.get("realEditorValues") != nil {
					patches = append(patches, r.merged.replace(item, defaultOf(definition))...)
				}
			}
		}
	}
	return patches
}

// originOf returns the side that a merged field's value comes from, and the field's definition
// there. That is nil if both sides have the value.
func (r *review) originOf(field *object) (origin merge.Side, definition *object) {
	for _, side := range bothSides {
		own := r.sides[side].byID[field.id]
		if own == nil || !haveOneType(own, field) || meaningOf(own.get("__value")) != meaningOf(field.get("__value")) {
			continue
		}
		if origin != merge.Base {
			return merge.Base, nil
		}
		origin, definition = side, own.definition()
	}
	return origin, definition
}

// retype gives a side's field the type of its definition. A value that can't be converted is a conflict.
func (r *review) retype(field *object, side merge.Side) []splice.Patch {
	definition := field.definition()
	value, stored, ok := converted(field)
	if isSet := !isUnset(r.sides[side].byID[field.id]); !ok || !isSet {
		c := merge.Conflict{
			Object: field.parent.title(), Property: field.name(),
			Cause: fmt.Sprintf("set in %v to a value that doesn't fit the type %q, which %v has given the field", side, definition.text("__type"), otherThan(side)),
		}
		c.Values[side] = new(strings.TrimSpace(meaningOf(field.get("__value"))))
		if isSet && r.settle(c) == side {
			return nil
		}
		value, stored = defaultOf(definition), newList()
		if _, isArray := typeOf(definition); isArray {
			value = newList()
		}
	}
	return slices.Concat(field.set("__type", definition.get("__type")), field.set("__value", value), field.set("realEditorValues", stored))
}

// converted returns a field's __value and realEditorValues in its definition's type, if that loses nothing.
func converted(field *object) (value, stored *node, ok bool) {
	from, _ := typeOf(field)
	to, isArray := typeOf(field.definition())
	values, items := oneOrMany(field.get("__value")), itemsOf(field.get("realEditorValues"))
	if from != to {
		items = make([]*node, len(values))
		for i, item := range values {
			isNumber := !math.IsNaN(floatOf(item))
			switch {
			case to == "String" && textOf(item) != "":
				values[i] = newString(item.Text)
			case to == "Float" && isNumber, to == "Int" && isNumber && item.Text == strconv.Itoa(numberOf(item)):
			default:
				return nil, nil, false
			}
			items[i] = &node{Kind: datatree.Map}
			items[i].Put("id", newString("V_"+to))
			items[i].Put("params", newList(values[i]))
		}
	}
	switch {
	case isArray:
		return newList(values...), newList(items...), true
	case len(values) == 1:
		return values[0], newList(items...), true
	}
	return nil, nil, false
}
