package inspector

import (
	"slices"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
)

// object names an object in an answer.
type object struct {
	ID    int    `json:"id"`
	Path  string `json:"path"`
	Class string `json:"class"`
	Name  string `json:"name,omitempty"`
}

type objectList struct {
	Objects []object `json:"objects"`
}

func (s *session) identify(o level.Object) object {
	b := o.Properties()
	return object{s.mirror.idOf(o), s.level.Path(o), b.Class().Name(), b.String("name")}
}

func (s *session) list(objects []level.Object) objectList {
	list := objectList{make([]object, len(objects))}
	for i, o := range objects {
		list.Objects[i] = s.identify(o)
	}
	return list
}

type findRequest struct {
	Address string `json:"address"`
	Parent  target `json:"parent"`
}

func (s *session) find(r findRequest) (objectList, error) {
	switch byParent := r.Parent != (target{}); {
	case byParent && r.Address != "":
		return objectList{}, badRequest(`give "address" or "parent", not both`)
	case byParent:
		parent, err := s.resolve(r.Parent)
		return s.list(slices.Collect(s.level.Children(parent))), err
	case r.Address == "":
		return s.list([]level.Object{s.level.Root()}), nil
	}
	found, err := s.level.FindAll(r.Address)
	return s.list(found), err
}

type getRequest struct {
	Object   target `json:"object"`
	Property string `json:"property"`
}

type explained struct {
	property
	Layers []origin `json:"layers"`
}

type origin struct {
	Layer    string `json:"layer"`
	Source   string `json:"source,omitempty"`
	Value    string `json:"value"`
	Unset    bool   `json:"unset,omitempty"`
	Wins     bool   `json:"wins,omitempty"`
	Position string `json:"position,omitempty"`
}

var errNoProperty = badRequest(`"property" is missing`)

func (s *session) get(r getRequest) (explained, error) {
	o, err := s.resolve(r.Object)
	if err != nil {
		return explained{}, err
	} else if r.Property == "" {
		return explained{}, errNoProperty
	}
	v, err := bag.Lookup(o, r.Property)
	if err != nil {
		return explained{}, err
	}
	origins, err := bag.Explain(o, v.Name)
	answer := explained{s.describer(o, &menus{level: s.level}).describe(v), []origin{}}
	for _, from := range origins {
		answer.Layers = append(answer.Layers, origin{from.Layer.String(), from.Source, from.Text, from.Unset, from.Wins, from.Pos.String()})
	}
	return answer, err
}

type objectsRequest struct {
	Object targets `json:"object"`
}

// sheet is the first of some objects, and the properties that all of them have.
type sheet struct {
	object
	Position string `json:"position,omitempty"`
	Text     string `json:"text,omitempty"`
	Open     bool   `json:"open,omitempty"`
	// FormatTemplate is the file of a template in the format's own sense, such as Tiled's.
	FormatTemplate string     `json:"formatTemplate,omitempty"`
	Properties     []property `json:"properties"`
}

func (s *session) properties(r objectsRequest) (sheet, error) {
	objects, err := s.resolveAll(r.Object)
	if err != nil {
		return sheet{}, err
	}
	first := objects[0]
	info := s.level.Info(first)
	answer := sheet{s.identify(first), info.Pos.String(), s.leafText(first), info.Open, private.Level(s.level).FormatTemplate(first), []property{}}
	describer := s.describer(first, &menus{level: s.level})
	for _, v := range shown(first) {
		answer.Properties = append(answer.Properties, describer.describe(v))
	}
	for _, o := range objects[1:] {
		answer.Open = answer.Open && s.level.Info(o).Open
		values, common := map[string]bag.Value{}, answer.Properties[:0]
		for _, v := range shown(o) {
			values[v.Name] = v
		}
		designed := s.describer(o, nil).designed
		for _, p := range answer.Properties {
			if v, has := values[p.Name]; has {
				p.merge(v, designed[p.Name])
				common = append(common, p)
			}
		}
		answer.Properties = common
	}
	return answer, nil
}

// shown returns the properties that an editor shows. Name and template come
// first, even where the object has none.
func shown(o level.Object) []bag.Value {
	values := []bag.Value{{Name: "name"}, {Name: "template"}}
	for v := range bag.List(o) {
		if i := slices.IndexFunc(values[:2], func(own bag.Value) bool { return own.Name == v.Name }); i >= 0 {
			values[i] = v
		} else if v.Flags&classdef.Hidden == 0 {
			values = append(values, v)
		}
	}
	return values
}

// leafText leaves out the text of a parent, which takes a scan of all below it.
func (s *session) leafText(o level.Object) string {
	for range s.level.Children(o) {
		return ""
	}
	return s.level.Text(o)
}

type schema struct {
	Classes   []string `json:"classes"`
	Templates []string `json:"templates"`
	// Extends has the parent of each class that has one.
	Extends map[string]string `json:"extends,omitempty"`
}

func (s *session) schema(none) (schema, error) {
	answer := schema{[]string{}, slices.AppendSeq([]string{}, s.level.Templates().Names()), map[string]string{}}
	for _, c := range s.level.Classes() {
		answer.Classes = append(answer.Classes, c.Name())
		for ; c.Parent() != nil; c = c.Parent() {
			answer.Extends[c.Name()] = c.Parent().Name()
		}
	}
	return answer, nil
}
