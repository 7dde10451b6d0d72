package ldtk

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// fieldType is the type of a field, or of an array's items.
type fieldType uint8

const (
	// unknownType is read as text, and never written.
	unknownType fieldType = iota
	stringType
	pathType
	intType
	floatType
	boolType
	colorType
	enumType
	pointType
	tileType
	refType
)

var fieldTypes = map[string]fieldType{
	"String": stringType, "Multilines": stringType, "FilePath": pathType, "Int": intType, "Float": floatType, "Bool": boolType,
	"Color": colorType, "LocalEnum": enumType, "ExternEnum": enumType, "Point": pointType, "Tile": tileType, "EntityRef": refType,
}

var declaredKinds = map[fieldType]classdef.Kind{
	stringType: classdef.String, pathType: classdef.String, intType: classdef.Int, floatType: classdef.Float, boolType: classdef.Bool,
	colorType: classdef.Color, pointType: classdef.Vec2, tileType: classdef.Vec4, refType: classdef.Ref,
}

// zeros has the defaults of fields that can't be null and are given none.
var zeros = map[fieldType]string{stringType: "", intType: "0", floatType: "0", boolType: "false", colorType: "#000000"}

// field is the definition of a field. Its values are handled as items: an array has
// any number and another field has one. An item is a text, and null is the empty one.
type field struct {
	identifier, property string
	uid                  int
	typeName             string
	itemType             fieldType
	isArray              bool
	enum                 *enum
	doc                  string
	pos                  diag.Position

	// usual is the default item. It may be the empty string and yet not null.
	usual       string
	usuallyNull bool

	low, high        float64
	fewest, most     float64
	tileset          int
	targets          targetRule
	givesTile, inToc bool
	givesColor       bool
}

// targetRule says which entities a reference may lead to.
type targetRule struct {
	allowed string
	uid     int
	tags    []string
}

// newField reads the keys that a definition shares with an instance, which is all that
// is known of a field whose definition is lost.
func (r *reader) newField(v value, identifier string) *field {
	f := &field{identifier: identifier, typeName: v.need("__type").text(), pos: v.pos(), usuallyNull: true}
	f.low, f.high = math.Inf(-1), math.Inf(1)
	item, isArray := strings.CutPrefix(f.typeName, "Array<")
	family, enumName, _ := strings.Cut(strings.TrimSuffix(item, ">"), ".")
	f.itemType, f.isArray, f.enum = fieldTypes[family], isArray, r.enums[enumName]
	if f.enum == nil || r.overLimit() || !r.expand(v, sizeOf(f.enum.members)) {
		f.enum = new(enum)
	}
	return f
}

func (r *reader) readFieldDefinition(v value) *field {
	f := r.newField(v, v.need("identifier").text())
	f.uid, f.doc, f.tileset = v.need("uid").integer(), v.get("doc").text(), v.get("tilesetUid").integer()
	f.targets = targetRule{v.get("allowedRefs").text(), v.get("allowedRefsEntityUid").integer(), v.get("allowedRefTags").texts()}
	f.givesTile = v.get("editorDisplayMode").text() == "EntityTile"
	f.givesColor, f.inToc = v.get("useForSmartColor").isTrue(), v.get("exportToToc").isTrue()
	f.fewest, f.most = bounds(v.get("arrayMinLength"), v.get("arrayMaxLength"))
	if f.itemType == intType || f.itemType == floatType {
		f.low, f.high = bounds(v.get("min"), v.get("max"))
	}
	if f.itemType == intType {
		f.low, f.high = math.Round(f.low), math.Round(f.high)
	}
	if f.itemType == unknownType {
		v.get("__type").warn(diag.BadDeclaration, "the type %s is unknown, so the field is read as text and can't be edited", report.Quote(f.typeName))
	}
	f.readDefault(v)
	return f
}

func (f *field) readDefault(v value) {
	given, isGiven := f.editorItem(v.Get("defaultOverride"))
	zero, hasZero := zeros[f.itemType]
	switch {
	case f.itemType == pathType, f.itemType == pointType, f.itemType == refType: // LDtk ignores their defaults
	case f.itemType == enumType && !slices.Contains(f.enum.members, given):
	case isGiven:
		f.usual, f.usuallyNull = given, false
	case hasZero && !v.get("canBeNull").isTrue():
		f.usual, f.usuallyNull = f.clamp(zero), false
	}
}

// clamp brings a number into the field's range, as the editor does with all that it reads.
func (f *field) clamp(item string) string {
	if math.IsInf(f.low, -1) && math.IsInf(f.high, 1) {
		return item
	}
	n, err := strconv.ParseFloat(item, 64)
	if within := min(max(n, f.low), f.high); err == nil && within != n {
		return formatNumber(within)
	}
	return item
}

// defaultText is the property's text where the field has no value.
func (f *field) defaultText() string {
	if f.isArray {
		return ""
	}
	return f.usual
}

// text joins items into the property's text.
func (f *field) text(items []string) string {
	if f.isArray {
		return listText(items)
	}
	return items[0]
}

// kind returns the options that give the property its kind.
func (f *field) kind() []classdef.Option {
	switch {
	case f.isArray:
		return []classdef.Option{classdef.List}
	case f.itemType == enumType && f.usuallyNull:
		// Null comes last, so that the members keep their numbers.
		return []classdef.Option{classdef.Choices(append(slices.Clone(f.enum.members), "")...)}
	case f.itemType == enumType:
		return []classdef.Option{classdef.Choices(f.enum.members...)}
	}
	return []classdef.Option{declaredKinds[f.itemType], classdef.Range(f.low, f.high)}
}

func listText(items []string) string {
	text, _ := classdef.Format(items) // strings always have a text
	return text
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
