package inspector

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
)

// rewrite makes changes of whole files as one step of undo.
func (s *session) rewrite(r define.Rewrite) (status, error) {
	if err := s.shareRewritten(define.PathsOf(r.Changes)); err != nil {
		return status{}, err
	}
	s.gesture = gesture{}
	err := s.host().Rewrite(r)
	s.noticeClasses()
	if len(r.Changes) > 1 {
		s.spread()
	}
	return s.after(err)
}

// noticeClasses has the objects read again whose classes have changed, which no listener is told of.
func (s *session) noticeClasses() {
	s.mirror.changes++ // there may be other problems, too
	for _, e := range s.mirror.order {
		if e.row.Class != e.object.Properties().Class().Name() {
			s.mirror.enqueue(e)
		}
	}
}

func (s *session) rewriteOne(label string, change define.Change, err error) (status, error) {
	if err != nil {
		return status{}, err
	} else if change.Before == change.After {
		return s.status(none{})
	}
	return s.rewrite(define.Rewrite{Label: label, Changes: []define.Change{change}})
}

type addClassRequest struct {
	Name    string `json:"name"`
	Extends string `json:"extends"`
	Doc     string `json:"doc"`
}

func (s *session) addClass(r addClassRequest) (status, error) {
	class := define.NewClass{Name: r.Name, Extends: r.Extends, Doc: r.Doc}
	var parent *classdef.Class
	if r.Extends != "" {
		var err error
		if parent, err = s.editor().Class(r.Extends); err != nil {
			return status{}, err
		}
		class.Extends = parent.Name()
	}
	for _, name := range s.propertiesInUse(r.Name) {
		if parent == nil || define.Declared(parent, name) == nil {
			class.Properties = append(class.Properties, []source.Value{{Name: "name", Text: name}})
		}
	}
	change, err := s.editor().AddClass(class)
	return s.rewriteOne("add class "+r.Name, change, err)
}

// propertiesInUse returns those that the objects of an undeclared class have. A declaration
// that lacked them would make each a fault.
func (s *session) propertiesInUse(class string) []string {
	var names []string
	seen := map[string]bool{"template": true}
	for o := range s.level.All() {
		if o.Properties().Class().Name() != class {
			continue
		}
		for v := range s.designed(o) {
			if !seen[v.Name] && !store.IsIdentity(v.Name) && v.Name != "name" && !s.host().Loader().IsBuiltin(v.Name) {
				names = append(names, v.Name)
			}
			seen[v.Name] = true
		}
	}
	return names
}

type classPropertyRequest struct {
	Class string `json:"class"`
	Name  string `json:"name"`
}

// declareRequest leaves as it is what it doesn't give. An empty text removes a setting.
type declareRequest struct {
	classPropertyRequest
	Kind    *literal  `json:"kind"`
	Default *literal  `json:"default"`
	Min     *literal  `json:"min"`
	Max     *literal  `json:"max"`
	Step    *literal  `json:"step"`
	Choices *[]string `json:"choices"`
	Doc     *literal  `json:"doc"`
}

// settings returns the attributes of a class file that the request gives.
func (r declareRequest) settings() ([]source.Value, error) {
	var choices *literal
	if r.Choices != nil {
		text, err := (*classdef.Property)(nil).Encode(*r.Choices)
		if err != nil {
			return nil, err
		}
		choices = new(literal(text))
	}
	var settings []source.Value
	add := func(name string, text *literal) {
		if text != nil {
			settings = append(settings, source.Value{Name: name, Text: string(*text)})
		}
	}
	add("type", r.Kind)
	add("default", r.Default)
	add("min", r.Min)
	add("max", r.Max)
	add("step", r.Step)
	add("choices", choices)
	add("doc", r.Doc)
	return settings, nil
}

func (s *session) addProperty(r declareRequest) (status, error) {
	class, err := s.editor().Class(r.Class)
	if err != nil {
		return status{}, err
	}
	settings, err := r.settings()
	if err = cmp.Or(err, define.CheckNewProperty(class, r.Name)); err != nil {
		return status{}, err
	}
	change, err := s.editor().SetProperty(class, r.Name, settings)
	return s.rewriteOne(fmt.Sprintf("add %s to class %s", r.Name, class.Name()), change, err)
}

func (s *session) setProperty(r declareRequest) (status, error) {
	class, p, err := s.classProperty(r.classPropertyRequest)
	if err != nil {
		return status{}, err
	}
	settings, err := r.settings()
	if err != nil {
		return status{}, err
	} else if len(settings) == 0 {
		return status{}, badRequest(`give something to change, such as "default"`)
	}
	if r.Default != nil && len(settings) == 1 {
		if err := p.Check(string(*r.Default)); err != nil {
			return status{}, fmt.Errorf("%s.%s: %w", class.Name(), p.Name(), err)
		}
	}
	change, err := s.editor().SetProperty(class, p.Name(), settings)
	return s.rewriteOne(fmt.Sprintf("set %s of class %s", p.Name(), class.Name()), change, err)
}

func (s *session) unsetProperty(r classPropertyRequest) (status, error) {
	class, p, err := s.classProperty(r)
	if err != nil {
		return status{}, err
	}
	change, err := s.editor().InheritProperty(class, p.Name())
	return s.rewriteOne(fmt.Sprintf("revert %s of class %s", p.Name(), class.Name()), change, err)
}

func (s *session) classProperty(r classPropertyRequest) (*classdef.Class, *classdef.Property, error) {
	class, err := s.editor().Class(r.Class)
	if err != nil {
		return nil, nil, err
	}
	p, err := declaredIn(class, r.Name)
	return class, p, err
}

func declaredIn(class *classdef.Class, name string) (*classdef.Property, error) {
	if p := define.Declared(class, name); p != nil {
		return p, nil
	}
	return nil, unknownProperty("class "+report.Quote(class.Name())+" has", name, class)
}

// unknownProperty words an [bag.ErrUnknown], with a suggestion from some classes.
func unknownProperty(subject, name string, classes ...*classdef.Class) error {
	var known []string
	for _, class := range classes {
		for p := range class.Properties() {
			known = append(known, p.Name())
		}
	}
	f := classify(bag.ErrUnknown)
	f.error = fmt.Errorf("%s no property %s%s", subject, report.Quote(name), diag.DidYouMean(name, slices.Values(known)))
	return f
}
