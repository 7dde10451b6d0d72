package infer

import (
	"maps"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
)

// A format's own names are not the game's. A declaration of one would give its default to
// objects that the format leaves without, and would win over the editor's class.

// suppliedNames returns the properties that an object has from its format: its attributes, and
// the defaults of those that the file leaves out.
func suppliedNames(o level.Object, b game.Builtins) []string {
	if len(b.Properties) == 0 {
		return nil
	}
	var list []string
	for v := range bag.List(o) {
		if b.Properties[v.Name] || v.Layer == bag.Default && v.Property == nil {
			list = append(list, v.Name)
		}
	}
	return list
}

// leaveToFormats forgets the classes that loads know without the game. It keeps a builtin
// one that designers have given properties, unless that would displace a format's class.
func (c *census) leaveToFormats() {
	needed := map[string]bool{}
	for name, k := range c.classes {
		needed[names.Fold(name)] = needed[names.Fold(name)] || k.needed
	}
	maps.DeleteFunc(c.classes, func(name string, k *class) bool {
		if c.brought[names.Fold(name)] != nil {
			return !needed[names.Fold(name)]
		}
		return !k.needed && !k.hasOwnProperties()
	})
}

func (c *class) hasOwnProperties() bool {
	for name := range c.properties {
		if !names.Alike(name, "name") && !names.Alike(name, "template") {
			return true
		}
	}
	return false
}

// keepApart declares a format's name that a load would otherwise take for another
// spelling of a property, as it would Tiled's "rotation" for a game's "Rotation".
func (c *class) keepApart(b *classdef.Builder, property string) {
	if name, has := c.supplied[names.Fold(property)]; has && c.properties[name] == nil {
		b.Add(name, "")
		delete(c.supplied, names.Fold(property))
	}
}

// addBroughtMembers repeats a format's declarations in the class that will displace them,
// and returns their folded names.
func (l *learner) addBroughtMembers(b *classdef.Builder, c *class) map[string]bool {
	brought := l.brought[names.Fold(c.name)]
	if brought == nil {
		return nil
	}
	added := map[string]bool{}
	for p := range brought.Properties() {
		var kind classdef.Option = p.Kind()
		if p.Kind() == classdef.Enum {
			kind = classdef.Choices(p.Choices()...)
		}
		b.Add(p.Name(), p.Default(), kind)
		added[names.Fold(p.Name())] = true
	}
	return added
}
