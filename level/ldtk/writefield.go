package ldtk

import (
	"cmp"
	"math"
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/datatree"
)

// fieldValue is a field with its items, spelled as they are written.
type fieldValue struct {
	*field
	items []string
	// given is false where the items are the default.
	given bool
}

// valueOf returns a field's value. It must be as it was read, or have passed [revision.check].
func (r *revision) valueOf(s *subject, f *field) fieldValue {
	text, given := s.now[f.property]
	v := fieldValue{field: f, items: []string{text}, given: given}
	switch {
	case f.isArray:
		v.items, _ = classdef.Parse[[]string](text)
	case !given:
		v.items[0] = f.usual
	}
	for i, item := range v.items {
		if respelled, err := r.respell(f, item); err == nil {
			v.items[i] = respelled
		} else if !f.isText() {
			v.items[i] = f.usual // what the editor would make of a damaged value
		}
	}
	return v
}

func (f *field) isText() bool {
	return f.itemType == stringType || f.itemType == pathType || f.itemType == enumType || f.itemType == refType
}

// changedFields checks a subject's fields, and returns those that must be written.
func (r *revision) changedFields(s *subject) ([]fieldValue, error) {
	var changes []fieldValue
	for _, f := range s.class.fields {
		if err := r.check(s, f); err != nil {
			return nil, s.blame(f.property, err)
		}
		if s.differs(f.property) || r.followsMove(s, f) {
			changes = append(changes, r.valueOf(s, f))
		}
	}
	return changes, nil
}

// followsMove reports whether a field refers to an entity that is not where references say.
func (r *revision) followsMove(s *subject, f *field) bool {
	hasMoved := func(iid string) bool { return r.byNewIID[iid] != nil || r.misplaced[iid] }
	return r.anyMoved && f.itemType == refType && slices.ContainsFunc(r.valueOf(s, f).items, hasMoved)
}

// writeFields changes an object's field instances, and adds those that it lacks.
func (r *revision) writeFields(p *patcher, object *node, c *class, changes []fieldValue) {
	list := member(object, "fieldInstances")
	byUID, byIdentifier := map[int]*node{}, map[string]*node{}
	for _, instance := range itemsOf(list) {
		uid, _ := classdef.Parse[int](textOf(member(instance, "defUid"))) // the reader has checked it
		byUID[uid] = instance
		if c.byUID[uid] == nil {
			byIdentifier[textOf(member(instance, "__identifier"))] = instance
		}
	}
	var added []*node
	for _, v := range changes {
		switch instance, stray := byUID[v.uid], byIdentifier[v.identifier]; {
		case instance != nil:
			p.put(instance, "__value", r.exported(v))
			p.refresh(instance, "__tile", v.look().tile.node())
			p.put(instance, "realEditorValues", v.editorValues(instance))
		case stray != nil: // of an earlier definition with the same name
			p.replace(stray, r.newFieldInstance(v))
		default:
			added = append(added, r.newFieldInstance(v))
		}
	}
	switch {
	case len(added) == 0:
	case is(list, datatree.List):
		p.extend(list, added)
	default:
		p.put(object, "fieldInstances", newList(added...))
	}
}

func (r *revision) newFieldInstance(v fieldValue) *node {
	return newObject(
		pair{"__identifier", newString(v.identifier)},
		pair{"__type", newString(v.typeName)},
		pair{"__value", r.exported(v)},
		pair{"__tile", v.look().tile.node()},
		pair{"defUid", newInt(v.uid)},
		pair{"realEditorValues", v.editorValues(nil)},
	)
}

// exported returns __value.
func (r *revision) exported(v fieldValue) *node {
	nodes := make([]*node, len(v.items))
	for i, item := range v.items {
		nodes[i] = v.exportedNode(item, r.locate)
	}
	if v.isArray {
		return newList(nodes...)
	}
	return nodes[0]
}

// editorValues returns realEditorValues. An item of an array that the old instance left to
// its default, and that still equals it, goes on following it.
func (v fieldValue) editorValues(old *node) *node {
	if !v.given || !v.isArray && v.isNullItem(v.items[0]) {
		return newList()
	}
	before := itemsOf(member(old, "realEditorValues"))
	nodes := make([]*node, len(v.items))
	for i, item := range v.items {
		nodes[i] = v.editorNode(item)
		if v.isArray && i < len(before) && isNull(before[i]) && item == v.usual {
			nodes[i] = newNull()
		}
	}
	return newList(nodes...)
}

// look returns what a value adds to the way that LDtk draws its object.
func (v fieldValue) look() (drawn look) {
	for i, item := range v.items {
		var own look
		switch {
		case item == "":
		case v.itemType == enumType:
			own = v.enum.looks[item]
		case v.itemType == colorType:
			own.color = item
		case v.itemType == tileType:
			rect, _ := classdef.Parse[[4]int](item) // it has been respelled
			own.tile = tileRect{v.tileset, rect[0], rect[1], rect[2], rect[3]}
		}
		if v.givesTile && i == 0 {
			drawn.tile = own.tile
		}
		if v.givesColor {
			drawn.color = cmp.Or(drawn.color, own.color)
		}
	}
	return drawn
}

// lookOf returns the first tile and the first colour that a subject's fields give it.
func (r *revision) lookOf(s *subject) (drawn look) {
	for _, f := range s.class.fields {
		if f.givesTile || f.givesColor {
			own := r.valueOf(s, f).look()
			drawn = look{cmp.Or(drawn.tile, own.tile), cmp.Or(drawn.color, own.color)}
		}
	}
	return drawn
}

// paler returns a colour as LDtk lightens it for a level's __smartColor.
func paler(color string) string {
	const towardsWhite = 0.45
	rgb, lighter := rgbOf(color), 0
	for shift := 16; shift >= 0; shift -= 8 {
		channel := float64(rgb >> shift & 0xFF)
		lighter |= int(math.Round(channel+(255-channel)*towardsWhite)) << shift
	}
	return hexColor(lighter)
}
