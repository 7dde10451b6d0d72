// Package classdef says what a class is: a name, a parent, and an ordered list
// of properties, each with a default as text.
//
// Declare a class in Go with [Define] (which bag.Bag.Init calls) or [New], or
// read it from a class file with [Read]; [Write] exports one. A [Class] never
// changes, so any goroutine may use it.
//
// A property that has only a name and a default is untyped and takes any
// value. An [Option] adds a [Kind], a [Range], [Choices], [Flags] and more:
//
//	d.Add("density", "1.0", classdef.Float, classdef.Range(0, 20), classdef.Was("mass"))
//
// A property may also hold a list or a map of small structs, such as an enemy's loot. A [Record]
// declares their members, and [Of] gives it to the property.
//
// [Parse] and [Format] convert between text and Go values. They forgive what
// people type (".5", "0.25f", "(1, 0, 1)", "Yes") and refuse what is ambiguous
// ("1,500"). [Property.Decode] and [Property.Encode] do the same under one
// property's options.
package classdef
