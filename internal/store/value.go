package store

import (
	"hash/maphash"
	"sync/atomic"
)

// cell holds a value, which never changes once it is there. It is one of three:
//
//   - nil, for an override whose text is in the table's source and has not been read
//   - a [converted], for such an override that has been read as one type
//   - a [written], for any other text and for further types
type cell = atomic.Pointer[value]

// value is the head of a [converted] or a [written]. It is one word, and not an interface of two,
// so that a number that has been read takes 16 bytes.
type value struct {
	// of is the type of a conversion's result, and zero in a written.
	of typeID
}

// converted is a text's conversion to a T.
type converted[T any] struct {
	value
	result T
}

// written is a text, with a list of its conversions.
type written struct {
	value
	text       string
	conversion *value
	// older is what the cell held before, if that has a conversion.
	older *value
	// unspelled is set if the text is made from the conversion when it is asked for. That is
	// of the field's type, and exact.
	unspelled *field
}

// unconverted stands for the conversion of a text that has none yet.
var unconverted = newConverted(struct{ unconverted struct{} }{})

// masked is the value of an override in the state [Masked].
var masked = newText("")

func newText(text string) *value { return &(&written{text: text, conversion: unconverted}).value }

func newConverted[T any](result T) *value { return &(&converted[T]{value{idOf[T]()}, result}).value }

// hasText reports whether a cell's value has its text, which otherwise is in the table's source.
func (v *value) hasText() bool { return v != nil && v.of == 0 }

// text returns the text of a value that has one, as all but those of overrides do.
func (v *value) text() string {
	w := v.written()
	if f := w.unspelled; f != nil {
		text, _ := f.property.Encode(f.pointer(w.conversion.result())) // f.isFit has passed it
		return text
	}
	return w.text
}

// find returns the conversion with a type id among those of a cell's value, or nil.
func (v *value) find(id typeID) *value {
	for v.hasText() {
		w := v.written()
		if w.conversion.of == id {
			return w.conversion
		}
		v = w.older
	}
	if v != nil && v.of == id {
		return v
	}
	return nil
}

// recentScalars has conversions that may be shared. Levels repeat their small values, such as truths,
// counts and round numbers, far more often than not.
var recentScalars [1 << 12]cell

// orRecent returns a recent conversion that is equal to this one, or else this one. The result
// must hold no pointer.
func (v *value) orRecent(size uintptr) *value {
	const largestScalar = 8
	if size > largestScalar {
		return v
	}
	result := v.resultBytes(size)
	place := &recentScalars[(maphash.String(longSeed, result)+uint64(v.of))%uint64(len(recentScalars))]
	if recent := place.Load(); recent != nil && recent.of == v.of && recent.resultBytes(size) == result {
		return recent
	}
	place.Store(v)
	return v
}

// publish adds a conversion of a text to the cell that holds the text. If another reader changes
// the cell meanwhile, the conversion is dropped and the next read converts again.
func publish(c *cell, text string, conversion *value) {
	head := c.Load()
	if head == nil {
		c.CompareAndSwap(nil, conversion)
		return
	}
	fresh := &written{text: text, conversion: conversion}
	if !head.hasText() || head.written().conversion != unconverted {
		fresh.older = head
	}
	c.CompareAndSwap(head, &fresh.value)
}
