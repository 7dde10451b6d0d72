package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// parameters is what a load knows of its prefabs' parameters.
type parameters struct {
	passer prefab.Passer
	// inUse is true once a prefab has declared one.
	inUse bool
	// own has those that the level's file declares, for the levels that use it as a prefab.
	own []prefab.Declaration
}

// Parameters returns the parameters that the level's own file declares.
func (ld *Loader) Parameters() []prefab.Declaration { return ld.parameters.own }

// SweepParameters frees what past values of parameters have left. No batch may be open.
func (ld *Loader) SweepParameters() { ld.parameters.passer.Sweep(ld.tree) }

// declaresParameter reports whether the current tag does, and if so keeps it for [builder.aimParameters].
func (b *builder) declaresParameter() bool {
	if !prefab.LooksLikeParameter(b.tag) {
		return false
	}
	if _, isClass := b.classes.lookup(b.tag.Class); isClass {
		return false
	}
	if b.tag.Depth != 1 {
		b.warn(b.tag.At, subject{}, diag.Diagnostic{Severity: diag.Note, Code: diag.Unused}, func() string {
			return "this is taken as an object; a parameter is declared only as a child of the root"
		})
		return false
	}
	name, _ := source.FindAttr(b.tag.Attrs, "name")
	d := prefab.Declaration{At: b.tag.At, Name: strings.Clone(strings.TrimSpace(name.Text))}
	d.Sets, _ = source.FindAttr(b.tag.Attrs, prefab.SetsAttr)
	for _, a := range b.tag.Attrs {
		if key := strings.ToLower(a.Name); key != "name" && key != prefab.SetsAttr && key != "doc" {
			b.complain(a.At, diag.Unused, "attribute %s is ignored; a parameter has only name, sets and doc, and its objects' own values are its default", report.Quote(a.Name))
		}
	}
	b.declared = append(b.declared, d)
	return true
}

func (b *builder) complain(at source.Handle, code diag.Code, format string, args ...any) {
	b.warn(at, subject{}, diag.Diagnostic{Severity: diag.Warning, Code: code}, func() string { return fmt.Sprintf(format, args...) })
}

// aimParameters finds what the file's parameters set, once all its objects are there.
func (b *builder) aimParameters(root *tree.Node) {
	if len(b.declared) == 0 {
		return
	}
	targets, seen := prefab.TargetsBelow(root, tree.Either.Children), map[string]bool{}
	for i := range b.declared {
		d := &b.declared[i]
		switch folded := names.Fold(d.Name); {
		case folded == "":
			b.complain(d.At, diag.BadValue, "this parameter has no name, and is ignored")
			continue
		case folded == "name", folded == "template", folded == prefab.FileAttr, store.IsIdentity(d.Name):
			b.complain(d.At, diag.BadValue, "parameter %s is ignored, since every instance has a property of that name", report.Quote(d.Name))
			continue
		case seen[folded]:
			b.complain(d.At, diag.Repeated, "parameter %s is declared twice, and sets what both say", report.Quote(d.Name))
		}
		seen[names.Fold(d.Name)] = true
		items, errs := prefab.ParseSets(d.Sets.Text)
		if len(items)+len(errs) == 0 {
			errs = append(errs, errors.New("it sets nothing"))
		}
		d.Items = items
		for j := range items {
			errs = append(errs, b.aimItem(d, &items[j], targets))
		}
		for _, err := range errs {
			if err != nil {
				b.complain(d.Sets.TextAt, diag.UnknownObject, "parameter %s: %v", report.Quote(d.Name), err)
			}
		}
	}
}

func (b *builder) aimItem(d *prefab.Declaration, item *prefab.Item, targets *prefab.Targets) error {
	target, property := item.Target(), item.Address.Property
	if property == "" {
		return fmt.Errorf("%s names no property; write it as object.property", report.Quote(target))
	}
	found := targets.Find(target)
	if renamed := targets.Renamed(target); len(found) == 0 && renamed != nil {
		found = append(found, renamed)
	}
	if len(found) != 1 {
		return errors.New(targets.Explain(target, found))
	}
	n := found[0]
	item.Object = n
	slot, err := settableSlot(n, property)
	if err != nil {
		return err
	}
	if b.isLevel { // whose objects are in no instance of it
		return nil
	}
	b.loader.useParameter(d.Name)
	prefab.AddSetter(n, prefab.Setter{
		Parameter: d.Name, Slot: slot, Up: n.Depth(), Declared: fileset.Place{File: b.file, Tags: []source.Handle{d.At}},
	})
	return nil
}

