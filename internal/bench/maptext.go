package main

import (
	"fmt"
	"strconv"
	"strings"
)

// mapPlan is what a generated map holds. It is laid out as Tiled or LDtk would save it.
type mapPlan struct {
	// objects have five custom properties each.
	objects int
	// side is the number of columns and rows of its layers of cells, of which it has two or none.
	side int
}

var mapClasses = []string{"Crate", "Door", "Lamp", "Enemy"}

// customValue is a custom property, with its type in Tiled and in LDtk.
type customValue struct{ name, tiled, ldtk, text string }

func customValues(object int) []customValue {
	return []customValue{
		{"health", "int", "Int", strconv.Itoa(1 + object%100)},
		{"label", "string", "String", fmt.Sprintf("thing %d", object)},
		{"locked_in", "bool", "Bool", strconv.FormatBool(object%3 == 0)},
		{"speed", "float", "Float", fmt.Sprintf("%d.25", object%9)},
		{"team", "string", "String", []string{"red", "blue"}[object%2]},
	}
}

func (v customValue) json() string {
	if v.tiled == "string" {
		return strconv.Quote(v.text)
	}
	return v.text
}

func placeOf(object int) (x, y int) { return object % 500 * 16, object / 500 * 16 }

func cellAt(index int) int { return 1 + index*7%240 }

// joined returns so many texts with a separator between them.
func joined(count int, separator string, text func(i int) string) string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = text(i)
	}
	return strings.Join(texts, separator)
}

func (p mapPlan) cellLayers() int { return min(p.side, 2) }

func (p mapPlan) cells(comma, lineEnd string) string {
	return joined(p.side, lineEnd, func(row int) string {
		return joined(p.side, comma, func(column int) string { return strconv.Itoa(cellAt(row*p.side + column)) })
	})
}

