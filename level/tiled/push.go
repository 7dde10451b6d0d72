package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

// push returns the text of an object's template with one of the object's values in it.
func (w *writer) push(object *level.Element, value level.Property, template *level.Source) (string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.prepare(); err != nil {
		return "", err
	}
	text, err := w.pushed(object, change{name: value.Name, text: value.Text}, template)
	if err != nil {
		return "", refusal(cmp.Or(object.Pos, w.root.Pos), object, err)
	}
	return text, nil
}

func (w *writer) pushed(object *level.Element, c change, template *level.Source) (string, error) {
	from, err := w.asRead(object)
	if err != nil {
		return "", err
	}
	if err := from.vetPush(c); err != nil {
		return "", fmt.Errorf("%s: %w", diag.Printable(c.name), err)
	}
	templatePath := rebase(".", slashed(strings.TrimSpace(from.node.attr("template"))))
	relocate := func(name string) string {
		if name == "" || rebase("..", name) == name { // it is full, or a URL
			return name
		}
		return w.survey.relative(path.Dir(templatePath), name)
	}
	if from.kindOf(c.name) == "file" {
		c.text = relocate(from.spellPath(c.text))
	}
	s, err := newSurvey(template)
	if err != nil {
		return "", err
	}
	top := s.top.editable()
	into := thingEdit{survey: s, node: top.editableChild("object"), game: from.before.game}
	into.like = func(name string) (property, bool) {
		p, found := from.root(name)
		return from.adopt(p, relocate), found
	}
	if err := into.apply([]change{c}); err != nil {
		return "", err
	}
	w.pushedInto[templatePath] = true
	return s.write(top)
}

// asRead returns an object as the file has it, or as it was spawned.
func (w *writer) asRead(object *level.Element) (t *thingEdit, err error) {
	t = &thingEdit{survey: w.survey}
	if basis := cmp.Or(private.Element(object).Original, w.decoded[object.Pos]); basis != nil {
		t.node = w.survey.nodes[basis.Pos]
	} else if t.node, err = w.survey.blank("object", object); err != nil {
		return nil, err
	}
	t.before, err = t.read(t.node)
	return t, err
}

func (t *thingEdit) vetPush(c change) error {
	own, isOwn := t.rootIn(t.node.custom, c.name)
	declared := t.declaration(t.before.game, c.name)
	isReference := t.kindOf(c.name) == "object" || declared != nil && declared.Kind() == classdef.Ref && declared.In() == ""
	switch {
	case slices.Contains([]string{"id", "x", "y", templateFile}, c.name):
		return errors.New("a Tiled template has none")
	case family(c.name) == "gid":
		return errors.New("a template numbers its tiles for itself; choose the tile in Tiled")
	case isReference && c.text != "" && c.text != "0":
		return errors.New("a template serves every map, and can't refer to an object of one")
	case isOwn && t.pathIn(own, c.name) != "", family(c.name) == "text" && t.node.child("text") != nil:
		return errors.New("it is a part of a value that the object overrides as a whole; set it in the template's own file")
	}
	return nil
}

// kindOf returns Tiled's type of a custom value that the thing has, or "".
func (t *thingEdit) kindOf(name string) string {
	for _, s := range slices.Backward(t.before.sheets) {
		for _, v := range slices.Backward(s.values) {
			if !v.builtin && t.before.kind.nameOf(&v, t.before.further) == name {
				return v.kind
			}
		}
	}
	return ""
}
