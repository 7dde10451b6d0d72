// Package exact lets package store ask package classdef what that doesn't export.
package exact

import "reflect"

// Check returns nil unless a *classdef.Property writes the values of a Go type so that they read
// back as they were. The function that it returns reports whether a value's text is sure to pass
// the property's Check, without making that text. Package classdef sets it.
var Check func(property any, t reflect.Type) func(reflect.Value) bool
