package ldtk

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/level"
)

// box is an entity's position and size, in the order of boxNames.
type box [4]int

var boxNames = [...]string{"x", "y", "width", "height"}

func (d *entityDefinition) usualBox() box { return box{0, 0, d.width, d.height} }

// writtenEntity is what the table of contents repeats of an entity.
type writtenEntity struct {
	subject
	box box
}

// writeLayer brings a layer's list of entities up to date.
func (r *revision) writeLayer(l *layer) error {
	list, changed := r.contents[l]
	if !changed || l.list.absent() {
		return nil
	}
	p := r.patcherOf(l.list.file)
	spans := make([]datatree.Span, len(l.entities))
	for i, e := range l.entities {
		spans[i] = e.span
	}
	loaded := l.list.node()
	indent, texts := p.itemIndent(loaded, spans), make([]string, len(list))
	for i, e := range list {
		text, err := r.entityText(e, p.layout, indent)
		if err != nil {
			return err
		}
		texts[i] = text
	}
	if !slices.EqualFunc(list, l.entities, func(e *placed, old *entity) bool { return e.old == old }) {
		p.relist(loaded, spans, texts)
		return nil
	}
	for i, e := range list {
		if e.written != nil {
			p.patches = append(p.patches, splice.Replace(spans[i].Start, spans[i].End, texts[i]))
		}
	}
	return nil
}

func (e *entity) text() string { return e.layer.list.file.Text[e.span.Start:e.span.End] }

// entityText returns an entity's JSON, for a line that has an indentation.
func (r *revision) entityText(e *placed, style layout, indent string) (string, error) {
	if e.isUntouched() && !r.mayFollowMove(e) {
		return e.old.text(), nil
	}
	w, err := r.checkEntity(e)
	if err != nil {
		return "", err
	}
	changes, err := r.changedFields(&w.subject)
	switch {
	case err != nil:
		return "", err
	case e.isUntouched() && len(changes) == 0:
		return e.old.text(), nil
	}
	e.written = w
	if e.old == nil {
		return style.print(r.newEntity(e), indent), nil
	}
	return r.patchEntity(e, changes, style, indent)
}

// mayFollowMove is a quick test for [revision.followsMove], which most entities fail.
func (r *revision) mayFollowMove(e *placed) bool {
	isReference := func(p level.Property) bool {
		f := e.class.byProperty[e.class.ownName(p.Name)]
		return f != nil && f.itemType == refType || e.class.outsideOf(p.Name) != nil
	}
	return r.anyMoved && slices.ContainsFunc(e.element.Properties, isReference)
}

// checkEntity checks all of an entity but its fields.
func (r *revision) checkEntity(e *placed) (*writtenEntity, error) {
	s := subject{class: e.class, blamed: e.layer.element, now: e.class.valuesOf(e.element), layer: e.layer}
	writable := boxNames[:]
	if e.old != nil {
		s.blamed, s.before, s.arrived = e.element, e.class.valuesOf(e.old.element), e.old.layer != e.layer
	} else {
		s.before = e.class.valuesOf(private.Element(e.element).Original)
		writable = append(writable, "iid")
		if name := s.now["name"]; name == "" || name == e.iid || name == s.now["iid"] {
			writable = append(writable, "name")
		}
	}
	if e.class.entity == nil && !e.isUntouched() {
		return nil, refuse(e.element, "the project has no definition for this entity, so it can only be removed")
	}
	w := &writtenEntity{subject: s}
	if e.class.entity != nil {
		w.box = e.class.entity.usualBox()
	}
	for i, name := range boxNames {
		text, given := s.now[name]
		if !given {
			continue
		}
		n, err := classdef.Parse[int32](text)
		if isSize := i >= 2; err == nil && isSize && n < 1 && s.differs(name) {
			err = errors.New("a size is at least 1")
		}
		if err != nil {
			return nil, s.blame(name, err)
		}
		w.box[i] = int(n)
	}
	return w, s.refuseOthers(writable...)
}

