package bag

import (
	"slices"

	"github.com/propbag/propbag/classdef"
)

// AddTemporary gives one object a further property, with text as its value. It
// is read, set and listed like any other, is never saved, and goes on reset.
func AddTemporary(o Object, name, text string, options ...classdef.Option) error {
	class, err := classdef.New(nil, o.Properties().Class().Name(), func(d *classdef.Builder) {
		d.Add(name, text, append(slices.Clip(options), classdef.Transient)...)
	})
	if err != nil {
		return err
	}
	return recordOf(o).AddTemporary(class.Property(name))
}

// ReleaseTemporary removes a property that [AddTemporary] added.
func ReleaseTemporary(o Object, name string) error { return recordOf(o).ReleaseTemporary(name) }
