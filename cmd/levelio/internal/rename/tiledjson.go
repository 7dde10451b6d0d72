package rename

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

func parseTiledJSON(f *textfile.File) (*datatree.Node, error) {
	parsed, err := datatree.ParseJSON(f.Text, datatree.Limits{Depth: 2 * xmlsrc.DefaultDepth, Unfolded: 1 << 12})
	if fault, placed := errors.AsType[*datatree.Error](err); placed {
		return nil, report.Errorf(f.Position(fault.Offset), fault.Code, "%s", fault.Message)
	} else if err != nil {
		return nil, err
	}
	return parsed.Root, nil
}

// field returns an object's member in any letter case, or an empty value.
func field(object *datatree.Node, key string) *datatree.Node {
	for _, it := range slices.Backward(object.Items) {
		if it.Key != nil && strings.EqualFold(it.Key.Text, key) {
			return it.Value
		}
	}
	return new(datatree.Node)
}

// typesOf returns the types of a project, or of a file that is only a list of them.
func typesOf(root *datatree.Node) []datatree.Item {
	if root.Kind == datatree.List {
		return root.Items
	}
	return field(root, "propertyTypes").Items
}

func noteMemberTypes(f *textfile.File, into map[[2]string]string) {
	root, err := parseTiledJSON(f)
	if err != nil { // it is XML, which states each type, or the edit of it will say what is wrong
		return
	}
	for _, t := range typesOf(root) {
		for _, m := range field(t.Value, "members").Items {
			into[[2]string{field(t.Value, "name").Text, field(m.Value, "name").Text}] = field(m.Value, "propertyType").Text
		}
	}
}

func (o *tiledOutline) readJSON() error {
	root, err := parseTiledJSON(o.file)
	if err != nil {
		return err
	}
	if !o.isProject {
		o.addJSON(root, "")
		return nil
	}
	for _, t := range typesOf(root) {
		o.addType(t.Value)
	}
	o.addProperties(o.newThing(root), field(root, "properties"))
	return nil
}

func (o *tiledOutline) newThing(at *datatree.Node, classes ...*datatree.Node) *level.Element {
	e := &level.Element{Pos: o.file.Position(at.Start)}
	for _, class := range classes {
		e.Class = cmp.Or(e.Class, class.Text)
		if class.Text != "" && class.Text == e.Class {
			o.markJSON(setClass, e.Pos, class)
		}
	}
	o.things = append(o.things, e)
	return e
}

// addJSON adds a value, and all in it, that is under a key or is in a list that is.
func (o *tiledOutline) addJSON(n *datatree.Node, key string) {
	if n.Kind == datatree.Map {
		classes := []*datatree.Node{field(n, "class")}
		if key == "object" || key == "objects" || key == "tiles" {
			classes = append(classes, field(n, "type"))
		}
		e := o.newThing(n, classes...)
		o.addProperties(e, field(n, "properties"))
		o.markOldKinds(e, field(n, "propertytypes"))
	}
	for _, it := range n.Items {
		inner := key
		// Before 1.2, Tiled kept tiles under their ids.
		if it.Key != nil && (key != "tiles" || strings.Trim(it.Key.Text, "0123456789") != "") {
			inner = strings.ToLower(it.Key.Text)
		}
		if !slices.Contains([]string{"properties", "propertytypes", "polygon", "polyline", "data"}, inner) {
			o.addJSON(it.Value, inner)
		}
	}
}

// markOldKinds finds the names again where Tiled kept their types before 1.2.
func (o *tiledOutline) markOldKinds(e *level.Element, kinds *datatree.Node) {
	for _, p := range e.Properties {
		for _, it := range kinds.Items {
			if it.Key != nil && it.Key.Text == p.Name {
				o.markJSON(setName, p.Pos, it.Key)
			}
		}
	}
}

func (o *tiledOutline) addType(t *datatree.Node) {
	name, values := field(t, "name"), field(t, "values")
	if values.Kind != datatree.List {
		e := o.newThing(t, name)
		o.addProperties(e, field(t, "members"))
		o.addProperties(e, field(t, "properties"))
		return
	}
	isMenu := names.Alike(strings.TrimRight(name.Text, "_"), "template")
	for member, typeName := range o.memberTypes {
		isMenu = isMenu || typeName == name.Text && names.Alike(member[1], "template")
	}
	if !isMenu {
		return
	}
	for _, it := range values.Items {
		e := o.newThing(it.Value)
		o.addValue(e, level.Property{Name: "template", Pos: e.Pos}, it.Value)
	}
}

// addProperties adds a list of properties, the items of a list, or the members of a class value.
func (o *tiledOutline) addProperties(e *level.Element, properties *datatree.Node) {
	for _, it := range properties.Items {
		name, value := it.Key, it.Value
		if it.Key == nil {
			name, value = field(it.Value, "name"), field(it.Value, "value")
		}
		p := level.Property{Name: name.Text, Pos: o.file.Position(it.Value.Start)}
		o.markJSON(setName, p.Pos, name)
		o.addValue(e, p, value)
		switch {
		case value.Kind == datatree.List:
			o.addProperties(new(level.Element), value)
		case value.Kind == datatree.Map && it.Key != nil:
			inner := o.newThing(value)
			inner.Class = o.memberTypes[[2]string{e.Class, p.Name}]
			o.unstated = append(o.unstated, inner)
			o.addProperties(inner, value)
		case value.Kind == datatree.Map, it.Key == nil && field(it.Value, "type").Text == "class":
			o.addProperties(o.newThing(it.Value, field(it.Value, "propertytype")), value)
		}
	}
}

func (o *tiledOutline) addValue(e *level.Element, p level.Property, value *datatree.Node) {
	if value.Kind == datatree.Scalar && value.Style != datatree.Bare {
		p.Text = value.Text
		o.markJSON(setText, p.Pos, value)
	}
	e.Properties = append(e.Properties, p)
}

func (o *tiledOutline) markJSON(op operation, pos diag.Position, n *datatree.Node) {
	if n.End == 0 {
		return
	}
	o.mark(op, pos, func(text string) splice.Patch {
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(text) // a string always can be
		return splice.Replace(n.Start, n.End, strings.TrimSpace(quoted.String()))
	})
}
