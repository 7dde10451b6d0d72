package store

// This file has the arithmetic on addresses that overrides, conversions and bound variables need;
// only [Record.warm] has more. It rests on two rules. A [value] is the head of a [converted] of the
// type that its id says, or without an id of a [written]. A [variable] is at its offset from its
// base, since only [Locate] gives those.

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// typeID tells Go types apart in one word. It is the address of the description of a pointer
// to the type, which the runtime never frees or moves.
type typeID uintptr

// idIn returns the id of the type that a pointer points to. An interface has the description
// of its type in its first word, and a pointer in its second.
func idIn(pointer any) typeID { return *(*typeID)(unsafe.Pointer(&pointer)) }

func idOf[T any]() typeID { return idIn((*T)(nil)) }

// written returns what a value without a type id is the head of.
func (v *value) written() *written { return (*written)(unsafe.Pointer(v)) }

// cached returns a cell's conversion to a T, or nil. It repeats [value.find], which would not be
// inlined into a game's instance of it.
func cached[T any](c *cell) *T {
	if c == nil {
		return nil
	}
	var pointer any = (*T)(nil)
	id := *(*typeID)(unsafe.Pointer(&pointer))
	for v := c.Load(); v != nil; {
		conversion := v
		if v = nil; conversion.of == 0 {
			w := (*written)(unsafe.Pointer(conversion))
			conversion, v = w.conversion, w.older
		}
		if conversion.of == id {
			return &(*converted[T])(unsafe.Pointer(conversion)).result
		}
	}
	return nil
}

// words returns the offset of each override's text, and then the slots that Record.present doesn't cover.
func (r *Record) words() []uint32 { return unsafe.Slice(r.firstWord, r.wordCount()) }

// cells returns a cell for each override, or nil.
func (r *Record) cells() []cell {
	if first := atomic.LoadPointer(&r.firstCell); first != nil {
		return unsafe.Slice((*cell)(first), r.count)
	}
	return nil
}

// address is where a Go value is.
type address = unsafe.Pointer

// newConversion returns a zero [converted] for a variable that is copied as bytes or as a string.
func (v *variable) newConversion() *value {
	if v.access == asString {
		return &(&converted[string]{value: value{v.id}}).value
	}
	const word = unsafe.Sizeof(value{})
	words := make([]value, 1+(v.size+word-1)/word)
	words[0].of = v.id
	return &words[0]
}

// newText returns a text with a conversion from [variable.newConversion], in one allocation if that is small.
func (v *variable) newText(text string) *written {
	type small struct {
		written
		words [3]value
	}
	if v.access == asString || v.size > 2*unsafe.Sizeof(value{}) {
		return &written{text: text, conversion: v.newConversion()}
	}
	both := &small{written{text: text}, [3]value{{v.id}}}
	both.conversion = &both.words[0]
	return &both.written
}

// result returns where a conversion from [variable.newConversion] has its result.
func (v *value) result() address { return unsafe.Add(address(v), unsafe.Sizeof(*v)) }

// resultBytes returns a conversion's result, which holds no pointer and has a size.
func (v *value) resultBytes(size uintptr) string { return unsafe.String((*byte)(v.result()), size) }

// isSame compares two values of a variable that is copied as bytes or as a string.
func (v *variable) isSame(a, b address) bool {
	if v.access == asString {
		return *(*string)(a) == *(*string)(b)
	}
	return unsafe.String((*byte)(a), v.size) == unsafe.String((*byte)(b), v.size)
}

// copy copies the value of a variable that is copied as bytes or as a string.
func (v *variable) copy(to, from address) {
	switch {
	case v.access == asString:
		*(*string)(to) = *(*string)(from)
	case v.size == 8:
		*(*[8]byte)(to) = *(*[8]byte)(from)
	case v.size == 4:
		*(*[4]byte)(to) = *(*[4]byte)(from)
	default:
		copy(unsafe.Slice((*byte)(to), v.size), unsafe.Slice((*byte)(from), v.size))
	}
}

// in returns the variable's address, given its base.
func (v *variable) in(base address) address { return unsafe.Add(base, v.offset) }

// pointer is [reflect.NewAt] for the variable's type, without its search for the pointer's type.
func (v *variable) pointer(a address) any {
	pointer := v.nilPointer
	(*[2]address)(unsafe.Pointer(&pointer))[1] = a
	return pointer
}

// at returns the variable as it stands at an address. That reaches an unexported field too.
func (v *variable) at(a address) reflect.Value { return reflect.ValueOf(v.pointer(a)).Elem() }

// in returns the field of an addressable item.
func (m *Member) in(item reflect.Value) reflect.Value {
	return reflect.NewAt(m.Type, unsafe.Add(item.Addr().UnsafePointer(), m.Offset)).Elem()
}

// Watch is a variable that holds an object, with what it held once.
type Watch struct {
	Holder *Record
	at     *address
	was    address
}

func (r *Record) watch(f *field) Watch {
	at := (*address)(r.address(f))
	if f.goType.Kind() == reflect.Interface {
		at = &(*[2]address)(r.address(f))[1]
	}
	return Watch{r, at, *at}
}

// IsAssigned reports whether the variable holds something else now.
func (w *Watch) IsAssigned() bool { return *w.at != w.was }

// Location is where a variable or a struct is.
type Location struct {
	base   address
	offset uintptr
}

// Locate returns the location of what a pointer points to. If that lies within the game's object,
// the object is the base, so that all of its fields share one.
func Locate(object any, pointer reflect.Value) Location {
	target, o := pointer.UnsafePointer(), reflect.ValueOf(object)
	if o.Kind() == reflect.Pointer {
		if offset := uintptr(target) - o.Pointer(); offset < o.Type().Elem().Size() {
			return Location{o.UnsafePointer(), offset}
		}
	}
	return Location{base: target}
}

// bases returns the addresses from which the record's bound variables are found. Mostly there is
// one, which takes no array.
func (e *extra) bases() []address {
	if e.binding.bases == 1 {
		return unsafe.Slice(&e.base, 1)
	}
	return unsafe.Slice((*address)(e.base), e.binding.bases)
}

// setBinding gives the record a binding, and a copy of its bases.
func (e *extra) setBinding(b *binding, bases []address) {
	switch e.binding = b; {
	case b == nil:
		e.base = nil
	case b.bases == 1:
		e.base = bases[0]
	default:
		array := make([]address, b.bases)
		copy(array, bases)
		e.base = address(&array[0])
	}
}
