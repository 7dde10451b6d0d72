package projectmerge

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/splice"
)

// derivation is a value that LDtk works out from others.
type derivation struct {
	key string
	// basis spells what the value is worked out from.
	basis func(*object) string
	// compute is for a basis that no version has. It may be nil, or return nil.
	compute func(*object) *node
}

// copied is a value that repeats another, which may be nil if the file doesn't have it.
func copied(key string, original func(*object) *node) derivation {
	return derivation{key, func(o *object) string { return meaningOf(original(o)) }, original}
}

func defined(key, definitionsKey string) derivation {
	return copied(key, func(o *object) *node { return o.definition().get(definitionsKey) })
}

var derivations = map[kind][]derivation{
	kindField: {defined("__identifier", "identifier"), copied("__type", renamedTypeOf)},
	kindLayer: {
		defined("__identifier", "identifier"), defined("__opacity", "displayOpacity"),
		copied("levelId", func(o *object) *node { return o.parent.get("uid") }),
		copied("__tilesetDefUid", tilesetOf),
		copied("__tilesetRelPath", func(o *object) *node { return o.in.byID[idOf(kindTileset, textOf(tilesetOf(o)))].get("relPath") }),
		totalOffset("__pxTotalOffsetX", "pxOffsetX"), totalOffset("__pxTotalOffsetY", "pxOffsetY"),
	},
	kindEntity: {
		defined("__identifier", "identifier"), defined("__tags", "tags"), copied("__pivot", pivotOf),
		copied("__grid", gridCellOf), copied("__tile", tileOf), {"__smartColor", colorBasis, colorOf},
		copied("__worldX", func(o *object) *node { return worldPosition(o)[0] }),
		copied("__worldY", func(o *object) *node { return worldPosition(o)[1] }),
	},
	kindLevel: {
		copied("__bgColor", backgroundOf),
		{key: "__smartColor", basis: func(o *object) string { return colorBasis(o) + meaningOf(backgroundOf(o)) }},
		{key: "__bgPos", basis: func(o *object) string {
			return meaningOf(o.get("bgRelPath"), o.get("bgPos"), o.get("bgPivotX"), o.get("bgPivotY"), o.get("pxWid"), o.get("pxHei"))
		}},
	},
}

func (r *review) refreshDerived() (patches []splice.Patch) {
	for _, o := range r.merged.objects {
		if r.merged.byID[o.id] == nil {
			continue
		}
		versions := r.versionsOf(o.id)
		for _, d := range derivations[o.kind] {
			patches = append(patches, o.set(d.key, d.valueFor(o, versions))...)
		}
	}
	return patches
}

// valueFor returns nil if the merged value is right. It trusts a side with the same basis more than its own sums.
func (d derivation) valueFor(o *object, versions [3]*object) (value *node) {
	if o.get(d.key) == nil {
		return nil
	}
	basis, merged := d.basis(o), meaningOf(o.get(d.key))
	for _, side := range [...]merge.Side{merge.Theirs, merge.Ours} {
		if version := versions[side]; version.get(d.key) != nil && d.basis(version) == basis {
			value = version.get(d.key)
			if meaningOf(value) == merged {
				return nil
			}
		}
	}
	if value == nil && d.compute != nil {
		return d.compute(o)
	}
	return value
}

func firstValue(values ...*node) *node {
	if i := slices.IndexFunc(values, func(n *node) bool { return !isNull(n) }); i >= 0 {
		return values[i]
	}
	return values[len(values)-1]
}

// renamedTypeOf follows an enum's new name. Any other change of type needs another value, too.
func renamedTypeOf(field *object) *node {
	own, _, isEnum := strings.Cut(field.text("__type"), "Enum.")
	if isEnum && strings.HasPrefix(field.definition().text("__type"), own+"Enum.") {
		return field.definition().get("__type")
	}
	return field.get("__type")
}

func tilesetOf(layer *object) *node {
	return firstValue(layer.get("overrideTilesetUid"), layer.definition().get("autoTilesetDefUid"), layer.definition().get("tilesetDefUid"))
}

func totalOffset(key, own string) derivation {
	basis := func(layer *object) string { return meaningOf(layer.get(own), layer.definition().get(own)) }
	return derivation{key, basis, func(layer *object) *node { return newInt(layer.number(own) + layer.definition().number(own)) }}
}

func backgroundOf(level *object) *node {
	return firstValue(level.get("bgColor"), level.in.root.get("defaultLevelBgColor"))
}

func pivotOf(entity *object) *node {
	if d := entity.definition(); d.get("pivotX") != nil && d.get("pivotY") != nil {
		return newList(d.get("pivotX"), d.get("pivotY"))
	}
	return entity.get("__pivot")
}

// gridCellOf puts an entity whose pivot is on its far edge in the cell before that edge.
func gridCellOf(entity *object) *node {
	at := pointOf(entity.get("px")).Sub(pointOf(pivotOf(entity))) // a fraction reads as 0
	return newPoint(at.Div(gridSizeOf(entity.parent)))
}

// worldPosition returns nils in a linear world, whose levels have no place.
func worldPosition(entity *object) [2]*node {
	level := entity.parent.parent
	place := placeOf(level)
	if place == image.Pt(-1, -1) || strings.HasPrefix(level.parent.text("worldLayout"), "Linear") {
		return [2]*node{}
	}
	at := place.Add(pointOf(entity.get("px")))
	return [2]*node{newInt(at.X), newInt(at.Y)}
}

func tileOf(entity *object) *node {
	var tiles []*node
	for _, field := range entity.children {
		tiles = append(tiles, field.get("__tile"))
	}
	return firstValue(append(tiles, entity.definition().get("tileRect"))...)
}

// colorFields returns the fields that have a value, and may colour an entity or a level.
func colorFields(o *object) []*object {
	return slices.DeleteFunc(o.all(kindField), func(field *object) bool {
		kind := field.text("__type")
		mayColor := strings.Contains(kind, "Color") || strings.Contains(kind, "Enum.")
		if d := field.definition(); d != nil {
			mayColor = d.text("useForSmartColor") == "true"
		}
		return !mayColor || isNull(field.get("__value"))
	})
}

func colorBasis(o *object) string {
	values := []*node{o.definition().get("color")}
	for _, field := range colorFields(o) {
		values = append(values, field.get("__value"))
	}
	return meaningOf(values...)
}

func colorOf(entity *object) *node {
	fields := colorFields(entity)
	switch {
	case entity.definition() == nil:
		return nil
	case len(fields) == 0:
		return entity.definition().get("color")
	case fields[0].text("__type") == "Color":
		return fields[0].get("__value")
	}
	for _, id := range enumValuesIn(fields[0].get("__value"), fields[0]) {
		if value := entity.in.byID[id]; value != nil {
			return newString(fmt.Sprintf("#%06X", value.number("color")))
		}
	}
	return nil
}
