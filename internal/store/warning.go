package store

import (
	"errors"
	"sync/atomic"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// Warning is a mistake that a read or a write has met in one object.
type Warning struct {
	Record   *Record
	Property string
	// Cause tells it from other mistakes in that property of that class. Each is logged once.
	Cause    string
	Severity diag.Severity
	Code     diag.Code
	Err      error
	// Recheck returns the mistake as it is now, or nil once it has been mended. It
	// only reads. If it is nil, the mistake lasts as long as the object.
	Recheck func() error
}

// Diagnostic words the warning.
func (w Warning) Diagnostic() diag.Diagnostic {
	return diag.Diagnostic{
		Pos: w.Record.Where(w.Property), Severity: w.Severity, Code: w.Code, Message: w.Err.Error(),
		Class: w.Record.Table().Class.Name(), Property: w.Property,
	}
}

// Unhosted reports for objects outside any level.
var Unhosted atomic.Pointer[diag.Reporter]

// Warn reports a warning about the record.
func (r *Record) Warn(w Warning) {
	w.Record = r
	t := r.Table()
	if t.Host != nil {
		t.Host.Warn(w)
		return
	}
	if Unhosted.Load() == nil {
		Unhosted.CompareAndSwap(nil, diag.NewReporter(nil))
	}
	Unhosted.Load().Once(t.Class.Name(), w.Property, w.Cause, w.Diagnostic)
}

// warnUnknown reports a name that the object has no property of.
func (r *Record) warnUnknown(name string, err error) {
	r.Warn(Warning{Property: name, Cause: "unknown", Severity: diag.Warning, Code: diag.UnknownProperty, Err: err, Recheck: func() error {
		_, err := r.TextOf(name)
		return err
	}})
}

// WarnBadValue reports a value that doesn't fit, for as long as reread fails for the same cause.
func (r *Record) WarnBadValue(name string, err error, reread func() error) {
	cause := causeOf(err)
	blamed := func(err error) error { return Later(func() string { return r.Blame(name, err).Error() }) }
	r.Warn(Warning{Property: name, Cause: cause, Severity: diag.Warning, Code: diag.BadValue, Err: blamed(err), Recheck: func() error {
		if err := reread(); err != nil && !errors.Is(err, ErrUnknown) && causeOf(err) == cause {
			return blamed(err)
		}
		return nil
	}})
}

// Later is an error that is worded only when asked, since most warnings are
// repeats that are never shown.
type Later func() string

func (word Later) Error() string { return word() }

// causeOf returns what is equal for errors of one cause, whatever text was at fault.
func causeOf(err error) string {
	if cause, ok := errors.AsType[report.Cause](err); ok {
		return string(cause)
	}
	return err.Error()
}

// Where returns the place of a property's effective value, or else the object's.
func (r *Record) Where(name string) diag.Position {
	t := r.Table()
	if slot, ok := t.Lookup(name); ok {
		for _, o := range r.Origins(slot) {
			if o.Wins && o.Pos.File != "" {
				return o.Pos
			}
		}
	}
	if t.Host == nil || r.Node() == nil {
		return diag.Position{}
	}
	_, object := t.Host.Locate(r, NameSlot)
	return object
}
