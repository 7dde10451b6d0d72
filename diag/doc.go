// Package diag describes problems in a game's data: where they are, how grave
// they are, and what was probably meant.
//
// A [Diagnostic] is plain data. A failed load returns all of them as a [List],
// which errors.As finds. A [Printer] shows them to a person, and a [Reporter]
// sends them to a zap logger while keeping them as values, since a logger may
// sample or discard what it is given.
package diag
