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
	"github.com/propbag/propbag/level"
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

func (s *session) setTemplate(r setTemplateRequest) (status, error) {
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
	label := fmt.Sprintf("set %s of template %s", key.Key, t.Name())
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

var placing = regexp.MustCompile(`(?i)^(pos|position|translation|[xyz]|col|column|row|rot|rotation|angle|file|formerNames)$`)

func (s *session) isWorthSharing(v bag.Value) bool {
	isOwn := v.Layer == bag.Override && v.Flags&(classdef.ReadOnly|classdef.Transient) == 0
	isSetting := v.Kind != classdef.Ref && !placing.MatchString(v.Name) && !s.host().Loader().IsBuiltin(v.Name)
	return isOwn && isSetting && define.CheckTemplateValue(v.Name, v.Text) == nil
}
