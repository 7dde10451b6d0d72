package tiled

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

// templateProperty is the custom property that picks one of the game's templates. Those
// have nothing to do with Tiled's own, which an attribute of the same name refers to.
const templateProperty = "template"

// templateChoice is what a sheet's custom property "template" says.
type templateChoice struct {
	// template is nil if the value is empty or plain data.
	template *templates.Template
	// given is the level's property "template". It is a list so that objects can share it.
	given []level.Property
}

// choiceOf returns a sheet's choice, or nil if it has no such property.
func (r *reader) choiceOf(s *sheet) *templateChoice {
	for i := range slices.Backward(s.values) {
		v := &s.values[i]
		if v.builtin || v.Name != v.root || !names.Alike(v.Name, templateProperty) {
			continue
		}
		choice := &templateChoice{given: []level.Property{{Name: templateProperty, Pos: v.Pos}}}
		if v.kind == "string" || v.kind == "" || v.enum != nil {
			choice.template = r.findTemplate(*v)
		}
		if choice.template != nil {
			choice.given[0].Text = v.Text
		}
		return choice
	}
	return nil
}

// findTemplate returns the game's template that a value names, or nil. A value that is
// meant as a template's name needs no declaration.
func (r *reader) findTemplate(v value) *templates.Template {
	set := r.main.Templates()
	found := set.Find(v.Text)
	if found != nil || strings.TrimSpace(v.Text) == "" {
		r.builtin[customPrefix+v.Name] = true
		return found
	}
	hint, known := r.templateHints[v.Text]
	if !known && len(r.templateHints) < mostTemplateHints {
		hint = diag.DidYouMean(v.Text, set.Names())
		r.templateHints[v.Text] = hint
	}
	if hint != "" || isMenuOf(set, v.enum) {
		r.builtin[customPrefix+v.Name] = true
		r.note(v.Pos, diag.UnknownTemplate, "unknown template %s%s", report.Quote(v.Text), hint)
	}
	return nil
}

// mostTemplateHints bounds the searches for a likely name, each of which reads all names.
const mostTemplateHints = 1000

// isMenuOf reports whether an enum looks like the one that [WriteTypesWithTemplates] wrote
// for these templates, perhaps before some were removed.
func isMenuOf(set *templates.Set, e *enum) bool {
	const mostTried = 8
	if e == nil || len(e.values) == 0 || e.values[0] != "" {
		return false
	}
	return slices.ContainsFunc(e.values[:min(len(e.values), mostTried)], func(name string) bool { return set.Find(name) != nil })
}

// pickedTemplate returns the template that the highest choice names, or nil.
func pickedTemplate(sheets []*sheet) *templates.Template {
	for _, s := range slices.Backward(sheets) {
		if s.choice != nil {
			return s.choice.template
		}
	}
	return nil
}

// gives reports whether a subject's template has a value that its class takes.
func (r *reader) gives(to subject, name string) bool {
	if to.template == nil || to.game != nil && r.declaration(to.game, name) == nil {
		return false
	}
	if r.templateKeys[to.template] == nil {
		keys := map[string]bool{}
		for v := range to.template.Values() {
			keys[v.Key] = true
		}
		r.templateKeys[to.template] = keys
	}
	return r.templateKeys[to.template][name]
}

// addChoices gives an element the property "template" in each layer that picks one, or
// that takes back the choice of a lower layer.
func addChoices(e *level.Element, own *sheet, sheets []*sheet) {
	picked := false
	for _, s := range sheets {
		if s.choice == nil || s.choice.template == nil && !picked {
			continue
		}
		picked = s.choice.template != nil
		if s == own {
			own.add(value{Property: s.choice.given[0], builtin: true})
		} else {
			e.Inherited = append(e.Inherited, level.Inherited{Layer: s.layer, Source: s.source, Properties: s.choice.given})
		}
	}
}
