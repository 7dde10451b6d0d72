package ldtk

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

func (r *reader) readEntity(in *layer, v value) {
	c := r.classOfEntity(v)
	iid, e, made := v.get("iid"), r.elements.New(), r.made.New()
	e.Class, e.Inherited, e.Pos, e.ID = c.name, c.defaults, v.pos(), iid.text()
	*made = entity{element: e, class: c, layer: in, span: v.Span}
	in.entities = append(in.entities, made)
	in.element.Children = append(in.element.Children, e)

	e.Properties = r.properties[:0]
	if e.ID != "" {
		pos := iid.pos()
		e.Properties = append(e.Properties, level.Property{Name: "name", Text: e.ID, Pos: pos}, level.Property{Name: "iid", Text: e.ID, Pos: pos})
		if first := r.byIID[e.ID]; first != nil {
			iid.warn(diag.Repeated, "the entity at %v has this iid too", first.element.Pos)
		} else {
			r.byIID[e.ID] = made
		}
	} else if r.version >= oldestWritten {
		iid.warn(diag.BadValue, "this entity has no iid, so nothing can refer to it")
	}
	px := v.need("px")
	x, y := px.pair()
	e.Properties = append(e.Properties, px.property("x", x.integerText()), px.property("y", y.integerText()))
	for _, key := range []string{"width", "height"} {
		if size := v.get(key); !size.absent() {
			e.Properties = append(e.Properties, size.property(key, size.integerText()))
		}
	}
	r.readFields(e, c, v, in.room)
	r.properties, e.Properties = e.Properties, r.lists.Clone(e.Properties)
}

// classOfEntity goes by defUid, as LDtk does.
func (r *reader) classOfEntity(v value) *class {
	identifier := v.need("__identifier").text()
	if c := r.entityByUID[v.need("defUid").integer()]; c != nil {
		if c.entity.identifier != identifier {
			v.get("__identifier").warn(diag.BadValue, "by its defUid this entity is a %s, and is read as one", report.Quote(c.entity.identifier))
		}
		return c
	}
	if r.lost[identifier] == nil {
		r.lost[identifier] = classWith(entityClassName(identifier), new(entityDefinition).attributes(v.nothing()))
		if !r.header.absent() {
			v.get("defUid").warn(diag.UnknownClass, "the project has no definition for this %s, so LDtk will drop it", report.Quote(identifier))
		}
	}
	return r.lost[identifier]
}

// readFields gives an entity or a level the values that differ from its class's.
func (r *reader) readFields(e *level.Element, c *class, object value, in *room) {
	for v := range object.get("fieldInstances").objects() {
		f, defined := r.fieldOf(c, v)
		if r.fieldsSeen[f.property] == e {
			v.report(diag.Error, diag.Repeated, "the field %s is given twice", report.Quote(f.identifier))
		}
		r.fieldsSeen[f.property] = e
		exported := v.get("__value")
		items, given := r.readItems(f, v, exported)
		if !given && defined {
			continue
		}
		p := exported.property(f.property, f.text(items))
		if f.itemType == refType && r.readReferences(f, exported, in) {
			r.describeOutside(e, p, exported)
		} else {
			e.Properties = append(e.Properties, p)
		}
	}
}

// fieldOf returns an instance's definition, or else makes one up.
func (r *reader) fieldOf(c *class, v value) (f *field, defined bool) {
	if f := c.byUID[v.need("defUid").integer()]; f != nil {
		return f, true
	}
	f = r.newField(v, v.need("__identifier").text())
	f.property = c.propertyFor(f.identifier)
	if !r.header.absent() && (c.entity != nil || c == r.levelClass) {
		v.get("defUid").warn(diag.UnknownProperty, "the project has no definition for this field %s, so LDtk will drop it", report.Quote(f.identifier))
	}
	return f, false
}

// readItems returns a field instance's items, and whether a designer has given them.
// They are those of __value, unless the file leaves that out, and are valid until the next call.
func (r *reader) readItems(f *field, v, exported value) (items []string, given bool) {
	own, given := editorItems(r.ownItems[:0], f, v.get("realEditorValues"))
	r.ownItems = own
	if !r.expand(v, int64(len(own))*int64(len(f.usual))) {
		return []string{""}, false
	}
	switch items = r.exportedItems[:0]; {
	case !exported.Exists():
		return own, given
	case f.isArray:
		for item := range exported.items() {
			items = append(items, readExported(f, item))
		}
	default:
		items = append(items, readExported(f, exported))
	}
	r.exportedItems = items
	if f.itemType == unknownType || slices.EqualFunc(items, own, f.agree) {
		return items, given
	}
	if !v.get("realEditorValues").absent() {
		exported.warn(diag.BadValue, "%s is %s here, but LDtk will show and save %s, as realEditorValues says",
			diag.Printable(f.identifier), report.Quote(f.text(items)), report.Quote(f.text(own)))
	}
	return items, given || !exported.absent()
}

