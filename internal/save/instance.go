package save

import (
	"slices"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// reviseInstance brings the content of an instance's element up to date.
func (p *planner) reviseInstance(n *tree.Node) {
	element := handleOf(n)
	objects, directives := p.partChildren(element, prefab.Instance)
	added, emptied := p.reviseDirectives(n)
	for _, gone := range emptied {
		p.delete(gone)
	}
	occupied := p.arrange(n, []source.Handle{element}, objects, added)
	if !occupied && len(emptied) > 0 && len(emptied) == len(directives) && !p.file.HasProse(element) {
		// Taking back the only override leaves the element as it was before that.
		p.add(source.Change{Op: source.Collapse, Element: element})
	}
}

// partChildren parts the children of an element of some role into objects and others.
func (p *planner) partChildren(element source.Handle, role prefab.Role) (objects, others []source.Child) {
	for _, child := range p.file.Children(element) {
		if prefab.RoleOf(role, child.Class).IsObject() {
			objects = append(objects, child)
		} else {
			others = append(others, child)
		}
	}
	return objects, others
}

// reviseDirectives revises the elements that an instance has for its prefab's objects.
// It returns those that must be added, and those that have nothing left to say.
func (p *planner) reviseDirectives(instance *tree.Node) (added []source.Draft, emptied []source.Handle) {
	targets := p.models.TargetsOf(instance)
	add := func(d source.Draft, n *tree.Node) {
		target, like := targets.Aim(n)
		d.Attrs = slices.Insert(d.Attrs, 0, source.Value{Name: prefab.TargetAttr, Text: target})
		if like != "" {
			d.Attrs = append(d.Attrs, source.Value{Name: prefab.LikeAttr, Text: like})
		}
		added = append(added, d)
	}
	var visit func(*tree.Node)
	visit = func(parent *tree.Node) {
		for n := parent.First; n != nil && n.Is(store.Inner); n = n.Next {
			aimed, changesBefore := p.Aimed[n], len(p.changes)
			if aimed != nil && p.PrefabsChanged {
				p.aimAnew(aimed, targets, n)
			}
			if p.Tree.SkipsUnpatched(p.State, n) {
				if aimed == nil || len(aimed.Removals) == 0 {
					add(source.Draft{Class: prefab.RemoveTag}, n)
				}
				continue
			}
			if aimed != nil { // undo has brought the object back since the file was read
				emptied = append(emptied, aimed.Removals...)
			}
			if aimed != nil && len(aimed.Overrides) > 0 {
				if p.reviseOverrides(n, aimed) {
					emptied = append(emptied, aimed.Overrides...)
				} else if len(p.changes) > changesBefore && !p.PrefabsChanged {
					p.aimAnew(aimed, targets, n)
				}
			} else if d := p.newOverride(n); len(d.Attrs)+len(d.Children) > 0 {
				add(d, n)
			}
			visit(n)
		}
	}
	visit(instance)
	return added, emptied
}

// aimAnew makes the directives that describe an object say what it is now. One that has
// only a target is left as its author wrote it.
func (p *planner) aimAnew(aimed *prefab.Directives, targets *prefab.Targets, n *tree.Node) {
	for _, element := range aimed.Described {
		target, like := targets.Aim(n)
		attrs := p.file.Attrs(element)
		for name, text := range map[string]string{prefab.TargetAttr: target, prefab.LikeAttr: like} {
			if a, _ := source.FindAttr(attrs, name); text == "" {
				p.add(source.Change{Op: source.DeleteAttr, Element: element, Attr: a.At})
			} else if a.Text != text {
				p.add(source.Change{Op: source.SetAttr, Element: element, Attr: a.At, Text: text})
			}
		}
	}
}

// newOverride returns an object's <override>, but for its target.
func (p *planner) newOverride(n *tree.Node) source.Draft {
	d := source.Draft{Class: prefab.OverrideTag}
	if masked := maskedNames(p.record(n)); len(masked) > 0 {
		d.Attrs = []source.Value{{Name: prefab.UnsetAttr, Text: listText(masked)}}
	}
	if values := p.newValues(n); len(values) > 0 {
		d.Children = []source.Draft{{Class: prefab.PropertiesTag, Attrs: values}}
	}
	d.Children = append(d.Children, p.drafts(p.ownChildren(n))...)
	return d
}

// reviseOverrides revises an object's <override> elements, and reports whether that
// has taken the last thing out of them.
func (p *planner) reviseOverrides(n *tree.Node, aimed *prefab.Directives) (emptied bool) {
	var objects []source.Child
	for _, element := range aimed.Overrides {
		inside, _ := p.partChildren(element, prefab.Override)
		objects = append(objects, inside...)
	}
	r, changesBefore := p.record(n), len(p.changes)
	var (
		extra     []source.Draft
		saysOther bool // than the record's overrides, such as a read-only value
	)
	if p.Tree.HasChanged(n, p.State) || p.StandIns[n] != nil {
		extra = p.reviseProperties(aimed, r)
		listsAny := p.reviseUnset(aimed.Overrides, r)
		saysOther = listsAny || len(p.found) > 0
	}
	occupied := p.arrange(n, aimed.Overrides, objects, extra)
	if occupied || saysOther || r.HasOverrides() || len(p.changes) == changesBefore {
		return false
	}
	return !slices.ContainsFunc(aimed.Overrides, p.file.HasProse)
}

// reviseProperties revises an object's <properties> elements, and deletes those that
// lose their last attribute. It returns a new one if one is needed.
func (p *planner) reviseProperties(aimed *prefab.Directives, r *store.Record) []source.Draft {
	values, changesBefore := written(r, store.Present), len(p.changes)
	p.reviseAttrs(aimed.Properties, r)
	if len(aimed.Properties) == 0 && len(values) > 0 {
		return []source.Draft{{Class: prefab.PropertiesTag, Attrs: values}}
	}
	if len(values)+len(p.found) == 0 && len(p.changes) > changesBefore {
		for _, element := range aimed.Properties {
			if len(p.file.Children(element)) == 0 && !p.file.HasProse(element) {
				p.delete(element)
			}
		}
	}
	return nil
}

// reviseUnset makes the unset attributes of an object's overrides list its masked
// properties, and reports whether they list anything. It follows reviseProperties.
func (p *planner) reviseUnset(overrides []source.Handle, r *store.Record) (listsAny bool) {
	unlisted := maskedNames(r)
	for i, element := range overrides {
		attr, hasAttr := source.FindAttr(p.file.Attrs(element), prefab.UnsetAttr)
		before, unreadable := classdef.Parse[[]string](attr.Text)
		var after []string
		for _, name := range before {
			slot, effective := unsetSlot(r, name)
			if effective {
				unlisted = slices.DeleteFunc(unlisted, func(masked string) bool { return masked == r.Table().Name(slot) })
			}
			// A value further on in the file wins over the listing, which may then stay.
			if !effective || r.Own(slot).State == store.Masked || p.found[slot].At > attr.At {
				after = append(after, name)
			}
		}
		if i == len(overrides)-1 {
			after = append(after, unlisted...)
		}
		listsAny = listsAny || len(after) > 0 || unreadable != nil
		switch {
		case slices.Equal(before, after):
		case len(after) == 0:
			p.add(source.Change{Op: source.DeleteAttr, Element: element, Attr: attr.At})
		case hasAttr:
			p.add(source.Change{Op: source.SetAttr, Element: element, Attr: attr.At, Text: listText(after)})
		default:
			p.add(source.Change{Op: source.AddAttr, Element: element, Name: prefab.UnsetAttr, Text: listText(after)})
		}
	}
	return listsAny
}

// unsetSlot returns the slot that a name in an unset attribute stands for. It returns
// false for a name that a save must leave alone: a typo, or a property that isn't saved.
func unsetSlot(r *store.Record, name string) (store.Slot, bool) {
	t := r.Table()
	slot, known := t.Lookup(name)
	if !known || !t.Saved(slot) {
		return 0, false
	}
	_, inherited := r.Shape().BaseText(slot)
	return slot, inherited || t.Declares(slot) || r.Own(slot).State != store.Absent
}

func maskedNames(r *store.Record) []string {
	var list []string
	for _, v := range written(r, store.Masked) {
		list = append(list, v.Name)
	}
	return list
}

func listText(items []string) string {
	text, _ := classdef.Format(items) // strings always have a text
	return text
}
