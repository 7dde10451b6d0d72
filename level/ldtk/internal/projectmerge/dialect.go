package projectmerge

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
)

type dialect struct {
	*version
	objectOf map[*merge.Node]*object
}

func (d dialect) describe(n *merge.Node, v *node) (isValue bool) {
	if o := d.byNode[v]; o != nil {
		d.objectOf[n] = o
		return markObject(n, o)
	}
	owner := d.objectOf[n.Parent]
	switch {
	case owner == nil:
	case kindsIn[owner.kind][n.Name] != "" && v.Kind == datatree.List:
		n.Name = ""
		return false
	default:
		markValue(n, v, owner)
		if slices.Contains(setKeys, n.Name) && v.Kind == datatree.List && owner.kind != kindRule {
			markSet(n, v, owner)
		}
	}
	return true
}

func markObject(n *merge.Node, o *object) (isValue bool) {
	switch {
	case o.parent == nil, o.kind == kindDefs:
		return false
	case o.kind == kindField:
		markField(n, o)
		return true
	case o.kind == kindLayer:
		n.Role, n.Key, n.Name = merge.Keyed, o.definitionID(), o.name()
		if isEmptyLayer(o) { // LDtk gives every level every layer, so this is nobody's work
			n.Marks |= merge.Bookkeeping
		}
		return false
	}
	n.Role, n.Key, n.Name = merge.Object, string(o.kind), o.name()
	n.Rules = &merge.Rules{Provides: []string{o.id}}
	return false
}

func isEmptyLayer(layer *object) bool {
	return len(layer.children) == 0 && !strings.Contains(layer.source("gridTiles"), "{") && !strings.ContainsAny(layer.source("intGridCsv"), "123456789")
}

// unwatched has the keys that never conflict, besides those that start with "__".
var unwatched = []string{
	"jsonVersion", "appBuildId", "toc", "autoLayerTiles", "levelId", "seed",
	"cachedPixelData", "externalFileChecksum", "collapsed", "invalidated",
}

// isDerived is false of the few keys with "__" that may be all that a file says of a change.
func isDerived(key string, owner *object) bool {
	switch {
	case key == "__type", key == "__identifier" && owner.kind == kindLayer && owner.definition() == nil:
		return false
	case key == "iid":
		return owner.kind == kindLayer
	}
	return strings.HasPrefix(key, "__") || slices.Contains(unwatched, key)
}

func markValue(n *merge.Node, v *node, owner *object) {
	switch key := n.Name; {
	case isDerived(key, owner):
		n.Marks |= merge.Bookkeeping
		n.Value = n.Text // which spares spelling thousands of tiles
	case key == "nextUid":
		n.Marks |= merge.Counter
	case key == "intGridCsv" && owner.kind == kindLayer:
		markIntGrid(n, v, owner)
	case key == "gridTiles" && owner.kind == kindLayer:
		markTiles(n, v, owner)
	case owner.kind == kindLayer && (key == "layerDefUid" || isEmptyLayer(owner) && key != "overrideTilesetUid"):
		// A layer needs its definition only for what is in it.
	case key == owner.kind.idKey() && owner.kind != kindLayer && owner.parent != nil:
		n.Marks |= merge.IsUID
		n.Value = owner.id
	default:
		if key == "defUid" || key == "type" {
			n.Marks |= merge.Essential
		}
		if v.Kind == datatree.Scalar && v.Style == datatree.Bare {
			n.Marks |= merge.Numeric
		}
		n.Rules = usesOf(owner, func() []string { return definitionsIn(key, v, owner) })
	}
}

// definitionsIn returns the ids of what a key's value refers to by uid.
func definitionsIn(key string, v *node, owner *object) (ids []string) {
	eachReference(key, v, owner.kind, func(r reference) { ids = append(ids, r.id()) })
	if key == "defaultOverride" {
		ids = append(ids, enumValuesIn(get(v, "params"), owner)...)
	}
	return ids
}

func enumValuesIn(v *node, field *object) (ids []string) {
	if enum := field.in.enumOf(field); enum != nil {
		for _, item := range oneOrMany(v) {
			ids = append(ids, localID(enum.id, kindEnumValue, textOf(item)))
		}
	}
	return ids
}

// definitionsAround returns what any change to an object needs: its definition, and those of
// the entity and the layer that it is in.
func definitionsAround(o *object) (uses []merge.Use) {
	for ; o.definitionID() != ""; o = o.parent {
		uses = append(uses, merge.Use{Key: o.definitionID()})
	}
	return uses
}

// usesOf returns the rules of an object's value that refers to some ids. Those that it had
// before count too, since choosing it undoes the other side's removal of them.
func usesOf(owner *object, ids func() []string) *merge.Rules {
	return &merge.Rules{Uses: func(_, _ *merge.Node) (uses []merge.Use) {
		for _, id := range ids() {
			uses = append(uses, merge.Use{Key: id})
		}
		return append(uses, definitionsAround(owner)...)
	}}
}

// markField makes a field one value. A reference's is its target, wherever that is.
func markField(n *merge.Node, field *object) {
	n.Role, n.Key, n.Name = merge.Keyed, field.definitionID(), field.name()
	value := field.get("__value")
	var targets, ids []string
	for _, item := range oneOrMany(value) {
		if iid := targetOf(item); iid != "" {
			targets, ids = append(targets, iid), append(ids, idOf(kindEntity, iid))
		}
	}
	switch {
	case len(targets) > 0:
		n.Value = strings.Join(targets, " ")
	case !isNull(value):
		n.Value = outline.ValueOf(value)
	default:
		n.Value = "null"
	}
	if isUnset(field) {
		n.Marks |= merge.Implied
		return
	}
	n.Rules = usesOf(field, func() []string {
		return slices.Concat(ids, enumValuesIn(value, field), definitionsIn("__value", value, field))
	})
}
