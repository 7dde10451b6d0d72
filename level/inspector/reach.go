package inspector

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

type reachRequest struct {
	Class    string `json:"class"`
	Template string `json:"template"`
	Property string `json:"property"`
	// Limit, unless it is nil, is the most ids that the answer lists.
	Limit *int `json:"limit"`
}

// reach is the objects that a definition, or one of its values, has an effect on.
type reach struct {
	Count   int   `json:"count"`
	Objects []int `json:"objects"`
	// Hidden counts the definition's other objects, which take the property from elsewhere.
	Hidden int `json:"hidden,omitempty"`
	// Properties has the count for each of the definition's values, if none was asked for.
	Properties map[string]int `json:"properties,omitempty"`
}

// influence is what a class or a template does to objects.
type influence struct {
	names []string
	has   func(o level.Object) bool
	// gives reports whether an object that it has would follow a change of a property.
	gives func(o level.Object, property string) bool
}

func (s *session) reach(r reachRequest) (reach, error) {
	of, err := s.influenceOf(r)
	if err != nil {
		return reach{}, err
	}
	answer := reach{Objects: []int{}, Properties: map[string]int{}}
	for o := range s.level.All() {
		if !of.has(o) {
			continue
		}
		if r.Property != "" && !of.gives(o, r.Property) {
			answer.Hidden++
			continue
		}
		answer.Count++
		if r.Limit == nil || answer.Count <= *r.Limit {
			answer.Objects = append(answer.Objects, s.mirror.idOf(o))
		}
		for _, name := range of.names {
			if r.Property == "" && of.gives(o, name) {
				answer.Properties[name]++
			}
		}
	}
	return answer, nil
}

func (s *session) influenceOf(r reachRequest) (influence, error) {
	if (r.Class == "") == (r.Template == "") {
		return influence{}, badRequest(`give either "class" or "template"`)
	}
	if r.Template != "" {
		t, err := s.editor().Template(r.Template)
		if err != nil {
			return influence{}, err
		}
		return s.templateInfluence(t), nil
	}
	class, err := s.editor().Class(r.Class)
	if err == nil && r.Property != "" {
		_, err = declaredIn(class, r.Property)
	}
	if err != nil {
		return influence{}, err
	}
	return classInfluence(class), nil
}

func classInfluence(class *classdef.Class) influence {
	of := influence{has: func(o level.Object) bool { return o.Properties().Class().Is(class.Name()) }}
	for p := range class.Properties() {
		of.names = append(of.names, p.Name())
	}
	of.gives = func(o level.Object, name string) bool {
		v, err := bag.Lookup(o, name)
		return err == nil && v.Layer == bag.Default && v.Text == define.Declared(class, name).Default()
	}
	return of
}

func (s *session) templateInfluence(t *templates.Template) influence {
	users, replaced := s.extending(t), map[string]bool{"": true} // t's own value would replace those of its ancestors
	for other := range s.level.Templates().All() {
		replaced[other.Name()] = isOrExtends(t, other)
	}
	of := influence{has: func(o level.Object) bool { return users[s.templateOf(o)] }}
	for v := range t.Values() {
		of.names = append(of.names, v.Key)
	}
	of.gives = func(o level.Object, name string) bool {
		v, err := bag.Lookup(o, name)
		if err != nil || v.Layer != bag.Default && v.Layer != bag.Template {
			return false
		}
		return replaced[valueIn(s.templateOf(o), o.Properties().Class(), name).Template]
	}
	return of
}

// valueIn returns the value that a template has for a property of a class, under any of its names.
func valueIn(t *templates.Template, class *classdef.Class, name string) (found templates.Value) {
	p := define.Declared(class, name)
	for v := range t.Values() {
		if v.Key == name || p != nil && class.Property(v.Key) == p {
			found = v
		}
	}
	return found
}

// extending returns a template and those that extend it.
func (s *session) extending(t *templates.Template) map[*templates.Template]bool {
	found := map[*templates.Template]bool{}
	for other := range s.level.Templates().All() {
		if isOrExtends(other, t) {
			found[other] = true
		}
	}
	return found
}

func isOrExtends(t, ancestor *templates.Template) bool {
	seen := map[*templates.Template]bool{}
	var visit func(*templates.Template) bool
	visit = func(t *templates.Template) bool {
		seen[t] = true
		for parent := range t.Parents() {
			if !seen[parent] && visit(parent) {
				return true
			}
		}
		return t == ancestor
	}
	return visit(t)
}

func (s *session) templateOf(o level.Object) *templates.Template {
	if v, _ := bag.Lookup(o, "template"); v.Text != "" {
		return s.level.Templates().Find(v.Text)
	}
	return nil
}
