package ldtk

import (
	"cmp"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// revision is the way from a project as it was read to an edited tree.
type revision struct {
	*project
	tree     *level.Element
	patchers map[*file]*patcher

	// edited has the containers whose own values differ, with their new elements.
	edited []editedContainer
	// contents has the entities of each layer that may have to be written.
	contents map[*layer][]*placed
	// byNewIID has the entities among those that are new, or in another layer than they were.
	byNewIID map[string]*placed
	// anyMoved is true if references may have to say another location.
	anyMoved bool
}

type editedContainer struct {
	*container
	now *level.Element
}

// vet refuses an edit by trying it.
func (p *project) vet(root *level.Element) error {
	_, err := p.revise(root)
	return err
}

func (p *project) rewrite(root *level.Element) (map[string]string, error) {
	r, err := p.revise(root)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for f, patches := range r.patchers {
		text := patches.result()
		if int64(len(text)) > p.limits.Bytes {
			return nil, report.Errorf(f.Position(0), diag.Limit, "the file would have more than the limit of %d bytes", p.limits.Bytes)
		}
		texts[f.Name] = text
	}
	return texts, nil
}

func (p *project) revise(root *level.Element) (*revision, error) {
	r := &revision{project: p, tree: root, patchers: map[*file]*patcher{}, contents: map[*layer][]*placed{}, byNewIID: map[string]*placed{}}
	if root == p.root.element {
		return r, nil
	}
	if p.readOnly != "" {
		return nil, refuse(p.root.element, "%s", p.readOnly)
	}
	r.anyMoved = len(p.misplaced) > 0
	if err := r.compare(p.root, root); err != nil {
		return nil, err
	}
	if r.anyMoved {
		r.includeAll(p.root)
	}
	for _, c := range r.edited {
		if err := r.writeContainer(c); err != nil {
			return nil, err
		}
	}
	for _, l := range p.layers {
		if err := r.writeLayer(l); err != nil {
			return nil, err
		}
	}
	r.writeToc()
	return r, nil
}

func (r *revision) patcherOf(f *file) *patcher {
	if r.patchers[f] == nil {
		r.patchers[f] = &patcher{layout: f.layout, text: f.Text}
	}
	return r.patchers[f]
}

// compare finds what has changed in and below a container, and refuses a change of structure.
func (r *revision) compare(c *container, now *level.Element) error {
	if now == c.element {
		return nil
	}
	if !slices.Equal(now.Properties, c.element.Properties) {
		r.edited = append(r.edited, editedContainer{c, now})
	}
	if c.layer != nil {
		return r.placeEntities(c.layer, now.Children)
	}
	inPlace := func(old *container, child *level.Element) bool { return old.element.Pos == child.Pos }
	if !slices.EqualFunc(c.children, now.Children, inPlace) {
		return refuse(c.element, "%s", onlyEntities)
	}
	for i, child := range c.children {
		if err := r.compare(child, now.Children[i]); err != nil {
			return err
		}
	}
	return nil
}

const onlyEntities = "an entity belongs in a layer of entities, and worlds, levels and layers can be added, removed and moved only in LDtk"

// includeAll makes the revision look at the unchanged parts too, for their references.
func (r *revision) includeAll(c *container) {
	isListed := func(e editedContainer) bool { return e.container == c }
	if c.class == r.levelClass && !slices.ContainsFunc(r.edited, isListed) {
		r.edited = append(r.edited, editedContainer{c, c.element})
	}
	if _, listed := r.contents[c.layer]; c.layer != nil && !listed {
		r.contents[c.layer] = r.entitiesOf(c.layer)
	}
	for _, child := range c.children {
		r.includeAll(child)
	}
}

// writeContainer writes a level's fields, and whether a layer is visible.
func (r *revision) writeContainer(c editedContainer) error {
	s := subject{class: c.class, blamed: c.element, before: c.class.valuesOf(c.element), now: c.class.valuesOf(c.now)}
	var writable []string
	if c.layer != nil {
		writable = []string{"visible"}
	}
	if err := s.refuseOthers(writable...); err != nil {
		return err
	}
	if s.differs("visible") && c.layer != nil {
		visible, err := respellBool(cmp.Or(s.now["visible"], "true"))
		if err != nil {
			return s.blame("visible", err)
		}
		r.patcherOf(c.objects[0].file).put(c.objects[0].node(), "visible", newLiteral(visible))
	}
	changes, err := r.changedFields(&s)
	if err != nil || len(changes) == 0 {
		return err
	}
	for _, object := range c.objects {
		p, fields := r.patcherOf(object.file), object.node()
		r.writeFields(p, fields, c.class, changes)
		if slices.ContainsFunc(changes, func(c fieldValue) bool { return c.givesColor }) {
			color := cmp.Or(r.lookOf(&s).color, s.before["bgColor"])
			p.refresh(fields, "__smartColor", newString(paler(color)))
		}
	}
	return nil
}

// refuse returns an error at an element's place.
func refuse(e *level.Element, format string, args ...any) error {
	return report.Errorf(e.Pos, diag.Dropped, format, args...)
}
