package tiled

import (
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// attributeKinds has Tiled's type of each attribute that isn't a string.
var attributeKinds = func() map[string]string {
	kinds := map[string]string{}
	for kind, attributes := range map[string]string{
		"bool":  "visible locked infinite repeatx repeaty wrap bold italic underline strikeout kerning",
		"color": "color backgroundcolor tintcolor transparentcolor",
		"file":  "image",
		"int":   "id tilewidth tileheight pixelsize",
		"float": "x y width height rotation opacity offsetx offsety parallaxx parallaxy",
	} {
		for name := range strings.FieldsSeq(attributes) {
			kinds[name] = kind
		}
	}
	return kinds
}()

// imageAttributes gives the attributes of TMX's image their names in JSON.
var imageAttributes = map[string]string{"source": "image", "width": "imagewidth", "height": "imageheight", "trans": "transparentcolor"}

// spellAttribute spells one of Tiled's own values alike from TMX and JSON.
func (r *reader) spellAttribute(v *value, prefix, folder string) {
	a, kind := v.Property, attributeKinds[v.Name]
	r.scalar(&property{kind: kind, text: a.Text, folder: folder}, v)
	if v.doubt != "" {
		r.warn(a.Pos, diag.BadValue, "%s: %s %s", a.Name, report.Quote(a.Text), v.doubt)
	}
	if kind == "bool" && v.Text == "0" {
		v.Text = "false"
	} else if kind == "bool" && v.Text == "1" {
		v.Text = "true"
	}
	v.doubt = ""
	if prefix != "" {
		v.Name = prefix + a.Name
	}
}

// attributes returns the values that a node of some kind states of itself. They are valid
// until the next call.
func (r *reader) attributes(n *node, k *kind, prefix, folder string) []value {
	values := r.room.attributes[:0]
	for _, a := range n.withImage() {
		switch a.Name {
		case "class", "type", "template", "gid":
			continue
		case "x", "y": // JSON writes them for a layer, though it can't be moved that way
			if k.use == "layer" && a.Text == "0" {
				continue
			}
		case "width", "height": // each format has another idea of an infinite layer's size
			if k.use == "layer" && r.infinite {
				continue
			}
		case "compressionlevel":
			if a.Text == "-1" {
				continue
			}
		}
		if a.Text != "" {
			values = append(values, value{Property: a, builtin: true})
			r.spellAttribute(&values[len(values)-1], prefix, folder)
		}
	}
	r.room.attributes = values
	return values
}

// withImage returns a node's attributes, and those of its image and tile offset.
func (n *node) withImage() []level.Property {
	attrs := n.attrs[:len(n.attrs):len(n.attrs)]
	for _, c := range n.children {
		for _, a := range c.attrs {
			if name := imageAttributes[a.Name]; c.tag == "image" && name != "" {
				attrs = append(attrs, level.Property{Name: name, Text: a.Text, Pos: a.Pos})
			} else if c.tag == "tileoffset" {
				attrs = append(attrs, level.Property{Name: c.tag + "." + a.Name, Text: a.Text, Pos: a.Pos})
			}
		}
	}
	return attrs
}

// builtin returns a value that the format supplies by itself.
func builtin(name, text string, pos diag.Position) value {
	return value{Property: level.Property{Name: name, Text: text, Pos: pos}, builtin: true}
}
