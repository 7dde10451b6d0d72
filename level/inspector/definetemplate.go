package inspector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/templates"
)

type templateKeyRequest struct {
	Template string `json:"template"`
	Property string `json:"property"`
}

type setTemplateRequest struct {
	templateKeyRequest
	Value   *literal `json:"value"`
	Gesture string   `json:"gesture"`
}

func (s *session) setTemplate(r setTemplateRequest) (status, error) { return s.setTemplateAs("", r) }

// setTemplateAs takes the words for its step of undo, or "" for those that name the value.
func (s *session) setTemplateAs(label string, r setTemplateRequest) (status, error) {
	t, key, err := s.templateKey(r.templateKeyRequest)
	if err != nil {
		return status{}, err
	} else if r.Value == nil {
		return status{}, badRequest(`"value" is missing`)
	}
	text := string(*r.Value)
	if err := s.checkTemplateValue(s.classesUsing(t), key.Key, text); err != nil {
		return status{}, err
	}
	if key.Template == t.Name() && key.Text == text {
		return s.status(none{})
	}
	if err := s.share(s.host().Loader().TemplatePaths()); err != nil {
		return status{}, err
	}
	label = cmp.Or(label, fmt.Sprintf("set %s of template %s", key.Key, t.Name()))
	return s.after(s.host().SetTemplateValue(define.TemplateValue{Label: label, Gesture: r.Gesture, Template: t.Name(), Key: key.Key, Text: text}))
}

func (s *session) unsetTemplate(r templateKeyRequest) (status, error) {
	t, key, err := s.templateKey(r)
	if err != nil {
		return status{}, err
	} else if key.Template != t.Name() {
		return status{}, fmt.Errorf("template %s has no value of its own for %s", report.Quote(t.Name()), report.Quote(r.Property))
	}
	change, err := s.editor().RemoveTemplateValue(t.Name(), key.Key)
	return s.rewriteOne(fmt.Sprintf("remove %s from template %s", key.Key, t.Name()), change, err)
}

// templateKey returns a template, and its value for a property under the name that the file uses. One
// that it lacks has only a key.
func (s *session) templateKey(r templateKeyRequest) (*templates.Template, templates.Value, error) {
	t, err := s.editor().Template(r.Template)
	if err = cmp.Or(err, s.editor().TemplatesLocked()); err != nil {
		return nil, templates.Value{}, err
	} else if r.Property == "" {
		return nil, templates.Value{}, errNoProperty
	}
	found := templates.Value{Key: r.Property}
	for v := range t.Values() {
		if v.Key == r.Property {
			return t, v, nil
		}
		isAlias := func(c *classdef.Class) bool {
			p := define.Declared(c, r.Property)
			return p != nil && p == define.Declared(c, v.Key)
		}
		if slices.ContainsFunc(s.level.Classes(), isAlias) {
			found = v
		}
	}
	return t, found, nil
}

// classesUsing returns the classes of the objects that a template reaches.
func (s *session) classesUsing(t *templates.Template) []*classdef.Class {
	classes, used := map[*classdef.Class]bool{}, s.usage()
	for user := range s.extending(t) {
		for class := range used.templates[user] {
			classes[class] = true
		}
	}
	return slices.SortedFunc(maps.Keys(classes), func(a, b *classdef.Class) int { return cmp.Compare(a.Name(), b.Name()) })
}

// checkTemplateValue refuses a value that doesn't fit one of the classes that use it. If none of those
// declares it, then some other class must take it, unless nothing tells a typo from a name.
func (s *session) checkTemplateValue(users []*classdef.Class, key, text string) error {
	if err := define.CheckTemplateValue(key, text); err != nil {
		return err
	}
	if fitting, misfit := fits(users, key, text); misfit != nil || fitting {
		return misfit
	}
	loader := s.host().Loader()
	isOpen := func(c *classdef.Class) bool { return loader.GameClass(c.Name()) == nil }
	switch fitting, misfit := fits(s.level.Classes(), key, text); {
	case fitting, len(loader.GameClasses()) == 0, slices.ContainsFunc(users, isOpen):
		return nil
	case misfit != nil:
		return misfit
	}
	return unknownProperty("the game's classes have", key, s.level.Classes()...)
}

// fits reports whether any of some classes takes a value, and returns the first one's refusal.
func fits(classes []*classdef.Class, key, text string) (fitting bool, misfit error) {
	for _, class := range classes {
		if p := define.Declared(class, key); p == nil {
			continue
		} else if err := p.Check(text); err == nil {
			fitting = true
		} else if misfit == nil {
			misfit = fmt.Errorf("%s.%s: %w", class.Name(), p.Name(), err)
		}
	}
	return fitting, misfit
}
