package ldtk_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/ldtk"
)

// This file reads a project with encoding/json, and shares no code with the package.

type plainProject struct {
	plainWorld
	DummyWorldIID string
	Worlds        []plainWorld
	Toc           []struct {
		Identifier    string
		Instances     []plainIIDs
		InstancesData []plainTocItem
	}
	Defs struct {
		Entities []struct {
			FieldDefs []plainFieldDef
		}
		LevelFields []plainFieldDef
	}
}

type plainFieldDef struct {
	UID         int
	ExportToToc bool
}

type plainWorld struct {
	IID, WorldLayout string
	Levels           []*plainLevel
}

type plainLevel struct {
	IID, ExternalRelPath         string
	WorldX, WorldY, PxWid, PxHei int
	FieldInstances               []plainField
	LayerInstances               []plainLayer
}

type plainLayer struct {
	IID                       string
	GridSize                  int `json:"__gridSize"`
	IntGridCsv                []int
	AutoLayerTiles, GridTiles []struct {
		Px, Src [2]int
		F, T    int
	}
	EntityInstances []json.RawMessage
}

type plainEntity struct {
	Identifier     string     `json:"__identifier"`
	Grid           [2]int     `json:"__grid"`
	Pivot          [2]float64 `json:"__pivot"`
	WorldX         *int       `json:"__worldX"`
	WorldY         *int       `json:"__worldY"`
	IID            string
	Width, Height  int
	Px             [2]int
	FieldInstances []plainField

	raw   string
	at    plainIIDs
	layer plainLayer
	level *plainLevel
}

type plainField struct {
	Identifier       string `json:"__identifier"`
	Type             string `json:"__type"`
	Value            any    `json:"__value"`
	DefUID           int
	RealEditorValues []*struct {
		ID     string
		Params [1]any
	}
}

type plainIIDs struct{ WorldIID, LevelIID, LayerIID, EntityIID string }

type plainTocItem struct {
	IIDs                         plainIIDs
	WorldX, WorldY, WidPx, HeiPx int
	Fields                       map[string]any
}

// plain is a project with its parts in document order.
type plain struct {
	plainProject
	levels   []*plainLevel
	layers   []plainLayer
	entities []plainEntity
}

func readPlain(f files, name string) (p plain) {
	must(0, json.Unmarshal([]byte(f[name]), &p.plainProject))
	p.IID = p.DummyWorldIID
	for _, w := range append(p.Worlds, p.plainWorld) {
		next := 0
		for _, l := range w.Levels {
			if l.ExternalRelPath != "" {
				must(0, json.Unmarshal([]byte(f[path.Join(path.Dir(name), l.ExternalRelPath)]), l))
			}
			switch w.WorldLayout {
			case "LinearHorizontal":
				l.WorldX, l.WorldY, next = next, 0, next+l.PxWid+48
			case "LinearVertical":
				l.WorldX, l.WorldY, next = 0, next, next+l.PxHei+48
			}
			p.add(w, l)
		}
	}
	return p
}

func (p *plain) add(w plainWorld, l *plainLevel) {
	p.levels = append(p.levels, l)
	for _, layer := range l.LayerInstances {
		p.layers = append(p.layers, layer)
		for _, raw := range layer.EntityInstances {
			e := plainEntity{raw: string(raw), layer: layer, level: l}
			must(0, json.Unmarshal(raw, &e))
			e.at = plainIIDs{w.IID, l.IID, layer.IID, e.IID}
			p.entities = append(p.entities, e)
		}
	}
}

func (p plain) entity(iid string) plainEntity {
	if i := slices.IndexFunc(p.entities, func(e plainEntity) bool { return e.IID == iid }); i >= 0 {
		return p.entities[i]
	}
	return plainEntity{}
}

func (f plainField) items() []any {
	if items, isArray := f.Value.([]any); isArray {
		return items
	}
	return []any{f.Value}
}

