// Package peek reads unexported fields of gopher-lua's values, to learn what memory they keep alive
// and which instruction each call has reached. It writes nothing.
//
// Fields are found by name and checked by type, since another version of gopher-lua may lack them.
// Use nothing else here unless [Err] returns nil.
package peek

import (
	"fmt"
	"reflect"
	"unsafe"
)

var errLayout error

// Err reports a field that this version of gopher-lua lacks.
func Err() error { return errLayout }

// field is the place of a T in a struct.
type field[T any] struct{ offset uintptr }

func (f field[T]) of(owner unsafe.Pointer) T { return *(*T)(unsafe.Add(owner, f.offset)) }

// locate finds a field. For a pointer to an unexported type, T is unsafe.Pointer.
func locate[T any](owner reflect.Type, name string) field[T] {
	want := reflect.TypeFor[T]()
	found, ok := owner.FieldByName(name)
	if ok && (found.Type == want || want.Kind() == reflect.UnsafePointer && found.Type.Kind() == reflect.Pointer) {
		return field[T]{found.Offset}
	}
	errLayout = fmt.Errorf("this version of gopher-lua is not supported: %v has no field %s of the expected type", owner, name)
	return field[T]{}
}

// target returns the struct that a field points to, or else an empty one.
func target(owner reflect.Type, name string) reflect.Type {
	found, ok := owner.FieldByName(name)
	if !ok || found.Type.Kind() != reflect.Pointer || found.Type.Elem().Kind() != reflect.Struct {
		return reflect.TypeFor[struct{}]()
	}
	return found.Type.Elem()
}
