package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/match"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// instance makes the current tag's object, and brings in its prefab. If it can't, there are no targets.
func (b *builder) instance(parent *tree.Node) (frame, error) {
	a, hasFile := source.FindAttr(b.tag.Attrs, prefab.FileAttr)
	p := &nothing
	if hasFile { // the prefab comes first, since its parameters are names that the instance may have
		// A level is measured when its first instance shows that it needs to be.
		if _, err := b.loader.measure(b.file); err != nil {
			return frame{}, err
		}
		p = b.loader.findPrefab(b.file, a.Text)
		if err := b.loader.build(p); err != nil {
			return frame{}, err
		}
	}
	n, err := b.object(parent)
	if err != nil {
		return frame{}, err
	}
	n.Mark(store.Instance, true)
	if p.absent != "" {
		d := diag.Diagnostic{Severity: diag.Warning, Code: diag.MissingFile, Class: n.Class(), Property: prefab.FileAttr}
		b.warn(a.TextAt, theText(n, n.Rec.Table().Intern(a.Name), a.Text), d, func() string { return p.absent })
	}
	if !hasFile {
		b.noteNoFile(n)
	}
	if !hasFile || !p.usable() {
		return frame{node: n, role: prefab.Instance}, nil
	}
	b.count += p.size
	if limit := b.loader.config.Limits.Objects; b.count > limit { // which measuring misses if prefabs are patched
		return frame{}, b.refuse("with its prefabs the level has more than the limit of %d objects", limit)
	}
	instantiate(n, p.parts, func(part *part) *tree.Node {
		inner := b.newNode(part.kind)
		inner.Rec.Reshape(part.shape)
		if part.named {
			b.named.Add(inner, tree.Name(inner))
		}
		return inner
	})
	b.checkArguments(n)
	return frame{n, prefab.Instance, b.models.TargetsOf(n)}, nil
}

// noteNoFile reports an instance that names no prefab. In a game without declared classes
// "instance" may mean something else, so only a likely typo is reported there.
func (b *builder) noteNoFile(n *tree.Node) {
	if !n.Rec.Table().Open { // the game declares the class, so a typo has been reported
		return
	}
	for _, a := range b.tag.Attrs {
		hint := diag.DidYouMean(a.Name, slices.Values([]string{prefab.FileAttr}))
		if hint != "" {
			d := diag.Diagnostic{Severity: diag.Note, Code: diag.UnknownProperty, Class: n.Class(), Property: a.Name}
			b.warn(a.At, theObject(n), d, func() string {
				return fmt.Sprintf("this instance has %s, and so no prefab%s", report.Quote(a.Name), hint)
			})
			return
		}
	}
	if b.classes.ofGame {
		d := diag.Diagnostic{Severity: diag.Note, Code: diag.MissingFile, Class: n.Class(), Property: prefab.FileAttr}
		b.warn(b.tag.At, theObject(n), d, func() string { return `this instance has no "file", and so no prefab` })
	}
}

// checkPrefabRoot tells the author who expects a prefab's root to appear, as it does in other engines.
func (b *builder) checkPrefabRoot(root *tree.Node, k *kind) {
	var has string
	if name, _ := root.Rec.Stored(store.TemplateSlot); name != "" && !prefab.IsInstance(root.Class()) {
		has = "a template"
	} else if k.factory.New != nil && !b.classes.builtinClasses[root.Class()] {
		has = "a Go type"
	} else {
		return
	}
	b.warn(b.tag.ClassAt, subject{}, diag.Diagnostic{Severity: diag.Note, Code: diag.Unused, Class: root.Class()}, func() string {
		return fmt.Sprintf("this %s has %s, but a prefab's root is no object: an instance brings in only its children; put it inside <level>",
			diag.Printable(root.Class()), has)
	})
}

// directive reads the current tag, which is no object.
func (b *builder) directive(parent frame, role prefab.Role) frame {
	ignored := frame{role: prefab.Ignored}
	switch role {
	case prefab.Ignored:
		return ignored
	case prefab.Properties:
		b.beforePatch(parent.node, role)
		d := b.aimed.At(parent.node)
		d.Properties = append(d.Properties, b.tag.At)
		b.assign(parent.node, b.classes.kindOf(parent.node.Rec))
		b.checkArguments(parent.node)
		return ignored
	default:
	}
	target := b.target(parent)
	if target == nil {
		d := b.aimed.At(parent.node)
		d.Dangling = append(d.Dangling, b.tag.At)
		return ignored
	}
	b.beforePatch(target, role)
	d := b.aimed.At(target)
	if _, described := source.FindAttr(b.tag.Attrs, prefab.LikeAttr); described {
		d.Described = append(d.Described, b.tag.At)
	}
	if role == prefab.Remove {
		d.Removals = append(d.Removals, b.tag.At)
		target.Mark(store.Deleted, true)
		return ignored
	}
	d.Overrides = append(d.Overrides, b.tag.At)
	b.unset(target)
	return frame{node: target, role: role}
}

