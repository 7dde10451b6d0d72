package level

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/conflict"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/merge"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
)

// Side says which version wins a [Conflict].
type Side uint8

// The sides. A conflict is Unsettled until someone chooses Ours or Theirs.
const (
	Unsettled = Side(merge.Base)
	Ours      = Side(merge.Ours)
	Theirs    = Side(merge.Theirs)
)

// Conflict is a place in a file that two people have changed in ways that can't both be kept.
type Conflict struct {
	File string
	// Object and Property say where it is, in words. Object is empty for the root, and
	// Property for a whole object.
	Object, Property string
	// Cause says what the two have done there.
	Cause string
	// Base, Ours and Theirs are the three values, or nil where a version has none.
	Base, Ours, Theirs *string
	// Choice is the side that wins. Set it in [Merged.Conflicts]; for a [ConflictError], call
	// [Blueprint.Settle] instead.
	Choice Side

	isOfValue bool
}

// swapped returns the conflict as the other side sees it, and unsettled.
func (c Conflict) swapped() Conflict {
	c.Ours, c.Theirs = c.Theirs, c.Ours
	c.Cause, c.Choice = merge.SwapSides(c.Cause), Unsettled
	return c
}

// String returns one line with the place, the cause and the values.
func (c Conflict) String() string {
	var words []string
	for _, word := range [...]string{c.File, c.Object, c.Property, c.Cause} {
		if word != "" {
			words = append(words, diag.Printable(word))
		}
	}
	if c.Base == nil && c.Ours == nil && c.Theirs == nil {
		return strings.Join(words, ": ")
	}
	show := func(value *string) string {
		if value == nil {
			return "none"
		}
		return report.Quote(*value)
	}
	return fmt.Sprintf("%s (base %s, ours %s, theirs %s)", strings.Join(words, ": "), show(c.Base), show(c.Ours), show(c.Theirs))
}

// Merged is the outcome of [Merge]. It is not safe for concurrent use.
type Merged struct {
	// Conflicts are settled by setting their Choice before [Merged.Bytes] is called. Don't
	// reorder the list.
	Conflicts []Conflict
	// Notes say where the file was merged by lines, and what was renumbered.
	Notes diag.List
	// MarkerSize is the length of git's markers. With 0 it is 7.
	MarkerSize int

	merge *merge.Merge
}

// Merge joins the changes that two people have made to a level, a templates file or a class
// file. Base is the file before the changes, and ours and theirs are each person's version. An
// empty base means that both have added the file. The result keeps the layout of ours.
//
// The format is told from the name and the content. Of the options Merge uses only Format,
// Limits, Classes and Registry. The classes tell it which properties are references, and which
// texts are equal values. It opens no file.
//
// A version that can't be parsed is not an error: the file is then merged by lines, with a note.
func Merge(name string, base, ours, theirs []byte, options Options) (*Merged, error) {
	var classes names.Index[*classdef.Class]
	for _, c := range append(append([]*classdef.Class{}, options.Classes...), cmp.Or(options.Registry, &defaultRegistry).Classes()...) {
		classes.Put(c.Name(), c)
	}
	class := func(name string) *classdef.Class {
		c, _ := classes.Get(name)
		return c
	}
	return mergeFile(name, string(base), string(ours), string(theirs), options.Format, class, options.Limits)
}

// mergeFile is [Merge]. With a nil format it goes by the content and the name.
func mergeFile(name, base, ours, theirs string, format Format, class func(string) *classdef.Class, limits Limits) (*Merged, error) {
	limits = limits.orDefaults()
	context := merge.Context{Name: name, Class: class, Bytes: limits.Bytes, Depth: limits.Depth, Objects: limits.Objects}
	for _, raw := range [...]string{base, ours, theirs} {
		if int64(len(raw)) > limits.Bytes {
			return nil, report.Errorf(diag.Position{File: name}, diag.Limit, "the file holds more than the limit of %d bytes", limits.Bytes)
		}
	}
	m := &Merged{merge: merge.New(merge.Input{
		Context: context, Raw: [3]string{base, ours, theirs},
		Identify: func(texts [3]string) (merge.Format, func(string) error) {
			return readersOf(cmp.Or(format, formatOfVersions(name, texts)), context)
		},
	})}
	for _, c := range m.merge.Conflicts() {
		m.Conflicts = append(m.Conflicts, Conflict{
			File: name, Object: c.Object, Property: c.Property, Cause: c.Cause, isOfValue: c.IsOfValue,
			Base: c.Values[merge.Base], Ours: c.Values[merge.Ours], Theirs: c.Values[merge.Theirs],
		})
	}
	for _, note := range m.merge.Notes {
		m.Notes = append(m.Notes, diag.Diagnostic{Pos: diag.Position{File: name}, Severity: diag.Note, Code: diag.Merged, Message: note})
	}
	return m, nil
}

// formatOfVersions goes by the content of any version, and last by the extension.
func formatOfVersions(name string, texts [3]string) Format {
	for _, side := range [...]merge.Side{merge.Ours, merge.Theirs, merge.Base} {
		text, _ := conflict.Sides(texts[side])
		if format := detect(&Source{Name: name, Text: text}); format != nil {
			return format
		}
	}
	return FormatFor(gamefs.Extension(name))
}

// readersOf returns a format as a merge uses it, and a function that reads a text of it.
func readersOf(format Format, c merge.Context) (merge.Format, func(string) error) {
	if format == nil {
		return nil, nil
	}
	structured, _ := format.(merge.Format)
	return structured, func(text string) error {
		if format == XML() { // any well-formed file is a level
			return xmlError(c, text)
		}
		_, err := format.Decode(&Source{Name: c.Name, Text: text})
		return err
	}
}

// Bytes returns the merged file, compressed and encoded as ours is. Each conflict without a
// Choice has git's markers around its lines. A result without markers is parsed as a check, and
// it is an error if the choices make a file that can't be read.
func (m *Merged) Bytes() ([]byte, error) {
	choices := make([]merge.Side, len(m.Conflicts))
	for i, c := range m.Conflicts {
		if c.Choice > Theirs {
			return nil, fmt.Errorf("%d is no side to choose", c.Choice)
		}
		choices[i] = merge.Side(c.Choice)
	}
	const usualSize = 7
	raw, err := m.merge.Bytes(choices, cmp.Or(max(m.MarkerSize, 0), usualSize))
	if err != nil {
		return nil, err
	}
	return []byte(raw), nil
}
