package level

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/templatefile"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// pushStep puts a value into a template's or a prefab's file: a [history.Step].
type pushStep struct {
	loader *load.Loader
	// file is nil while a rewrite has taken the template away.
	file *fileset.File
	// label is the step's [history.Subject.Label].
	label string
	// object gave the value, and may be nil after a reload.
	object *node
	// The value goes into a layer, or else into the template of that name.
	layer    *store.Layer
	template string
	table    *store.Table
	slot     store.Slot

	// push makes the file say what the layer's override says.
	push     fileset.Push
	override store.Override
	// replaced and before are what the file and the layer said when the push was last made.
	replaced fileset.Push
	before   store.Override
	// reversed is true if a reload has read the file with the step done. The push then has
	// the earlier value, and it is undo that makes it.
	reversed bool
}

func (p *pushStep) Do(b *tree.Batch)   { p.turn(b, !p.reversed) }
func (p *pushStep) Undo(b *tree.Batch) { p.turn(b, p.reversed) }

func (p *pushStep) Subject() history.Subject {
	return history.Subject{Verb: history.Sets, Node: p.object, Property: p.table.Name(p.slot), Label: p.label}
}

// turn makes the push, or takes it back.
func (p *pushStep) turn(b *tree.Batch, on bool) {
	if p.file == nil {
		return
	}
	if !on {
		p.file.Unpush()
		p.reshape(b, p.before)
		return
	}
	if p.layer != nil {
		p.before = p.layer.Get(p.slot)
	}
	if p.push.Rewritten != "" {
		p.replaced = fileset.Push{Rewritten: cmp.Or(p.file.Rewritten(), p.file.Text)}
	} else {
		text, found := p.file.PushedText(p.push)
		p.replaced = fileset.Push{Text: text, Deletes: !found}
	}
	p.file.Push(p.push)
	p.reshape(b, p.override)
}

func (p *pushStep) reshape(b *tree.Batch, o store.Override) {
	b.Reshape(p.layer, func() store.FormerShapes {
		if p.layer == nil {
			return p.loader.RefreshTemplates()
		}
		p.layer.Put(p.slot, o)
		return p.layer.Refresh()
	})
}

// pushable returns the value that would be pushed.
func (e *Edit) pushable(o Object, property string) (n *node, slot store.Slot, text string, err error) {
	if n, err = e.changeable(o, property); err != nil {
		return nil, 0, "", err
	}
	if slot, err = n.Rec.Slot(property); err != nil {
		return nil, 0, "", err
	}
	if slot == store.NameSlot || slot == store.TemplateSlot || !n.Rec.Table().Saved(slot) || n.Rec.Table().Name(slot) == store.UID {
		return nil, 0, "", n.Rec.Blame(property, errors.New("it can't be pushed into another file"))
	}
	if n.Rec.HoldsItems(property) {
		return nil, 0, "", n.Rec.Blame(property, errors.New("it holds records; push its parts, one by one"))
	}
	text, _ = n.Rec.Text(slot)
	if err = xmlsrc.Storable(text); err != nil {
		return nil, 0, "", n.Rec.Blame(property, err)
	}
	return n, slot, text, nil
}

// PushToTemplate moves an object's effective value into its template, where it
// reaches every object that has that template. A save then changes that value's
// bytes in the templates file.
//
// A template of the format's own, such as Tiled's, takes the value if the object
// has no other, or inherits the property from the format, which would hide it there.
func (e *Edit) PushToTemplate(o Object, property string) error {
	n, slot, text, err := e.pushable(o, property)
	if err != nil {
		return err
	}
	shape := n.Rec.Shape()
	_, shadowed := shape.BaseText(slot)
	if path := formatTemplate(n); path != "" && (shape.Template == nil || shadowed) {
		if err := e.level.loader.VetPush(n, property, e.level.loader.Files().Get(path)); err != nil {
			return err
		}
		return e.pushToFormatTemplate(n, slot, text, path)
	}
	if shape.Template == nil {
		return errors.New("the object has no template to push into")
	}
	if e.level.tree.Record(n, tree.Blueprint).Shape().Template != shape.Template {
		return errors.New("play has changed the object's template; reset first, or make that change an edit")
	}
	place, err := e.level.loader.TemplatePlace(shape.Template.Name())
	if err == nil {
		err = cmp.Or(pushable(place.File), e.level.loader.VetPush(n, property, place.File))
	}
	if err != nil {
		return err
	}
	p := place.PushOf(shape.Table, slot, text)
	if p.Tag == place.Tags[0] && p.Name == templatefile.ExtendsAttr {
		return errors.New(`give the template a <properties> element first, to hold the key "extends"`)
	}
	if shadowed && !n.Is(store.Inner) { // only an override of a prefab can hide a value
		return n.Rec.Blame(property, errors.New("the object inherits it from its file's format, which would hide the template's"))
	}
	e.do(&pushStep{loader: e.level.loader, file: place.File, object: n, template: shape.Template.Name(), table: shape.Table, slot: slot, push: p})
	if shadowed {
		e.change(n, slot, store.Override{State: store.Masked})
	} else {
		e.change(n, slot, store.Override{})
	}
	return nil
}

// PushToPrefab moves the effective value of an object inside an instance into
// the prefab that gives it that property now, or else the one that has the object.
func (e *Edit) PushToPrefab(o Object, property string) error {
	n, slot, text, err := e.pushable(o, property)
	if err != nil {
		return err
	}
	var (
		layer *store.Layer
		place fileset.Place
	)
	for l := n.Rec.Shape().Base; l != nil && (layer == nil || layer.Get(slot).State == store.Absent); l = l.Below {
		if p, ok := l.Place.(fileset.Place); ok {
			layer, place = l, p
		}
	}
	switch {
	case layer == nil:
		return errors.New("the object is not from a prefab")
	case prefab.IsPassed(n.Rec, slot):
		return n.Rec.Blame(property, errors.New("a parameter sets it, which would hide the prefab's value; change the instance's"))
	case layer.Get(slot).State == store.Masked:
		return fmt.Errorf("%v unsets %s; change it in that file", place.Start(), report.Quote(property))
	}
	if err := cmp.Or(pushable(place.File), e.level.loader.VetPush(n, property, place.File)); err != nil {
		return err
	}
	if prefab.NamesPrefab(n, slot) {
		err := e.level.loader.VetPrefab(n, place.File, text)
		if _, onlyMissing := errors.AsType[load.MissingPrefab](err); err != nil && !onlyMissing {
			return err
		}
	}
	t := n.Rec.Table()
	e.do(&pushStep{file: place.File, object: n, layer: layer, table: t, slot: slot, push: place.PushOf(t, slot, text), override: store.Given(text)})
	e.change(n, slot, store.Override{})
	return nil
}
