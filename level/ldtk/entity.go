package ldtk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

func (r *reader) readEntity(in *layer, v value) {
	c := r.classOfEntity(v)
	e := &level.Element{Class: c.name, Inherited: c.defaults, Pos: v.pos(), ID: v.get("iid").text()}
	made := &entity{element: e, class: c, layer: in, span: v.node.Span}
	in.entities = append(in.entities, made)
	in.element.Children = append(in.element.Children, e)
	r.entities[e.Pos] = made

	if iid := v.get("iid"); e.ID != "" {
		e.Properties = append(e.Properties, iid.property("name", e.ID), iid.property("iid", e.ID))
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
	e.Properties = append(e.Properties, px.property("x", strconv.Itoa(x)), px.property("y", strconv.Itoa(y)))
	for _, key := range []string{"width", "height"} {
		if size := v.get(key); !size.absent() {
			e.Properties = append(e.Properties, size.property(key, strconv.Itoa(size.integer())))
		}
	}
	r.readFields(e, c, v, in.room)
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
		r.lost[identifier] = classWith(entityClassName(identifier), new(entityDefinition).attributes(v.child(nil)))
		if !r.header.absent() {
			v.get("defUid").warn(diag.UnknownClass, "the project has no definition for this %s, so LDtk will drop it", report.Quote(identifier))
		}
	}
	return r.lost[identifier]
}

// readFields gives an entity or a level the values that differ from its class's.
func (r *reader) readFields(e *level.Element, c *class, object value, in *room) {
	seen := map[string]bool{}
	for v := range object.get("fieldInstances").objects() {
		f, defined := r.fieldOf(c, v)
		if seen[f.property] {
			v.report(diag.Error, diag.Repeated, "the field %s is given twice", report.Quote(f.identifier))
		}
		seen[f.property] = true
		items, given := r.readItems(f, v)
		if !given && defined {
			continue
		}
		p := v.get("__value").property(f.property, f.text(items))
		if f.itemType == refType && r.readReferences(f, v.get("__value"), in) {
			r.describeOutside(e, p, v.get("__value"))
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
// They are those of __value, unless the file leaves that out.
func (r *reader) readItems(f *field, v value) (items []string, given bool) {
	own, given := editorItems(f, v.get("realEditorValues"))
	exported := v.get("__value")
	if !r.expand(v, int64(len(own))*int64(len(f.usual))) {
		return []string{""}, false
	}
	if exported.node == nil {
		return own, given
	}
	nodes := []*node{exported.node}
	if f.isArray {
		exported.expect(datatree.List, "a list")
		nodes = itemsOf(exported.node)
	}
	for _, n := range nodes {
		item, ok := f.exportedItem(n)
		if !ok && f.itemType == unknownType {
			item = v.file.Text[n.Start:n.End]
		} else if !ok {
			v.child(n).fail("%s is no value for a field of type %s", v.child(n).spelling(), report.Quote(f.typeName))
		}
		items = append(items, item)
	}
	if f.itemType == unknownType || slices.EqualFunc(items, own, f.agree) {
		return items, given
	}
	if !v.get("realEditorValues").absent() {
		exported.warn(diag.BadValue, "%s is %s here, but LDtk will show and save %s, as realEditorValues says",
			diag.Printable(f.identifier), report.Quote(f.text(items)), report.Quote(f.text(own)))
	}
	return items, given || !exported.absent()
}

// editorItems returns the items as LDtk would show them, and whether any is not the default.
func editorItems(f *field, list value) (items []string, given bool) {
	for v := range list.items() {
		item, isOwn := f.editorItem(v.node)
		if !isOwn {
			item = f.usual
		}
		items = append(items, item)
		if !f.isArray {
			return items, isOwn
		}
	}
	if !f.isArray {
		return []string{f.usual}, false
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
