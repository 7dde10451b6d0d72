package merge_test

import (
	"fmt"
	"slices"
	"strings"
)

// thing is an object of a made-up level. Its id is in no file.
type thing struct {
	id             int
	class, comment string
	values         [][2]string
	children       []*thing
}

func (o *thing) clone() *thing {
	c := *o
	c.values, c.children = slices.Clone(o.values), nil
	for _, child := range o.children {
		c.children = append(c.children, child.clone())
	}
	return &c
}

// all returns the thing and those below it.
func (o *thing) all() []*thing {
	list := []*thing{o}
	for _, child := range o.children {
		list = append(list, child.all()...)
	}
	return list
}

// find returns a thing with its parent, or nil.
func (o *thing) find(id int) (found, parent *thing) {
	for _, p := range o.all() {
		for _, child := range p.children {
			if child.id == id {
				return child, p
			}
		}
	}
	if id == o.id {
		return o, nil
	}
	return nil, nil
}

func (o *thing) spellValues(format, separator string) string {
	words := make([]string, len(o.values))
	for i, v := range o.values {
		words[i] = fmt.Sprintf(format, v[0], v[1])
	}
	return strings.Join(words, separator)
}

func (o *thing) commentLine(format, indent string) string {
	if o.comment == "" {
		return ""
	}
	return indent + fmt.Sprintf(format, o.comment) + "\n"
}

func (o *thing) xml(indent string) string {
	text := o.commentLine("<!-- %s -->", indent) + indent + "<" + o.class + o.spellValues(` %s="%s"`, "")
	if len(o.children) == 0 {
		return text + "/>\n"
	}
	text += ">\n"
	for _, child := range o.children {
		text += child.xml(indent + "  ")
	}
	return text + indent + "</" + o.class + ">\n"
}

func (o *thing) json(indent string) string {
	text := o.commentLine("// %s", indent) + indent + `{"class": "` + o.class + `"`
	if len(o.values) > 0 {
		text += `, "properties": {` + o.spellValues(`"%s": "%s"`, ", ") + "}"
	}
	if len(o.children) == 0 {
		return text + "}"
	}
	var children []string
	for _, child := range o.children {
		children = append(children, child.json(indent+"  "))
	}
	return text + `, "children": [` + "\n" + strings.Join(children, ",\n") + "\n" + indent + "]}"
}

func (o *thing) yaml(indent, dash string) string {
	text := o.commentLine("# %s", indent) + indent + dash + "class: " + o.class + "\n"
	indent += strings.Repeat(" ", len(dash))
	if len(o.values) > 0 {
		text += indent + "properties:\n" + o.spellValues(indent+"  %s: %s\n", "")
	}
	if len(o.children) > 0 {
		text += indent + "children:\n"
	}
	for _, child := range o.children {
		text += child.yaml(indent+"  ", "- ")
	}
	return text
}

var spellings = map[string]func(*thing) string{
	"a.xml":  func(o *thing) string { return o.xml("") },
	"a.json": func(o *thing) string { return o.json("") + "\n" },
	"a.yaml": func(o *thing) string { return o.yaml("", "") },
}
