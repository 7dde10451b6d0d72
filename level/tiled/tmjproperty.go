package tiled

import (
	"cmp"

	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/names"
)

// jsonProperties reads a list of properties, or the object that Tiled wrote
// before 1.2, with its kinds apart.
func jsonProperties(v, oldKinds jsonValue) []property {
	if !v.is(datatree.Map) {
		count := 0
		for range v.items() {
			count++
		}
		if count == 0 {
			return nil
		}
		list := v.in.nodes.custom.Make(count)[:0]
		for item := range v.items() {
			list = append(list, jsonProperty(item))
		}
		return list
	}
	var list []property
	kinds := map[string]string{}
	for name, kind := range oldKinds.members() {
		kinds[name] = kind.text()
	}
	for name, member := range v.members() {
		p := untypedProperty(name, member)
		p.kind = cmp.Or(kinds[name], p.kind, "string")
		list = append(list, p)
	}
	return list
}

func jsonProperty(v jsonValue) property {
	var room [4]jsonField
	fields := v.fieldsIn(room[:0])
	p := property{name: fields.get("name").text()}
	p.readValue(fields.get("value"))
	if kind := names.Fold(fields.get("type").text()); p.kind == "" {
		p.kind = cmp.Or(kind, "string")
	}
	p.typeName, p.folder, p.pos = fields.get("propertytype").text(), v.in.folder, v.pos()
	if fields.get("value").is(datatree.Null) {
		p.leaveEmpty()
	}
	return p
}

func untypedProperty(name string, v jsonValue) property {
	p := property{name: name}
	if v.Exists() {
		p.folder, p.pos = v.in.folder, v.pos()
		p.readValue(v)
	}
	return p
}

// readValue gives a property its text or its parts, and the kind that those show.
func (p *property) readValue(v jsonValue) {
	switch v.Kind() {
	case datatree.Map:
		p.kind = "class"
		for name, member := range v.members() {
			if !member.is(datatree.Null) {
				p.parts = append(p.parts, untypedProperty(name, member))
			}
		}
	case datatree.List:
		p.kind = "list"
		for item := range v.items() {
			if item.is(datatree.Map) && item.fields().get("type").is(datatree.Scalar) {
				p.parts = append(p.parts, jsonProperty(item))
			} else {
				p.parts = append(p.parts, untypedProperty("", item))
			}
		}
	default:
		p.text = v.text()
	}
}