// spell returns an item of __value as the manual says that a property has it.
func spell(item any) string {
	switch v := item.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case map[string]any:
		var parts []string
		for _, key := range []string{"cx", "cy", "x", "y", "w", "h", "entityIid"} {
			if v[key] != nil {
				parts = append(parts, spell(v[key]))
			}
		}
		return strings.Join(parts, " ")
	}
	return fmt.Sprint(item)
}

// wantAsRead holds a level to the plain reading, and returns the number of fields.
func (p plain) wantAsRead(t *testing.T, lvl *level.Level) (fields int) {
	t.Helper()
	byClass := map[string][]level.Object{}
	for o := range lvl.All() {
		class := o.Properties().Class().Name()
		if !slices.Contains([]string{"project", "world", "level", "layer"}, class) {
			class = "entity"
		}
		byClass[class] = append(byClass[class], o)
	}
	if len(byClass["level"]) != len(p.levels) || len(byClass["layer"]) != len(p.layers) || len(byClass["entity"]) != len(p.entities) {
		t.Fatalf("the level has other objects than the %d levels, %d layers and %d entities of the JSON", len(p.levels), len(p.layers), len(p.entities))
	}
	for i, l := range p.levels {
		fields += wantFields(t, byClass["level"][i], l.FieldInstances)
	}
	for i, l := range p.layers {
		l.wantCells(t, byClass["layer"][i])
	}
	for i, e := range p.entities {
		b := byClass["entity"][i].Properties()
		got := []any{b.Class().Name(), b.String("iid"), b.Int("x"), b.Int("y"), b.Int("width"), b.Int("height")}
		if want := []any{e.Identifier, e.IID, e.Px[0], e.Px[1], e.Width, e.Height}; !slices.Equal(got, want) {
			t.Errorf("an entity is %v, want %v", got, want)
		}
		fields += wantFields(t, byClass["entity"][i], e.FieldInstances)
	}
	return fields
}

func wantFields(t *testing.T, o level.Object, fields []plainField) int {
	t.Helper()
	for _, f := range fields {
		name := f.Identifier
		if o.Properties().Class().Property("custom."+name) != nil {
			name = "custom." + name
		}
		got := []string{o.Properties().String(name)}
		if strings.HasPrefix(f.Type, "Array<") {
			got = must(classdef.Parse[[]string](got[0]))
		}
		if !slices.EqualFunc(got, f.items(), func(text string, item any) bool { return text == spell(item) }) {
			t.Errorf("%s.%s = %q, want %v", level.Of(o).Path(o), name, got, f.Value)
		}
		if target, isRef := f.Value.(map[string]any); isRef && f.Type == "EntityRef" {
			if to, err := level.ReadRef(o, name); err == nil && to.Properties().String("iid") != target["entityIid"] {
				t.Errorf("%s.%s leads to %s, want %v", level.Of(o).Path(o), name, to.Properties().String("iid"), target)
			}
		}
	}
	return len(fields)
}

func (l plainLayer) wantCells(t *testing.T, o level.Object) {
	t.Helper()
	if got := must(ldtk.IntGrid(o)).Values; !slices.Equal(got, l.IntGridCsv) {
		t.Errorf("the layer %s has other values than its intGridCsv", l.IID)
	}
	tiles, want := must(ldtk.Tiles(o)), slices.Concat(l.AutoLayerTiles, l.GridTiles)
	if len(tiles) != len(want) {
		t.Fatalf("the layer %s has %d tiles, want %d", l.IID, len(tiles), len(want))
	}
	for i, w := range want {
		g := tiles[i]
		if [2]int{g.X, g.Y} != w.Px || [2]int{g.SourceX, g.SourceY} != w.Src || g.ID != w.T || g.FlipX != (w.F%2 == 1) || g.FlipY != (w.F >= 2) {
			t.Fatalf("the layer %s has the tile %+v, want %+v", l.IID, g, w)
		}
	}
}

