// Package diag describes problems in a game's data: where they are, how grave
// they are, and what was probably meant.
//
// A [Diagnostic] is plain data. The error of a failed load is a [List] of them, which
// [errors.As] finds. A [Printer] shows them to a person. A [Reporter] sends them to a zap
// logger, and also keeps them, since a logger may drop some of what it is given.
package diag
