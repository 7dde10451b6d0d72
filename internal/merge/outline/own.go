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
	// patches is true of an overlay's file whose root holds what an instance may.
	patches bool
	rules   map[*classdef.Property]*merge.Rules
}

func newOwnFile(c merge.Context) *ownFile {
	return &ownFile{class: c.Class, rules: map[*classdef.Property]*merge.Rules{}}
}

// element marks a node of a class, whose parent has been marked. Value gives its properties.
func (f *ownFile) element(n *merge.Node, class string, value func(name string) string) {
	if n.Key == RootKey {
		f.defines = names.Alike(class, "templates") || names.Alike(class, "classes")
		f.patches = names.Alike(class, prefab.PatchTag)
		n.Marks |= merge.Flat
		return
	}
	n.Key = class
	holder := holderOf(n)
	inInstance := holder.Role == merge.Object && prefab.IsInstance(holder.Key) || f.patches && holder.Key == RootKey
	switch {
	case names.Alike(class, prefab.PropertiesTag) && holder.Has(merge.Unites):
		n.Role, n.Key, n.Marks = merge.Keyed, "#"+prefab.PropertiesTag, merge.Optional
	case inInstance && names.Alike(class, prefab.OverrideTag):
		n.Name, n.Marks = value(prefab.TargetAttr), merge.Unites|merge.Aimed|merge.Optional
	case inInstance && names.Alike(class, prefab.RemoveTag):
		n.Name, n.Marks = value(prefab.TargetAttr), merge.Unites|merge.Aimed|merge.Removes
	case f.defines && holder.Key != RootKey:
		n.Name, n.Marks = value("name"), merge.Unites
	case f.defines:
		n.Name, n.Marks = value("name"), merge.Unites|merge.Named
	default:
		n.Name, n.Marks = value("name"), merge.Named
	}
	if n.Has(merge.Aimed) {
		n.Value = value(prefab.LikeAttr)
	}
	if n.Role == merge.Object {
		n.Marks |= merge.Flat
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
	case isDirective && folded == prefab.UnsetAttr:
		n.Marks |= merge.Unsets
		n.Rules = setOfNames
	case isOwn && folded == "name":
		n.Marks |= merge.IsName
	case f.defines && isOwn && folded == "extends":
		n.Marks |= merge.Inherits
		n.Rules = listOfNames
	case f.defines && isOwn && folded == "of":
		n.Rules = listOfNames
	case strings.HasSuffix(folded, merge.KeysSuffix):
		n.Rules = setOfNames
	case f.defines:
	case isOwn && folded == prefab.SetsAttr && names.Alike(class, prefab.ParameterTag):
		n.Marks |= merge.Essential
		n.Rules = listOfProperties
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

// setOfNames merges a value that lists names in no order.
var setOfNames = &merge.Rules{Join: func(j merge.Joining) (string, bool) {
	var lists [3][]string
	for side, n := range j.Nodes {
		lists[side] = n.Names()
		if n != nil && len(lists[side]) == 0 {
			return "", false
		}
	}
	var kept []string
	for _, name := range slices.Concat(lists[merge.Ours], lists[merge.Theirs]) {
		isInBoth := slices.Contains(lists[merge.Ours], name) && slices.Contains(lists[merge.Theirs], name)
		if (isInBoth || !slices.Contains(lists[merge.Base], name)) && !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	ours := j.Nodes[merge.Ours]
	at := strings.LastIndex(ours.Text, ours.Value)
	isPlain := !strings.ContainsAny(strings.Join(kept, ""), `"'\<&#:,[]{}`+whiteSpace) && !strings.HasPrefix(ours.Value, "[")
	if at < 0 || len(kept) == 0 || !isPlain {
		return "", false
	}
	return ours.Text[:at] + strings.Join(kept, " ") + ours.Text[at+len(ours.Value):], true
}}

// namesInAddress takes an undeclared value for a reference only if it is no number.
func namesInAddress(n, before *merge.Node) []merge.Use {
	isGuess := n.Rules.Declared == nil
	if isGuess && strings.Trim(n.Value, "0123456789.+- ") == "" {
		return nil
	}
	return newUses(n, before, isGuess, func(text string) []string {
		return slices.Compact(append([]string{text}, objectNames(text, false)...))
	})
}

// listOfProperties is what a prefab's parameter sets.
var listOfProperties = &merge.Rules{Uses: func(n, before *merge.Node) []merge.Use {
	return newUses(n, before, false, func(text string) (list []string) {
		for word := range strings.FieldsSeq(text) {
			list = append(list, objectNames(word, true)...)
		}
		return list
	})
}}

// objectNames returns the names in the address of an object, or of a property.
func objectNames(text string, isOfProperty bool) (list []string) {
	if a, err := address.Parse(text); err == nil && !a.Absolute && (a.Property != "") == isOfProperty {
		for _, step := range a.Steps {
			list = append(list, step.Text)
		}
	}
	return list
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
