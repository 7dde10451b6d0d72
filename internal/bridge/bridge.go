// Package bridge lets a public package hand a function to the module's other packages
// without exporting it to users.
//
// The public package sets a variable here in its init function. It imports this package,
// so its types can't be named here: each variable's comment gives the real type.
package bridge

import "reflect"

// ExactCheck returns nil unless a *classdef.Property writes the values of a Go type so that they
// read back as they were. The function that it returns reports whether a value's text is sure to
// pass the property's Check, without making that text. Package classdef sets it.
var ExactCheck func(property any, t reflect.Type) func(reflect.Value) bool

// ClassFile is a class file's bytes. Name is for diagnostics.
type ClassFile struct {
	Name string
	Data []byte
}

// ReadClassFiles is like classdef.Read for a class file and those of its overlays. Package classdef
// sets it to a func([]ClassFile, ...*classdef.Class) ([]*classdef.Class, diag.List, error).
var ReadClassFiles any

// NewGameInspector makes the inspector of a whole game, for "levelio edit". Package inspector
// sets it to a func(*workshop.Tool, inspector.Options) (*inspector.Inspector, error).
var NewGameInspector any

// Formats reaches the unexported parts of what a level.Format reads and returns. Package level
// sets it, and package private declares its methods and calls them.
var Formats any
