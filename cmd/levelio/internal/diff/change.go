package diff

import (
	"bufio"
	"fmt"
	"strconv"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// Kind says what happened.
type Kind string

// The kinds of [Change].
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Moved   Kind = "moved"
	Changed Kind = "changed"
	Renamed Kind = "renamed"
)

// Subject says what something happened to.
type Subject string

// The subjects of a [Change].
const (
	File     Subject = "file"
	Object   Subject = "object"
	Record   Subject = "record"
	Template Subject = "template"
	Class    Subject = "class"
	Property Subject = "property"
)

// Change is one difference.
type Change struct {
	Kind    Kind    `json:"change"`
	Subject Subject `json:"of"`
	Place
	// From is the path that an object moved from, or a former name.
	From string `json:"from,omitempty"`
	// Below counts the objects that were added or removed with this one.
	Below  int      `json:"below,omitempty"`
	Values []*Value `json:"values,omitempty"`
}

// Place is a file, an object in it, or with no Path a template, class or property.
type Place struct {
	File string `json:"file"`
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty"`
}

// Value is a difference in one property.
type Value struct {
	Property string `json:"property,omitempty"`
	// Setting names what differs if that is not a property's value: "max" or
	// another part of a declaration, "extends", or an object's "class" or "text".
	Setting string `json:"setting,omitempty"`
	// Before and After are nil where there is none.
	Before *string `json:"before"`
	After  *string `json:"after"`
	// Source names the layer that gives an object the value, unless that is its own.
	Source string `json:"source,omitempty"`
	// Reaches has the objects that a template's or a class's value changes.
	Reaches []Place `json:"reaches,omitempty"`
}

func (p Place) String() string {
	switch {
	case p.Path == "":
		return p.Name
	case p.Name == "":
		return p.Path
	}
	return p.Path + " " + report.Quote(p.Name)
}

// Print writes changes for a person, under the names of their files. Unless all
// is set, it names only the first few objects that a value reaches.
func Print(w *bufio.Writer, changes []*Change, all bool) {
	line := func(format string, args ...any) { fmt.Fprintln(w, diag.Printable(fmt.Sprintf(format, args...))) }
	marks := map[Kind]string{Added: "+", Removed: "-", Moved: ">", Changed: "~", Renamed: "="}
	file := ""
	for _, c := range changes {
		if c.Subject == File {
			line("%s %s", marks[c.Kind], c.File)
			continue
		}
		if c.File != file {
			file = c.File
			line("%s", file)
		}
		line("  %s %s", marks[c.Kind], c.heading())
		for _, v := range c.Values {
			line("      %s", v.describe(c.Kind))
			const mostReached = 5
			for i, p := range v.Reaches {
				if i == mostReached && !all && len(v.Reaches) > i+1 {
					line("        and %d more", len(v.Reaches)-i)
					break
				}
				line("        reaches %s %s", p.File, p)
			}
		}
	}
}

func (c *Change) heading() string {
	heading := c.String()
	if c.Subject != Object {
		heading = string(c.Subject) + " " + heading
	}
	switch {
	case c.Kind == Moved && c.From == c.Path:
		return heading + ", moved among its siblings"
	case c.From != "":
		return fmt.Sprintf("%s, %s from %s", heading, c.Kind, c.From)
	case c.Below > 0:
		return fmt.Sprintf("%s, with %d below it", heading, c.Below)
	}
	return heading
}

func (v *Value) describe(kind Kind) string {
	quote := func(text *string) string {
		if text == nil {
			return "none"
		}
		return strconv.Quote(*text)
	}
	name, texts := v.Property, quote(v.Before)+" -> "+quote(v.After)
	switch {
	case name == "":
		name = "(" + v.Setting + ")"
	case v.Setting != "":
		name += " (" + v.Setting + ")"
	}
	switch kind {
	case Added:
		texts = quote(v.After)
	case Removed:
		texts = quote(v.Before)
	default:
	}
	if v.Source != "" {
		texts += " (" + v.Source + ")"
	}
	return name + ": " + texts
}
