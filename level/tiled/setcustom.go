package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// rootIn returns the custom property of a list that a name stands for, or for a part of.
func (t *thingEdit) rootIn(list []property, name string) (property, bool) {
	declared := t.declaration(t.before.game, name)
	for _, p := range slices.Backward(list) {
		presented := t.presented(p.name)
		if presented == name || p.isCompound() && strings.HasPrefix(name, presented+".") {
			return p, true
		}
	}
	for _, p := range slices.Backward(list) {
		if declared != nil && t.declaration(t.before.game, t.presented(p.name)) == declared {
			return p, true
		}
	}
	return property{}, false
}

// inheritedRoot returns a copy of the custom property that the thing inherits for a name.
func (t *thingEdit) inheritedRoot(name string) (property, bool) {
	below := t.before.sheets[:len(t.before.sheets)-1]
	for _, s := range slices.Backward(below) {
		if p, found := t.rootIn(s.custom, name); found {
			return t.adopt(p, func(path string) string { return path }), true
		}
	}
	if t.like != nil {
		return t.like(name)
	}
	return property{}, false
}

// root returns the custom property that has a name's value, or would be changed to have it.
func (t *thingEdit) root(name string) (property, bool) {
	if p, found := t.rootIn(t.node.custom, name); found {
		return p, true
	}
	p, found := t.inheritedRoot(name)
	if found && !p.isCompound() { // it may be spelled otherwise there
		p.name = t.nameInFile(name)
	}
	return p, found
}

func (t *thingEdit) nameInFile(name string) string {
	if bare := strings.TrimPrefix(name, customPrefix); t.presented(bare) == name {
		return bare
	}
	return name
}

// adopt returns a copy of another thing's property that can be written as a new one.
// Relocate is given each path as it is seen from the main file.
func (s *survey) adopt(p property, relocate func(path string) string) property {
	if p.kind == "file" {
		p.text = relocate(rebase(p.folder, slashed(p.text)))
	}
	p.folder, p.pos, p.parts = ".", diag.Position{}, slices.Clone(p.parts)
	for i, part := range p.parts {
		part = s.typedMember(p, part)
		part.kind = cmp.Or(part.kind, guessKind(part.text, false))
		p.parts[i] = s.adopt(part, relocate)
	}
	return p
}

// typedMember gives a member the type that JSON leaves to its class.
func (s *survey) typedMember(of, member property) property {
	if declared, found := s.declaredMember(of, member.name); found {
		member.kind, member.typeName = cmp.Or(member.kind, declared.kind), cmp.Or(member.typeName, declared.typeName)
	}
	return member
}

func (s *survey) declaredMember(of property, name string) (property, bool) {
	if c := s.types.class(of.typeName); c != nil && of.kind == "class" {
		if i := lastNamed(c.members, name); i >= 0 {
			return c.members[i], true
		}
	}
	return property{}, false
}

// pathIn returns the part of a name that leads into a property, or "" if it is the whole.
func (t *thingEdit) pathIn(root property, name string) string {
	if path, inside := strings.CutPrefix(name, t.presented(root.name)+"."); inside && root.isCompound() {
		return path
	}
	return ""
}

func (t *thingEdit) setCustom(name, text string) error {
	if k := t.before.kind; k.use == "" {
		return fmt.Errorf("the %s has no custom properties in Tiled", t.node.tag)
	}
	root, found := t.root(name)
	if !found && t.meansClass(name) {
		return errors.New("only Tiled changes a class; for a custom property of this name, declare it or add the first in Tiled")
	} else if !found {
		root = t.newRoot(name, text)
	}
	root, err := t.setPart(root, t.pathIn(root, name), assignment{name: name, text: text})
	if err == nil {
		t.node.custom = withProperty(t.node.custom, root)
	}
	return err
}

// meansClass reports whether a name is Tiled's for the class, and no known custom property.
func (t *thingEdit) meansClass(name string) bool {
	_, hasPrecedent := t.precedents[precedentKey{t.before.Class, name}]
	return (name == "class" || name == "type") && !hasPrecedent && t.declaration(t.before.game, name) == nil
}

