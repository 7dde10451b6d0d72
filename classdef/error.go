package classdef

import (
	"errors"
	"fmt"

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

	kind report.Cause
}

// Error returns the quoted text and the cause.
func (e *ValueError) Error() string { return e.quoted() + " " + e.Cause }

func (e *ValueError) quoted() string { return report.Quote(e.Text) }

// Unwrap returns the kind of fault without the text, or nil. Texts that are wrong in the same
// way give equal errors, so that a program can report each kind once.
func (e *ValueError) Unwrap() error {
	if e.kind == "" {
		return nil
	}
	return e.kind
}

// bad returns the error for a text that gives no value.
func bad(text, format string, args ...any) error {
	return &ValueError{Text: text, Cause: fmt.Sprintf(format, args...), kind: report.Cause(format)}
}

// inexact returns the error for a text that gives a value all the same.
func inexact(text, format string, args ...any) error {
	return &ValueError{Text: text, Cause: fmt.Sprintf(format, args...), Usable: true, kind: report.Cause(format)}
}

// usable reports whether the value that came with err means something.
func usable(err error) bool {
	if err == nil {
		return true
	}
	e, ok := errors.AsType[*ValueError](err)
	return ok && e.Usable
}
