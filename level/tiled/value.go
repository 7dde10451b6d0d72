package tiled

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/xmlsrc"
	"github.com/propbag/propbag/level"
)

// value is a single text of an attribute or of a custom property.
type value struct {
	level.Property
	// root is the custom property that this is, or is a part of.
	root string
	// kind is Tiled's type, and enum the project's, where they are known.
	kind string
	enum *enum
	// index is the number that stood for an enum's member.
	index string
	// doubt completes a sentence about a text that doesn't fit its type.
	doubt string

	builtin bool
	// filled is true of a member that the file leaves to its class.
	filled bool
	// item is true inside a list, whose length differs from object to object.
	item bool
	// zeroLength is true of the length of an empty list, which the file doesn't state.
	zeroLength bool
}

// isPlain reports whether the value reads the same whatever the game declares.
func (v *value) isPlain() bool {
	return v.builtin || !v.filled && !v.zeroLength && v.doubt == "" && v.index == "" && v.kind != "" && v.kind != "object"
}

// overhead is what a value costs the budget beyond its name and text.
const overhead = 128

const lengthSuffix = ".length"

// flattener turns custom properties into a sheet's values.
type flattener struct {
	*reader
	sheet   *sheet
	visited int
}

func (r *reader) flatten(s *sheet, custom []property) {
	s.custom = custom
	f := flattener{reader: r, sheet: s}
	for i := range custom {
		p := &custom[i]
		if s.layer == bag.Template && s.has(p.name) { // the level reports an object's own repeats
			r.note(p.pos, diag.Repeated, "property %s is repeated; the last one wins", report.Quote(p.name))
		}
		f.add(p, value{Property: level.Property{Name: p.name}, root: p.name}, 0)
	}
	s.choice = r.choiceOf(s)
}

func (f *flattener) add(p *property, v value, depth int) {
	if f.visited++; f.visited > xmlsrc.MaxAttrs {
		f.halt(p.pos, diag.Limit, "an object or class has more than the limit of %d properties", xmlsrc.MaxAttrs)
	} else if depth > f.limits.Depth {
		f.halt(p.pos, diag.Limit, "classes nest deeper than the limit of %d", f.limits.Depth)
	}
	if !f.spend(p.pos, overhead+len(v.Name)+len(p.text)) {
		return
	}
	v.Pos, v.kind = p.pos, p.kind
	switch p.kind {
	case "class":
		f.sheet.markCompound(v.root)
		f.members(*p, v, depth+1)
	case "list":
		f.list(*p, v, depth+1)
	default:
		f.scalar(p, &v)
		f.sheet.add(v)
	}
}

// members adds a class's members, each as given or else as the class has it.
func (f *flattener) members(p property, v value, depth int) {
	given := make(map[string]property, len(p.parts))
	for _, m := range p.parts {
		given[m.name] = m
	}
	add := func(m property, filled bool) {
		part := v
		part.Name, part.filled = v.Name+"."+m.name, v.filled || filled
		f.add(&m, part, depth)
		delete(given, m.name)
	}
	c := f.types.class(p.typeName)
	if c != nil {
		for _, declared := range c.members {
			if m, ok := given[declared.name]; ok {
				m.kind, m.typeName = cmp.Or(m.kind, declared.kind), cmp.Or(m.typeName, declared.typeName)
				add(m, false)
			} else {
				add(declared, true)
			}
		}
	} else {
		f.unknownType(&p)
	}
	for _, m := range p.parts {
		last, ok := given[m.name]
		if !ok {
			continue
		}
		if c != nil {
			f.note(last.pos, diag.UnknownProperty, "%s: the project's class %s has no member %s%v",
				diag.Printable(v.Name), report.Quote(c.name), report.Quote(m.name), lateSuggestion{m.name, c.memberNames})
		}
		add(last, false)
	}
}

func (c *class) memberNames(yield func(string) bool) {
	for _, m := range c.members {
		if !yield(m.name) {
			return
		}
	}
}

