package rename

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/level"
)

// declaration returns the parameter that an element declares, if it does.
func (d *levelDocument) declaration(e *level.Element) (prefab.Declaration, bool) {
	if d.loaded != nil && is(e, prefab.ParameterTag) {
		loader := game.HostOf(d.loaded).Loader()
		for _, declared := range loader.Parameters() {
			if pos := loader.Main().Locate(declared.At); pos.Line == e.Pos.Line && pos.Column == e.Pos.Column {
				return declared, true
			}
		}
	}
	return prefab.Declaration{}, false
}

// parameters renames the property in what the file's parameters set. A parameter is itself a
// property of the class instance.
func (r *propertyEditor) parameters(d *levelDocument) {
	for _, e := range d.root.Children {
		if declared, ok := d.declaration(e); ok && prefab.IsInstance(r.Class) && r.ageOf(declared.Name, true) == isOld {
			d.change(e, setting(e, "name"), r.respell)
		}
	}
	d.renameInParameters(func(class, property string) string {
		if !r.inFamily(class, d.setup) {
			return property
		}
		if member, inside := strings.CutPrefix(property, r.Old+"."); inside && r.declares(r.Old, d.setup) {
			return r.New + "." + member
		}
		return r.renamed(property, r.age(class, property, d.setup))
	})
}

// renameInParameters renames each property that the file's parameters set.
func (d *levelDocument) renameInParameters(renamed func(class, property string) string) {
	for _, e := range d.root.Children {
		declared, ok := d.declaration(e)
		if !ok {
			continue
		}
		changed := map[int]address.Address{}
		for i, item := range declared.Items {
			if item.Object == nil {
				continue
			}
			a := item.Address
			a.Property = renamed(item.Object.Class(), a.Property)
			if a.Property != item.Address.Property {
				changed[i] = a
			}
		}
		d.change(e, setting(e, prefab.SetsAttr), func(text string) string {
			if text != declared.Sets.Text {
				return text
			}
			return declared.WithItems(changed)
		})
	}
}

// templateArguments returns the places of the values that parameters pass on as templates.
func (d *levelDocument) templateArguments() map[diag.Position]bool {
	places := map[diag.Position]bool{}
	if d.loaded == nil {
		return places
	}
	t := game.HostOf(d.loaded).Loader().Tree()
	for n := range t.Root().Walk(0) {
		if holder, slot := prefab.Holder(t, n, store.TemplateSlot, tree.Current); holder != n {
			places[holder.Rec.Where(holder.Rec.Table().Name(slot))] = true
		}
	}
	return places
}

// keepParameters keeps each address that a parameter sets on its object.
func (c *comparison) keepParameters() {
	before, after := c.before.Parameters(), c.after.Parameters()
	if len(before) == 0 || len(before) != len(after) {
		return
	}
	targets := prefab.TargetsBelow(c.after.Tree().Root(), tree.Either.Children)
	for i, declared := range after {
		changed := map[int]address.Address{}
		for j, item := range declared.Items[:min(len(declared.Items), len(before[i].Items))] {
			want := c.later[before[i].Items[j].Object]
			leadsThere := func(target string) bool { return only(targets.Find(target)) == want }
			if want == nil || leadsThere(item.Target()) {
				continue
			}
			target, ok := c.respelled(item.Target(), leadsThere)
			if !ok {
				target = targets.Target(want)
			}
			a, err := address.Parse(target)
			if err != nil || a.Property != "" || target == tree.Name(want) {
				a = address.Address{Steps: []address.Step{{Text: target}}}
			}
			a.Property = item.Address.Property
			changed[j] = a
		}
		if len(changed) > 0 {
			c.set(declared.At, declared.Sets.Name, declared.WithItems(changed))
		}
	}
}

// isArgument reports whether a slot is an instance's value for a parameter.
func isArgument(n *tree.Node, slot store.Slot) bool {
	return slices.ContainsFunc(prefab.ParametersOf(n), func(name string) bool { return names.Alike(name, n.Rec.Table().Name(slot)) })
}
