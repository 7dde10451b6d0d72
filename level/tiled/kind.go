package tiled

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
)

// kind is a sort of thing that Tiled has.
type kind struct {
	// class is what a thing without a class of Tiled's gets.
	class string
	// use is the thing's name in a class's useAs.
	use string
	// reserved are the attributes that a custom property always collides with.
	reserved []string
	// defaults are what Tiled assumes of the attributes that TMX leaves out.
	defaults level.Inherited
}

// layerType is the property that tells a layer, whatever its class.
const layerType = "layertype"

// newKind takes attributes as NAME, or as NAME=DEFAULT.
func newKind(class, use, attributes string) *kind {
	k := &kind{class: class, use: use, reserved: []string{layerType}, defaults: level.Inherited{Layer: bag.Default, Source: "of Tiled"}}
	for attribute := range strings.FieldsSeq(attributes) {
		name, text, hasDefault := strings.Cut(attribute, "=")
		if k.reserved = append(k.reserved, name); hasDefault {
			k.defaults.Properties = append(k.defaults.Properties, level.Property{Name: name, Text: text})
		}
	}
	return k
}

const ofLayers = " id visible=true opacity=1 offsetx=0 offsety=0 parallaxx=1 parallaxy=1 tintcolor locked"

var (
	mapKind = newKind("level", "map", "version tiledversion orientation renderorder=right-down width height tilewidth tileheight "+
		"infinite=false backgroundcolor nextlayerid nextobjectid tilesets")
	objectKind = newKind("object", "object", "id x=0 y=0 width=0 height=0 rotation=0 visible=true gid")
	layerKinds = map[string]*kind{
		"layer":       newKind("layer", "layer", "layertype=tilelayer"+ofLayers+" width height encoding compression"),
		"objectgroup": newKind("objectgroup", "layer", "layertype=objectgroup"+ofLayers+" draworder=topdown"),
		"imagelayer":  newKind("imagelayer", "layer", "layertype=imagelayer"+ofLayers+" image= repeatx=false repeaty=false"),
		"group":       newKind("group", "layer", "layertype=group"+ofLayers),
	}
	chunkKind   = newKind("chunk", "", "x=0 y=0 width height")
	tilesetKind = newKind("tileset", "tileset", "version tiledversion tilewidth tileheight tilecount columns margin=0 spacing=0")
	tileKind    = newKind("tile", "tile", "id probability=1")
	// bareTileKind is a tile as a cell has it, with no attributes beside its custom properties.
	bareTileKind = newKind("tile", "tile", "")
	frameKind    = newKind("frame", "", "tileid duration")
	// holderKind is the root of a template that is loaded by itself.
	holderKind = newKind("level", "", "")
	// textStyle lends its defaults to objects that are text.
	textStyle = newKind("", "", "text.fontfamily=sans-serif text.pixelsize=16 text.color=#000000 text.wrap=false text.bold=false "+
		"text.italic=false text.underline=false text.strikeout=false text.kerning=true text.halign=left text.valign=top")
)

// occasional are the attributes that collide only on a thing that has them.
var occasional = strings.Fields(`opacity color mode ellipse point capsule polygon polyline text templatefile image imagewidth imageheight
	transparentcolor hexsidelength staggeraxis staggerindex parallaxoriginx parallaxoriginy skewx skewy compressionlevel objectalignment
	tilerendersize fillmode tileoffset`)

const customPrefix = "custom."

// nameOf returns what a custom value is called on a thing of this kind that has
// those further attributes.
func (k *kind) nameOf(v *value, further []string) string {
	root := v.root
	switch first := beforeDot(root); first {
	case "gid", "text", "tilesets", "tileoffset": // these have dotted attributes
		root = first
	}
	_, has := slices.BinarySearch(further, root)
	if folded := names.Fold(root); has || slices.Contains(k.reserved, root) || folded == "name" || folded == "template" || folded == "" {
		return customPrefix + v.Name
	}
	return v.Name
}

func beforeDot(name string) string {
	for i := range len(name) { // names are too short for a search to pay
		if name[i] == '.' {
			return name[:i]
		}
	}
	return name
}

// supplied is true of an attribute that Tiled has, and false of a likely typo.
func supplied(k *kind, name string) bool {
	family := beforeDot(name)
	return slices.Contains(k.reserved, family) || slices.Contains(occasional, family)
}
