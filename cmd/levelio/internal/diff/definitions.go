package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// definition is what a class or a template says by itself.
type definition struct {
	name, file string
	extends    []string
	keys       []key
	texts      map[key]string
}

type key struct{ property, setting string }

func (d *definition) put(k key, text string) {
	if d.texts == nil {
		d.texts = map[key]string{}
	}
	d.keys, d.texts[k] = append(d.keys, k), text
}

// member is a property of a class, or a key of a template.
type member struct{ owner, name string }

// definitions is the difference between two sets of classes, or of templates.
type definitions struct {
	subject Subject
	changes []*Change
	// values has the changed values, by their later names.
	values map[member]*Value
	// names and properties map earlier names to later ones.
	names      map[string]string
	properties map[member]string
}

func (d *definitions) later(name string) string { return cmp.Or(d.names[name], name) }

// newDefinitions takes one that went and one that came for a rename, if they
// say the same and no other does.
func newDefinitions(subject Subject, before, after []*definition) *definitions {
	d := &definitions{subject: subject, values: map[member]*Value{}, names: map[string]string{}, properties: map[member]string{}}
	count, byContent := map[string]int{}, map[string][2][]string{}
	for _, def := range slices.Concat(before, after) {
		count[def.name]++
	}
	for i, list := range [][]*definition{before, after} {
		for _, def := range list {
			if count[def.name] == 1 {
				content := fmt.Sprintf("%d %q", len(def.extends), def.texts)
				twins := byContent[content]
				twins[i] = append(twins[i], def.name)
				byContent[content] = twins
			}
		}
	}
	for _, twins := range byContent {
		if len(twins[0]) == 1 && len(twins[1]) == 1 {
			d.names[twins[0][0]] = twins[1][0]
		}
	}
	return d
}

// compare finds the changes. Same judges two texts of a later definition's value.
func (d *definitions) compare(before, after []*definition, same func(m member, a, b string) bool) {
	earlier := map[string]*definition{}
	for _, a := range before {
		earlier[d.later(a.name)] = a
	}
	for _, b := range after {
		a, kind := earlier[b.name], Changed
		if delete(earlier, b.name); a == nil {
			a, kind = &definition{}, Added
		} else if a.name != b.name {
			d.changes = append(d.changes, &Change{Kind: Renamed, Subject: d.subject, Place: Place{File: b.file, Name: b.name}, From: a.name})
		}
		if values := d.differences(b.name, a, b, same); len(values) > 0 || kind == Added {
			d.changes = append(d.changes, &Change{Kind: kind, Subject: d.subject, Place: Place{File: b.file, Name: b.name}, Values: values})
		}
	}
	for _, a := range before {
		if earlier[d.later(a.name)] == a {
			place := Place{File: a.file, Name: a.name}
			if len(after) > 0 {
				place.File = after[0].file
			}
			d.changes = append(d.changes, &Change{Kind: Removed, Subject: d.subject, Place: place, Values: d.differences(a.name, a, &definition{}, same)})
		}
	}
}

func (d *definitions) differences(name string, a, b *definition, same func(m member, a, b string) bool) []*Value {
	var values []*Value
	parents := slices.Clone(a.extends)
	for i := range parents {
		parents[i] = d.later(parents[i])
	}
	if !slices.Equal(parents, b.extends) {
		values = append(values, &Value{Setting: "extends", Before: orNone(strings.Join(a.extends, ", ")), After: orNone(strings.Join(b.extends, ", "))})
	}
	seen := map[key]bool{}
	for _, k := range slices.Concat(b.keys, a.keys) {
		x, had := a.texts[k]
		y, has := b.texts[k]
		m, v := member{name, k.property}, &Value{Property: k.property, Setting: k.setting}
		if !had && !has || seen[k] || had && has && (x == y || k.setting == "" && same(m, x, y)) {
			continue
		}
		if had {
			v.Before = &x
		}
		if has {
			v.After = &y
		}
		if seen[k], values = true, append(values, v); k.setting == "" {
			d.values[m] = v
		}
	}
	return values
}

