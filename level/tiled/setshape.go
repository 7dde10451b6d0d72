package tiled

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// spellShape returns "true" for a shape without points, and "" for none.
func spellShape(name, text string) (string, error) {
	if name != "polygon" && name != "polyline" {
		has, err := classdef.Parse[bool](text)
		if err != nil || !has {
			return "", err
		}
		return "true", nil
	}
	points, err := classdef.Parse[[][2]float64](text)
	isFinite := func(f float64) bool { return !math.IsInf(f, 0) && !math.IsNaN(f) }
	if err != nil || len(points) == 0 || slices.ContainsFunc(points, func(p [2]float64) bool { return !isFinite(p[0]) || !isFinite(p[1]) }) {
		return "", fmt.Errorf("%s is no list of points, such as \"0 0, 8 -4\"", report.Quote(text))
	}
	spelled := make([]string, len(points))
	for i, p := range points {
		spelled[i] = spellFloat(p[0]) + "," + spellFloat(p[1])
	}
	return strings.Join(spelled, " "), nil
}

func spellFloat(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

func (t *thingEdit) changeShape(c change) error {
	spelled := ""
	if !c.unset {
		var err error
		if spelled, err = spellShape(c.name, c.text); err != nil {
			return err
		}
	}
	if spelled == "" {
		return t.removeShape(c)
	}
	if err := t.refuseOtherShape(c.name); err != nil {
		return err
	}
	if shape := t.node.editableChild(c.name); spelled != "true" {
		shape.set("points", spelled)
	}
	return nil
}

func (t *thingEdit) removeShape(c change) error {
	t.node.removeChild(c.name)
	if c.unset {
		return nil
	}
	if _, inherits := inheritedValues(t.before.Element)[c.name]; inherits {
		return fmt.Errorf("in Tiled an object can't take back its template's %s", c.name)
	}
	delete(t.wanted, c.name)
	return nil
}

func (t *thingEdit) refuseOtherShape(name string) error {
	for _, other := range shapes {
		c, changed := t.changed[other]
		goes := changed && (c.unset || sameValue(c.text, "false") && other != "text")
		if other != name && t.node.child(other) != nil && !goes {
			return fmt.Errorf("an object has one shape, and this has %s; unset that", other)
		}
		isInherited := t.node.child(other) == nil && slices.Contains(t.before.further, other) && !changed
		if other != name && isInherited && t.node.child(name) == nil {
			return fmt.Errorf("an object has one shape, and this has its template's %s", other)
		}
	}
	return nil
}

// shapeOfTile returns the shape of an object that is a tile too, or "".
func shapeOfTile(read reading) string {
	i := slices.IndexFunc(read.further, func(name string) bool { return slices.Contains(shapes, name) })
	if i < 0 || read.kind != objectKind || effectiveValues(read.Element)["gid"] == "" {
		return ""
	}
	return read.further[i]
}

// refuseShapedTile refuses an object that has both a tile and a shape, unless the file has it so.
func (t *thingEdit) refuseShapedTile(original, after reading) error {
	shape := shapeOfTile(after)
	isSpawnedSo := t.node.pos == diag.Position{} && t.node.has("gid")
	if shape == "" || shape == shapeOfTile(original) && !isSpawnedSo {
		return nil
	}
	return fmt.Errorf("an object is a tile or a shape, and this would have both gid and %s", shape)
}

// startsText reports whether the edit makes an object a text. The name "text" by itself is
// a common custom property, so that takes a part of the style, such as text.wrap.
func (t *thingEdit) startsText() bool {
	return slices.ContainsFunc(attributeOrder["text"], func(style string) bool { return t.isSet("text." + style) })
}

func (t *thingEdit) changeText(c change) error {
	style, isStyle := strings.CutPrefix(c.name, "text.")
	if isStyle && !slices.Contains(attributeOrder["text"], style) {
		return fmt.Errorf("a text has no such style%s", suggest(style, attributeOrder["text"]...))
	}
	if c.unset && t.node.child("text") == nil {
		return nil
	}
	if err := t.refuseOtherShape("text"); err != nil {
		return err
	}
	text := t.node.editableChild("text")
	if !isStyle {
		text.text = c.text
	} else if err := t.changeIn(text, style, c); err != nil {
		return err
	}
	_, inherits := inheritedValues(t.before.Element)["text"]
	if t.changed["text"].unset && len(text.attrs) == 0 && !t.startsText() && !inherits {
		t.node.removeChild("text")
		t.forget("text")
	}
	return nil
}

// dropInheritedText removes an object's own text if unsetting has left it like its template's.
func (t *thingEdit) dropInheritedText(after reading) error {
	unsets := t.changed["text"].unset || slices.ContainsFunc(attributeOrder["text"], func(style string) bool { return t.changed["text."+style].unset })
	if !unsets || t.node.child("text") == nil || t.isSet("text") || t.startsText() {
		return nil
	}
	without := t.node.editable()
	without.removeChild("text")
	read, err := t.read(without)
	if err != nil {
		return err
	}
	own, inherited := effectiveValues(after.Element), effectiveValues(read.Element)
	for name, text := range own {
		other, has := inherited[name]
		if family(name) == "text" && (!has || !sameValue(text, other)) {
			return nil
		}
	}
	if slices.Contains(read.further, "text") && own["text"] == inherited["text"] {
		t.node.removeChild("text")
	}
	return nil
}
