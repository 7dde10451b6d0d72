package diag

import (
	"slices"
	"strconv"
	"strings"
)

// Position is a place in a file. Line and Column count from 1, columns in
// characters; zero means unknown.
type Position struct {
	File   string
	Line   int
	Column int
}

// String returns file:line:column, less the parts that are unknown.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	place := strconv.Itoa(p.Line)
	if p.Column != 0 {
		place += ":" + strconv.Itoa(p.Column)
	}
	if p.File == "" {
		return place
	}
	return p.File + ":" + place
}

// Severity says how grave a diagnostic is.
type Severity uint8

// The severities, mildest first.
const (
	Note    Severity = iota // understood, but spelled another way
	Warning                 // probably a mistake; nothing is lost
	Error                   // the operation failed
)

// String returns "note", "warning" or "error".
func (s Severity) String() string {
	switch s {
	case Note:
		return "note"
	case Warning:
		return "warning"
	default:
		return "error"
	}
}

// Code names a kind of problem for programs. Codes are stable; messages are not.
type Code string

// The kinds of problem.
const (
	Syntax          Code = "syntax"           // the file is malformed
	Encoding        Code = "encoding"         // the file's bytes are not the text that it claims
	Unreadable      Code = "unreadable"       // the file can't be read
	Limit           Code = "limit"            // too large, too deep or too many
	Cycle           Code = "cycle"            // classes, templates or prefabs include each other
	Repeated        Code = "repeated"         // one name is given twice
	Spelling        Code = "spelling"         // a name differs in letter case or space
	FormerName      Code = "former-name"      // a property goes by its old name
	UnknownClass    Code = "unknown-class"    // no such class
	UnknownProperty Code = "unknown-property" // no such property
	UnknownTemplate Code = "unknown-template" // no such template
	UnknownObject   Code = "unknown-object"   // a reference or target fits no object, or several
	MissingFile     Code = "missing-file"     // a prefab or another file that is referred to is absent
	BadValue        Code = "bad-value"        // a value doesn't fit its kind, range or choices
	BadDeclaration  Code = "bad-declaration"  // a class or template is declared wrongly
	Dropped         Code = "dropped"          // the target can't hold something that the source has
	Unused          Code = "unused"           // something has no effect
	Merged          Code = "merged"           // a merge has renumbered something, or has gone by lines
	Differs         Code = "differs"          // a client's file is not as the server has it
	NotOwner        Code = "not-owner"        // a client has changed an object that another owns
)

// Diagnostic is one problem.
type Diagnostic struct {
	Pos      Position
	Severity Severity
	Code     Code
	Message  string
	// Class and Property name what the problem concerns, where they apply.
	Class, Property string
}

// String returns "file:line:column: severity: message" on one line that is
// safe for a terminal.
func (d Diagnostic) String() string {
	text := d.Severity.String() + ": " + d.Message
	if place := d.Pos.String(); place != "" {
		text = place + ": " + text
	}
	return Printable(text)
}

// List is a sequence of diagnostics. It is an error when one of them is.
type List []Diagnostic

// Err returns the list if it holds an error, and nil otherwise.
func (l List) Err() error {
	if slices.ContainsFunc(l, func(d Diagnostic) bool { return d.Severity == Error }) {
		return l
	}
	return nil
}

// Error returns the list's errors, one a line. If it has none, it returns its
// warnings and notes.
func (l List) Error() string {
	var lines []string
	failed := l.Err() != nil
	for _, d := range l {
		if d.Severity == Error || !failed {
			lines = append(lines, d.String())
		}
	}
	return strings.Join(lines, "\n")
}