// newRoot returns a property for a name that the thing has from nowhere. It has no type
// yet, unless the same property has one on another thing of the class.
func (t *thingEdit) newRoot(name, text string) property {
	p := property{name: t.nameInFile(name), folder: "."}
	if name == prefab.FileAttr && names.Alike(t.before.Class, prefab.InstanceClass) {
		p.kind = "file"
		return p
	}
	precedent, known := t.precedents[precedentKey{t.before.Class, p.name}]
	declared := t.declaration(t.before.game, name)
	if t.recordOf(name) != nil && t.wantsItemsOf(name) { // which an empty list would cut off
		return p
	}
	// A declaration can't say that a value is a path, a list or of one of the project's types.
	saysMore := precedent.kind == "file" || precedent.kind == "list" || precedent.typeName != ""
	if known && (declared == nil || declared.Kind() == classdef.Untyped || saysMore) {
		precedent = t.adopt(precedent, func(path string) string { return path })
		if _, err := t.store(precedent, assignment{name: name, text: text}); err == nil {
			return precedent
		}
	}
	outer, _, _ := strings.Cut(p.name, ".")
	if precedent := t.precedents[precedentKey{t.before.Class, outer}]; precedent.kind == "class" && outer != p.name {
		return property{name: outer, kind: precedent.kind, typeName: precedent.typeName, folder: "."}
	}
	return p
}

// setPart returns a property with a value at a path inside it.
func (t *thingEdit) setPart(p property, path string, a assignment) (property, error) {
	switch {
	case path == "":
		return t.assign(p, a)
	case p.kind == "list":
		return t.setItem(p, path, a)
	}
	member, rest, err := t.memberAt(p, path)
	if err != nil {
		return p, err
	}
	a.untyped = !t.isXML && member.kind == ""
	if member, err = t.setPart(member, rest, a); err == nil {
		p.parts = withProperty(p.parts, member)
	}
	return p, err
}

// memberAt returns the member of a class value that a path starts with, and the path's rest.
func (t *thingEdit) memberAt(p property, path string) (member property, rest string, err error) {
	leadsTo := func(m property) bool { return m.name == path || m.isCompound() && strings.HasPrefix(path, m.name+".") }
	c := t.types.class(p.typeName)
	if i := slices.IndexFunc(p.parts, leadsTo); i >= 0 {
		member = t.typedMember(p, p.parts[lastNamed(p.parts, p.parts[i].name)])
	} else if c == nil {
		member = property{name: path, folder: "."}
	} else if i := slices.IndexFunc(c.members, leadsTo); i >= 0 {
		member = t.adopt(c.members[i], func(path string) string { return path })
	} else {
		return property{}, "", fmt.Errorf("the project's class %s has no such member%s", diag.Printable(c.name), diag.DidYouMean(path, c.memberNames))
	}
	return member, strings.TrimPrefix(path[len(member.name):], "."), nil
}

func (t *thingEdit) setItem(list property, path string, a assignment) (property, error) {
	if "."+path == lengthSuffix {
		return t.resize(list, a)
	}
	step, rest, _ := strings.Cut(path, ".")
	i, err := strconv.Atoi(step)
	if record := t.recordOf(strings.TrimSuffix(a.name, "."+path)); record != nil && t.declaration(t.before.game, a.name) != nil {
		list = withRecords(list, record, i+1)
	}
	switch {
	case err != nil || i < 0 || i >= len(list.parts):
		return list, fmt.Errorf("the list has %d items, and no item %s; set its length first", len(list.parts), diag.Printable(step))
	case rest != "" && !list.parts[i].isCompound():
		return list, errors.New("the item is a single value")
	}
	list.parts = slices.Clone(list.parts)
	list.parts[i], err = t.setPart(list.parts[i], rest, a)
	return list, err
}

