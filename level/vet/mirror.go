package vet

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
)

// mirror makes a type of this program that stands for one of the game. The real bag.Declare can
// then judge its tags and name its properties, so that those rules are written only once.
type mirror struct {
	textForms map[string]bool
	// around has the types that are being mirrored.
	around []types.Type
	// faults has why tags are wrong, by their fields.
	faults map[*types.Var]error
	// isPartial is true if some field's properties can't be known.
	isPartial bool
}

func (c *checker) newMirror() *mirror {
	return &mirror{textForms: c.known.TextForms, faults: map[*types.Var]error{}}
}

// anyText stands for a type with a text form of its own, and takes every text.
type anyText struct{}

func (anyText) MarshalText() ([]byte, error) { return nil, nil }
func (*anyText) UnmarshalText([]byte) error  { return nil }

var (
	objectType = reflect.TypeFor[bag.Object]()
	textType   = reflect.TypeFor[anyText]()
	basicTypes = map[types.BasicKind]reflect.Type{
		types.Bool: reflect.TypeFor[bool](), types.String: reflect.TypeFor[string](),
		types.Int: reflect.TypeFor[int](), types.Int8: reflect.TypeFor[int8](), types.Int16: reflect.TypeFor[int16](),
		types.Int32: reflect.TypeFor[int32](), types.Int64: reflect.TypeFor[int64](),
		types.Uint: reflect.TypeFor[uint](), types.Uint8: reflect.TypeFor[uint8](), types.Uint16: reflect.TypeFor[uint16](),
		types.Uint32: reflect.TypeFor[uint32](), types.Uint64: reflect.TypeFor[uint64](), types.Uintptr: reflect.TypeFor[uintptr](),
		types.Float32: reflect.TypeFor[float32](), types.Float64: reflect.TypeFor[float64](),
	}
)

// longestArray keeps a stand-in small. Only the lengths of vectors matter.
const longestArray = 1 << 10

// of returns the stand-in of a type, or nil if that holds no data that could be bound.
func (m *mirror) of(t types.Type) reflect.Type {
	t = types.Unalias(t)
	_, isParameter := t.(*types.TypeParam)
	switch {
	case isParameter:
		m.isPartial = true
		return textType
	case isBag(t), slices.ContainsFunc(m.around, func(outer types.Type) bool { return types.Identical(outer, t) }):
		return nil
	case m.textForms[t.String()], hasTextMethods(t):
		return textType
	case isType(t, "time.Duration"):
		return reflect.TypeFor[time.Duration]()
	case isType(t, module+"classdef.RGBA"):
		return reflect.TypeFor[classdef.RGBA]()
	}
	m.around = append(m.around, t)
	defer func() { m.around = m.around[:len(m.around)-1] }()
	return m.ofUnderlying(t)
}

func (m *mirror) ofUnderlying(t types.Type) reflect.Type {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return basicTypes[u.Kind()]
	case *types.Struct:
		return m.ofStruct(u)
	case *types.Pointer, *types.Interface:
		if hasMethod(t, "Properties") {
			return objectType
		}
	case *types.Slice:
		if item := m.of(u.Elem()); item != nil && item != objectType {
			return reflect.SliceOf(item)
		}
	case *types.Array:
		if item := m.of(u.Elem()); item != nil && item != objectType {
			return reflect.ArrayOf(int(min(u.Len(), longestArray)), item)
		}
	case *types.Map:
		if key, item := m.of(u.Key()), m.of(u.Elem()); key != nil && item != nil && item != objectType {
			return reflect.MapOf(key, item)
		}
	}
	return nil
}

func hasMethod(t types.Type, name string) bool {
	return types.NewMethodSet(t).Lookup(nil, name) != nil
}

func hasTextMethods(t types.Type) bool {
	pointer := types.NewPointer(t)
	return hasMethod(pointer, "UnmarshalText") && (hasMethod(pointer, "MarshalText") || hasMethod(pointer, "String"))
}

// ofStruct leaves out the fields that are no properties. It returns nil if none is left.
func (m *mirror) ofStruct(s *types.Struct) reflect.Type {
	var fields []reflect.StructField
	for i := range s.NumFields() {
		v := s.Field(i)
		tag, isTagged := reflect.StructTag(s.Tag(i)).Lookup("prop")
		if tag == "-" || isBag(v.Type()) || !isTagged && !v.Exported() && !v.Embedded() {
			continue
		}
		field := reflect.StructField{Name: v.Name(), Type: m.of(v.Type())}
		if field.Type == nil {
			if isTagged {
				m.faults[v] = fmt.Errorf("%s has no text form", types.TypeString(v.Type(), (*types.Package).Name))
			}
			continue
		}
		field.Anonymous = v.Embedded() && field.Type.Kind() == reflect.Struct && field.Type != textType
		if field.Anonymous || v.Name() == "_" {
			field.Name = "Field" + strconv.Itoa(i) // reflect can't embed an unexported name
		} else if !token.IsExported(v.Name()) {
			field.PkgPath = v.Pkg().Path()
		}
		if !isTagged || m.putTag(&field, v, tag) {
			fields = append(fields, field)
		}
	}
	if len(fields) == 0 {
		return nil
	}
	return reflect.StructOf(fields)
}

// putTag gives a field its tag, or as much of it as can be declared. It returns false if none can.
func (m *mirror) putTag(field *reflect.StructField, v *types.Var, tag string) bool {
	field.Tag = reflect.StructTag("prop:" + strconv.Quote(tag))
	err := declareAlone(*field)
	if err == nil {
		return true
	}
	// Without a default in the tag, the factory may give the field one before it declares it.
	if strings.Contains(tag, "default=") || !strings.HasPrefix(err.Error(), "its default") {
		m.faults[v] = err
	}
	name, _, _ := strings.Cut(tag, ",")
	field.Tag = reflect.StructTag("prop:" + strconv.Quote(name))
	if declareAlone(*field) != nil {
		field.Tag = `prop:""`
	}
	usable := declareAlone(*field) == nil
	m.isPartial = m.isPartial || !usable
	return usable
}