func (p mapPlan) tmx() string {
	layers := joined(p.cellLayers(), "", func(i int) string {
		return fmt.Sprintf(" <layer id=\"%d\" name=\"cells%[1]d\" width=\"%d\" height=\"%[2]d\">\n  <data encoding=\"csv\">\n%s\n</data>\n </layer>\n",
			2+i, p.side, p.cells(",", ",\n"))
	})
	objects := joined(p.objects, "", func(i int) string {
		x, y := placeOf(i)
		values := customValues(i)
		properties := joined(len(values), "", func(j int) string {
			v := values[j]
			return strings.Replace(fmt.Sprintf("    <property name=%q type=%q value=%q/>\n", v.name, v.tiled, v.text), ` type="string"`, "", 1)
		})
		return fmt.Sprintf("  <object id=\"%d\" name=\"thing%[1]d\" type=%q x=\"%d\" y=\"%d\" width=\"16\" height=\"16\">\n   <properties>\n%s   </properties>\n  </object>\n",
			i+1, mapClasses[i%len(mapClasses)], x, y, properties)
	})
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" tiledversion="1.11.2" orientation="orthogonal" renderorder="right-down" width="%d" height="%[1]d" tilewidth="16" tileheight="16" infinite="0" nextlayerid="4" nextobjectid="%d">
 <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="256" columns="16">
  <image source="tiles.png" width="256" height="256"/>
 </tileset>
%s <objectgroup id="1" name="things">
%s </objectgroup>
</map>
`, p.side, p.objects+1, layers, objects)
}

func (p mapPlan) tmj() string {
	layers := joined(p.cellLayers(), "", func(i int) string {
		return fmt.Sprintf(`
        {
         "data":[%s],
         "height":%d, "id":%d, "name":"cells%[3]d", "opacity":1, "type":"tilelayer", "visible":true, "width":%[2]d, "x":0, "y":0
        },`, p.cells(", ", ",\n            "), p.side, 2+i)
	})
	objects := joined(p.objects, ", ", func(i int) string {
		x, y := placeOf(i)
		values := customValues(i)
		properties := joined(len(values), ", ", func(j int) string {
			return fmt.Sprintf(`
                        {
                         "name":%q,
                         "type":%q,
                         "value":%s
                        }`, values[j].name, values[j].tiled, values[j].json())
		})
		return fmt.Sprintf(`
                {
                 "height":16,
                 "id":%d,
                 "name":"thing%[1]d",
                 "properties":[%s],
                 "rotation":0,
                 "type":%q,
                 "visible":true,
                 "width":16,
                 "x":%d,
                 "y":%d
                }`, i+1, properties, mapClasses[i%len(mapClasses)], x, y)
	})
	return fmt.Sprintf(`{ "compressionlevel":-1, "height":%d, "infinite":false,
 "layers":[%s
        {
         "draworder":"topdown", "id":1, "name":"things",
         "objects":[%s],
         "opacity":1, "type":"objectgroup", "visible":true, "x":0, "y":0
        }],
 "nextlayerid":4, "nextobjectid":%d, "orientation":"orthogonal", "renderorder":"right-down", "tiledversion":"1.11.2", "tileheight":16,
 "tilesets":[{"columns":16, "firstgid":1, "image":"tiles.png", "imageheight":256, "imagewidth":256, "name":"tiles", "tilecount":256, "tileheight":16, "tilewidth":16}],
 "tilewidth":16, "type":"map", "version":"1.10", "width":%[1]d
}
`, p.side, layers, objects, p.objects+1)
}

// ldtk has an IntGrid layer and a layer of tiles for its two layers of cells.
func (p mapPlan) ldtk() string {
	classes := joined(len(mapClasses), ",\n", func(i int) string {
		values := customValues(0)
		fields := joined(len(values), ", ", func(j int) string {
			return fmt.Sprintf(`{"identifier": %q, "__type": %q, "uid": %d, "canBeNull": true}`, values[j].name, values[j].ldtk, 100+10*i+j)
		})
		return fmt.Sprintf(`{"identifier": %q, "uid": %d, "width": 16, "height": 16, "color": "#BE4A2F", "fieldDefs": [%s]}`, mapClasses[i], 10+i, fields)
	})
	layers := p.ldtkLayer("Entities", "", "", joined(p.objects, ",", ldtkEntityText))
	if p.side > 0 {
		tiles := joined(p.side*p.side, ",", func(i int) string {
			return fmt.Sprintf("\n\t\t\t\t\t\t"+`{ "px": [%d,%d], "src": [%d,%d], "f": 0, "t": %d, "d": [%d], "a": 1 }`,
				i%p.side*16, i/p.side*16, cellAt(i)%16*16, cellAt(i)/16*16, cellAt(i), i)
		})
		layers += "," + p.ldtkLayer("IntGrid", p.cells(",", ",\n\t\t\t\t\t\t"), "", "") + "," + p.ldtkLayer("Tiles", "", tiles, "")
	}
	return fmt.Sprintf(`{
	"jsonVersion": "1.5.3", "iid": "project", "dummyWorldIid": "world", "worldLayout": "Free", "bgColor": "#40465B",
	"defs": {"layers": [], "entities": [%s], "tilesets": [], "enums": [], "levelFields": []},
	"levels": [{
			"identifier": "Level_0", "iid": "level", "uid": 0, "worldX": 0, "worldY": 0, "pxWid": 8000, "pxHei": 8000, "fieldInstances": [],
			"layerInstances": [%s]
	}],
	"worlds": []
}
`, classes, layers)
}

func (p mapPlan) ldtkLayer(kind, grid, tiles, entities string) string {
	return fmt.Sprintf(`
				{
					"__identifier": %q, "__type": %[1]q, "__cWid": %d, "__cHei": %[2]d, "__gridSize": 16, "iid": %[1]q, "layerDefUid": 1, "visible": true,
					"intGridCsv": [%[3]s],
					"autoLayerTiles": [],
					"gridTiles": [%s],
					"entityInstances": [%s]
				}`, kind, p.side, grid, tiles, entities)
}

func ldtkEntityText(i int) string {
	x, y := placeOf(i)
	class, values := i%len(mapClasses), customValues(i)
	fields := joined(len(values), ",", func(j int) string {
		v := values[j]
		return fmt.Sprintf("\n\t\t\t\t\t\t\t\t"+
			`{ "__identifier": %q, "__type": %q, "__value": %s, "__tile": null, "defUid": %d, "realEditorValues": [{ "id": "V_%[2]s", "params": [%[3]s] }] }`,
			v.name, v.ldtk, v.json(), 100+10*class+j)
	})
	return fmt.Sprintf(`
						{
							"__identifier": %q,
							"__grid": [%d,%d],
							"__pivot": [0,0],
							"__tags": [],
							"__tile": null,
							"__smartColor": "#BE4A2F",
							"iid": "%08x-66b0-11ec-9cd7-c721746049b9",
							"width": 16,
							"height": 16,
							"defUid": %d,
							"px": [%d,%d],
							"fieldInstances": [%s
							],
							"__worldX": %[6]d,
							"__worldY": %[7]d
						}`, mapClasses[class], x/16, y/16, i, 10+class, x, y, fields)
}
