package inspector

import (
	"regexp"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/describe"
	"github.com/propbag/propbag/level"
)

// property is a value with all that a control needs.
type property struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Layer string `json:"layer,omitempty"`
	Kind  string `json:"kind,omitempty"`
	// Control is the kind whose control suits: the declared one, or a guess.
	Control string `json:"control"`
	// Class is the most basic class that declares the property.
	Class    string   `json:"class,omitempty"`
	Doc      string   `json:"doc,omitempty"`
	Flags    []string `json:"flags,omitempty"`
	ReadOnly bool     `json:"readOnly,omitempty"`
	Min      *float64 `json:"min,omitempty"`
	Max      *float64 `json:"max,omitempty"`
	Step     float64  `json:"step,omitempty"`
	Choices  []string `json:"choices,omitempty"`
	// Problem says why the value doesn't fit its declaration.
	Problem string `json:"problem,omitempty"`

	// Played is true if play has set the value. Designed is then the blueprint's text, if it has one.
	Played   bool    `json:"played,omitempty"`
	Designed *string `json:"designed,omitempty"`

	Shade   []float64 `json:"shade,omitempty"`
	Parts   []string  `json:"parts,omitempty"`
	Numbers []float64 `json:"numbers,omitempty"`
	Checked bool      `json:"checked,omitempty"`
	Target  int       `json:"target,omitempty"`
	// Items is set for the length of a list of records, and for the keys of a map.
	Items *items `json:"items,omitempty"`
	// Mixed is true if the objects that were asked for differ in it.
	Mixed bool `json:"mixed,omitempty"`
}

// describeValue returns all that a value tells by itself.
func describeValue(v bag.Value) property {
	p := property{
		Name: v.Name, Value: v.Text, Layer: v.Layer.String(), Kind: v.Kind.String(),
		Flags: strings.Fields(v.Flags.String()), ReadOnly: v.Flags&classdef.ReadOnly != 0,
	}
	if d := v.Property; d != nil {
		low, high := d.Range()
		p.Doc, p.Min, p.Max, p.Step, p.Choices = d.Doc(), finite(low), finite(high), d.Step(), d.Choices()
		if err := d.Check(v.Text); err != nil {
			p.Problem = err.Error()
		}
	}
	f := fieldOf(v)
	kind := controlFor(&f)
	switch p.Control = kind.String(); kind {
	case classdef.Bool:
		_ = v.Property.Decode(v.Text, &p.Checked) // Problem has the error
	case classdef.Color:
		if color, ok := f.color(); ok {
			p.Numbers, p.Shade = color[:], f.shade()
		}
	case classdef.Duration:
		p.Numbers = numbersIn(v.Text)
	case classdef.Ref:
		if inCatalogue(v) { // its objects are not in the tree, and can't be picked there
			p.Control = classdef.Enum.String()
		}
	case classdef.String:
	default:
		p.Numbers = f.numbers()
		p.Parts, _ = f.parts()
	}
	return p
}

func inCatalogue(v bag.Value) bool { return v.Property != nil && v.Property.In() != "" }

// menus has the names in each catalogue, for the length of one request.
type menus struct {
	level *level.Level
	names map[string][]string
}

// offer gives a reference into a catalogue its choices.
func (m *menus) offer(p *property, v bag.Value) {
	if !inCatalogue(v) {
		return
	}
	if m.names == nil {
		m.names = map[string][]string{}
	}
	if m.names[v.Property.In()] == nil {
		m.names[v.Property.In()] = append([]string{""}, describe.Referable(m.level, v.Property)...)
	}
	p.Choices = m.names[v.Property.In()]
}

// describer describes the values of one object.
type describer struct {
	session  *session
	object   level.Object
	designed map[string]bag.Value
	// menus is nil where a catalogue's names are not wanted.
	menus *menus
}

func (s *session) describer(o level.Object, m *menus) describer {
	d := describer{s, o, map[string]bag.Value{}, m}
	for v := range s.designed(o) {
		d.designed[v.Name] = v
	}
	return d
}

func (d describer) describe(v bag.Value) property {
	p, class := describeValue(v), d.object.Properties().Class()
	if v.Property != nil {
		p.Items = itemsAt(class, v)
		for c := class; c != nil && c.Property(v.Name) != nil; c = c.Parent() {
			p.Class = c.Name()
		}
	}
	switch designed, has := d.designed[v.Name]; {
	case v.Layer == bag.Temporary:
	case !has:
		p.Played = v.Layer == bag.Override
	case designed.Text != v.Text || designed.Layer != v.Layer:
		p.Played, p.Designed = true, &designed.Text
	}
	if v.Kind != classdef.Ref {
		return p
	}
	found, err := level.ReadRef(d.object, v.Name)
	if err != nil {
		p.Problem = err.Error()
	}
	if !inCatalogue(v) {
		p.Target = d.session.mirror.idOf(found)
	} else if d.menus != nil {
		d.menus.offer(&p, v)
	}
	return p
}

func finite(x float64) *float64 {
	if infinite(x) {
		return nil
	}
	return &x
}

var (
	truthWord = regexp.MustCompile(`(?i)^\s*(true|false|yes|no|on|off)\s*$`)
	colorName = regexp.MustCompile(`(?i)colou?r|tint$`)
)

// controlFor returns the declared kind, and guesses one for an untyped property.
func controlFor(f *field) classdef.Kind {
	if f.kind != classdef.Untyped {
		return f.kind
	}
	count := len(f.numbers())
	_, isColor := f.color()
	switch {
	case f.name == "name" || f.name == "template" || strings.ContainsAny(f.text, "\r\n"):
		return classdef.String
	case truthWord.MatchString(f.text):
		return classdef.Bool
	case isColor && (strings.HasPrefix(f.text, "#") || colorName.MatchString(f.name) && count != 1 && count != 2):
		return classdef.Color
	}
	return [...]classdef.Kind{classdef.String, classdef.Float, classdef.Vec2, classdef.Vec3, classdef.Vec4}[count]
}

// merge makes p stand for another object's value too.
func (p *property) merge(v, designed bag.Value) {
	p.Played = p.Played || v.Layer != bag.Temporary && (v.Text != designed.Text || v.Layer != designed.Layer)
	p.Designed = nil
	p.ReadOnly = p.ReadOnly || v.Flags&classdef.ReadOnly != 0
	if p.Layer != v.Layer.String() {
		p.Layer = "mixed"
	}
	if v.Kind.String() != p.Kind {
		p.Control = classdef.String.String()
	}
	if v.Text == p.Value {
		return
	}
	p.Mixed, p.Target = true, 0
	f := fieldOf(v)
	numbers := f.numbers()
	for i := range p.Parts {
		if i >= len(numbers) || numbers[i] != p.Numbers[i] {
			p.Parts[i] = ""
		}
	}
}
