package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

const templateFile = "templatefile"

// sourceAttributes are the properties that say where an object inherits from.
var sourceAttributes = []string{"gid", templateFile}

const settableOfLayers = "name visible locked opacity tintcolor offsetx offsety parallaxx parallaxy mode"

// settable has the attributes that an edit may change. The rest follow from other things,
// such as the cells or an image.
var settable = fieldsByKey(map[string]string{
	"map": "orientation renderorder compressionlevel tilewidth tileheight hexsidelength staggeraxis staggerindex " +
		"parallaxoriginx parallaxoriginy backgroundcolor",
	"layer":       settableOfLayers,
	"group":       settableOfLayers,
	"objectgroup": settableOfLayers + " color draworder",
	"imagelayer":  settableOfLayers + " repeatx repeaty image transparentcolor",
	"object":      "name x y width height rotation visible opacity ellipse point capsule polygon polyline",
	"tileset":     "name backgroundcolor objectalignment tilerendersize fillmode tileoffset.x tileoffset.y",
	"tile":        "probability",
	"frame":       "tileid duration",
})

// required are the attributes for which Tiled has no default.
var required = strings.Fields("orientation tilewidth tileheight tileid duration")

var attributeChoices = fieldsByKey(map[string]string{
	"orientation":     "orthogonal isometric staggered hexagonal oblique",
	"renderorder":     "right-down right-up left-down left-up",
	"staggeraxis":     "x y",
	"staggerindex":    "odd even",
	"draworder":       "topdown index",
	"mode":            "normal add multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion",
	"halign":          "left center right justify",
	"valign":          "top center bottom",
	"objectalignment": "unspecified topleft top topright left center right bottomleft bottom bottomright",
	"tilerendersize":  "tile grid",
	"fillmode":        "stretch preserve-aspect-fit",
})

// attributeType is Tiled's type of an attribute, including those that a reader needn't check.
func attributeType(name string) string {
	switch name {
	case "gid", "tileid", "duration", "hexsidelength", "compressionlevel", objectCounter, layerCounter:
		return "int"
	case "probability", "parallaxoriginx", "parallaxoriginy":
		return "float"
	}
	return cmp.Or(attributeKinds[name], "string")
}

// isAttribute tells Tiled's own values from custom properties. A name that is only an
// attribute on things that have it becomes one if the value fits.
func (t *thingEdit) isAttribute(c change) bool {
	if t.presented(c.name) != c.name {
		return strings.TrimSpace(c.name) != "" && !strings.HasPrefix(c.name, customPrefix)
	}
	if _, isCustom := t.root(c.name); isCustom || c.unset {
		return false
	}
	switch {
	case t.node.tag == "object" && family(c.name) == "text":
		return t.startsText()
	case !slices.Contains(settable[t.node.tag], c.name):
		return false
	case t.node.tag == "object" && c.name == opacity:
		return (t.statesOpacity() || t.node.has(opacity)) && t.declaration(t.before.game, opacity) == nil
	}
	_, err := t.spellAttribute(c.name, c.text)
	return err == nil
}

// presented returns what a custom property of some name is called in the level.
func (t *thingEdit) presented(name string) string {
	return t.before.kind.nameOf(&value{Property: level.Property{Name: name}, root: name}, t.before.further)
}

// setSource changes an object's tile or its template.
func (s *survey) setSource(n *node, c change) error {
	name := c.name
	if name == templateFile {
		name = "template"
	}
	number, isNumber := parseID(c.text)
	switch {
	case c.unset || c.text == "" || name == "gid" && isNumber && number == 0:
		n.remove(name)
	case name == "gid" && !isNumber:
		return fmt.Errorf("gid: %s is no number of a tile", report.Quote(c.text))
	case name == "gid":
		n.set(name, fmt.Sprint(number))
	case s.open(s.main, level.Property{Text: c.text}, "template").Source == nil:
		return fmt.Errorf("%s: the template %s can't be read", templateFile, report.Quote(c.text))
	default:
		n.set(name, s.spellPath(c.text))
	}
	return nil
}

func (t *thingEdit) changeAttribute(c change) error {
	n := t.node
	current, has := effectiveValues(t.before.Element)[c.name]
	switch isSize := c.name == "width" || c.name == "height"; {
	case t.isNew && !c.unset && has && sameValue(current, c.text):
		return nil
	case t.isNew && c.name == "encoding" && c.text == "csv":
		delete(t.wanted, c.name)
		return nil
	case n.tag == "object" && family(c.name) == "text":
		return t.changeText(c)
	case !slices.Contains(settable[n.tag], c.name):
		return t.fixed(c.name)
	case slices.Contains(shapes, c.name):
		return t.changeShape(c)
	case c.unset && slices.Contains(required, c.name):
		return errors.New("it has no default in Tiled, and needs a value")
	case isSize && n.has("template"):
		return t.changeInheritedSize()
	case family(c.name) == "tileoffset":
		return t.changeOffset(c)
	case t.isXML && (c.name == "image" || c.name == "transparentcolor"):
		return t.changeImage(c)
	}
	return t.changeIn(n, c.name, c)
}

// fixed says why an attribute can't be changed.
func (t *thingEdit) fixed(name string) error {
	switch {
	case name == "name":
		return fmt.Errorf("a %s has none in Tiled; a custom property would be %sname", t.before.kind.class, customPrefix)
	case name == "id":
		return errors.New("an id stays as it is, since references rely on it")
	case family(name) == "gid":
		return errors.New("it follows from gid; set that")
	}
	return errors.New("it follows from the rest of the file, and only Tiled changes it")
}

