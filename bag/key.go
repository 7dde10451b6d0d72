package bag

import "github.com/propbag/propbag/internal/store"

// Get is the getter for any type that [classdef.KindOf] accepts. It reads a list
// or a map of records as a slice, an array or a map of structs.
func Get[T any](o Object, name string) T { return store.Get[T](recordOf(o), name) }

// Read is the quiet form of every getter: it returns the error instead of
// warning. The value is zero with an error, unless that is a usable
// [*classdef.ValueError].
func Read[T any](o Object, name string) (T, error) {
	r := recordOf(o)
	value, err := store.Read[T](r, name)
	if err != nil {
		err = r.Blame(name, err)
	}
	return value, err
}

// Key reads and writes one property as a T, on objects of any class. Keep it in
// a package-level variable.
type Key[T any] struct{ key store.Key }

// NewKey returns the key of a property.
func NewKey[T any](name string) *Key[T] { return &Key[T]{store.NewKey(name)} }

// Get is like the function [Get], but faster.
func (k *Key[T]) Get(b *Bag) T { return store.GetKey[T](b.record(), &k.key) }

// Set is like [Bag.Set].
func (k *Key[T]) Set(b *Bag, value T) error { return b.Set(k.key.Name, value) }
