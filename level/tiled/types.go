package tiled

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// types is a project's custom types.
type types struct {
	// classes has those of each name. Tiled allows several, for different uses.
	classes names.Index[[]*class]
	ordered []*class
	enums   map[string]*enum
}

type class struct {
	name    string
	members []property
	// useAs is nil for an object type, which may be used for anything.
	useAs []string
	// predatesUseAs is true of a class whose file doesn't say what it is for.
	predatesUseAs bool
	pos           diag.Position

	defaults *sheet
}

// valueUse is the use of a class whose values are properties.
const valueUse = "property"

type enum struct {
	values []string
	has    map[string]bool
	flags  bool
}

func (c *class) serves(use string) bool { return c.useAs == nil || slices.Contains(c.useAs, use) }

// classFor returns the first class of exactly that name that serves a use, or nil.
func (t *types) classFor(name, use string) *class {
	namesakes, _ := t.classes.Exact(name)
	for _, c := range namesakes {
		if c.serves(use) {
			return c
		}
	}
	return nil
}

// class returns the class of a property's value, or nil. A value outlives a change to
// its class's uses, so any class of the name is better than none.
func (t *types) class(name string) *class {
	namesakes, _ := t.classes.Exact(name)
	if len(namesakes) == 0 {
		return nil
	}
	return cmp.Or(t.classFor(name, valueUse), namesakes[0])
}

// add keeps a class, unless earlier ones of its name serve all that it does.
func (t *types) add(c *class) {
	namesakes, _ := t.classes.Exact(c.name)
	isFirstFor := func(use string) bool { return c.serves(use) && t.classFor(c.name, use) == nil }
	uses := []string{valueUse, mapKind.use, layerKinds["layer"].use, objectKind.use, tilesetKind.use, tileKind.use}
	if strings.TrimSpace(c.name) == "" || len(namesakes) > 0 && !slices.ContainsFunc(uses, isFirstFor) {
		return
	}
	for i := range c.members {
		c.members[i].leaveEmpty() // as Tiled does where there is no default
	}
	t.classes.Put(c.name, append(namesakes, c))
	t.ordered = append(t.ordered, c)
}

// readTypes reads the nearest project, and then the files that other versions of
// Tiled keep types in.
func (r *reader) readTypes() {
	r.types.enums = map[string]*enum{}
	read := map[string]bool{}
	for _, pattern := range []string{"*.tiled-project", "propertytypes.json", "objecttypes.xml", "objecttypes.json"} {
		src, err := r.main.Nearest(pattern)
		if err == nil {
			r.readTypeFile(r.locate(src), read)
		} else if !errors.Is(err, fs.ErrNotExist) {
			r.problems.AddError(r.main.Name, err)
		}
	}
	state := map[*class]visit{}
	for _, c := range r.types.ordered {
		r.findCycle(c, nil, state)
	}
}

// locate gives a file in a folder above the map its path from there.
func (r *reader) locate(src *level.Source) file {
	// Names may be relative to the working directory, and lead out of it.
	from, _ := filepath.Abs(filepath.Dir(r.main.Name))
	to, _ := filepath.Abs(filepath.Dir(src.Name))
	folder, err := filepath.Rel(filepath.Dir(r.main.Name), filepath.Dir(src.Name))
	if from != "" && to != "" {
		folder, err = filepath.Rel(from, to)
	}
	if folder = filepath.ToSlash(folder); err != nil {
		folder = "."
	}
	return file{Source: src, path: path.Join(folder, filepath.Base(src.Name)), folder: folder}
}

func (r *reader) readTypeFile(f file, read map[string]bool) {
	if f.Source == nil || read[f.Name] {
		return
	}
	read[f.Name] = true
	if f.isXML() {
		if n := r.parseAs(f, "objecttypes"); n != nil {
			for _, c := range n.children {
				r.types.add(&class{name: c.attr("name"), members: c.custom, pos: c.pos})
			}
		}
		return
	}
	list, project := r.parseJSON(f), jsonFields(nil)
	if list.is(datatree.Map) {
		project = list.fields()
		list = project.get("propertytypes")
	}
	for v := range list.items() {
		r.readType(v)
	}
	if v := project.get("objecttypesfile"); v.text() != "" {
		r.readTypeFile(r.open(f, level.Property{Text: v.text(), Pos: v.pos()}, "the file of object types"), read)
	}
}

func (r *reader) readType(v jsonValue) {
	fields := v.fields()
	name := fields.get("name").text()
	if fields.get("values").Exists() || strings.EqualFold(fields.get("type").text(), "enum") {
		e := &enum{has: map[string]bool{}, flags: fields.get("valuesasflags").isTrue()}
		for member := range fields.get("values").items() {
			e.values, e.has[member.text()] = append(e.values, member.text()), true
		}
		if r.types.enums[name] == nil && name != "" {
			r.types.enums[name] = e
		}
		return
	}
	c := &class{name: name, pos: v.pos()}
	for _, key := range []string{"members", "properties"} { // the latter in objecttypes.json
		c.members = append(c.members, jsonProperties(fields.get(key), jsonValue{})...)
	}
	hasMembers := fields.get("members").Exists()
	if uses := fields.get("useas"); uses.Exists() {
		c.useAs = []string{}
		for use := range uses.items() {
			c.useAs = append(c.useAs, strings.ToLower(use.text()))
		}
	} else if hasMembers { // in Tiled 1.8 a class could only be a property's type
		c.useAs, c.predatesUseAs = []string{valueUse}, true
	}
	r.types.add(c)
}

type visit uint8

const (
	entered visit = iota + 1
	left
)

// findCycle halts the reading if a class holds itself.
func (r *reader) findCycle(c *class, chain []string, state map[*class]visit) {
	switch {
	case c == nil, state[c] == left, r.halted:
		return
	case state[c] == entered:
		r.halt(c.pos, diag.Cycle, "classes are members of each other: %s", cycle(chain, c.name))
		return
	case len(chain) > r.limits.Depth:
		r.halt(c.pos, diag.Limit, "classes nest deeper than the limit of %d", r.limits.Depth)
		return
	}
	state[c], chain = entered, append(chain, c.name)
	var walk func([]property)
	walk = func(parts []property) {
		for _, p := range parts {
			if p.kind == "class" {
				r.findCycle(r.types.class(p.typeName), chain, state)
			}
			walk(p.parts)
		}
	}
	walk(c.members)
	state[c] = left
}

// cycle spells the part of a chain that leads from a name back to it.
func cycle(chain []string, name string) string {
	var text strings.Builder
	for _, link := range chain[max(slices.Index(chain, name), 0):] {
		text.WriteString(report.Quote(link) + " -> ")
	}
	return text.String() + report.Quote(name)
}
