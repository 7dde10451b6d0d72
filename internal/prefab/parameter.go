package prefab

import (
	"slices"
	"strings"
	"unicode"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// The names in a parameter's declaration: <parameter name="key" sets="gate.key chest.key"/>.
const (
	ParameterTag = "parameter"
	SetsAttr     = "sets"
)

// Declaration is a <parameter> element.
type Declaration struct {
	At   source.Handle
	Name string
	Sets source.Attr
	// Items has an entry for each address in Sets.
	Items []Item
}

// Item is one of the properties that a parameter sets.
type Item struct {
	Address address.Address
	// Start and End are its offsets in the text of the sets attribute.
	Start, End int
	// Object is nil if the address finds no single object.
	Object *tree.Node
}

// Target returns the item's address without its property.
func (i Item) Target() string {
	a := i.Address
	a.Property = ""
	return a.String()
}

// LooksLikeParameter reports whether a tag is a declaration, provided that it is a child of the
// root and that no class has its name.
func LooksLikeParameter(tag *source.Tag) bool {
	if len(tag.Class) != len(ParameterTag) || !strings.EqualFold(tag.Class, ParameterTag) {
		return false
	}
	_, sets := source.FindAttr(tag.Attrs, SetsAttr)
	return sets
}

// WithoutDeclarations returns those of some elements that declare no parameter.
func WithoutDeclarations(elements []source.Child, declared []Declaration) []source.Child {
	if len(declared) == 0 {
		return elements
	}
	return slices.DeleteFunc(slices.Clone(elements), func(e source.Child) bool {
		return slices.ContainsFunc(declared, func(d Declaration) bool { return d.At == e.At })
	})
}

// ParseSets reads a list of addresses with spaces or commas between them. It leaves out those that
// it can't read, and returns an error for each.
func ParseSets(text string) (items []Item, errs []error) {
	start, quoted := 0, false
	for i, r := range text + " " {
		quoted = quoted != (r == '"')
		if separates := unicode.IsSpace(r) || r == ',' || r == ';'; i < len(text) && (quoted || !separates) {
			continue
		}
		if word := strings.TrimSpace(text[start:i]); word != "" {
			a, err := parseItem(word)
			if err != nil {
				errs = append(errs, err)
			} else {
				items = append(items, Item{Address: a, Start: i - len(word), End: i})
			}
		}
		start = i + len(string(r))
	}
	return items, errs
}

// parseItem also takes an address that is quoted as a whole, as one from a list in JSON may be.
func parseItem(word string) (address.Address, error) {
	a, err := address.Parse(word)
	if err == nil && a.Property != "" {
		return a, nil
	}
	if list, _ := classdef.Parse[[]string](word); len(list) == 1 {
		return address.Parse(list[0])
	}
	return a, err
}

// WithItems returns the text of the sets attribute with other addresses for some items, by their indexes.
func (d Declaration) WithItems(changed map[int]address.Address) string {
	text := d.Sets.Text
	for i, item := range slices.Backward(d.Items) {
		if a, ok := changed[i]; ok {
			text = text[:item.Start] + quoteSpaces(a) + text[item.End:]
		}
	}
	return text
}

func quoteSpaces(a address.Address) string {
	text := a.String()
	if items, _ := ParseSets(text); len(items) != 1 || items[0].End != len(text) || items[0].Start != 0 {
		return listOfOne(text)
	}
	return text
}

func listOfOne(item string) string {
	text, _ := classdef.Format([]string{item}) // strings always have a text
	return text
}

// Settable reports whether a parameter may set a slot. It may not change which object something is.
func Settable(n *tree.Node, slot store.Slot) bool {
	return slot != store.NameSlot && !store.IsIdentity(n.Rec.Table().Name(slot)) && !NamesPrefab(n, slot)
}
