package bag

import (
	"reflect"
	"sync"

	"github.com/propbag/propbag/internal/store"
)

func init() {
	store.Objects.IsType = holdsObject
	store.Objects.RecordOf = func(value any) *store.Record {
		o, _ := value.(Object) // holdsObject has seen to that
		return recordOf(o)
	}
	store.Objects.ObjectOf = func(r *store.Record) any {
		if o, ok := r.Self().(Object); ok {
			return o
		}
		return (*Bag)(r)
	}
}

var objectTypes sync.Map // reflect.Type to bool

// holdsObject reports whether a variable of a type binds to a reference. A type with a text
// form binds by that.
func holdsObject(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface {
		return false
	}
	known, ok := objectTypes.Load(t)
	if !ok {
		known = t.Implements(reflect.TypeFor[Object]()) && !hasText(t)
		objectTypes.Store(t, known)
	}
	return known == true
}
