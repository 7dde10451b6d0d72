package projectmerge

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/merge/outline"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
)

// kind is a sort of object, in the words of messages.
type kind string

const (
	kindProject    kind = "project"
	kindWorld      kind = "world"
	kindLevel      kind = "level"
	kindLayer      kind = "layer"
	kindEntity     kind = "entity"
	kindField      kind = "field"
	kindDefs       kind = "definitions"
	kindLayerDef   kind = "layer definition"
	kindEntityDef  kind = "entity definition"
	kindFieldDef   kind = "field definition"
	kindTileset    kind = "tileset"
	kindEnum       kind = "enum"
	kindRuleGroup  kind = "rule group"
	kindRule       kind = "rule"
	kindEnumValue  kind = "enum value"
	kindCellValue  kind = "IntGrid value"
	kindValueGroup kind = "IntGrid group"
	kindEnumTag    kind = "enum tag"
	kindTileData   kind = "data of tile"
)

// kindsIn has the kinds of an object's children, by the keys that hold them.
var kindsIn = map[kind]map[string]kind{
	kindProject: {"defs": kindDefs, "worlds": kindWorld, "levels": kindLevel},
	kindWorld:   {"levels": kindLevel},
	kindLevel:   {"layerInstances": kindLayer, "fieldInstances": kindField},
	kindLayer:   {"entityInstances": kindEntity},
	kindEntity:  {"fieldInstances": kindField},
	kindDefs: {
		"layers": kindLayerDef, "entities": kindEntityDef, "tilesets": kindTileset,
		"enums": kindEnum, "externalEnums": kindEnum, "levelFields": kindFieldDef,
	},
	kindLayerDef:  {"autoRuleGroups": kindRuleGroup, "intGridValues": kindCellValue, "intGridValuesGroups": kindValueGroup},
	kindRuleGroup: {"rules": kindRule},
	kindEntityDef: {"fieldDefs": kindFieldDef},
	kindEnum:      {"values": kindEnumValue},
	kindTileset:   {"enumTags": kindEnumTag, "customData": kindTileData},
}

// localKeys has the key by which an object is known within its parent. Others have an iid or a uid.
var localKeys = map[kind]string{
	kindLayer: "layerDefUid", kindField: "defUid", kindEnumValue: "id", kindCellValue: "value",
	kindValueGroup: "uid", kindEnumTag: "enumValueId", kindTileData: "tileId",
}

// idKey returns the key whose value tells an object from the others.
func (k kind) idKey() string {
	if k == kindWorld || k == kindLevel || k == kindEntity {
		return "iid"
	}
	return cmp.Or(localKeys[k], "uid")
}

// isNumbered is true of what takes its uid from the project's nextUid.
func (k kind) isNumbered() bool {
	return k == kindLevel || k != kindProject && k != kindDefs && localKeys[k] == "" && k.idKey() == "uid"
}

func idOf(k kind, own string) string { return string(k) + " " + own }

func localID(parent string, k kind, own string) string { return parent + "/" + idOf(k, own) }

// object is a map that means something to LDtk.
type object struct {
	node *node
	kind kind
	// id is the same in each version of the file.
	id       string
	in       *version
	parent   *object
	children []*object
}

// get returns the value of a key, or nil. The object may be nil.
func (o *object) get(key string) *node {
	if o == nil {
		return nil
	}
	return get(o.node, key)
}

func (o *object) text(key string) string { return textOf(o.get(key)) }
func (o *object) number(key string) int  { return numberOf(o.get(key)) }

func (o *object) point(x, y string) image.Point { return image.Pt(o.number(x), o.number(y)) }

// source returns the bytes of a key's value.
func (o *object) source(key string) string {
	if n := o.get(key); n != nil {
		return o.in.text[n.Start:n.End]
	}
	return ""
}

// set returns the patches that give a key, if the object has it, a value that may be nil for no change.
func (o *object) set(key string, to *node) []splice.Patch { return o.in.replace(o.get(key), to) }

func (o *object) all(k kind) []*object {
	return slices.DeleteFunc(slices.Clone(o.children), func(child *object) bool { return child.kind != k })
}

func (o *object) name() string {
	if o.kind == kindEntity {
		return o.text("iid")
	}
	return cmp.Or(o.text("identifier"), o.text("__identifier"), o.text("name"), o.text(o.kind.idKey()))
}

func (o *object) title() string { return string(o.kind) + " " + report.Quote(o.name()) }