// changeIn changes an attribute of the node or of a part of it.
func (t *thingEdit) changeIn(n *node, name string, c change) error {
	if c.unset {
		t.unsetIn(n, name)
		return nil
	}
	text, err := t.spellAttribute(name, c.text)
	if err != nil {
		return err
	}
	if text == "" && attributeType(name) != "string" {
		t.unsetIn(n, name)
	} else {
		n.set(name, text)
	}
	return nil
}

// unsetIn writes the default where Tiled's JSON always has a value. It takes a layer that
// lacks one for hidden.
func (t *thingEdit) unsetIn(n *node, name string) {
	asTiledWrites := n.tag != "object" || n.has("rotation") && n.has("visible") && !n.has("template")
	for _, stated := range statedInJSON[n.tag] {
		if text, isStated := strings.CutPrefix(stated, name+"="); isStated && asTiledWrites && !t.isXML {
			n.set(name, text)
			return
		}
	}
	n.remove(name)
	if name == opacity && n.tag == "object" && t.statesOpacity() && asTiledWrites && !t.isXML {
		n.set(name, "1")
	}
}

func (t *thingEdit) spellAttribute(name, text string) (string, error) {
	if slices.Contains(shapes, name) {
		return spellShape(name, text)
	}
	name = strings.TrimPrefix(name, "tileoffset.")
	if choices := attributeChoices[name]; choices != nil && !slices.Contains(choices, text) {
		return "", fmt.Errorf("%s is none of %s%s", report.Quote(text), strings.Join(choices, ", "), diag.DidYouMean(text, slices.Values(choices)))
	}
	spelled, err := t.spellScalar(attributeType(name), text)
	switch {
	case err != nil:
		return "", err
	case attributeType(name) == "bool" && t.isXML:
		return map[string]string{"true": "1", "false": "0"}[spelled], nil
	case attributeType(name) == "color" && strings.HasPrefix(spelled, "#ff"): // Tiled leaves out a full alpha here
		return "#" + spelled[len("#ff"):], nil
	case name == "transparentcolor" && spelled != "":
		return "", errors.New("this colour has no alpha in Tiled")
	case (name == "pixelsize" || name == "tilewidth" || name == "tileheight") && (spelled == "0" || spelled[0] == '-'):
		return "", fmt.Errorf("%s is not above 0", report.Quote(text))
	}
	return spelled, checkRange(name, spelled)
}

// checkRange refuses a number that Tiled's editor doesn't allow for an attribute.
func checkRange(name, spelled string) error {
	number, _ := strconv.ParseFloat(spelled, 64)
	switch {
	case name == opacity && (number < 0 || number > 1):
		return fmt.Errorf("%s is not from 0 to 1", report.Quote(spelled))
	case number < 0 && slices.Contains([]string{"width", "height", "probability", "tileid", "duration"}, name):
		return fmt.Errorf("%s is below 0", report.Quote(spelled))
	}
	return nil
}

// changeInheritedSize writes both sides or neither, since Tiled takes the template's size
// unless an object has both.
func (t *thingEdit) changeInheritedSize() error {
	inherited, sides := inheritedValues(t.before.Element), []string{"width", "height"}
	differs := false
	for _, side := range sides {
		if _, known := t.wanted[side]; !known {
			t.wanted[side] = inherited[side]
		}
		differs = differs || t.isSet(side) || !sameValue(t.wanted[side], inherited[side])
	}
	for _, side := range sides {
		if err := t.changeIn(t.node, side, change{text: t.wanted[side], unset: !differs}); err != nil {
			return err
		}
	}
	if differs && (t.node.number("width") <= 0 || t.node.number("height") <= 0) {
		return errors.New("an object with a template has a size of its own only if both width and height are above 0")
	}
	return nil
}

// changeImage changes an image layer's picture, which in TMX is an element.
func (t *thingEdit) changeImage(c change) error {
	image, name := t.node.editableChild("image"), "source"
	if c.name == "transparentcolor" {
		name = "trans"
	}
	text, err := t.spellAttribute(c.name, c.text)
	if err != nil {
		return err
	}
	if text == "" {
		image.remove(name)
	} else {
		image.set(name, strings.TrimPrefix(text, "#"))
	}
	if len(image.attrs)+len(image.children) == 0 {
		t.node.removeChild(image.tag)
	}
	return nil
}

// changeOffset changes how a tileset's tiles are shifted. Tiled writes both numbers or neither.
func (t *thingEdit) changeOffset(c change) error {
	if t.node.child("tileoffset") == nil {
		t.node.children = slices.Insert(t.node.children, 0, &node{tag: "tileoffset"})
	}
	offset := t.node.editableChild("tileoffset")
	text, err := t.spellScalar("int", cmp.Or(c.text, "0"))
	if err != nil {
		return err
	}
	for _, axis := range []string{"x", "y"} {
		offset.set(axis, cmp.Or(offset.attr(axis), "0"))
	}
	offset.set(strings.TrimPrefix(c.name, "tileoffset."), text)
	if c.unset && offset.number("x") == 0 && offset.number("y") == 0 {
		t.node.removeChild(offset.tag)
		t.forget("tileoffset.")
	}
	return nil
}
