package tiled

import "slices"

// Since Tiled 1.12 an object has an opacity. JSON states it for every object, and TMX
// only where it isn't 1. Many games had a property of that name before.
const opacity = "opacity"

// opaque lends its default to objects that have no other opacity.
var opaque = newKind("", "", opacity+"=1")

// impliesOpacity takes an opacity of 1 out of an object's own values, so that it neither
// overrides a default nor collides with a custom property. It reports whether the object
// is left with no opacity from anywhere, and so needs Tiled's default.
func (r *reader) impliesOpacity(t thing, to subject, sheets []*sheet) bool {
	hasAttribute := func(s *sheet) bool { return slices.Contains(s.attributes, opacity) }
	if t.node.number(opacity) != 1 || slices.ContainsFunc(t.below, hasAttribute) {
		return false
	}
	if r.declaration(to.game, customPrefix+opacity) != nil { // the game counts on the collision
		return false
	}
	t.own.dropAttribute(opacity)
	r.builtin[opacity] = true
	hasCustom := func(s *sheet) bool {
		_, has := s.roots[opacity]
		return has
	}
	return r.declaration(to.game, opacity) == nil && !r.gives(to, opacity) && !slices.ContainsFunc(sheets, hasCustom)
}

func (s *sheet) dropAttribute(name string) {
	s.values = slices.DeleteFunc(s.values, func(v value) bool { return v.builtin && v.Name == name })
	s.attributes = slices.DeleteFunc(s.attributes, func(attribute string) bool { return attribute == name })
}