func (r *revision) newEntity(e *placed) *node {
	w, d := e.written, e.class.entity
	tags, fields := newList(), newList()
	for _, tag := range d.tags {
		tags.Items = append(tags.Items, datatree.Item{Value: newString(tag)})
	}
	for _, f := range e.class.fields {
		fields.Items = append(fields.Items, datatree.Item{Value: r.newFieldInstance(r.valueOf(&w.subject, f))})
	}
	drawn := r.lookOf(&w.subject)
	object := newObject(
		pair{"__identifier", newString(d.identifier)},
		pair{"__grid", w.cell()},
		pair{"__pivot", newList(newLiteral(formatNumber(d.pivot[0])), newLiteral(formatNumber(d.pivot[1])))},
		pair{"__tags", tags},
		pair{"__tile", cmp.Or(drawn.tile, d.look.tile).node()},
		pair{"__smartColor", newString(cmp.Or(drawn.color, d.look.color))},
		pair{"iid", newString(e.iid)},
		pair{"width", newInt(w.box[2])},
		pair{"height", newInt(w.box[3])},
		pair{"defUid", newInt(d.uid)},
		pair{"px", newList(newInt(w.box[0]), newInt(w.box[1]))},
		pair{"fieldInstances", fields},
	)
	if r.hasWorldPosition(e.layer) {
		x, y := w.worldPosition()
		object.Put("__worldX", x)
		object.Put("__worldY", y)
	}
	return object
}

func (r *revision) patchEntity(e *placed, changes []fieldValue, style layout, indent string) (string, error) {
	from := r.patcherOf(e.old.layer.list.file)
	p := &patcher{layout: from.layout, text: e.old.text(), firstIndent: from.indentAt(e.old.span.Start)}
	parsed, err := datatree.ParseJSON(p.text, jsonLimits(r.limits))
	if err != nil {
		return "", err
	}
	w, d, object := e.written, e.class.entity, parsed.Root
	if w.arrived || w.differs("x") || w.differs("y") {
		p.put(object, "px", newList(newInt(w.box[0]), newInt(w.box[1])))
		p.refresh(object, "__grid", w.cell())
		r.patchWorldPosition(p, object, w)
	}
	for i, key := range boxNames {
		if isSize := i >= 2; isSize && w.differs(key) {
			p.put(object, key, newInt(w.box[i]))
		}
	}
	r.writeFields(p, object, e.class, changes)
	if slices.ContainsFunc(changes, func(c fieldValue) bool { return c.givesTile }) {
		p.refresh(object, "__tile", cmp.Or(r.lookOf(&w.subject).tile, d.look.tile).node())
	}
	if slices.ContainsFunc(changes, func(c fieldValue) bool { return c.givesColor }) {
		p.refresh(object, "__smartColor", newString(cmp.Or(r.lookOf(&w.subject).color, d.look.color)))
	}
	if !w.arrived || p.newline == "" {
		return p.result(), nil
	}
	return strings.ReplaceAll(p.result(), p.newline+p.firstIndent, style.newline+indent), nil
}

func (r *revision) patchWorldPosition(p *patcher, object *node, w *writtenEntity) {
	x, y := w.worldPosition()
	write := p.refresh
	switch {
	case r.hasWorldPosition(w.layer) && w.arrived:
		write = p.put
	case w.layer.room.world.isLinear() && (w.arrived || isNull(member(object, "__worldX"))):
		x, y = newNull(), newNull()
	}
	write(object, "__worldX", x)
	write(object, "__worldY", y)
}

func (p *project) hasWorldPosition(l *layer) bool {
	return p.version >= firstWithWorldPositions && !l.room.world.isLinear()
}

func (w *writtenEntity) worldPosition() (x, y *node) {
	return newInt(w.layer.room.x + w.box[0]), newInt(w.layer.room.y + w.box[1])
}

// cell returns __grid. An entity whose pivot is on its far edge belongs to the cell before that edge.
func (w *writtenEntity) cell() *node {
	var cell [2]*node
	for axis, pivot := range w.class.entity.pivot {
		at := w.box[axis]
		if pivot == 1 {
			at--
		}
		cell[axis] = newInt(at / max(w.layer.gridSize, 1))
	}
	return newList(cell[:]...)
}
