package tiled

import (
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

// node is a part of a Tiled file, in the shape and with the names that TMX gives
// it. JSON is brought into the same shape, so that twins are read by one code.
type node struct {
	tag      string
	attrs    []level.Property
	custom   []property
	children []*node
	text     string
	// comments stand before it or among its properties, and endComments at its end.
	comments, endComments []string
	pos                   diag.Position
	// postponed, unless it is nil, is the list of objects that this node stands for.
	postponed *jsonValue
}

// property is a custom property, a member of one, or an item of a list.
type property struct {
	name, text string
	// kind is Tiled's type. It is empty where JSON doesn't tell, inside a class.
	kind string
	// typeName is the project's class or enum, if any.
	typeName string
	// parts are a class's members or a list's items.
	parts []property
	// folder is where a path in text starts, seen from the map.
	folder string
	pos    diag.Position
}

// leaveEmpty keeps a property without a text from counting as 0 or false.
func (p *property) leaveEmpty() {
	if p.text == "" && p.typeName == "" && (p.kind == "int" || p.kind == "float" || p.kind == "bool") {
		p.kind = ""
	}
}

func (n *node) find(name string) (level.Property, bool) {
	for i := len(n.attrs) - 1; i >= 0; i-- {
		if n.attrs[i].Name == name {
			return n.attrs[i], true
		}
	}
	return level.Property{Name: name, Pos: n.pos}, false
}

func (n *node) attr(name string) string {
	a, _ := n.find(name)
	return a.Text
}

// number returns an attribute, or 0 if it is no number.
func (n *node) number(name string) float64 {
	text := n.attr(name)
	if text == "" { // for which an error would be made
		return 0
	}
	f, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return f
}

func (n *node) child(tag string) *node {
	for _, c := range n.children {
		if c.tag == tag {
			return c
		}
	}
	return nil
}

// class returns Tiled's class, which versions spell as class or as type.
func (n *node) class() string {
	for _, name := range [...]string{"class", "type"} {
		if text := n.attr(name); strings.TrimSpace(text) != "" {
			return text
		}
	}
	return ""
}

// takeComments returns those in a tree that no element has taken.
func (n *node) takeComments(list []string) []string {
	list = append(list, n.comments...)
	for _, c := range n.children {
		list = c.takeComments(list)
	}
	return append(list, n.endComments...)
}
