package tiled

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// assignment is a text on its way into a custom property, or into a part of one.
type assignment struct {
	// name is the value's in the level.
	name, text string
	// untyped is true of a member whose type neither the file nor the project tells.
	untyped bool
}

// assign gives a property a value. It keeps its type if that can hold the value, and
// otherwise takes the one that the game declares. Without either, the text decides.
func (t *thingEdit) assign(p property, a assignment) (property, error) {
	var misfit error
	if p.kind != "" {
		stored, err := t.store(p, a)
		if err == nil || p.isCompound() {
			return stored, err
		}
		misfit = err
	}
	switch declared := t.declaration(t.before.game, a.name); {
	case declared != nil && declared.Kind() != classdef.Untyped && t.types.enums[p.typeName] == nil:
		p.kind, p.typeName = t.declaredType(declared)
	case misfit != nil:
		return p, misfit
	case a.untyped:
		p.text = a.text
		return p, nil
	default:
		p.kind = guessKind(a.text, true)
	}
	return t.store(p, a)
}

// declaredType returns the type that [WriteTypes] gives a property, if the project has it.
func (t *thingEdit) declaredType(declared *classdef.Property) (kind, typeName string) {
	switch declared.Kind() {
	case classdef.Ref:
		if declared.In() == "" {
			return "object", ""
		}
	case classdef.Enum:
		for c := t.before.game; c != nil; c = c.Parent() {
			if name := c.Name() + "." + declared.Name(); t.types.enums[name] != nil {
				return "string", name
			}
		}
	default:
	}
	return member(declared).Type, ""
}

var hexColor = regexp.MustCompile(`^#(?:[0-9a-fA-F]{2}){3,4}$`)

// guessKind returns the type that reads a text back as the same value.
func guessKind(text string, allowColor bool) string {
	_, notInt := strconv.ParseInt(text, 10, 32)
	number, notFloat := strconv.ParseFloat(text, 64)
	switch {
	case text == "true" || text == "false":
		return "bool"
	case allowColor && hexColor.MatchString(text):
		return "color"
	case !datatree.IsLiteral(text) || notFloat != nil:
		return "string"
	case notInt == nil:
		return "int"
	case strings.Contains(text, ".") || spellFloat(number) == text:
		return "float"
	}
	return "string"
}

// store returns a property with a value in the spelling of its type.
func (t *thingEdit) store(p property, a assignment) (property, error) {
	var err error
	declared := t.declaration(t.before.game, a.name)
	switch e := t.types.enums[p.typeName]; {
	case p.kind == "class":
		err = errors.New("it is a class in Tiled; set its members")
	case p.kind == "list":
		p.parts, err = t.storeItems(p, a)
	case e != nil:
		p.text, err = e.store(a.text, p.kind == "int")
	case p.kind == "object" && a.text != "" && t.target != nil && declared != nil && declared.Kind() == classdef.Ref && t.isSet(a.name):
		p.text, err = t.target(declared.Name(), a.text)
	default:
		p.text, err = t.spellScalar(p.kind, a.text)
	}
	p.folder = "."
	return p, err
}

// storeItems gives each item of a list the type that it had, or else that of the one before.
func (t *thingEdit) storeItems(list property, a assignment) ([]property, error) {
	if slices.ContainsFunc(list.parts, property.isCompound) {
		return nil, errors.New("it is a list of classes or lists in Tiled; set its length and its items")
	}
	texts, err := classdef.Parse[[]string](a.text)
	if err != nil {
		return nil, err
	}
	items := make([]property, len(texts))
	for i, text := range texts {
		if i < len(list.parts) {
			items[i] = list.parts[i]
		} else if i > 0 {
			items[i] = property{kind: items[i-1].kind, typeName: items[i-1].typeName}
		}
		if items[i].kind == "" || mixesTypes(list) && !t.fits(items[i], text) {
			items[i].kind, items[i].typeName = guessKind(text, true), ""
		}
		if items[i], err = t.store(items[i], assignment{text: text}); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// mixesTypes reports whether a list sets no one type for its items.
func mixesTypes(list property) bool {
	return len(list.parts) == 0 || slices.ContainsFunc(list.parts, func(p property) bool { return p.kind != list.parts[0].kind })
}

func (t *thingEdit) fits(p property, text string) bool {
	_, err := t.store(p, assignment{text: text})
	return err == nil
}

// spellScalar is the reverse of [reader.scalar].
func (s *survey) spellScalar(kind, text string) (string, error) {
	misfit := func(what string) (string, error) {
		return "", fmt.Errorf("it is %s in Tiled, which can't hold %s", what, report.Quote(text))
	}
	switch kind {
	case "int":
		number, err := classdef.Parse[int32](text)
		if err != nil {
			return misfit("an int of 32 bits")
		}
		return fmt.Sprint(number), nil
	case "object":
		number, ok := parseID(text)
		if !ok && text != "" || number > math.MaxInt32 {
			return misfit("an object's id")
		}
		return fmt.Sprint(number), nil
	case "float":
		number, err := classdef.Parse[float64](text)
		if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
			return misfit("a float")
		} else if _, err := strconv.ParseFloat(text, 64); err == nil && datatree.IsLiteral(text) {
			return text, nil
		}
		return spellFloat(number), nil
	case "bool":
		truth, err := classdef.Parse[bool](text)
		if err != nil {
			return misfit("a bool")
		}
		return fmt.Sprint(truth), nil
	case "color":
		color, ok := colorToTiled(text)
		if !ok && text != "" {
			return misfit("a colour of 8 bits a channel")
		}
		return color, nil
	case "file":
		return s.spellPath(text), nil
	}
	return text, nil
}

// spellPath makes a path start at the main file's folder. A full path stays as it is
// unless that file is on the disk.
func (s *survey) spellPath(path string) string {
	if !filepath.IsAbs(path) {
		return slashed(path)
	}
	if _, err := os.Stat(s.main.Name); err != nil {
		return slashed(path)
	}
	return s.relative(".", path)
}

// relative returns a path as it is seen from a folder. Both are full, or start at the main
// file's folder.
func (s *survey) relative(folder, path string) string {
	base, err := filepath.Abs(filepath.Dir(s.main.Name))
	if err != nil {
		return slashed(path)
	}
	full := path
	if !filepath.IsAbs(path) {
		full = filepath.Join(base, path)
	}
	relative, err := filepath.Rel(filepath.Join(base, folder), full)
	if err != nil {
		return slashed(path)
	}
	return filepath.ToSlash(relative)
}

// store is the reverse of [enum.spell].
func (e *enum) store(text string, numbered bool) (string, error) {
	if number, isNumber := parseID(text); numbered && isNumber && !e.has[text] {
		if e.flags && number>>len(e.values) == 0 || !e.flags && int(number) < len(e.values) {
			return fmt.Sprint(number), nil
		}
	}
	members := []string{text}
	if e.flags {
		var err error
		if members, err = classdef.Parse[[]string](text); err != nil {
			return "", err
		}
	}
	index, mask := 0, 0
	for i, given := range members {
		name, found := given, e.has[given]
		if !found {
			name, found = names.Match(given, slices.Values(e.values))
		}
		if !found {
			return "", fmt.Errorf("%s is not among the values of its enum in Tiled%s", report.Quote(given), suggest(given, e.values...))
		}
		members[i], index = name, slices.Index(e.values, name)
		mask |= 1 << index
	}
	switch {
	case numbered && e.flags:
		return strconv.Itoa(mask), nil
	case numbered:
		return strconv.Itoa(index), nil
	}
	return strings.Join(members, ","), nil
}
