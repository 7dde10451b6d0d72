package ldtk

import (
	"slices"

	"github.com/propbag/propbag/internal/datatree"
)

// writeToc brings the project's table of contents up to date. That lists the entities
// of some definitions, so that a game can find them without loading every level.
func (r *revision) writeToc() {
	for _, entry := range itemsOf(r.toc.node()) {
		c, defined := r.entityByName.Exact(entityClassName(textOf(member(entry, "identifier"))))
		if !defined || !r.touches(c) {
			continue
		}
		var entities []*placed
		for _, l := range r.layers {
			entities = append(entities, slices.DeleteFunc(slices.Clone(r.entitiesOf(l)), func(e *placed) bool { return e.class != c })...)
		}
		if r.listsOldToc {
			r.writeTocList(member(entry, "instances"), entities, r.tocIIDs)
		}
		r.writeTocList(member(entry, "instancesData"), entities, r.tocData)
	}
}

// touches reports whether an entity of a class has changed, come, gone or moved.
func (r *revision) touches(c *class) bool {
	for l, list := range r.contents {
		before := slices.DeleteFunc(slices.Clone(l.entities), func(e *entity) bool { return e.class != c })
		now := slices.DeleteFunc(slices.Clone(list), func(e *placed) bool { return e.class != c })
		if !slices.EqualFunc(before, now, func(old *entity, e *placed) bool { return e.old == old && e.written == nil }) {
			return true
		}
	}
	return false
}

func iidOfTocItem(item *node) string {
	if iids := member(item, "iids"); iids != nil {
		item = iids
	}
	return textOf(member(item, "entityIid"))
}

// writeTocList lists the entities in order. The items of levels that were not read stay
// before or after them.
func (r *revision) writeTocList(list *node, entities []*placed, describe func(*placed) *node) {
	if !is(list, datatree.List) {
		return
	}
	p := r.patcherOf(r.toc.file)
	var (
		spans         []datatree.Span
		before, after []string
	)
	loaded := map[string]*node{}
	for _, item := range itemsOf(list) {
		spans = append(spans, item.Span)
		switch iid, text := iidOfTocItem(item), p.text[item.Start:item.End]; {
		case r.byIID[iid] != nil:
			loaded[iid] = item
		case len(loaded) == 0:
			before = append(before, text)
		default:
			after = append(after, text)
		}
	}
	if len(spans) == 0 {
		fresh := newList()
		for _, e := range entities {
			if e.written != nil {
				fresh.Items = append(fresh.Items, datatree.Item{Value: describe(e)})
			}
		}
		p.replace(list, fresh)
		return
	}
	var own []string
	for _, e := range entities {
		switch old := loaded[e.iid]; {
		case old != nil && e.written == nil:
			own = append(own, p.text[old.Start:old.End])
		case old != nil:
			own = append(own, p.revised(old, describe(e)))
		case e.written != nil:
			own = append(own, p.print(describe(e), p.itemIndent(list, spans)))
		}
	}
	p.relist(list, spans, slices.Concat(before, own, after))
}

func (*revision) tocIIDs(e *placed) *node {
	at := e.layer.location()
	return newObject(
		pair{"worldIid", newString(at.world)}, pair{"levelIid", newString(at.level)},
		pair{"layerIid", newString(at.layer)}, pair{"entityIid", newString(e.iid)},
	)
}

func (r *revision) tocData(e *placed) *node {
	w, fields := e.written, newObject()
	for _, f := range e.class.fields {
		if f.inToc {
			fields.Put(f.identifier, r.exported(r.valueOf(&w.subject, f)))
		}
	}
	x, y := w.worldPosition()
	return newObject(
		pair{"iids", r.tocIIDs(e)}, pair{"worldX", x}, pair{"worldY", y},
		pair{"widPx", newInt(w.box[2])}, pair{"heiPx", newInt(w.box[3])}, pair{"fields", fields},
	)
}
