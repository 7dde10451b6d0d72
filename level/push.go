package level

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/splice"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// push is a value that an edit has put on a tag of a template or prefab.
type push struct {
	tag        int
	name, text string
}

// renderPushes returns a file other than the level's own.
func (f *file) renderPushes() splice.Text {
	var splices []splice.Patch
	scanner := xmlsrc.NewScanner(f.File, nil)
	for i, p := range f.pushes {
		if slices.ContainsFunc(f.pushes[i+1:], func(later push) bool { return later.tag == p.tag && later.name == p.name }) {
			continue
		}
		tag := scanner.TagAt(p.tag)
		if a, ok := xmlsrc.FindAttr(f.Text, tag.Attrs, p.name); !ok || a.Name(f.Text) != p.name {
			splices = append(splices, tag.AddAttr(p.name, p.text))
		} else if a.Value(f.Text) != p.text {
			splices = append(splices, tag.SetValue(a, p.text))
		}
	}
	return splice.Apply(f.Text, splices)
}

// pushTo returns the push that gives a slot a text on some tags: where they have
// the property already, or else on the last.
func (p tagPlace) pushTo(t *store.Table, slot store.Slot, text string) push {
	a, _, ok := p.find(t, slot)
	if !ok {
		return push{p.tags[len(p.tags)-1], t.Name(slot), text}
	}
	i, _ := slices.BinarySearch(p.tags, a.Start)
	return push{p.tags[i-1], a.Name(p.file.Text), text}
}

type pushStep struct {
	file *file
	push push
	// layer is nil for a template.
	layer  *store.Layer
	slot   store.Slot
	before store.Override
}

func (p pushStep) apply(w *news, forward bool) {
	s, o := w.level.scene, p.before
	_ = s.sync() // or a bound field's old value would be taken for the game's doing
	if forward {
		p.file.pushes, o = append(p.file.pushes, p.push), store.Given(p.push.text)
	} else {
		p.file.pushes = p.file.pushes[:len(p.file.pushes)-1]
	}
	if p.layer != nil {
		p.layer.Put(p.slot, o)
	} else {
		s.templates = cmp.Or(s.resolveTemplates(new(report.Collector)), s.templates)
	}
	was := s.refreshShapes()
	for n, before := range w.before {
		if old := was[before.Shape()]; old != nil {
			w.before[n] = before.Over(old)
		}
	}
	for n := range s.root.Walk(0) {
		if old := was[n.Rec.Shape()]; old != nil {
			if w.before[n] == nil {
				w.before[n] = n.Rec.Over(old)
				w.note(n)
			}
			n.Rec.Push(n.Rec.Reshaped(old))
		}
	}
}

// refreshShapes returns, for each shape that its template or layers have changed, what it was.
func (s *scene) refreshShapes() map[*store.Shape]*store.Shape {
	was := map[*store.Shape]*store.Shape{}
	for _, k := range s.byClass {
		k.table.Refresh(was)
	}
	return was
}

// pushable returns the value that would be pushed.
func (e *Edit) pushable(o Object, property string) (n *node, slot store.Slot, text string, err error) {
	if n, err = e.changeable(o, property); err != nil {
		return nil, 0, "", err
	}
	if slot, err = n.Rec.Slot(property); err != nil {
		return nil, 0, "", err
	}
	if slot == store.NameSlot || slot == store.TemplateSlot || n.Rec.Table().Flags(slot)&unsaved != 0 {
		return nil, 0, "", n.Rec.Blame(property, errors.New("it can't be pushed into another file"))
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
func (e *Edit) PushToTemplate(o Object, property string) error {
	n, slot, text, err := e.pushable(o, property)
	if err != nil {
		return err
	}
	shape := n.Rec.Shape()
	if shape.Template == nil {
		return errors.New("the object has no template to push into")
	}
	if e.level.scene.blueprintOf(n).Shape().Template != shape.Template {
		return errors.New("play has changed the object's template; reset first, or make that change an edit")
	}
	place, err := e.level.scene.templateTags(shape.Template.Name())
	if err != nil {
		return err
	}
	p := place.pushTo(shape.Table, slot, text)
	if p.tag == place.tags[0] && p.name == "extends" {
		return errors.New(`give the template a <properties> element first, to hold the key "extends"`)
	}
	e.do(pushStep{file: place.file, push: p})
	if _, shadowed := shape.BaseText(slot); shadowed {
		e.change(n, slot, store.Override{State: store.Masked})
	} else {
		e.change(n, slot, store.Override{})
	}
	return nil
}

// templateTags returns the <template> that defines a name, and its <properties>.
func (s *scene) templateTags(name string) (tagPlace, error) {
	for _, f := range slices.Backward(s.templateFiles) {
		root, err := xmlsrc.Parse(f.File, xmlsrc.DefaultDepth, nil)
		if err != nil {
			return tagPlace{}, err
		}
		for _, e := range slices.Backward(root.Children) {
			if defined, _ := e.Attr("name"); defined != name || !e.Is("template") {
				continue
			}
			place := tagPlace{f, []int{e.Start}}
			for _, child := range e.Children {
				if child.Is(propertiesTag) {
					place.tags = append(place.tags, child.Start)
				}
			}
			_, err := f.encoder()
			return place, err
		}
	}
	return tagPlace{}, fmt.Errorf("template %s is from no file that the level has read", report.Quote(name))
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
		place tagPlace
	)
	for l := n.Rec.Shape().Base; l != nil && (layer == nil || layer.Get(slot).State == store.Absent); l = l.Below {
		if p, ok := l.Place.(tagPlace); ok {
			layer, place = l, p
		}
	}
	switch {
	case layer == nil:
		return errors.New("the object is not from a prefab")
	case layer.Get(slot).State == store.Masked:
		return fmt.Errorf("%v unsets %s; change it in that file", place.start(), report.Quote(property))
	}
	if _, err := place.file.encoder(); err != nil {
		return err
	}
	e.do(pushStep{place.file, place.pushTo(n.Rec.Table(), slot, text), layer, slot, layer.Get(slot)})
	e.change(n, slot, store.Override{})
	return nil
}