// resize drops a list's last items, or adds items of the type of its last.
func (t *thingEdit) resize(list property, a assignment) (property, error) {
	length, isNumber := parseID(a.text)
	switch {
	case !isNumber || length > xmlsrc.MaxAttrs:
		return list, fmt.Errorf("a list's length is a number from 0 to %d", xmlsrc.MaxAttrs)
	case int(length) <= len(list.parts):
		for i := int(length); i < len(list.parts); i++ {
			t.forgetItem(strings.TrimSuffix(a.name, "length") + strconv.Itoa(i))
		}
		list.parts = list.parts[:length]
		return list, nil
	}
	if record := t.recordOf(strings.TrimSuffix(a.name, lengthSuffix)); record != nil {
		return withRecords(list, record, int(length)), nil
	}
	model := list
	if len(model.parts) == 0 {
		model, _ = t.inheritedRoot(a.name)
	}
	if len(model.parts) == 0 || model.kind != "list" {
		return list, errors.New("the list is empty, so that the type of its items is not known; add the first in Tiled")
	}
	last := model.parts[len(model.parts)-1]
	item := property{kind: last.kind, typeName: last.typeName, folder: "."}
	if !item.isCompound() {
		item.text = last.text
	}
	list.parts = slices.Concat(list.parts, slices.Repeat([]property{item}, int(length)-len(list.parts)))
	return list, nil
}

// recordOf returns the record that the game declares a list to hold, or nil.
func (t *thingEdit) recordOf(list string) *classdef.Record {
	if declared := t.declaration(t.before.game, list); declared != nil && declared.Kind() == classdef.List {
		return declared.Of()
	}
	return nil
}

// wantsItemsOf reports whether the thing must have a part of a list other than its length.
func (t *thingEdit) wantsItemsOf(list string) bool {
	for name := range t.wanted {
		if strings.HasPrefix(name, list+".") && name != list+lengthSuffix {
			return true
		}
	}
	return false
}

// withRecords lengthens a list by items of its last one's class, or else of the class that
// is exported for a record.
func withRecords(list property, record *classdef.Record, length int) property {
	item := property{kind: "class", typeName: record.Name(), folder: "."}
	if count := len(list.parts); count > 0 && list.parts[count-1].kind == "class" {
		item.typeName = list.parts[count-1].typeName
	}
	list.parts = slices.Concat(list.parts, slices.Repeat([]property{item}, max(length-len(list.parts), 0)))
	return list
}

func (t *thingEdit) forgetItem(name string) {
	t.forget(name + ".")
	if !t.isSet(name) {
		delete(t.wanted, name)
	}
}

func (t *thingEdit) unsetCustom(name string) error {
	root, found := t.rootIn(t.node.custom, name)
	if !found {
		return nil
	}
	path := t.pathIn(root, name)
	if path == "" || root.kind == "list" && "."+path == lengthSuffix {
		t.node.custom = withoutProperty(t.node.custom, root.name)
		t.forget(t.presented(root.name) + ".")
		return nil
	}
	root, err := t.unsetPart(root, path)
	if err != nil {
		return err
	}
	t.node.custom = withProperty(t.node.custom, root)
	inherited, _ := t.inheritedRoot(name)
	saysNoMore := len(root.parts) == 0 || sameProperties(t.adopt(root, slashed).parts, inherited.parts)
	if root.kind == "class" && saysNoMore {
		return t.dropIfAlike(root)
	}
	return nil
}

// dropIfAlike removes a class value unless that changes what its members are read as.
func (t *thingEdit) dropIfAlike(root property) error {
	without := t.node.editable()
	without.custom = withoutProperty(without.custom, root.name)
	read, err := t.read(without)
	if err != nil {
		return err
	}
	for name, text := range effectiveValues(read.Element) {
		if wanted, known := t.wanted[name]; known && t.pathIn(root, name) != "" && !sameValue(text, wanted) {
			return nil
		}
	}
	t.node.custom = without.custom
	t.forget(t.presented(root.name) + ".")
	return nil
}

func (t *thingEdit) unsetPart(p property, path string) (property, error) {
	if p.kind == "list" {
		step, rest, _ := strings.Cut(path, ".")
		i, err := strconv.Atoi(step)
		if err != nil || rest == "" || i < 0 || i >= len(p.parts) {
			return p, errors.New("a list has no gaps; set its length")
		}
		p.parts = slices.Clone(p.parts)
		p.parts[i], err = t.unsetPart(p.parts[i], rest)
		return p, err
	}
	member, rest, err := t.memberAt(p, path)
	if err == nil && rest != "" && "."+rest != lengthSuffix {
		member, err = t.unsetPart(member, rest)
		if len(member.parts) > 0 {
			p.parts = withProperty(p.parts, member)
			return p, err
		}
	}
	p.parts = withoutProperty(p.parts, member.name)
	return p, err
}
