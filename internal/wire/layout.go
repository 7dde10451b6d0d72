package wire

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/propbag/propbag/classdef"
)

// Layout says how a Go type holds a [Value]. The zero value is that of a type which can't be packed.
type Layout struct {
	Packing Packing
	size    uint8 // of one element
}

// LayoutOf returns the layout of a type that is bound to a property. A value is packed only if its
// text would say exactly the same, and a range is all that the declaration asks of it.
func LayoutOf(t reflect.Type, p *classdef.Property) Layout {
	kind, _ := classdef.KindOf(t)
	isPlain := kind >= classdef.Bool && kind <= classdef.Vec4
	if !isPlain || p == nil || p.Kind() != kind && p.Kind() != classdef.Untyped {
		return Layout{}
	}
	elements := elementTypes(t)
	for _, other := range elements {
		if other != elements[0] {
			return Layout{}
		}
	}
	l := Layout{packingOf(elementOf(elements[0]), len(elements)), uint8(elements[0].Size())}
	if !l.Packing.isValid() || !l.writesPlainly(t, p) {
		return Layout{}
	}
	return l
}

func elementTypes(t reflect.Type) (list []reflect.Type) {
	switch t.Kind() {
	case reflect.Array:
		for range t.Len() {
			list = append(list, t.Elem())
		}
	case reflect.Struct:
		for f := range t.Fields() {
			list = append(list, f.Type)
		}
	default:
		list = append(list, t)
	}
	return list
}

func elementOf(t reflect.Type) element {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return boolean
	case zero.CanInt():
		return signed
	case zero.CanUint():
		return unsigned
	case t.Kind() == reflect.Float32:
		return float32s
	case t.Kind() == reflect.Float64:
		return float64s
	}
	return 0
}

// writesPlainly is false of a property that rounds to some decimals, or has a text form of its
// own. No declaration tells that, so it tries a value: a one, or the least float above zero.
func (l Layout) writesPlainly(t reflect.Type, p *classdef.Property) bool {
	probe, variable := Value{l.Packing, [mostElements]uint64{1, 1, 1, 1}}, reflect.New(t)
	l.Store(variable.UnsafePointer(), &probe)
	text, err := p.Encode(variable.Elem().Interface())
	plain, _ := classdef.Format(probe.Interface())
	return err == nil && text == plain
}

// Load returns the value of the variable at an address.
func (l Layout) Load(variable unsafe.Pointer) Value {
	v := Value{Packing: l.Packing}
	for i := range l.Packing.count() {
		v.bits[i] = l.extend(l.word(variable, i).Load())
	}
	return v
}

// Holds reports whether a variable can take a value without loss.
func (l Layout) Holds(v *Value) bool {
	if v.Packing != l.Packing {
		return false
	}
	for _, bits := range v.bits[:l.Packing.count()] {
		if l.extend(bits) != bits {
			return false
		}
	}
	return true
}

// Store writes a value for which [Layout.Holds] is true into the variable at an address.
func (l Layout) Store(variable unsafe.Pointer, v *Value) {
	for i := range l.Packing.count() {
		l.word(variable, i).store(v.bits[i])
	}
}

// extend keeps as many low bits as an element has, and fills the rest as a [Value] does.
func (l Layout) extend(bits uint64) uint64 {
	unused := 64 - 8*l.size
	if l.Packing.element() == signed {
		return uint64(int64(bits<<unused) >> unused)
	}
	return bits << unused >> unused
}

// Words yields the elements of the variable at an address.
func (l Layout) Words(variable unsafe.Pointer) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for i := range l.Packing.count() {
			if !yield(l.word(variable, i)) {
				return
			}
		}
	}
}

func (l Layout) word(variable unsafe.Pointer, i int) Word {
	return Word{unsafe.Add(variable, i*int(l.size)), l.size}
}

// Word is one number in memory.
type Word struct {
	at   unsafe.Pointer
	size uint8
}

// Load returns the number's bits.
func (w Word) Load() uint64 {
	switch w.size {
	case 4:
		return uint64(*(*uint32)(w.at))
	case 8:
		return *(*uint64)(w.at)
	case 2:
		return uint64(*(*uint16)(w.at))
	}
	return uint64(*(*uint8)(w.at))
}

func (w Word) store(bits uint64) {
	switch w.size {
	case 4:
		*(*uint32)(w.at) = uint32(bits)
	case 8:
		*(*uint64)(w.at) = bits
	case 2:
		*(*uint16)(w.at) = uint16(bits)
	default:
		*(*uint8)(w.at) = uint8(bits)
	}
}
