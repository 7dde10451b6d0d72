package datatree

import (
	"fmt"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/conflict"
)

// Error is a fault at an offset of a file.
type Error struct {
	Offset  int
	Code    diag.Code
	Message string
}

func (e *Error) Error() string { return e.Message }

// Malformed returns a syntax error.
func Malformed(offset int, format string, args ...any) error {
	return &Error{offset, diag.Syntax, fmt.Sprintf(format, args...)}
}

// Unmerged returns the error for a merge conflict.
func Unmerged(c conflict.Conflict) error { return &Error{c.Start, diag.Syntax, conflict.Message} }

// TooDeep returns the error for maps and lists that nest beyond a limit.
func TooDeep(offset, limit int) error {
	return &Error{offset, diag.Limit, fmt.Sprintf("maps and lists nest deeper than the limit of %d", limit)}
}

// TooManyObjects returns the error for the first object beyond a limit.
func TooManyObjects(offset, limit int) error {
	return &Error{offset, diag.Limit, fmt.Sprintf("the level has more than the limit of %d objects", limit)}
}

// TooManyProperties returns the error for an object with more properties than a limit.
func TooManyProperties(offset, limit int) error {
	return &Error{offset, diag.Limit, fmt.Sprintf("this object has more than the limit of %d properties", limit)}
}
