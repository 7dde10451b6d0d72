package ldtk

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
)

// This file spells one item in the two ways that a field instance has it: in __value,
// which games read, and in realEditorValues, which LDtk reads.

var (
	pointKeys = []string{"cx", "cy"}
	tileKeys  = []string{"x", "y", "w", "h"}
)

// exportedItem reads an item of __value, and returns false if it has the wrong shape.
func (f *field) exportedItem(v datatree.Value) (string, bool) {
	var keys []string
	switch {
	case v.Kind() == datatree.Null:
		return "", true
	case f.itemType == pointType:
		keys = pointKeys
	case f.itemType == tileType:
		keys = tileKeys
	case f.itemType == refType:
		keys = []string{"entityIid"}
	default:
		return v.Text(), v.Kind() == datatree.Scalar
	}
	parts := make([]string, len(keys))
	for i, key := range keys {
		parts[i] = v.Get(key).Text()
		if parts[i] == "" {
			return "", false
		}
	}
	return strings.Join(parts, " "), true
}

// editorItem reads an item of realEditorValues, and returns false if it says nothing.
func (f *field) editorItem(v datatree.Value) (string, bool) {
	var first datatree.Value
	for first = range v.Get("params").Items() {
		break
	}
	if first.Kind() != datatree.Scalar {
		return "", false
	}
	text := first.Text()
	switch f.itemType {
	case colorType:
		if rgb, err := strconv.Atoi(text); err == nil {
			text = hexColor(rgb)
		}
	case pointType, tileType:
		text = strings.ReplaceAll(text, ",", " ")
	case intType, floatType:
		text = f.clamp(text)
	default:
	}
	return text, true
}

// agree reports whether an item of __value is what LDtk exports for one of its own.
func (f *field) agree(exported, own string) bool {
	if exported == own {
		return true
	}
	switch f.itemType {
	case colorType, boolType:
		return strings.EqualFold(exported, own)
	case intType, floatType:
		const rounding = 0.00051 // LDtk exports three decimals
		a, errA := strconv.ParseFloat(exported, 64)
		b, errB := strconv.ParseFloat(own, 64)
		return errA == nil && errB == nil && math.Abs(a-b) < rounding
	default:
		return false
	}
}

func (f *field) isNullItem(item string) bool { return item == "" && f.usuallyNull }

// exportedNode spells a checked item for __value.
func (f *field) exportedNode(item string, locate func(iid string) location) *node {
	if f.isNullItem(item) {
		return newNull()
	}
	switch f.itemType {
	case intType, floatType, boolType:
		return newLiteral(item)
	case pointType:
		return withNumbers(newObject(), pointKeys, item)
	case tileType:
		return withNumbers(newObject(pair{"tilesetUid", newInt(f.tileset)}), tileKeys, item)
	case refType:
		at := locate(item)
		return newObject(
			pair{"entityIid", newString(item)}, pair{"layerIid", newString(at.layer)},
			pair{"levelIid", newString(at.level)}, pair{"worldIid", newString(at.world)},
		)
	default:
		return newString(item)
	}
}

func withNumbers(object *node, keys []string, item string) *node {
	numbers := strings.Fields(item)
	for i, number := range numbers[:min(len(numbers), len(keys))] {
		object.Put(keys[i], newLiteral(number))
	}
	return object
}

// editorNode spells a checked item for realEditorValues.
func (f *field) editorNode(item string) *node {
	if f.isNullItem(item) {
		return newNull()
	}
	id, param := "V_String", newString(item)
	switch f.itemType {
	case intType:
		id, param = "V_Int", newLiteral(item)
	case floatType:
		id, param = "V_Float", newLiteral(item)
	case boolType:
		id, param = "V_Bool", newLiteral(item)
	case colorType:
		id, param = "V_Int", newInt(rgbOf(item))
	case pointType, tileType:
		param = newString(strings.ReplaceAll(item, " ", ","))
	default:
	}
	return newObject(pair{"id", newString(id)}, pair{"params", newList(param)})
}

func hexColor(rgb int) string { return fmt.Sprintf("#%06X", rgb&0xFFFFFF) }

// rgbOf is the reverse of hexColor, and black for any other text.
func rgbOf(hex string) int {
	rgb, _ := strconv.ParseUint(strings.TrimPrefix(hex, "#"), 16, 24)
	return int(rgb)
}
