package ldtk

import (
	"maps"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

const customPrefix = "custom."

// class is the properties of one sort of object.
type class struct {
	name string
	// pos is an entity's definition.
	pos        diag.Position
	attributes []attribute
	// reserved has the names that a field collides with.
	reserved   []string
	fields     []*field
	byUID      map[int]*field
	byProperty map[string]*field
	// entity is nil for a container's class, and for an entity whose definition is lost.
	entity *entityDefinition
	// defaults are what its objects inherit. With them an export stands by itself.
	defaults []level.Inherited

	// game is the game's class of the same name, or nil. Its spellings are those of an
	// edit, and respelled leads from them back to ours.
	game      *classdef.Class
	respelled map[string]string
}

// entityClassName keeps an entity from passing for a container or a prefab's instance.
func entityClassName(identifier string) string {
	if slices.Contains(containerClassNames, identifier) || prefab.IsInstance(identifier) {
		return customPrefix + identifier
	}
	return identifier
}

// classWith returns a class without fields.
func classWith(name string, attributes []attribute) *class {
	c := &class{name: name, attributes: slices.Clone(attributes), byUID: map[int]*field{}, byProperty: map[string]*field{}}
	for _, a := range attributes {
		c.reserved = append(c.reserved, a.name)
	}
	return c
}

func (r *reader) newClass(name string, attributes []attribute, fieldDefs value) *class {
	c := classWith(name, attributes)
	c.game = r.main.Class(name)
	for v := range fieldDefs.objects() {
		f := r.readFieldDefinition(v)
		f.property = c.propertyFor(f.identifier)
		if c.byUID[f.uid] != nil || c.byProperty[f.property] != nil {
			v.report(diag.Error, diag.Repeated, "the field %s has the identifier or the uid of an earlier one", report.Quote(f.identifier))
			continue
		}
		c.fields = append(c.fields, f)
		c.byUID[f.uid], c.byProperty[f.property] = f, f
		if t := r.tilesets[f.tileset]; f.itemType == tileType && t != nil {
			image := fixed(f.property+".image", classdef.String)
			image.text, image.inherited = t.image, true
			c.attributes = append(c.attributes, image)
		}
	}
	r.resolveDefaults(c)
	r.classes = append(r.classes, c)
	return c
}

// propertyFor returns the name of a field's property.
func (c *class) propertyFor(identifier string) string {
	if folded := names.Fold(identifier); folded == "name" || folded == "template" || folded == "" || slices.Contains(c.reserved, identifier) {
		return customPrefix + identifier
	}
	return identifier
}

// resolveDefaults leaves out those of the properties that the game declares, since its own win.
func (r *reader) resolveDefaults(c *class) {
	declared := declarations(c.game)
	c.respelled = map[string]string{}
	var defaults []level.Property
	for _, a := range c.attributes {
		if p, ok := declared.Get(a.name); ok {
			c.respelled[p.Name()] = a.name
		}
		if a.inherited {
			defaults = append(defaults, level.Property{Name: a.name, Text: a.text})
		}
	}
	for _, f := range c.fields {
		p, ok := declared.Get(f.property)
		if !ok {
			defaults = append(defaults, level.Property{Name: f.property, Text: f.defaultText(), Pos: f.pos})
			continue
		}
		c.respelled[p.Name()] = f.property
		if !f.isArray && !f.usuallyNull && !p.Same(f.usual, p.Default()) && !f.agree(f.usual, p.Default()) {
			r.problems.Addf(f.pos, diag.Warning, diag.BadDeclaration, "%s has the default %s in LDtk, but the game's %s wins",
				diag.Printable(c.game.Name()+"."+p.Name()), report.Quote(f.usual), report.Quote(p.Default()))
		}
	}
	if len(defaults) > 0 {
		c.defaults = []level.Inherited{{Layer: bag.Default, Source: c.name, Properties: defaults}}
	}
}

// declarations indexes a class's properties, by their former names too. The class may be nil.
func declarations(game *classdef.Class) *names.Index[*classdef.Property] {
	index := new(names.Index[*classdef.Property])
	if game == nil {
		return index
	}
	for p := range game.Properties() {
		for _, spelling := range append(p.FormerNames(), p.Name()) {
			index.Put(spelling, p)
		}
	}
	return index
}

// declare gives a document the classes that the game lacks, and the format's own names.
func (r *reader) declare(doc *level.Document) {
	hooks := private.Document(doc)
	hooks.Details, hooks.NameLists = map[string][]string{}, map[string][]string{}
	for _, c := range r.classes {
		for _, a := range c.attributes {
			r.builtin[a.name] = true
		}
		r.declareReferences(c, hooks)
		if c.game != nil {
			continue
		}
		if declared, err := classdef.New(nil, c.name, c.addProperties); err == nil {
			doc.Classes = append(doc.Classes, declared)
		} else {
			r.problems.Addf(r.root.element.Pos, diag.Warning, diag.BadDeclaration, "%v", err)
		}
	}
	doc.BuiltinProperties = slices.Sorted(maps.Keys(r.builtin))
}

// declareReferences tells a document of a class's references, as the game spells them.
func (r *reader) declareReferences(c *class, hooks *private.DocumentHooks) {
	declared, className := declarations(c.game), c.name
	if c.game != nil {
		className = c.game.Name()
	}
	for _, f := range c.fields {
		name := f.property
		if p, ok := declared.Get(name); ok {
			name = p.Name()
		}
		if f.itemType == refType && f.isArray {
			hooks.NameLists[className] = append(hooks.NameLists[className], name)
		} else if f.itemType == refType && r.partial {
			hooks.Details[name] = []string{f.property + outsideIID, f.property + outsideLevel}
		}
	}
}

func (c *class) addProperties(b *classdef.Builder) {
	for _, a := range c.attributes {
		b.Add(a.name, a.text, append([]classdef.Option{classdef.At(c.pos)}, a.options...)...)
	}
	for _, f := range c.fields {
		options := f.kind()
		doc := f.doc
		// No number, colour or vector is empty, so a field that is usually null can't be of those kinds.
		if _, err := classdef.New(nil, c.name, func(b *classdef.Builder) { b.Add(f.property, f.defaultText(), options...) }); err != nil {
			options = nil
			doc = strings.TrimSpace(doc + " (" + f.typeName + ", or empty)")
		}
		b.Add(f.property, f.defaultText(), append(options, classdef.At(f.pos), classdef.Doc(doc))...)
	}
}
