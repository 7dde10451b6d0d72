package ldtk

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// placed is an entity where the edited tree has it.
type placed struct {
	element *level.Element
	class   *class
	layer   *layer
	iid     string
	// old is nil for a new entity.
	old *entity
	// written is nil unless the entity's text has changed or moved.
	written *writtenEntity
}

func (p *placed) isUntouched() bool {
	return p.old != nil && p.old.element == p.element && p.old.layer == p.layer
}

// entitiesOf returns a layer's entities as the edited tree has them.
func (r *revision) entitiesOf(l *layer) []*placed {
	list, changed := r.contents[l]
	if !changed {
		for _, e := range l.entities {
			list = append(list, &placed{element: e.element, class: e.class, layer: l, iid: e.element.ID, old: e})
		}
	}
	return list
}

// placeEntities works out which entity each of a layer's children is.
func (r *revision) placeEntities(l *layer, children []*level.Element) error {
	list := make([]*placed, len(children))
	for i, e := range children {
		p, err := r.place(l, e)
		if err != nil {
			return err
		}
		list[i] = p
	}
	r.contents[l] = list
	return nil
}

func (r *revision) place(l *layer, e *level.Element) (*placed, error) {
	old := r.entityAt(e.Pos)
	switch {
	case len(e.Children) > 0 && old != nil:
		return nil, refuse(e, "an entity of LDtk has no children")
	case old != nil && old.layer == l:
		return &placed{element: e, class: old.class, layer: l, iid: e.ID, old: old}, nil
	}
	c, err := r.classOfAdded(e, l)
	if err != nil {
		return nil, err
	}
	p := &placed{element: e, class: c, layer: l, iid: e.ID, old: old}
	if old == nil {
		p.iid = r.iidOfNew(e)
	} else if r.partial {
		return nil, refuse(e, "other levels may refer to this entity by its layer, so it can move to another only with the whole project loaded")
	}
	r.anyMoved = r.anyMoved || old != nil
	r.byNewIID[p.iid] = p
	return p, nil
}

// classOfAdded returns the class of an element that comes into a layer, which may be nil.
func (p *project) classOfAdded(e *level.Element, l *layer) (*class, error) {
	c, defined := p.entityByName.Get(e.Class)
	switch {
	case l == nil || !l.holdsEntities || slices.Contains(containerClassNames, e.Class):
		blamed := p.root.element
		if l != nil {
			blamed = l.element
		}
		return nil, refuse(blamed, "%s", onlyEntities)
	case len(e.Children) > 0:
		return nil, refuse(l.element, "an entity of LDtk has no children")
	case !defined:
		var known []string
		for _, other := range p.entityByUID {
			known = append(known, other.name)
		}
		slices.Sort(known)
		return nil, refuse(l.element, "the project defines no entity %s%s", report.Quote(e.Class), diag.DidYouMean(e.Class, slices.Values(known)))
	}
	return c, nil
}

// iidOfNew returns the iid that an edit has given an entity. One that play has spawned
// gets an iid from its nonce, so that every save writes the same.
func (r *revision) iidOfNew(e *level.Element) string {
	iid := ownText(e, "iid")
	for attempt := 0; iid == "" || r.byIID[iid] != nil || r.byNewIID[iid] != nil; attempt++ {
		digest := sha256.Sum256(fmt.Appendf(nil, "%s %d", private.Element(e).Nonce, attempt))
		iid = formatIID([16]byte(digest[:]))
	}
	return iid
}

func ownText(e *level.Element, name string) string {
	if i := slices.IndexFunc(e.Properties, func(p level.Property) bool { return p.Name == name }); i >= 0 {
		return e.Properties[i].Text
	}
	return ""
}

// formatIID spells a random UUID.
func formatIID(b [16]byte) string {
	b[6] = b[6]&0x0f | 0x40
	b[8] = b[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// complete gives a new entity an iid, and the attributes that it will have when it is read back.
func (p *project) complete(added, parent *level.Element) error {
	if p.readOnly != "" {
		return refuse(p.root.element, "%s", p.readOnly)
	}
	var in *layer
	if i := slices.IndexFunc(p.layers, func(l *layer) bool { return l.element == parent }); i >= 0 {
		in = p.layers[i]
	}
	c, err := p.classOfAdded(added, in)
	if err != nil {
		return err
	}
	if isCopy := private.Element(added).Original != nil || len(added.Inherited) > 0; !isCopy {
		if ownText(added, "name") != "" {
			return refuse(parent, "%v", errNamed)
		}
		added.Inherited = c.defaults
	}
	var random [16]byte
	_, _ = rand.Read(random[:]) // it never fails
	iid := formatIID(random)

	given := c.valuesOf(added)
	properties := []level.Property{{Name: "name", Text: iid}, {Name: "iid", Text: iid}}
	for i, usual := range c.entity.usualBox() {
		if _, has := given[boxNames[i]]; !has {
			properties = append(properties, level.Property{Name: boxNames[i], Text: strconv.Itoa(usual)})
		}
	}
	isID := func(p level.Property) bool { return p.Name == "name" || p.Name == "iid" }
	added.Properties = slices.Concat(properties, slices.DeleteFunc(added.Properties, isID))
	return nil
}