func settableSlot(n *tree.Node, property string) (store.Slot, error) {
	t := n.Rec.Table()
	known := prefab.ParametersOf(n)
	for slot := range n.Rec.Slots() {
		known = append(known, t.Name(slot))
	}
	if spelled, ok := names.Match(property, slices.Values(known)); ok {
		property = spelled
	}
	slot, hint := t.Intern(property), diag.DidYouMean(property, slices.Values(known))
	switch {
	case !prefab.Settable(n, slot):
		return 0, fmt.Errorf("no parameter can set %s", report.Quote(property))
	case !t.Takes(slot), t.Open && !t.Declares(slot) && !slices.Contains(known, property) && hint != "":
		return 0, fmt.Errorf("this %s has no property %s%s", diag.Printable(n.Class()), report.Quote(property), hint)
	}
	return slot, nil
}

// useParameter lets instances have a property, even if the game declares their class.
func (ld *Loader) useParameter(name string) {
	ld.parameters.inUse = true
	ld.tree.DeriveWith(&ld.parameters.passer)
	if k, err := ld.classes.kindFor(prefab.InstanceClass); err == nil {
		k.table.Admit(name)
	}
}

// passParameters gives the objects of a new subtree their instances' values.
func (ld *Loader) passParameters(top *tree.Node) {
	if ld.parameters.inUse {
		ld.parameters.passer.Pass(top)
	}
}

// LearnParameters reads the prefab that a new object is about to bring in, so that it can be given
// values for the parameters first. [Loader.Expand] reports what is amiss.
func (ld *Loader) LearnParameters(n *tree.Node, path string) {
	if path != "" && prefab.IsInstance(n.Class()) && !ld.findPrefab(ld.main, path).built {
		_, _ = ld.fetch(ld.main, path, ld.main)
	}
}

// checkArguments reports the current tag's attributes that were probably meant for an instance's parameters.
func (b *builder) checkArguments(instance *tree.Node) {
	if !b.loader.parameters.inUse || !instance.Is(store.Instance) {
		return
	}
	known := prefab.ParametersOf(instance)
	check := func(at source.Handle, name string, about subject) {
		if err := b.loader.nearMiss(instance, name, known); err != nil {
			b.warn(at, about, diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownProperty, Class: instance.Class(), Property: name}, err.Error)
		}
	}
	t := instance.Rec.Table()
	for _, a := range b.tag.Attrs {
		if slot := t.Intern(a.Name); t.Takes(slot) { // or else it has been reported
			check(a.At, a.Name, theValue(instance, slot))
		}
	}
}

// nearMiss returns an error for a property of an instance that is like one of its parameters, or
// that it takes only since another prefab has such a parameter.
func (ld *Loader) nearMiss(instance *tree.Node, name string, known []string) error {
	t := instance.Rec.Table()
	slot, _ := t.Lookup(name)
	_, isParameter := names.Match(name, slices.Values(known))
	hasMeaning := t.Declares(slot) && t.Name(slot) == name || store.IsIdentity(name) || names.Alike(name, prefab.FileAttr) || ld.IsBuiltin(name)
	if isParameter || hasMeaning {
		return nil
	}
	hint := diag.DidYouMean(name, slices.Values(known))
	if hint == "" && (t.Open || t.Declares(slot)) {
		return nil
	}
	return fmt.Errorf("the prefab has no parameter %s%s", report.Quote(name), hint)
}

// VetArgument returns an error if a text for a parameter doesn't fit a property that it sets.
func (ld *Loader) VetArgument(instance *tree.Node, name, text string) error {
	if !ld.parameters.inUse || !instance.Is(store.Instance) {
		return nil
	}
	for n, s := range prefab.SettersIn(instance) {
		if !names.Alike(s.Parameter, name) {
			continue
		}
		t := n.Rec.Table()
		err := t.Property(s.Slot).Check(text)
		if s.Slot == store.TemplateSlot && text != "" && ld.templates.Find(text) == nil {
			err = fmt.Errorf("unknown template %s%s", report.Quote(text), diag.DidYouMean(text, ld.templates.Names()))
		}
		if err == nil {
			err = ld.VetArgument(n, t.Name(s.Slot), text)
		}
		if err != nil {
			return fmt.Errorf("parameter %s sets %w", report.Quote(s.Parameter), n.Rec.Blame(t.Name(s.Slot), err))
		}
	}
	return nil
}

// vetArguments is [Loader.VetArgument] for all values of a new instance.
func (ld *Loader) vetArguments(instance *tree.Node) error {
	for slot, o := range instance.Rec.Overrides() {
		if err := ld.VetArgument(instance, instance.Rec.Table().Name(slot), o.Text); err != nil {
			return err
		}
	}
	return nil
}
