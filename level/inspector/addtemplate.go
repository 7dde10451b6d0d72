package inspector

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

type addTemplateRequest struct {
	Name    string             `json:"name"`
	Extends []string           `json:"extends"`
	Values  map[string]literal `json:"values"`
	// Object gives its values of Properties to the template, and takes that.
	Object     target    `json:"object"`
	Properties *[]string `json:"properties"`
}

func (s *session) addTemplate(r addTemplateRequest) (status, error) {
	template := define.NewTemplate{Name: r.Name, Extends: r.Extends}
	if r.Object != (target{}) {
		return s.templateFromObject(template, r)
	} else if r.Properties != nil {
		return status{}, badRequest(`"properties" needs an "object"`)
	}
	for _, key := range slices.Sorted(maps.Keys(r.Values)) {
		if err := s.checkTemplateValue(nil, key, string(r.Values[key])); err != nil {
			return status{}, err
		}
		template.Values = append(template.Values, source.Value{Name: key, Text: string(r.Values[key])})
	}
	change, err := s.editor().AddTemplate(template)
	return s.rewriteOne("add template "+r.Name, change, err)
}

var errTrial = errors.New("only a trial")

// templateFromObject leaves every value of the object as it is: the template extends its former one.
func (s *session) templateFromObject(template define.NewTemplate, r addTemplateRequest) (status, error) {
	o, err := s.resolve(r.Object)
	if err != nil {
		return status{}, err
	} else if r.Values != nil || r.Extends != nil {
		return status{}, badRequest(`"object" gives the values and the parent; leave out "values" and "extends"`)
	}
	if template.Values, err = s.valuesToShare(o, r.Properties); err != nil {
		return status{}, err
	}
	for v := range s.designed(o) {
		if v.Name == "template" && v.Text != "" {
			template.Extends = []string{v.Text}
		}
	}
	change, err := s.editor().AddTemplate(template)
	if err != nil {
		return status{}, err
	}
	// The file is changed first, and so whatever the object would refuse must be known before.
	trial := func(e *retouch) error { return cmp.Or(e.takeTemplate(o, "", template.Values), errTrial) }
	if _, err := s.edit("", trial); !errors.Is(err, errTrial) {
		return status{}, err
	}
	rewrite := define.Rewrite{Label: "make template " + r.Name + " from " + labelOf(o), Changes: []define.Change{change}, Gesture: rand.Text()}
	return s.rewriteAndEdit(rewrite, func(e *retouch) error { return e.takeTemplate(o, r.Name, template.Values) })
}

// rewriteAndEdit makes one step of a rewrite and an edit that relies on it.
func (s *session) rewriteAndEdit(r define.Rewrite, change func(*retouch) error) (status, error) {
	if _, err := s.rewrite(r); err != nil {
		return status{}, err
	}
	st, err := s.edit(r.Gesture, change)
	if err != nil {
		s.host().Retract()
		return s.after(err)
	}
	return st, nil
}

// takeTemplate gives an object a template, and removes or hides what would stand above some values of that.
func (r *retouch) takeTemplate(o level.Object, name string, values []source.Value) error {
	if err := r.Set(o, "template", name); err != nil {
		return err
	}
	for _, v := range values {
		if err := r.setPlayAside(o, v.Name); err != nil {
			return err
		}
		if err := r.Inherit(o, v.Name); err != nil {
			return err
		}
		if layerOf(o, v.Name) == bag.Prefab && r.session.level.Info(o).InPrefab {
			if err := r.Unset(o, v.Name); err != nil {
				return err
			}
		} else if layerOf(o, v.Name) == bag.Prefab { // the format's own, which nothing can hide
			return fmt.Errorf("the object inherits %s from its file's format, which would hide the template's", report.Quote(v.Name))
		}
	}
	return nil
}

// valuesToShare returns the designer's values of some properties. With nil those are the object's
// own, but for what says which object it is, and where.
func (s *session) valuesToShare(o level.Object, chosen *[]string) ([]source.Value, error) {
	var values []source.Value
	for v := range s.designed(o) {
		if chosen == nil && s.isWorthSharing(v) || chosen != nil && slices.Contains(*chosen, v.Name) {
			values = append(values, source.Value{Name: v.Name, Text: v.Text})
		}
	}
	for _, name := range *cmp.Or(chosen, new([]string)) {
		if !slices.ContainsFunc(values, func(v source.Value) bool { return v.Name == name }) {
			return nil, unknownProperty("the object has", name, o.Properties().Class())
		}
	}
	return values, nil
}

// placing fits the properties that say where an object is, or which prefab.
var placing = regexp.MustCompile(`(?i)^(pos|position|translation|[xyz]|col|column|row|rot|rotation|angle|file)$`)

func canShare(v bag.Value) bool {
	isStored := v.Layer != bag.Temporary && v.Flags&(classdef.ReadOnly|classdef.Transient) == 0
	return isStored && !store.IsIdentity(v.Name) && define.CheckTemplateValue(v.Name, v.Text) == nil
}

func (s *session) isWorthSharing(v bag.Value) bool {
	isSetting := v.Kind != classdef.Ref && !placing.MatchString(v.Name) && !s.host().Loader().IsBuiltin(v.Name)
	return v.Layer == bag.Override && isSetting && canShare(v)
}

type objectRequest struct {
	Object target `json:"object"`
}

type shareableValues struct {
	Values []shareableValue `json:"values"`
}

type shareableValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Suggested is true of those that addTemplate takes unless it is told which.
	Suggested bool `json:"suggested,omitempty"`
}

// shareable lists the designer's values that a template could take from an object.
func (s *session) shareable(r objectRequest) (shareableValues, error) {
	o, err := s.resolve(r.Object)
	if err != nil {
		return shareableValues{}, err
	}
	answer := shareableValues{[]shareableValue{}}
	for v := range s.designed(o) {
		if canShare(v) && v.Flags&classdef.Hidden == 0 {
			answer.Values = append(answer.Values, shareableValue{v.Name, v.Text, s.isWorthSharing(v)})
		}
	}
	return answer, nil
}