func orNone(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// declarations goes by way of a class file, which spells every part of a
// declaration, and only where a class differs from its parent. The subject is Class or Record.
func declarations(s *game.Setup, subject Subject) []*definition {
	var file bytes.Buffer
	_ = classdef.Write(&file, s.Classes...) // they were read from such a file
	root := xmlsrc.ParseBytes("", file.Bytes(), new(report.Collector))
	if root == nil {
		return nil
	}
	var list []*definition
	for _, class := range root.Children {
		if !class.Is(string(subject)) {
			continue
		}
		d := &definition{file: s.ClassFile}
		d.name, _ = class.Attr("name")
		if parent, ok := class.Attr("extends"); ok {
			d.extends = []string{parent}
		}
		for _, property := range class.Children {
			name, _ := property.Attr("name")
			text, isOwn := property.Attr("default")
			if !isOwn && subject == Class {
				text = s.Class(d.name).Property(name).Default()
			}
			d.put(key{name, ""}, text)
			for _, a := range property.Attrs {
				if setting := a.Name(root.File.Text); setting != "name" && setting != "default" {
					d.put(key{name, setting}, a.Value(root.File.Text))
				}
			}
		}
		list = append(list, d)
	}
	return list
}

func compareClasses(a, b *game.Setup) *definitions {
	before, after := declarations(a, Class), declarations(b, Class)
	d := newDefinitions(Class, before, after)
	for _, def := range before {
		x, y := a.Class(def.name), b.Class(d.later(def.name))
		if y == nil {
			continue
		}
		for old, name := range renamedProperties(x, y) {
			d.properties[member{def.name, old}] = name
			def.rename(old, name)
			if x.Parent() == nil || x.Parent().Property(old) == nil {
				place := Place{File: b.ClassFile, Name: y.Name() + "." + name}
				d.changes = append(d.changes, &Change{Kind: Renamed, Subject: Property, Place: place, From: old})
			}
		}
	}
	d.compare(before, after, func(m member, x, y string) bool {
		p := b.Class(m.owner).Property(m.name)
		return game.Same(bag.Value{Text: x, Kind: p.Kind(), Property: p}, y)
	})
	d.changes = append(compareRecords(a, b), d.changes...)
	return d
}

func compareRecords(a, b *game.Setup) []*Change {
	before, after := declarations(a, Record), declarations(b, Record)
	d := newDefinitions(Record, before, after)
	d.compare(before, after, func(_ member, x, y string) bool { return game.Same(bag.Value{Text: x}, y) })
	return d.changes
}

// renamedProperties yields the earlier and later names of the properties that
// own to a former name, or have another's place, kind, default and description.
func renamedProperties(a, b *classdef.Class) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		later := slices.Collect(b.Properties())
		for i, p := range slices.Collect(a.Properties()) {
			q := b.Property(p.Name())
			if q == nil && i < len(later) && later[i].Kind() == p.Kind() && later[i].Default() == p.Default() && later[i].Doc() == p.Doc() {
				q = later[i]
			}
			if q != nil && a.Property(q.Name()) == nil && !yield(p.Name(), q.Name()) {
				return
			}
		}
	}
}

func (d *definition) rename(old, name string) {
	for _, k := range d.keys {
		if text, ok := d.texts[k]; ok && k.property == old {
			delete(d.texts, k)
			d.put(key{name, k.setting}, text)
		}
	}
}

func templateDefinitions(s *game.Setup) []*definition {
	var list []*definition
	for t := range s.Templates.All() {
		d := &definition{name: t.Name(), file: t.Pos().File}
		for parent := range t.Parents() {
			d.extends = append(d.extends, parent.Name())
		}
		for v := range t.Values() {
			if v.Template == t.Name() {
				d.put(key{v.Key, ""}, v.Text)
			}
		}
		list = append(list, d)
	}
	return list
}

func compareTemplates(a, b *game.Setup, classes *definitions) *definitions {
	before, after := templateDefinitions(a), templateDefinitions(b)
	d := newDefinitions(Template, before, after)
	later, renames := map[string]*definition{}, map[[2]string]bool{}
	for _, def := range after {
		later[def.name] = def
	}
	for m, name := range classes.properties {
		renames[[2]string{m.name, name}] = true
	}
	// A key that follows its property's new name, or is repeated under it, is no news.
	for _, x := range before {
		for r := range renames {
			y, old, name := later[d.later(x.name)], key{r[0], ""}, key{r[1], ""}
			if text, had := x.texts[old]; had && y != nil && y.texts[name] == text {
				if _, kept := y.texts[old]; !kept {
					delete(x.texts, old)
				}
				x.put(name, text)
			}
		}
	}
	declared := map[string][]*classdef.Property{}
	for _, class := range b.Classes {
		for p := range class.Properties() {
			declared[p.Name()] = append(declared[p.Name()], p)
		}
	}
	d.compare(before, after, func(m member, x, y string) bool {
		differs := func(p *classdef.Property) bool { return !game.Same(bag.Value{Text: x, Kind: p.Kind(), Property: p}, y) }
		if len(declared[m.name]) == 0 {
			return game.Same(bag.Value{Text: x}, y)
		}
		return !slices.ContainsFunc(declared[m.name], differs)
	})
	return d
}
