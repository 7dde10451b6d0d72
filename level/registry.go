package level

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/store"
)

// Object is an object of a level: a value that a factory returned, or for a
// class without one a *bag.Bag.
type Object = bag.Object

// Resetter is implemented by objects with live state that no property holds.
// [Level.Reset] calls ResetState before the object's LoadProperties.
type Resetter interface{ ResetState() }

// Registry maps class names to factories. The zero value is empty. It is safe
// for concurrent use.
type Registry struct {
	mu        sync.RWMutex
	factories map[string]load.Factory
}

var defaultRegistry Registry

// DefaultRegistry returns the registry that [Register] fills.
func DefaultRegistry() *Registry { return &defaultRegistry }

// Register adds a factory to the default registry. Call it from an init function.
func Register[T Object](factory func() T) { RegisterIn(&defaultRegistry, factory) }

// RegisterIn adds a factory under the name of the class that its objects have,
// which it calls the factory once to learn. It panics if that name is taken, or
// if the factory sets a property: a factory only declares.
func RegisterIn[T Object](r *Registry, create func() T) {
	sample := create()
	record := recordOf(sample)
	if !record.HasClass() {
		panic(fmt.Sprintf("level: the factory of %T does not call Init", sample))
	}
	class := record.Table().Class
	for slot := range record.Overrides() {
		panic(fmt.Sprintf("level: the factory of class %q sets %q; declare it as the default instead", class.Name(), record.Table().Name(slot)))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, taken := r.factories[class.Name()]; taken {
		panic(fmt.Sprintf("level: class %q is registered twice", class.Name()))
	}
	if r.factories == nil {
		r.factories = map[string]load.Factory{}
	}
	r.factories[class.Name()] = load.Factory{Class: class, New: func() Object { return create() }}
}

// Classes returns the registered classes by name, for [classdef.Write].
func (r *Registry) Classes() []*classdef.Class {
	var classes []*classdef.Class
	for _, f := range r.sorted() {
		classes = append(classes, f.Class)
	}
	return classes
}

func (r *Registry) sorted() []load.Factory {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.SortedFunc(maps.Values(r.factories), func(a, b load.Factory) int { return strings.Compare(a.Class.Name(), b.Class.Name()) })
}

func recordOf(o Object) *store.Record { return (*store.Record)(o.Properties()) }

func isNil(o Object) bool {
	v := reflect.ValueOf(o)
	return o == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

func objectOf(n *node) Object {
	if o, ok := n.Rec.Self().(Object); ok {
		return o
	}
	return (*bag.Bag)(n.Rec)
}