// list adds single values as one text, and anything else item by item.
func (f *flattener) list(p property, v value, depth int) {
	if slices.ContainsFunc(p.parts, func(item property) bool { return item.kind == "class" || item.kind == "list" }) {
		f.sheet.markCompound(v.root)
		v.item = true
		part := v
		part.Name, part.Text, part.kind = v.Name+lengthSuffix, strconv.Itoa(len(p.parts)), "int"
		f.sheet.add(part)
		for i, item := range p.parts {
			part.Name = v.Name + "." + strconv.Itoa(i)
			f.add(&item, part, depth)
		}
		return
	}
	items := make([]string, len(p.parts))
	for i, item := range p.parts {
		var single value
		f.scalar(&item, &single)
		if items[i] = single.Text; single.doubt != "" {
			f.warn(item.pos, diag.BadValue, "%s: %s %s", diag.Printable(v.Name), report.Quote(single.Text), single.doubt)
		}
		if !f.spend(item.pos, 1+len(items[i])) {
			return
		}
	}
	v.Text = joinList(items)
	f.sheet.add(v)
	if len(items) == 0 { // nothing tells which sort of list it is, so it reads as both
		v.Name, v.Text, v.kind = v.Name+lengthSuffix, "0", "int"
		v.item, v.zeroLength = true, true
		f.sheet.add(v)
		f.sheet.zeroLengths = append(f.sheet.zeroLengths, v)
	}
}

func joinList(items []string) string {
	text, _ := classdef.Format(items) // strings always have a text
	return text
}

func (r *reader) unknownType(p *property) {
	if p.typeName != "" && len(r.types.ordered)+len(r.types.enums) > 0 {
		r.warn(p.pos, diag.UnknownClass, "the Tiled project has no type %s", report.Quote(p.typeName))
	}
}

// scalar gives v the text of a single value, as this library's getters read it.
func (r *reader) scalar(p *property, v *value) {
	v.Text = p.text
	if v.enum = r.types.enums[p.typeName]; v.enum != nil {
		*v = v.enum.spell(*v, p.kind == "int")
		if v.doubt != "" {
			r.spend(p.pos, overhead*len(v.enum.values)) // for the suggestion
		}
		return
	}
	r.unknownType(p)
	fits := true
	switch p.kind {
	case "int":
		v.Text = cmp.Or(v.Text, "0")
		fits = isInt(v.Text)
	case "object":
		v.Text = cmp.Or(v.Text, "0")
		_, fits = parseID(v.Text)
	case "float":
		v.Text = cmp.Or(v.Text, "0")
		fits = isFloat(v.Text)
	case "bool":
		v.Text = cmp.Or(v.Text, "false")
		fits = isBool(v.Text)
	case "color":
		v.Text, fits = colorFromTiled(v.Text)
	case "file":
		v.Text = rebase(p.folder, slashed(v.Text))
	case "string", "":
	default:
		v.doubt = "has the unknown type " + report.Quote(p.kind) + suggest(p.kind, "string", "int", "float", "bool", "color", "file", "object", "class", "list")
	}
	if !fits {
		v.doubt = "doesn't fit its type, " + p.kind
	}
}

// spell gives a member by its name, and flags as a list of names or as their mask.
func (e *enum) spell(v value, numbered bool) value {
	members := []string{v.Text}
	switch i, isIndex := parseID(cmp.Or(v.Text, "0")); {
	case numbered && e.flags:
		v.Text = cmp.Or(v.Text, "0")
		return v
	case numbered && isIndex && uint64(i) < uint64(len(e.values)):
		v.Text, v.index = e.values[i], strconv.FormatUint(uint64(i), 10)
		return v
	case e.flags:
		members = strings.FieldsFunc(v.Text, func(r rune) bool { return r == ',' })
		v.Text = joinList(members)
	}
	if i := slices.IndexFunc(members, func(member string) bool { return !e.has[member] }); i >= 0 {
		v.doubt = "is not among its enum's values" + suggest(members[i], e.values...)
	}
	return v
}

// colorFromTiled moves the alpha of #AARRGGBB to the end. An unset colour is empty.
func colorFromTiled(text string) (string, bool) {
	digits := strings.TrimPrefix(strings.TrimSpace(text), "#")
	if _, err := hex.DecodeString(digits); err != nil || len(digits) != 6 && len(digits) != 8 {
		return text, text == "" || parses[classdef.RGBA](text) && len(digits) == 3
	}
	alpha := len(digits) - 6
	return "#" + digits[alpha:] + digits[:alpha], true
}
