package tiled

import (
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// isChoice reports whether a name is one of the two of the custom property that picks a template.
func isChoice(name string) bool {
	return names.Alike(strings.TrimPrefix(name, customPrefix), templateProperty)
}

// changeChoice sets or unsets the custom property that picks one of the game's templates.
func (t *thingEdit) changeChoice(c change) error {
	if c.name != templateProperty && t.isSet(templateProperty) {
		return nil
	}
	i := slices.IndexFunc(t.node.custom, func(p property) bool { return names.Alike(p.name, templateProperty) })
	if c.unset {
		if i >= 0 {
			t.node.custom = withoutProperty(t.node.custom, t.node.custom[i].name)
		}
		return nil
	}
	p := t.choiceProperty()
	if i >= 0 {
		p = t.node.custom[i]
	}
	picks := t.main.Templates().Find(p.text) != nil
	if i >= 0 && c.name == templateProperty && !picks && !t.isMeantAsChoice(p) {
		return fmt.Errorf("its custom property %s holds other data, which would be lost; unset %s first", report.Quote(p.name), customPrefix+p.name)
	}
	p.text = c.text
	if menu := t.types.enums[p.typeName]; menu != nil && (p.kind == "int" || !menu.has[p.text]) {
		spelled, err := menu.store(p.text, p.kind == "int")
		if err != nil {
			return fmt.Errorf("%w; export the game's classes and templates again", err)
		}
		p.text = spelled
	}
	t.node.custom = withProperty(t.node.custom, p)
	return nil
}

// isMeantAsChoice tells an empty or mistyped name of a template from plain data.
func (t *thingEdit) isMeantAsChoice(p property) bool {
	set := t.main.Templates()
	return !p.isCompound() && (strings.TrimSpace(p.text) == "" || isMenuOf(set, t.types.enums[p.typeName]) || diag.Suggest(p.text, set.Names()) != "")
}

// choiceProperty returns a new property to pick a template with: of the type that the thing
// inherits, or else of the project's enum of templates.
func (t *thingEdit) choiceProperty() property {
	if p, found := t.inheritedRoot(customPrefix + templateProperty); found && (p.kind == "string" || t.types.enums[p.typeName] != nil) {
		return p
	}
	p := property{name: templateProperty, kind: "string"}
	if isMenuOf(t.main.Templates(), t.types.enums[templateProperty]) {
		p.typeName = templateProperty
	}
	return p
}
