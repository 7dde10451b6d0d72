package tiled

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// classDefaults returns what the project's class gives a thing, or nil.
func (r *reader) classDefaults(t thing) *sheet {
	namesakes, _ := r.types.classes.Get(t.class)
	if len(namesakes) == 0 {
		return nil
	}
	first := namesakes[0]
	if first.name != t.class {
		if !r.lookalikes[t.class] && r.main.Class(t.class) == nil {
			r.lookalikes[t.class] = true
			r.problems.Addf(t.node.pos, diag.Note, diag.Spelling, "class %s gets no defaults from the project's %s, since Tiled tells them apart",
				report.Quote(t.class), report.Quote(first.name))
		}
		return nil
	}
	if !slices.Contains(r.users[t.class], t.kind) {
		r.users[t.class] = append(r.users[t.class], t.kind)
	}
	if c := r.types.classFor(t.class, t.kind.use); c != nil {
		return r.expand(c)
	}
	if first.predatesUseAs && len(first.members) > 0 {
		r.note(first.pos, diag.Unused, `class %s has no "useAs", so as in Tiled it is only for properties, and gives the %s on line %d of %s no defaults`,
			report.Quote(t.class), t.kind.use, t.node.pos.Line, t.node.pos.File)
	}
	return nil
}

func (r *reader) expand(c *class) *sheet {
	if c.defaults == nil {
		c.defaults = &sheet{layer: bag.Default, source: c.name}
		r.flatten(c.defaults, c.members)
	}
	return c.defaults
}

// declaration returns the game's property that a name in a file stands for, or nil.
func (r *reader) declaration(game *classdef.Class, name string) *classdef.Property {
	if game == nil {
		return nil
	}
	if r.declared[game] == nil {
		index := new(names.Index[*classdef.Property])
		for p := range game.Properties() {
			for _, spelling := range append(p.FormerNames(), p.Name()) {
				index.Put(spelling, p)
			}
		}
		r.declared[game] = index
	}
	p, _ := r.declared[game].Get(name)
	return cmp.Or(p, game.Property(name)) // which also knows the parts of lists
}

// compareDefaults warns where designers see another default than the game uses.
func (r *reader) compareDefaults(v value, game *classdef.Class, p *classdef.Property) {
	a, errA := classdef.Parse[float64](v.Text)
	b, errB := classdef.Parse[float64](p.Default())
	exported, _ := colorToTiled(p.Default())
	rounded, _ := colorFromTiled(exported)
	switch {
	case p.Same(v.Text, p.Default()), errA == nil && errB == nil && a == b:
	case v.kind == "" && v.Text == "": // Tiled has no default
	case v.kind == "color" && p.Same(v.Text, rounded):
	case v.kind == "object" && v.Text == "0" && p.Default() == "":
	default:
		r.warn(v.Pos, diag.BadDeclaration, "%s has the default %s in Tiled, but the game's %s wins; export the game's classes again",
			diag.Printable(game.Name()+"."+p.Name()), report.Quote(v.Text), report.Quote(p.Default()))
	}
}

// declare gives a document the project's classes and the format's own names.
func (r *reader) declare(doc *level.Document) {
	doc.BuiltinProperties = slices.Sorted(maps.Keys(r.builtin))
	doc.BuiltinClasses = slices.Sorted(maps.Keys(r.lookalikes))
	for _, k := range append(slices.Collect(maps.Values(layerKinds)), mapKind, objectKind, chunkKind) {
		doc.BuiltinClasses = append(doc.BuiltinClasses, k.class)
	}
	if r.rootTag == "tileset" {
		doc.BuiltinClasses = append(doc.BuiltinClasses, tilesetKind.class, tileKind.class, frameKind.class)
	}
	for _, c := range r.types.ordered {
		users := r.usersOf(c.name)
		if len(users) == 0 || r.main.Class(c.name) != nil || r.halted {
			continue
		}
		// A level has one class of a name.
		if c != cmp.Or(r.types.classFor(c.name, users[0].use), r.types.class(c.name)) {
			continue
		}
		declared, err := classdef.New(nil, c.name, func(b *classdef.Builder) { r.addMembers(b, c, users) })
		if err != nil {
			r.warn(c.pos, diag.BadDeclaration, "%v", err)
			continue
		}
		doc.Classes = append(doc.Classes, declared)
	}
}

// usersOf returns the kinds of thing that have a class in this file, or else the kind
// that would most likely be given it.
func (r *reader) usersOf(name string) []*kind {
	if users := r.users[name]; users != nil {
		return users
	}
	for _, k := range []*kind{objectKind, layerKinds["group"], mapKind} {
		if r.types.classFor(name, k.use) != nil {
			return []*kind{k}
		}
	}
	return nil
}

// addMembers declares the members that all users of a class have under one name.
func (r *reader) addMembers(b *classdef.Builder, c *class, users []*kind) {
	added := map[string]bool{}
	for _, v := range r.expand(c).values {
		name := users[0].nameOf(&v, nil)
		differs := func(k *kind) bool { return r.types.classFor(c.name, k.use) != c || k.nameOf(&v, nil) != name }
		family, _, dotted := strings.Cut(name, ".")
		if v.item || dotted && slices.Contains(occasional, family) || added[name] || slices.ContainsFunc(users, differs) {
			continue
		}
		added[name] = true
		options := []classdef.Option{classdef.At(v.Pos), kindOption(v)}
		// Tiled allows a default that doesn't fit, such as an unset colour.
		if _, err := classdef.New(nil, c.name, func(b *classdef.Builder) { b.Add(name, v.Text, options...) }); err != nil {
			options = options[:1]
		}
		b.Add(name, v.Text, options...)
	}
}

var kindsFromTiled = map[string]classdef.Kind{
	"string": classdef.String, "file": classdef.String, "int": classdef.Int, "object": classdef.Int,
	"float": classdef.Float, "bool": classdef.Bool, "color": classdef.Color, "list": classdef.List,
}

func kindOption(v value) classdef.Option {
	switch {
	case v.enum != nil && !v.enum.flags:
		return classdef.Choices(v.enum.values...)
	case v.enum != nil && v.kind == "string":
		return classdef.List
	}
	return kindsFromTiled[v.kind]
}
