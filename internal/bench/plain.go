package main

import (
	"path/filepath"
	"strings"

	"github.com/beevik/etree"
	"github.com/spf13/cast"
)

// plainObject is the design that one would write first: etree reads the file,
// each object has a map, and cast converts on each read.
type plainObject struct {
	class                      string
	values, template, defaults map[string]string
	children                   []*plainObject
	cached                     *cache // for a class with a hook
}

// plainLevel does not keep the etree document.
type plainLevel struct {
	objects            []*plainObject // in document order
	named              map[string][]*plainObject
	classes, templates map[string]map[string]string
}

func readDocument(folder, name string) *etree.Document {
	doc := etree.NewDocument()
	check(doc.ReadFromFile(filepath.Join(folder, name)))
	return doc
}

func attributesOf(e *etree.Element) map[string]string {
	values := make(map[string]string, len(e.Attr))
	for _, a := range e.Attr {
		values[a.Key] = a.Value
	}
	return values
}

func loadPlain(folder string) *plainLevel {
	l := &plainLevel{
		named:   map[string][]*plainObject{},
		classes: map[string]map[string]string{}, templates: map[string]map[string]string{},
	}
	for _, c := range readDocument(folder, classFile).FindElements("classes/class") {
		defaults := map[string]string{}
		for _, p := range c.ChildElements() {
			defaults[p.SelectAttrValue("name", "")] = p.SelectAttrValue("default", "")
		}
		l.classes[c.SelectAttrValue("name", "")] = defaults
	}
	for _, p := range readDocument(folder, templatesFile).FindElements("templates/template/properties") {
		l.templates[p.Parent().SelectAttrValue("name", "")] = attributesOf(p)
	}
	l.add(readDocument(folder, levelFile).Root())
	return l
}

func (l *plainLevel) add(e *etree.Element) *plainObject {
	o := &plainObject{class: e.Tag, values: attributesOf(e), defaults: l.classes[e.Tag]}
	o.template = l.templates[o.values["template"]]
	l.objects = append(l.objects, o)
	if name, ok := o.values["name"]; ok {
		l.named[name] = append(l.named[name], o)
	}
	for _, token := range e.Child {
		if child, ok := token.(*etree.Element); ok {
			o.children = append(o.children, l.add(child))
		}
	}
	return o
}

func (o *plainObject) text(name string) string {
	if text, ok := o.values[name]; ok {
		return text
	}
	if text, ok := o.template[name]; ok {
		return text
	}
	return o.defaults[name]
}

func (o *plainObject) float(name string) float64 { return cast.ToFloat64(o.text(name)) }
func (o *plainObject) int(name string) int       { return cast.ToInt(o.text(name)) }
func (o *plainObject) bool(name string) bool     { return cast.ToBool(o.text(name)) }

func (o *plainObject) vec3(name string) (v [3]float64) {
	i := 0
	for field := range strings.FieldsSeq(o.text(name)) {
		if i < len(v) {
			v[i] = cast.ToFloat64(field)
		}
		i++
	}
	return v
}
