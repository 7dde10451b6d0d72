package classdef

import (
	"errors"

	"github.com/propbag/propbag/internal/report"
)

// ValueError says why a text is not exactly a value of the wanted kind.
type ValueError struct {
	Text string
	// Cause completes a sentence that starts with the text: "is not a number".
	Cause string
	// Usable is true if a value was read all the same, as 1 is from "1.9".
	// Otherwise the value is zero.
	Usable bool
}

// Error returns the quoted text and the cause.
func (e *ValueError) Error() string { return e.quoted() + " " + e.Cause }

func (e *ValueError) quoted() string { return report.Quote(e.Text) }

func bad(text, cause string) error     { return &ValueError{Text: text, Cause: cause} }
func inexact(text, cause string) error { return &ValueError{Text: text, Cause: cause, Usable: true} }

// usable reports whether the value that came with err means something.
func usable(err error) bool {
	if err == nil {
		return true
	}
	e, ok := errors.AsType[*ValueError](err)
	return ok && e.Usable
}