// definitionID returns the id of what defines a layer, an entity or a field, and "" for others.
func (o *object) definitionID() string {
	switch o.kind {
	case kindLayer:
		return idOf(kindLayerDef, o.text("layerDefUid"))
	case kindEntity:
		return idOf(kindEntityDef, o.text("defUid"))
	case kindField:
		return idOf(kindFieldDef, o.text("defUid"))
	default:
		return ""
	}
}

// definition is nil in a level's own file.
func (o *object) definition() *object { return o.in.byID[o.definitionID()] }

// version is one text of a file.
type version struct {
	Format
	context merge.Context
	text    string
	file    *datatree.File
	root    *object
	// objects are in the file's order.
	objects []*object
	// byID has nil for an id that is repeated.
	byID       map[string]*object
	byNode     map[*node]*object
	enumByName map[string]*object
}

func parse(text string, c merge.Context) (*datatree.File, error) {
	const ownDepth = 16 // of the deepest value in a sound project
	return outline.ParseData(text, c, func(text string) (*datatree.File, error) {
		return datatree.ParseJSON(text, datatree.Limits{
			Depth: c.Depth + ownDepth, Deferred: []string{"intGridCsv", "gridTiles", "autoLayerTiles"},
			Objects: c.Objects, ObjectKeys: []string{"worlds", "levels", "layerInstances", "entityInstances"},
		})
	})
}

func (f Format) read(text string, c merge.Context) (*version, error) {
	file, err := parse(text, c)
	if err != nil {
		return nil, err
	}
	if file.Root.Kind != datatree.Map {
		return nil, errors.New("an LDtk file holds an object")
	}
	v := &version{
		Format: f, context: c, text: text, file: file,
		byID: map[string]*object{}, byNode: map[*node]*object{}, enumByName: map[string]*object{},
	}
	rootKind := kindProject
	if get(file.Root, "layerInstances") != nil {
		rootKind = kindLevel
	}
	v.root = v.add(file.Root, rootKind, nil)
	return v, v.refuseUnknown()
}

// refuseUnknown refuses versions of LDtk that have no iids, or may have uids in other places.
func (v *version) refuseUnknown() error {
	stated := cmp.Or(v.root.text("jsonVersion"), textOf(get(v.root.get("__header__"), "appVersion")))
	var major, minor int
	if _, err := fmt.Sscanf(stated, "%d.%d", &major, &minor); err == nil && (major != 1 || minor > 5) {
		return fmt.Errorf("it is of LDtk %d.%d, and only 1.0 to 1.5 are merged by structure", major, minor)
	}
	for _, o := range v.objects {
		if key := o.kind.idKey(); o.kind != kindProject && o.kind != kindDefs && o.get(key) == nil {
			return fmt.Errorf("%s has no %s", o.title(), key)
		}
	}
	return nil
}

func (v *version) add(n *node, k kind, parent *object) *object {
	o := &object{node: n, kind: k, in: v, parent: parent}
	switch own := o.text(k.idKey()); {
	case localKeys[k] != "":
		o.id = localID(parent.id, k, own)
	default:
		o.id = idOf(k, own)
	}
	_, isRepeated := v.byID[o.id]
	v.objects, v.byNode[n], v.byID[o.id] = append(v.objects, o), o, o
	if isRepeated {
		v.byID[o.id] = nil
	}
	if k == kindEnum {
		v.enumByName[o.name()] = o
	}
	for _, it := range n.Items {
		childKind := kindsIn[k][it.Key.Text]
		if childKind == "" {
			continue
		}
		for _, child := range oneOrMany(it.Value) {
			if child.Kind == datatree.Map {
				o.children = append(o.children, v.add(child, childKind, o))
			}
		}
	}
	return o
}

func (v *version) has(id string) bool {
	_, found := v.byID[id]
	return found
}

func (v *version) all(k kind) (found []*object) {
	for _, o := range v.objects {
		if o.kind == k {
			found = append(found, o)
		}
	}
	return found
}

// isSplit is true of a project whose levels have files of their own.
func (v *version) isSplit() bool {
	return v.root.text("externalLevels") == "true"
}

// enumOf returns the enum of a field or a field's definition, or nil.
func (v *version) enumOf(field *object) *object {
	_, name, _ := strings.Cut(field.text("__type"), "Enum.")
	return v.enumByName[strings.TrimSuffix(name, ">")]
}

// replace returns no patches if either value is nil.
func (v *version) replace(old, to *node) []splice.Patch {
	if old == nil || to == nil {
		return nil
	}
	return v.Replace(v.text, old, to)
}

func (v *version) patched(patches []splice.Patch) (*version, error) {
	if len(patches) == 0 {
		return v, nil
	}
	return v.read(splice.Apply(v.text, patches).String(), v.context)
}
