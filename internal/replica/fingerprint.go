package replica

import (
	"hash/maphash"
	"reflect"
	"unsafe"

	"github.com/propbag/propbag/internal/store"
)

// fingerprint digests the variable at an address, without allocating.
type fingerprint func(unsafe.Pointer) uint64

var seed = maphash.MakeSeed()

func mix(sum, next uint64) uint64 { return maphash.Comparable(seed, [2]uint64{sum, next}) }

// fingerprintOf returns nil for a type that holds a pointer to anything but an object.
func fingerprintOf(t reflect.Type) fingerprint { return fingerprintWithin(t, 0) }

func fingerprintWithin(t reflect.Type, depth int) fingerprint {
	const deepest = 16 // ends the descent into a type that contains itself
	switch kind := t.Kind(); {
	case depth > deepest:
		return nil
	case kind == reflect.String:
		return func(at unsafe.Pointer) uint64 { return maphash.String(seed, *(*string)(at)) }
	case kind <= reflect.Complex128, (kind == reflect.Pointer || kind == reflect.Interface) && store.Objects.IsType(t):
		size := t.Size()
		return func(at unsafe.Pointer) uint64 { return maphash.Bytes(seed, unsafe.Slice((*byte)(at), size)) }
	case kind == reflect.Struct:
		var fields store.Layout
		for f := range t.Fields() {
			fields = append(fields, store.Member{Offset: f.Offset, Type: f.Type})
		}
		return fingerprintOfFields(fields, depth)
	case kind == reflect.Slice, kind == reflect.Array:
		return fingerprintOfList(t, fingerprintOfItem(t, depth))
	case kind == reflect.Map:
		return fingerprintOfMap(t, fingerprintWithin(t.Key(), depth+1), fingerprintOfItem(t, depth))
	}
	return nil
}

// fingerprintOfItem leaves out those fields of a record's struct that are no members.
func fingerprintOfItem(container reflect.Type, depth int) fingerprint {
	if members, _ := store.LayoutOf(container); members != nil { // a faulty one could not have been bound
		return fingerprintOfFields(members, depth)
	}
	return fingerprintWithin(container.Elem(), depth+1)
}

func fingerprintOfFields(fields store.Layout, depth int) fingerprint {
	each := make([]fingerprint, len(fields))
	for i, f := range fields {
		each[i] = fingerprintWithin(f.Type, depth+1)
		if each[i] == nil {
			return nil
		}
	}
	return func(at unsafe.Pointer) (sum uint64) {
		for i := range fields {
			sum = mix(sum, each[i](unsafe.Add(at, fields[i].Offset)))
		}
		return sum
	}
}

func fingerprintOfList(t reflect.Type, item fingerprint) fingerprint {
	if item == nil {
		return nil
	}
	size, isSlice := int(t.Elem().Size()), t.Kind() == reflect.Slice
	return func(at unsafe.Pointer) uint64 {
		list := reflect.NewAt(t, at).Elem()
		if isSlice {
			at = list.UnsafePointer()
		}
		sum := uint64(list.Len())
		for i := range list.Len() {
			sum = mix(sum, item(unsafe.Add(at, i*size)))
		}
		return sum
	}
}

func fingerprintOfMap(t reflect.Type, key, item fingerprint) fingerprint {
	if key == nil || item == nil {
		return nil
	}
	keyCopy, itemCopy, entries := reflect.New(t.Key()), reflect.New(t.Elem()), new(reflect.MapIter)
	return func(at unsafe.Pointer) (sum uint64) {
		entries.Reset(reflect.NewAt(t, at).Elem())
		for entries.Next() {
			keyCopy.Elem().SetIterKey(entries)
			itemCopy.Elem().SetIterValue(entries)
			sum += mix(key(keyCopy.UnsafePointer()), item(itemCopy.UnsafePointer())) // in any order
		}
		entries.Reset(reflect.Value{})
		return sum
	}
}
