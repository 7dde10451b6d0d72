package tiled

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

type exportedType struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Type string `json:"type"`

	Color   string           `json:"color,omitzero"`
	UseAs   []string         `json:"useAs,omitzero"`
	Members []exportedMember `json:"members,omitzero"`

	StorageType string   `json:"storageType,omitzero"`
	Values      []string `json:"values,omitzero"`
}

type exportedMember struct {
	Name         string `json:"name"`
	Type         string `json:"type"`
	PropertyType string `json:"propertyType,omitzero"`
	Value        any    `json:"value"`
}

// WriteTypes writes classes as the JSON that Tiled's Custom Types Editor imports,
// each with its inherited properties and the enums that they use.
//
// A kind that Tiled lacks becomes a string, and so does a property whose default
// Tiled's type can't hold. Left out are properties that designers can't set
// (read-only, hidden, transient) and those that Tiled's own attributes fill, such
// as x and width. Two different classes of one name are an error.
func WriteTypes(w io.Writer, classes ...*classdef.Class) error {
	return WriteTypesWithTemplates(w, nil, classes...)
}

// WriteTypesWithTemplates is like [WriteTypes], and also lets designers pick one of the game's
// templates from a menu in Tiled. If the set has any, each class gets a member "template", an
// enum of their names.
func WriteTypesWithTemplates(w io.Writer, set *templates.Set, classes ...*classdef.Class) error {
	x := exporter{types: []exportedType{}, taken: map[string]bool{}, enums: map[*classdef.Class]map[string]string{}}
	seen := map[string]*classdef.Class{}
	for _, c := range classes {
		if other := seen[c.Name()]; other != nil && other != c {
			return fmt.Errorf("two different classes are named %q", c.Name())
		}
		seen[c.Name()], x.taken[c.Name()] = c, true
	}
	if choices := slices.Sorted(set.Names()); len(choices) > 0 {
		const none = ""
		x.templateEnum = x.addEnum(templateProperty, append([]string{none}, choices...))
	}
	for _, c := range classes {
		if seen[c.Name()] != nil {
			delete(seen, c.Name())
			x.class(c)
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "    ")
	return encoder.Encode(x.types)
}

type exporter struct {
	// records has the names of those that have been added.
	records map[string]bool
	types   []exportedType
	taken   map[string]bool
	// enums has each enum's name, by the class and property that brought it in.
	enums map[*classdef.Class]map[string]string
	// templateEnum is the name of the enum of templates, or "".
	templateEnum string
}

func (x *exporter) add(t exportedType) {
	t.ID, x.taken[t.Name] = len(x.types)+1, true
	x.types = append(x.types, t)
}

func (x *exporter) class(c *classdef.Class) {
	k, uses := objectKind, []string{"object", "tile"}
	if c.Name() == mapKind.class {
		k, uses = mapKind, []string{mapKind.use}
	} else if layer := layerKinds[c.Name()]; layer != nil {
		k, uses = layer, []string{layer.use}
	}
	members := []exportedMember{}
	for p := range c.Properties() {
		name, settable := memberName(k, p.Name())
		if !settable || !isOffered(c.Properties(), p) {
			continue
		}
		m := member(p)
		if p.Of() != nil {
			m = x.list(p)
		}
		if m.Name = name; p.Kind() == classdef.Enum {
			m.PropertyType = x.enum(c, p)
		}
		members = append(members, m)
	}
	isChoice := func(m exportedMember) bool { return names.Alike(m.Name, templateProperty) }
	if x.templateEnum != "" && !slices.ContainsFunc(members, isChoice) {
		members = append(members, exportedMember{Name: templateProperty, Type: "string", PropertyType: x.templateEnum, Value: ""})
	}
	x.add(exportedType{Name: c.Name(), Type: "class", Color: "#ffa0a0a4", UseAs: uses, Members: members})
}

// memberName returns the name in Tiled that is read as the game's, and false if
// one of Tiled's attributes is.
func memberName(k *kind, name string) (string, bool) {
	reading := func(name string) string {
		return k.nameOf(&value{Property: level.Property{Name: name}, root: name}, nil)
	}
	if bare := strings.TrimPrefix(name, customPrefix); reading(bare) == name {
		return bare, true
	}
	return name, reading(name) == name
}

// enum returns the name of a property's enum, which derived classes share.
func (x *exporter) enum(c *classdef.Class, p *classdef.Property) string {
	for base := c.Parent(); base != nil; base = base.Parent() {
		if q := base.Property(p.Name()); q == nil || !slices.Equal(q.Choices(), p.Choices()) {
			break
		}
		c = base
	}
	if x.enums[c] == nil {
		x.enums[c] = map[string]string{}
	}
	if x.enums[c][p.Name()] == "" {
		x.enums[c][p.Name()] = x.addEnum(c.Name()+"."+p.Name(), p.Choices())
	}
	return x.enums[c][p.Name()]
}

// addEnum returns the name that the enum gets, which no other type has.
func (x *exporter) addEnum(name string, values []string) string {
	for x.taken[name] {
		name += "_"
	}
	x.add(exportedType{Name: name, Type: "enum", StorageType: "string", Values: values})
	return name
}

func member(p *classdef.Property) exportedMember {
	text := p.Default()
	switch p.Kind() {
	case classdef.Bool:
		if b, err := classdef.Parse[bool](text); err == nil {
			return exportedMember{Type: "bool", Value: b}
		}
	case classdef.Int, classdef.Uint:
		if n, err := classdef.Parse[int32](text); err == nil {
			return exportedMember{Type: "int", Value: n}
		}
	case classdef.Float:
		if f, err := classdef.Parse[float64](text); err == nil && !math.IsInf(f, 0) {
			return exportedMember{Type: "float", Value: f}
		}
	case classdef.Color:
		if color, ok := colorToTiled(text); ok {
			return exportedMember{Type: "color", Value: color}
		}
	case classdef.Ref:
		if text == "" && p.In() == "" { // a catalogue's objects are in no map
			return exportedMember{Type: "object", Value: 0}
		}
	case classdef.Enum:
		text, _ = names.Match(text, slices.Values(p.Choices()))
	default:
	}
	return exportedMember{Type: "string", Value: text}
}

// colorToTiled returns #AARRGGBB, and false for what is no colour or is too bright.
func colorToTiled(text string) (string, bool) {
	c, err := classdef.Parse[classdef.RGBA](text)
	if err != nil || slices.Min(c[:]) < 0 || slices.Max(c[:]) > 1 {
		return "", false
	}
	channel := func(i int) int { return int(math.Round(c[i] * 255)) }
	return fmt.Sprintf("#%02x%02x%02x%02x", channel(3), channel(0), channel(1), channel(2)), true
}