// wantInStep checks that all which LDtk derives agrees with what it is derived from.
func (p plain) wantInStep(t *testing.T) {
	t.Helper()
	for _, l := range p.levels {
		p.wantFieldsInStep(t, l.FieldInstances)
	}
	for _, e := range p.entities {
		for axis := range e.Px {
			if want := (e.Px[axis] - int(math.Floor(e.Pivot[axis]))) / e.layer.GridSize; e.Grid[axis] != want {
				t.Errorf("%s has the __grid %v at %v", e.IID, e.Grid, e.Px)
			}
		}
		if e.WorldX != nil && (*e.WorldX != e.level.WorldX+e.Px[0] || *e.WorldY != e.level.WorldY+e.Px[1]) {
			t.Errorf("%s has the world position %d, %d at %v", e.IID, *e.WorldX, *e.WorldY, e.Px)
		}
		p.wantFieldsInStep(t, e.FieldInstances)
	}
	for _, entry := range p.Toc {
		var iids []plainIIDs
		var data []plainTocItem
		for _, e := range p.entities {
			if e.Identifier == entry.Identifier {
				iids, data = append(iids, e.at), append(data, p.tocItem(e))
			}
		}
		if len(entry.Instances) > 0 && !slices.Equal(entry.Instances, iids) {
			t.Errorf("the toc has the instances %v, want %v", entry.Instances, iids)
		}
		if !slices.EqualFunc(entry.InstancesData, data, func(a, b plainTocItem) bool { return reflect.DeepEqual(a, b) }) {
			t.Errorf("the toc has %v, want %v", entry.InstancesData, data)
		}
	}
}

func (p plain) tocItem(e plainEntity) plainTocItem {
	item := plainTocItem{e.at, e.level.WorldX + e.Px[0], e.level.WorldY + e.Px[1], e.Width, e.Height, map[string]any{}}
	for _, def := range p.Defs.Entities {
		for _, f := range e.FieldInstances {
			if slices.Contains(def.FieldDefs, plainFieldDef{f.DefUID, true}) {
				item.Fields[f.Identifier] = f.Value
			}
		}
	}
	return item
}

func (p plain) wantFieldsInStep(t *testing.T, fields []plainField) {
	t.Helper()
	for _, f := range fields {
		if strings.HasPrefix(f.Type, "Array<") && len(f.RealEditorValues) != len(f.items()) {
			t.Fatalf("%s has %d realEditorValues for %v", f.Identifier, len(f.RealEditorValues), f.Value)
		}
		for i, item := range f.items() {
			if i < len(f.RealEditorValues) && f.RealEditorValues[i] != nil {
				own := f.RealEditorValues[i]
				if id, param := editorForm(f.Type, item); own.ID != id || own.Params[0] != param {
					t.Errorf("%s has %v for the editor, and %v for games", f.Identifier, *own, item)
				}
			}
			if ref, _ := item.(map[string]any); ref["entityIid"] != nil {
				got := plainIIDs{spell(ref["worldIid"]), spell(ref["levelIid"]), spell(ref["layerIid"]), spell(ref["entityIid"])}
				if want := cmp.Or(p.entity(got.EntityIID).at, got); got != want {
					t.Errorf("%s refers to %v, which is at %v", f.Identifier, got, want)
				}
			}
		}
	}
}

func editorForm(typeName string, item any) (id string, param any) {
	switch typeName = strings.TrimSuffix(strings.TrimPrefix(typeName, "Array<"), ">"); typeName {
	case "Int", "Float", "Bool":
		return "V_" + typeName, item
	case "Color":
		return "V_Int", float64(must(strconv.ParseInt(spell(item)[1:], 16, 32)))
	case "Point", "Tile":
		return "V_String", strings.ReplaceAll(spell(item), " ", ",")
	}
	return "V_String", spell(item)
}
