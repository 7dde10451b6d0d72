package tiled

import (
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/datatree"
	"github.com/propbag/propbag/internal/report"
)

// jsonFields are an object's members that aren't null, sorted by their names in lower case.
type jsonFields []jsonField

type jsonField struct {
	key string
	jsonValue
}

// usualFields is room for those of a Tiled object.
const usualFields = 16

func (v jsonValue) fields() jsonFields { return v.fieldsIn(nil) }

// fieldsIn is fields in the room of an empty list.
func (v jsonValue) fieldsIn(list jsonFields) jsonFields {
	if !v.expect(datatree.Map, "an object") {
		return list
	}
	isTidy := true // as Tiled writes it
	for key, member := range v.Members() {
		key = strings.ToLower(key)
		isTidy = isTidy && member.Kind() != datatree.Null && (len(list) == 0 || list[len(list)-1].key < key)
		list = append(list, jsonField{key, jsonValue{member, v.in}})
	}
	if isTidy {
		return list
	}
	return list.tidy()
}

// tidy sorts the fields, keeps the last of each name, and drops the nulls.
func (list jsonFields) tidy() jsonFields {
	slices.SortStableFunc(list, func(a, b jsonField) int { return strings.Compare(a.key, b.key) })
	var repeats jsonFields
	kept := 0
	for i, f := range list {
		isLast := i+1 == len(list) || list[i+1].key != f.key
		switch {
		case f.is(datatree.Null):
		case isLast:
			list[kept] = f
			kept++
		default:
			repeats = append(repeats, list[i+1])
		}
	}
	slices.SortFunc(repeats, func(a, b jsonField) int { return a.Start - b.Start })
	for _, f := range repeats {
		f.in.warn(f.pos(), diag.Repeated, "key %s is repeated; the last one wins", report.Quote(f.key))
	}
	return list[:kept]
}

// get returns an absent value if there is no such field.
func (list jsonFields) get(key string) jsonValue {
	if len(list) > usualFields {
		i, _ := slices.BinarySearchFunc(list, key, func(f jsonField, key string) int { return strings.Compare(f.key, key) })
		list = list[i:min(i+1, len(list))]
	}
	for i := range list {
		if list[i].key == key {
			return list[i].jsonValue
		}
	}
	return jsonValue{}
}

// without returns the fields but one, in the same room.
func (list jsonFields) without(key string) jsonFields {
	return slices.DeleteFunc(list, func(f jsonField) bool { return f.key == key })
}