// target returns the object that the current directive is aimed at, or nil.
func (b *builder) target(instance frame) *tree.Node {
	about := theObject(instance.node)
	for _, a := range b.tag.Attrs {
		if name := strings.ToLower(a.Name); name != prefab.TargetAttr && name != prefab.UnsetAttr && name != prefab.LikeAttr {
			b.warn(a.At, about, diag.Diagnostic{Severity: diag.Warning, Code: diag.Unused}, func() string {
				return fmt.Sprintf("attribute %s is ignored here; values go on <properties> inside an <override>", report.Quote(a.Name))
			})
		}
	}
	d := diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownObject}
	a, ok := source.FindAttr(b.tag.Attrs, prefab.TargetAttr)
	if !ok {
		b.warn(b.tag.At, about, d, func() string { return "this " + strings.ToLower(b.tag.Class) + " has no target" })
		return nil
	}
	if instance.targets == nil { // the prefab is missing, which was reported
		return nil
	}
	found := instance.targets.Find(a.Text)
	if trail, described := b.like(instance); described {
		return b.follow(instance, trail, a, found)
	}
	if renamed := instance.targets.Renamed(a.Text); len(found) == 0 && renamed != nil {
		b.warn(a.TextAt, about, diag.Diagnostic{Severity: diag.Note, Code: diag.FormerName}, func() string {
			return fmt.Sprintf("target %s is a former name of %s", report.Quote(a.Text), report.Quote(instance.targets.Target(renamed)))
		})
		return renamed
	}
	if len(found) != 1 {
		b.warn(a.TextAt, about, d, func() string { return instance.targets.Explain(a.Text, found) })
		return nil
	}
	return found[0]
}

// like reads the current directive's like attribute. One that can't be read is ignored.
func (b *builder) like(instance frame) (match.Trail, bool) {
	a, described := source.FindAttr(b.tag.Attrs, prefab.LikeAttr)
	if !described {
		return nil, false
	}
	trail, err := match.ParseTrail(a.Text)
	if b.patch != nil && instance.node == b.patch.root {
		err = errors.New("a patch doesn't read it")
	}
	if err != nil {
		b.warn(a.TextAt, theObject(instance.node), diag.Diagnostic{Severity: diag.Warning, Code: diag.BadValue}, func() string {
			return fmt.Sprintf("attribute %q is ignored, since %v; the target alone decides", prefab.LikeAttr, err)
		})
	}
	return trail, err == nil
}

// follow returns the object that a directive describes, or nil. AtTarget has what its
// target alone would give.
func (b *builder) follow(instance frame, like match.Trail, target source.Attr, atTarget []*tree.Node) *tree.Node {
	about := theObject(instance.node)
	n, err := instance.targets.Follow(like, b.file.Document()) // which has been measured, and so is sound
	if err != nil {
		b.warn(target.TextAt, about, diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownObject}, func() string {
			return fmt.Sprintf("this %s applies to nothing: its object %v; to aim it anew, set %s and delete %q",
				strings.ToLower(b.tag.Class), err, prefab.TargetAttr, prefab.LikeAttr)
		})
		return nil
	}
	if len(atTarget) == 1 && atTarget[0] == n {
		return n
	}
	d := diag.Diagnostic{Severity: diag.Note, Code: diag.FormerName}
	if len(atTarget) == 1 && prefab.IsByName(target.Text) { // places shift by themselves, but someone has typed that name
		d.Severity = diag.Warning
	}
	b.warn(target.TextAt, about, d, func() string {
		return fmt.Sprintf("target %s is taken as %s, which is the object that %[3]q describes; to aim it anew, delete %[3]q",
			report.Quote(target.Text), report.Quote(instance.targets.Target(n)), prefab.LikeAttr)
	})
	return n
}

// unset hides the prefab's values that the current <override> lists.
func (b *builder) unset(target *tree.Node) {
	a, ok := source.FindAttr(b.tag.Attrs, prefab.UnsetAttr)
	if !ok {
		return
	}
	list, err := classdef.Parse[[]string](a.Text)
	if err != nil {
		b.warn(a.TextAt, theObject(target), diag.Diagnostic{Severity: diag.Warning, Code: diag.BadValue}, err.Error)
	}
	t := target.Rec.Table()
	for _, name := range list[:min(len(list), xmlsrc.MaxAttrs/2)] {
		slot, known := t.Lookup(name)
		if _, has := target.Rec.Stored(slot); !known || !has && !t.Declares(slot) {
			d := diag.Diagnostic{Severity: diag.Warning, Code: diag.UnknownProperty, Class: t.Class.Name(), Property: name}
			b.warn(a.TextAt, theObject(target), d, t.Unknown(name).Error)
			continue
		}
		target.Rec.Put(slot, store.Override{State: store.Masked})
	}
}
