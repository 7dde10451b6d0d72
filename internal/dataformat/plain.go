package dataformat

import (
	"strings"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/xmlsrc"
)

// openPlain is the fast way to index a JSON object: one with only a class, properties and
// children, whose values are single ones or lists of numbers. It does nothing but return
// false for any other, and so for each that may deserve a diagnostic.
func (x *indexer) openPlain(v datatree.Value) (children datatree.Value, isPlain bool) {
	var class, properties datatree.Value
	classKey, propertiesKey := x.classKey(), x.propertiesKey()
	for key, member := range v.Members() {
		switch kind := member.Kind(); {
		case key == classKey && kind == datatree.Scalar && !class.Exists():
			class = member
		case key == propertiesKey && kind == datatree.Map && !properties.Exists():
			properties = member
		case key == childrenKey && kind == datatree.List && !children.Exists():
			children = member
		default:
			return children, false
		}
	}
	className := class.Text()
	if className == "" || int(x.depth) >= x.limits.Depth || !x.readPlain(properties) {
		return children, false
	}
	if !class.Plain() {
		x.checkText(className, "")
	}
	x.open(className, "", v.Span)
	for _, p := range x.plain {
		x.add(p)
	}
	return children, true
}

// readPlain fills the list of plain properties, and reports whether all were such.
func (x *indexer) readPlain(properties datatree.Value) bool {
	x.plain = x.plain[:0]
	room := x.room
	for name, value := range properties.Members() {
		key := value.Key()
		if x.MapEditor && value.Kind() == datatree.Map {
			value = onlyValue(value)
		}
		text := value.Text()
		switch value.Kind() {
		case datatree.Scalar:
			x.bare = x.bare || !value.Quoted()
		case datatree.List:
			var isFlat bool
			if text, isFlat = joinWords(value); !isFlat || names.Alike(name, "extends") {
				return false
			}
		default:
			return false
		}
		if name == "" || !key.Plain() || !value.Plain() {
			x.checkText(name, text)
		}
		x.plain = append(x.plain, property{name, text, key.Start})
		room -= int64(len(name) + len(text))
	}
	if room < 0 || len(x.plain) > xmlsrc.MaxAttrs {
		return false
	}
	x.room = room
	return true
}

// onlyValue returns the value of a map editor's parameter, unless that has other keys too.
func onlyValue(parameter datatree.Value) datatree.Value {
	var value datatree.Value
	for key, member := range parameter.Members() {
		if key != valueKey || value.Exists() {
			return datatree.Value{}
		}
		value = member
	}
	return value
}

// joinWords returns the text of a list of numbers or booleans, and false for any other list.
func joinWords(list datatree.Value) (string, bool) {
	words, areWords := list.Words()
	if !areWords {
		return "", false
	}
	const usualLength = 64 // a longer list may be mostly indentation
	var text strings.Builder
	text.Grow(min(len(words), usualLength))
	for item := range list.Items() {
		if item.Kind() == datatree.Null {
			return "", false
		}
		if text.Len() > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(item.Spelling())
	}
	return text.String(), true
}
