package main

import "encoding/xml"

// These are what a loader of Tiled or LDtk decodes into. They resolve no class, template or
// reference, and TMX's cells stay text.

type tiledMap struct {
	XMLName      xml.Name        `xml:"map" json:"-"`
	Version      any             `xml:"-"`
	Orientation  string          `xml:"orientation,attr"`
	RenderOrder  string          `xml:"renderorder,attr"`
	Width        int             `xml:"width,attr"`
	Height       int             `xml:"height,attr"`
	TileWidth    int             `xml:"tilewidth,attr"`
	TileHeight   int             `xml:"tileheight,attr"`
	Properties   []tiledProperty `xml:"properties>property"`
	Tilesets     []tiledTileset  `xml:"tileset"`
	Layers       []tiledLayer    `xml:"layer"`
	ObjectGroups []tiledLayer    `xml:"objectgroup" json:"-"`
	Groups       []tiledLayer    `xml:"group" json:"-"`
}

type tiledTileset struct {
	FirstGID  int    `xml:"firstgid,attr"`
	Source    string `xml:"source,attr"`
	Name      string `xml:"name,attr"`
	TileCount int    `xml:"tilecount,attr"`
	Columns   int    `xml:"columns,attr"`
}

type tiledLayer struct {
	ID           int             `xml:"id,attr"`
	Name         string          `xml:"name,attr"`
	Type         string          `xml:"-"`
	Width        int             `xml:"width,attr"`
	Height       int             `xml:"height,attr"`
	Opacity      float64         `xml:"opacity,attr"`
	Visible      bool            `xml:"visible,attr"`
	Properties   []tiledProperty `xml:"properties>property"`
	Objects      []tiledObject   `xml:"object"`
	Layers       []tiledLayer    `xml:"layer"`
	ObjectGroups []tiledLayer    `xml:"objectgroup" json:"-"`
	Data         []uint32        `xml:"-"`
	CSV          string          `xml:"data" json:"-"`
}

type tiledObject struct {
	ID         int             `xml:"id,attr"`
	Name       string          `xml:"name,attr"`
	Type       string          `xml:"type,attr"`
	Template   string          `xml:"template,attr"`
	GID        uint32          `xml:"gid,attr"`
	X          float64         `xml:"x,attr"`
	Y          float64         `xml:"y,attr"`
	Width      float64         `xml:"width,attr"`
	Height     float64         `xml:"height,attr"`
	Rotation   float64         `xml:"rotation,attr"`
	Visible    bool            `xml:"visible,attr"`
	Properties []tiledProperty `xml:"properties>property"`
}

type tiledProperty struct {
	Name  string `xml:"name,attr"`
	Type  string `xml:"type,attr"`
	Value any    `xml:"-"`
	Text  string `xml:"value,attr" json:"-"`
}

type ldtkProject struct {
	JSONVersion, BgColor, WorldLayout string
	Defs                              struct{ Layers, Entities, Tilesets, Enums []ldtkDefinition }
	Levels                            []ldtkLevel
	Worlds                            []struct{ Levels []ldtkLevel }
}

type ldtkDefinition struct {
	Identifier string
	UID        int
	Type       string `json:"__type"`
	RelPath    string
	FieldDefs  []ldtkDefinition
}

type ldtkLevel struct {
	Identifier, IID              string
	WorldX, WorldY, PxWid, PxHei int
	FieldInstances               []ldtkField
	LayerInstances               []ldtkLayer
}

type ldtkLayer struct {
	Identifier                string `json:"__identifier"`
	Type                      string `json:"__type"`
	Columns                   int    `json:"__cWid"`
	Rows                      int    `json:"__cHei"`
	GridSize                  int    `json:"__gridSize"`
	IID                       string
	Visible                   bool
	IntGridCSV                []int
	GridTiles, AutoLayerTiles []ldtkTile
	EntityInstances           []ldtkEntity
}

type ldtkTile struct {
	Px, Src [2]int
	F, T    int
	A       float64
}

type ldtkEntity struct {
	Identifier            string     `json:"__identifier"`
	Pivot                 [2]float64 `json:"__pivot"`
	IID                   string
	Width, Height, DefUID int
	Px                    [2]int
	FieldInstances        []ldtkField
}

type ldtkField struct {
	Identifier string `json:"__identifier"`
	Type       string `json:"__type"`
	Value      any    `json:"__value"`
	DefUID     int
}
