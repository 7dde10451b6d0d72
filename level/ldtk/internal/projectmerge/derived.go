package projectmerge

import (
	"cmp"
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
	kindField: {defined("__identifier", "identifier"), defined("__type", "__type")},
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

// locationOf returns what a reference says of an entity. A level's own file doesn't know its world.
func locationOf(entity *object) [3]string {
	level := entity.parent.parent
	world := level.in.root.text("dummyWorldIid")
	if level.parent != nil && level.parent.kind == kindWorld {
		world = level.parent.text("iid")
	}
	return [3]string{entity.parent.text("iid"), level.text("iid"), world}
}

var locationKeys = [...]string{"layerIid", "levelIid", "worldIid"}

// followMoves corrects the references to entities that the sides have in different places.
func (r *review) followMoves() (patches []splice.Patch) {
	moved := map[string][3]string{}
	for _, entity := range r.merged.all(kindEntity) {
		for _, version := range r.versionsOf(entity.id) {
			if now := locationOf(entity); version != nil && locationOf(version) != now {
				moved[entity.text("iid")] = now
			}
		}
	}
	var visit func(n *node)
	visit = func(n *node) {
		if location, ok := moved[textOf(get(n, "entityIid"))]; ok {
			for i, key := range locationKeys {
				patches = append(patches, r.merged.replace(get(n, key), newString(cmp.Or(location[i], textOf(get(n, key)))))...)
			}
		}
		for _, it := range n.Items {
			visit(it.Value)
		}
	}
	if len(moved) > 0 {
		visit(r.merged.root.node)
	}
	return patches
}

// isDeleted reports whether a side has something that the result lacks.
func (r *review) isDeleted(id string) bool {
	return !r.merged.has(id) && (r.sides[merge.Ours].has(id) || r.sides[merge.Theirs].has(id))
}

// dropOrphans removes the unset fields and empty layers that one side's new entities and levels
// have of definitions which the other has deleted. It also closes up the lists that have lost all items.
func (r *review) dropOrphans() (patches []splice.Patch) {
	isOrphan := func(n *node) bool {
		o := r.merged.byNode[n]
		return o != nil && r.isDeleted(o.definitionID()) && (o.kind == kindField && isUnset(o) || o.kind == kindLayer && isEmptyLayer(o))
	}
	for _, o := range r.merged.objects {
		for _, it := range o.node.Items {
			if kindsIn[o.kind][it.Key.Text] != "" {
				patches = append(patches, r.merged.remove(it.Value, isOrphan)...)
			}
		}
	}
	return patches
}

// remove takes items out of a list, each with the comma on one side of it.
func (v *version) remove(list *node, isGone func(*node) bool) (patches []splice.Patch) {
	items := itemsOf(list)
	first := slices.IndexFunc(items, func(n *node) bool { return !isGone(n) })
	if first < 0 {
		if text := v.text[list.Start:list.End]; text[0] == '[' && strings.Contains(text, "\n") && len(v.file.CommentsIn(list.Start, list.End)) == 0 || len(items) > 0 {
			return []splice.Patch{splice.Replace(list.Start, list.End, "[]")}
		}
		return nil
	}
	if first > 0 {
		patches = append(patches, splice.Replace(items[0].Start, items[first].Start, ""))
	}
	for i := first + 1; i < len(items); i++ {
		if isGone(items[i]) {
			patches = append(patches, splice.Replace(items[i-1].End, items[i].End, ""))
		}
	}
	return patches
}
