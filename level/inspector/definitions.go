package inspector

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/templates"
)

func (s *session) host() define.Host { return define.HostOf(s.level.Root()) }

func (s *session) editor() define.Editor {
	editor := define.Editor{Host: s.host()}
	if s.game != nil {
		editor.Folder = s.game.tool.Folder
	}
	return editor
}

// definitions is the level's classes and templates.
type definitions struct {
	Classes   []classDefinition    `json:"classes"`
	Templates []templateDefinition `json:"templates"`
	// NoRename is why nothing can be renamed here.
	NoRename string `json:"noRename,omitempty"`
}

type classDefinition struct {
	Name    string        `json:"name"`
	Extends string        `json:"extends,omitempty"`
	Origin  define.Origin `json:"origin"`
	File    string        `json:"file,omitempty"`
	// Locked is why the class can't be changed.
	Locked string `json:"locked,omitempty"`
	// Objects counts those of this very class.
	Objects    int           `json:"objects"`
	Properties []declaration `json:"properties"`
}

// declaration is a property as one class has it.
type declaration struct {
	Name    string `json:"name"`
	Kind    string `json:"kind,omitempty"`
	Default string `json:"default"`
	// From is the most basic class that declares the property. Changed is true if this class differs from its parent in it.
	From    string   `json:"from"`
	Changed bool     `json:"changed,omitempty"`
	Doc     string   `json:"doc,omitempty"`
	Flags   []string `json:"flags,omitempty"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Step    float64  `json:"step,omitempty"`
	Choices []string `json:"choices,omitempty"`
	// Record names that of a list or a map of records.
	Record string `json:"record,omitempty"`
}

type templateDefinition struct {
	Name    string   `json:"name"`
	Extends []string `json:"extends,omitempty"`
	File    string   `json:"file,omitempty"`
	Locked  string   `json:"locked,omitempty"`
	// Objects counts those that name this very template, and Classes has their classes.
	Objects int             `json:"objects"`
	Classes []string        `json:"classes,omitempty"`
	Values  []templateValue `json:"values"`
}

type templateValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// From is the template that gives the value.
	From string `json:"from"`
}

// usage counts the level's objects by class, and those of each template by class.
type usage struct {
	classes   map[*classdef.Class]int
	templates map[*templates.Template]map[*classdef.Class]int
}

func (s *session) usage() usage {
	u := usage{map[*classdef.Class]int{}, map[*templates.Template]map[*classdef.Class]int{}}
	for o := range s.level.All() {
		class := o.Properties().Class()
		u.classes[class]++
		if t := s.templateOf(o); t != nil {
			if u.templates[t] == nil {
				u.templates[t] = map[*classdef.Class]int{}
			}
			u.templates[t][class]++
		}
	}
	return u
}

func (s *session) definitions(none) (definitions, error) {
	editor, used := s.editor(), s.usage()
	answer := definitions{[]classDefinition{}, []templateDefinition{}, messageOf(s.refuseRename())}
	for _, class := range s.definedClasses(used) {
		origin, locked := editor.OriginOf(class)
		d := classDefinition{Name: class.Name(), Origin: origin, File: class.Pos().File, Locked: messageOf(locked), Objects: used.classes[class], Properties: []declaration{}}
		if class.Parent() != nil {
			d.Extends = class.Parent().Name()
		}
		for p := range class.Properties() {
			d.Properties = append(d.Properties, declarationOf(class, p))
		}
		answer.Classes = append(answer.Classes, d)
	}
	for t := range s.level.Templates().All() {
		d := templateDefinition{Name: t.Name(), File: t.Pos().File, Locked: messageOf(editor.TemplatesLocked()), Values: []templateValue{}}
		for parent := range t.Parents() {
			d.Extends = append(d.Extends, parent.Name())
		}
		for class, count := range used.templates[t] {
			d.Objects += count
			d.Classes = append(d.Classes, class.Name())
		}
		slices.Sort(d.Classes)
		for v := range t.Values() {
			d.Values = append(d.Values, templateValue{v.Key, v.Text, v.Template})
		}
		answer.Templates = append(answer.Templates, d)
	}
	return answer, nil
}

// definedClasses returns the declared classes, and those that only objects have, by name.
func (s *session) definedClasses(used usage) []*classdef.Class {
	classes := s.level.Classes()
	for class := range maps.Keys(used.classes) {
		isStructure := prefab.IsInstance(class.Name()) || class.Name() == "group" || class == s.level.Root().Properties().Class()
		if !isStructure && !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	slices.SortFunc(classes, func(a, b *classdef.Class) int { return cmp.Compare(a.Name(), b.Name()) })
	return classes
}

func declarationOf(class *classdef.Class, p *classdef.Property) declaration {
	low, high := p.Range()
	d := declaration{
		Name: p.Name(), Kind: p.Kind().String(), Default: p.Default(), Doc: p.Doc(), Flags: strings.Fields(p.Flags().String()),
		Min: finite(low), Max: finite(high), Step: p.Step(), Choices: p.Choices(),
	}
	for c := class; c != nil && c.Property(p.Name()) != nil; c = c.Parent() {
		d.From = c.Name()
	}
	d.Changed = d.From != class.Name() && class.Parent().Property(p.Name()) != p
	if p.Of() != nil {
		d.Record = p.Of().Name()
	}
	return d
}