func readExported(f *field, v value) string {
	item, ok := f.exportedItem(v.Value)
	if !ok && f.itemType == unknownType {
		return v.Spelling()
	}
	if !ok {
		v.fail("%s is no value for a field of type %s", v.spelling(), report.Quote(f.typeName))
	}
	return item
}

// editorItems appends the items as LDtk would show them, and reports whether any is not the default.
func editorItems(items []string, f *field, list value) (_ []string, given bool) {
	for v := range list.items() {
		item, isOwn := f.editorItem(v.Value)
		if !isOwn {
			item = f.usual
		}
		items = append(items, item)
		if !f.isArray {
			return items, isOwn
		}
	}
	if !f.isArray {
		return append(items, f.usual), false
	}
	return items, len(items) > 0
}

// A reference into a level that was not read is two properties with these endings.
const (
	outsideIID   = ".iid"
	outsideLevel = ".level"
)

// describeOutside tells where a reference leads, and leaves the reference itself empty
// so that it doesn't dangle.
func (r *reader) describeOutside(e *level.Element, p level.Property, exported value) {
	levelName := exported.get("levelIid").text()
	if target := r.roomByID[levelName]; target != nil {
		levelName = target.name
	}
	e.Properties = append(e.Properties, exported.property(p.Name+outsideIID, p.Text), exported.property(p.Name+outsideLevel, levelName))
	r.builtin[p.Name+outsideIID], r.builtin[p.Name+outsideLevel] = true, true
}

// outsideOf returns the reference that a property describes, or nil.
func (c *class) outsideOf(name string) *field {
	for _, ending := range []string{outsideIID, outsideLevel} {
		if stem, ok := strings.CutSuffix(name, ending); ok && c.byProperty[stem] != nil && c.byProperty[stem].itemType == refType {
			return c.byProperty[stem]
		}
	}
	return nil
}

// reference is a single one, or an item of an array.
type reference struct {
	iid   string
	field *field
	at    location
	pos   diag.Position
	// mustResolve is false if the target's level is not read, and for a [classdef.Ref],
	// which the level checks itself.
	mustResolve bool
}

// readReferences notes where a field's targets are. It returns true for a single one
// that is in a level that is not read.
func (r *reader) readReferences(f *field, exported value, in *room) (outside bool) {
	targets := []value{exported}
	if f.isArray {
		targets = slices.Collect(exported.items())
	}
	for _, v := range targets {
		iid := v.get("entityIid").text()
		if iid == "" {
			continue
		}
		at := location{v.get("layerIid").text(), v.get("levelIid").text(), v.get("worldIid").text()}
		r.elsewhere[iid] = at
		if in.world.iid == "" { // before 1.3, only references tell the iid of a project's one world
			in.world.iid = at.world
		}
		outside = at.level != in.iid && r.skips(at.level)
		r.references = append(r.references, reference{iid, f, at, v.pos(), f.isArray && !outside})
	}
	return outside && !f.isArray
}

// skips reports whether a level other than the current one is left unread on purpose.
func (r *reader) skips(levelIID string) bool {
	return r.partial && (r.header.absent() || r.roomByID[levelIID] != nil)
}

func (r *reader) checkReferences() {
	if r.overLimit() {
		return
	}
	for _, ref := range r.references {
		switch target := r.byIID[ref.iid]; {
		case target == nil && ref.mustResolve:
			r.problems.Addf(ref.pos, diag.Warning, diag.UnknownObject, "%s refers to %s, which no entity has as its iid",
				diag.Printable(ref.field.identifier), report.Quote(ref.iid))
		case target != nil && (ref.at.layer != target.layer.iid || ref.at.level != target.layer.room.iid):
			r.misplaced[ref.iid] = true
			r.problems.Addf(ref.pos, diag.Warning, diag.BadValue, "%s looks for %s in layer %s of level %s, but it is in layer %s of level %s",
				diag.Printable(ref.field.identifier), report.Quote(ref.iid), report.Quote(ref.at.layer), report.Quote(ref.at.level),
				report.Quote(target.layer.iid), report.Quote(target.layer.room.iid))
		}
	}
}
