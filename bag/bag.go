package bag

import (
	"reflect"
	"time"

	"go.uber.org/zap"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/store"
)

// Bag is one object's properties. Embed it, and don't copy it; see [Clone].
//
// The getters return zero for an unknown name or a bad value, and warn once per
// level, class, property and cause.
type Bag store.Record

// Object is anything that embeds a [Bag], or is one.
type Object interface{ Properties() *Bag }

// Hook is implemented by objects that cache property values in fields.
//
// LoadProperties runs on the outermost object: after a load or a spawn, when
// every object exists; after each change of an effective value; once after a
// batch; and on reset. [Why] says which. It must not set its own object's properties.
type Hook interface{ LoadProperties() }

// Errors that errors.Is finds. A value that doesn't fit is a [*classdef.ValueError].
var (
	// ErrUnknown is a name that the object has no property of.
	ErrUnknown = store.ErrUnknown
	// ErrInHook is a change to an object from its own [Hook].
	ErrInHook = store.ErrInHook
)

func (b *Bag) record() *store.Record { return (*store.Record)(b) }

func recordOf(o Object) *store.Record { return o.Properties().record() }

// Init gives the object its class, as [classdef.Define] declares it. A second
// call derives a class from the first. It panics on a wrong declaration, or if
// the object already has a value set.
func (b *Bag) Init(class string, build func(*classdef.Builder)) { b.record().Init(class, build) }

// Properties returns b, which makes what embeds it an [Object].
func (b *Bag) Properties() *Bag { return b }

// Class returns the object's class. One that nobody declared has no properties.
func (b *Bag) Class() *classdef.Class { return b.record().Table().Class }

// String returns a property's text, and an enum's member as it is declared.
// "name" and "template" are empty where the object has none.
func (b *Bag) String(name string) string { return store.GetString(b.record(), name) }

// Bool returns a property as a truth value.
func (b *Bag) Bool(name string) bool { return store.Get[bool](b.record(), name) }

// Int returns a property as a whole number.
func (b *Bag) Int(name string) int { return store.Get[int](b.record(), name) }

// Float returns a property as a number.
func (b *Bag) Float(name string) float64 { return store.Get[float64](b.record(), name) }

// Vec2 returns a property as two numbers.
func (b *Bag) Vec2(name string) [2]float64 { return store.Get[[2]float64](b.record(), name) }

// Vec3 returns a property as three numbers.
func (b *Bag) Vec3(name string) [3]float64 { return store.Get[[3]float64](b.record(), name) }

// Color returns a property as a colour.
func (b *Bag) Color(name string) classdef.RGBA { return store.Get[classdef.RGBA](b.record(), name) }

// Duration returns a property as a duration. A bare number is seconds.
func (b *Bag) Duration(name string) time.Duration { return store.Get[time.Duration](b.record(), name) }

// Set overrides a property, even with the value that it has anyway. A string is
// stored as it is, an [Object] of the same level or of the property's catalogue as a reference to it, and
// anything else as [classdef.Format] writes it. For a reference, nil means no object.
//
// Set refuses an undeclared name, a value that the declaration forbids, and text
// that no file can hold. Setting "template" changes the template: by name in a
// level, and elsewhere with a *templates.Template.
//
// A slice, array or map of structs sets every part of a list or a map of records.
// A []Object becomes the list of their names, so each needs one that no other object has.
func (b *Bag) Set(name string, value any) error {
	if o, ok := value.(Object); ok {
		value = recordOrNil(o)
	} else if objects, ok := value.([]Object); ok {
		value = recordsOf(objects)
	}
	return b.record().Set(name, value)
}

func recordOrNil(o Object) *store.Record {
	if v := reflect.ValueOf(o); o == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil
	}
	return recordOf(o)
}

// recordsOf has nil for an object that is nil.
func recordsOf(objects []Object) []*store.Record {
	records := make([]*store.Record, len(objects))
	for i, o := range objects {
		records[i] = recordOrNil(o)
	}
	return records
}

// Unset removes the object's override. On an object inside a prefab instance
// that has none, it hides the prefab's value instead.
func (b *Bag) Unset(name string) error { return b.record().Unset(name) }

// Batch calls change, and then runs the hook once for all that it changed. It
// returns change's error, and takes nothing back.
func (b *Bag) Batch(change func() error) (err error) {
	b.record().Batch(func() { err = change() })
	return err
}

// Changed reports, inside the [Hook], whether a property has changed. After a
// load, a spawn or a reset all have.
func (b *Bag) Changed(name string) bool { return b.record().Changed(name) }

// Attach binds the outermost object's [Hook] and runs it once. A level does
// this for its objects.
func Attach(o Object) {
	r := recordOf(o)
	r.Attach(o)
	r.Load(store.ByLoad)
}

// Clone gives dst the template and overrides of src, in place of its own. It
// must be of the same class, or have none yet. The two share nothing afterwards.
func Clone(dst, src Object) error { return recordOf(dst).CopyFrom(recordOf(src)) }

// SetLogger says where objects outside any level send their warnings. With nil,
// as at the start, they go to standard error.
func SetLogger(logger *zap.Logger) { store.Unhosted.Store(diag.NewReporter(logger)) }
