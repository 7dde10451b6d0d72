package outline

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/prefab"
	"github.com/propbag/propbag/internal/store"
)

// ownFile knows what the elements of our own levels, templates files and class files mean,
// in any syntax.
type ownFile struct {
	class func(name string) *classdef.Class
	// defines is true of a templates or class file, whose elements are known by their names.
	defines bool
	rules   map[*classdef.Property]*merge.Rules
}

func newOwnFile(c merge.Context) *ownFile {
	return &ownFile{class: c.Class, rules: map[*classdef.Property]*merge.Rules{}}
}

// element marks a node of a class, whose parent has been marked. Value gives its properties.
func (f *ownFile) element(n *merge.Node, class string, value func(name string) string) {
	if n.Key == RootKey {
		f.defines = names.Alike(class, "templates") || names.Alike(class, "classes")
		return
	}
	n.Key = class
	holder := holderOf(n)
	inInstance := holder.Role == merge.Object && prefab.IsInstance(holder.Key)
	switch {
	case names.Alike(class, prefab.PropertiesTag) && holder.Has(merge.Unites):
		n.Role, n.Key, n.Marks = merge.Keyed, "#"+prefab.PropertiesTag, merge.Optional
	case inInstance && names.Alike(class, prefab.OverrideTag):
		n.Name, n.Marks = value(prefab.TargetAttr), merge.Unites|merge.Optional
	case inInstance && names.Alike(class, prefab.RemoveTag):
		n.Name, n.Marks = value(prefab.TargetAttr), merge.Unites|merge.Removes
	case f.defines && holder.Key != RootKey:
		n.Name, n.Marks = value("name"), merge.Unites
	case f.defines:
		n.Name, n.Marks = value("name"), merge.Unites|merge.Named
	default:
		n.Name, n.Marks = value("name"), merge.Named
	}
}

// holderOf returns the nearest element above a node.
func holderOf(n *merge.Node) *merge.Node {
	for n = n.Parent; n.Role != merge.Object && !strings.HasPrefix(n.Key, "#") && n.Parent != nil; {
		n = n.Parent
	}
	return n
}

// property marks a value of an element of a class.
func (f *ownFile) property(n, element *merge.Node, class, name string) {
	isDirective := !f.defines && element.Has(merge.Unites)
	isOwn := element.Role == merge.Object || element.Key == RootKey
	switch folded := names.Fold(name); {
	case isDirective && folded == prefab.TargetAttr:
		n.Role = merge.Label
		n.Marks |= merge.IsName
	case isDirective && folded == prefab.LikeAttr:
		n.Role = merge.Label
		n.Marks |= merge.Bookkeeping
	case isOwn && folded == "name":
		n.Marks |= merge.IsName
	case f.defines && isOwn && (folded == "extends" || folded == "of"):
		n.Rules = listOfNames
	case f.defines:
	case isOwn && name == store.UID:
		n.Marks |= merge.IsUID | merge.Bookkeeping
	case isOwn && folded != "template" && name != store.FormerNames:
		f.declare(n, class, name)
	}
}

// declare gives a value what the game's classes know of it.
func (f *ownFile) declare(n *merge.Node, class, name string) {
	var declared *classdef.Property
	if c := f.class(class); c != nil {
		declared = c.Property(name)
	}
	if f.rules[declared] == nil {
		f.rules[declared] = &merge.Rules{Declared: declared}
		if declared == nil || declared.Kind() == classdef.Ref {
			f.rules[declared].Uses = namesInAddress
		}
	}
	n.Rules = f.rules[declared]
	if declared != nil && n.Key == names.Fold(name) {
		n.Key = names.Fold(declared.Name()) // a former name is the same property
	}
}

var listOfNames = &merge.Rules{Uses: func(n, before *merge.Node) []merge.Use {
	return newUses(n, before, false, func(text string) []string {
		list := strings.Split(strings.Trim(text, "[]"), ",")
		for i, name := range list {
			list[i] = strings.Trim(name, whiteSpace+`"`)
		}
		return list
	})
}}

// namesInAddress takes an undeclared value for a reference only if it is no number.
func namesInAddress(n, before *merge.Node) []merge.Use {
	isGuess := n.Rules.Declared == nil
	if isGuess && strings.Trim(n.Value, "0123456789.+- ") == "" {
		return nil
	}
	return newUses(n, before, isGuess, func(text string) []string {
		list := []string{text}
		if a, err := address.Parse(text); err == nil && !a.Absolute && a.Property == "" {
			for _, step := range a.Steps {
				list = append(list, step.Text)
			}
		}
		return slices.Compact(list)
	})
}

func newUses(n, before *merge.Node, isGuess bool, namesIn func(string) []string) []merge.Use {
	var old []string
	if before != nil {
		old = namesIn(before.Value)
	}
	var uses []merge.Use
	for _, name := range namesIn(n.Value) {
		if name != "" && !slices.Contains(old, name) {
			uses = append(uses, merge.Use{Key: name, Guess: isGuess})
		}
	}
	return uses
}

// OwnXML takes apart a level, a templates file or a class file.
func OwnXML(text string, c merge.Context) (*merge.Outline, error) {
	return XML(text, c, ownXML{newOwnFile(c)})
}

type ownXML struct{ *ownFile }

func (d ownXML) Element(n *merge.Node, tag Tag) bool {
	d.element(n, tag.Name, tag.Attr)
	return false
}

func (ownXML) Value(*merge.Node, Tag) {}

func (d ownXML) Attribute(n *merge.Node, tag Tag) {
	if n.Key != ClassKey {
		d.property(n, n.Parent, tag.Name, n.Name)
	}
}
