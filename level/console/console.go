package console

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/describe"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// Console runs commands on one level. Use it from the goroutine that owns the level.
type Console struct {
	// BeforeSave, if not nil, is asked before any file is written, and refuses
	// by returning an error.
	BeforeSave func() error

	level *level.Level
	// seen is what the last "diff" showed, and so what "overwrite" may replace.
	seen []level.FileChange
	// conflicts are those that the last "save" or "reload" listed, and "keep" has not settled.
	conflicts []level.Conflict
}

// New returns a console for a level.
func New(lvl *level.Level) *Console { return &Console{level: lvl} }

// operand is what a command takes first.
type operand uint8

const (
	nothing operand = iota
	anObject
	anAddress
	aClass
	aSide
)

type command struct {
	name, usage, about string
	operand            operand
	// optional is true if the operand may be left out, and more if text may follow it.
	optional, more bool
	run            func(c *Console, in input) (string, error)
}

// input is a line after its command: the operand, and the rest as it was typed.
type input struct{ operand, rest string }

func commands() []command {
	return []command{
		{name: "list", usage: "[OBJECT]", about: "the objects, or one object's properties", operand: anObject, optional: true, run: (*Console).list},
		{name: "get", usage: "ADDRESS", about: "a property's text, as in: get crate1.density", operand: anAddress, run: (*Console).get},
		{name: "explain", usage: "ADDRESS", about: "each layer's value, and which wins", operand: anAddress, run: (*Console).explain},
		{name: "set", usage: "ADDRESS VALUE", about: "override a property with the rest of the line", operand: anAddress, more: true, run: (*Console).set},
		{name: "unset", usage: "ADDRESS", about: "remove an override", operand: anAddress, run: (*Console).unset},
		{name: "spawn", usage: "CLASS [PARENT] [NAME=VALUE...]", about: "add an object", operand: aClass, more: true, run: (*Console).spawn},
		{name: "remove", usage: "OBJECT", about: "remove an object and all below it", operand: anObject, run: (*Console).remove},
		{name: "undo", about: "take back the last edit", run: (*Console).undo},
		{name: "redo", about: "make it again", run: (*Console).redo},
		{name: "reset", about: "take back what play has done; edits stay", run: (*Console).reset},
		{name: "diff", about: "what a save would change", run: (*Console).diff},
		{name: "save", about: "write the edits", run: (*Console).save},
		{name: "keep", usage: "ours|theirs", about: "settle the first conflict that save or reload has listed", operand: aSide, run: (*Console).keep},
		{name: "overwrite", about: "save over another's change, once diff has shown it", run: (*Console).overwrite},
		{name: "reload", about: "take in files that have changed", run: (*Console).reload},
		{name: "revert", about: "drop unsaved edits, and read the files again", run: (*Console).revert},
		{name: "help", about: "this list", run: (*Console).help},
	}
}

func commandNames(yield func(string) bool) {
	for _, cmd := range commands() {
		if !yield(cmd.name) {
			return
		}
	}
}

func findCommand(name string) (command, error) {
	for _, cmd := range commands() {
		if strings.EqualFold(cmd.name, name) {
			return cmd, nil
		}
	}
	hint := diag.DidYouMean(name, commandNames)
	if hint == "" {
		hint = `; try "help"`
	}
	return command{}, fmt.Errorf("unknown command %s%s", report.Quote(name), hint)
}

func (cmd command) synopsis() string { return strings.TrimSpace(cmd.name + " " + cmd.usage) }

// Exec runs one line. It returns whole lines of text, perhaps none, and the
// warnings that the level logged meanwhile. A command that fails changes nothing.
// An empty line, or one that starts with #, is no command.
//
// Control characters in the text and in the error are escaped, line ends and tabs aside.
func (c *Console) Exec(line string) (text string, warnings diag.List, err error) {
	before := c.level.Diagnostics()
	text, err = c.exec(strings.TrimSpace(line))
	if after := c.level.Diagnostics(); !slices.Equal(before, after) {
		known := map[diag.Diagnostic]bool{}
		for _, d := range before {
			known[d] = true
		}
		// A refused Set both warns and fails, and once is enough.
		warnings = slices.DeleteFunc(after, func(d diag.Diagnostic) bool { return known[d] || err != nil && d.Message == err.Error() })
	}
	if err != nil {
		return "", warnings, printableError{err}
	}
	return describe.Lines(text), warnings, nil
}

type printableError struct{ error }

func (e printableError) Error() string { return describe.Lines(e.error.Error()) }
func (e printableError) Unwrap() error { return e.error }

func (c *Console) exec(line string) (string, error) {
	if line == "" || line[0] == '#' {
		return "", nil
	}
	if strings.ContainsAny(line, "\r\n") {
		return "", errors.New(`a command is one line; in a value, write a line end as \n between double quotes`)
	}
	name, rest, err := cutWord(line)
	if err != nil {
		return "", err
	}
	cmd, err := findCommand(name)
	if err != nil {
		return "", err
	}
	var in input
	if in.operand, in.rest, err = cutWord(rest); err != nil {
		return "", err
	}
	switch usage := "usage: " + cmd.synopsis(); {
	case cmd.operand == nothing && rest != "", cmd.operand != nothing && in.operand == "" && !cmd.optional:
		return "", errors.New(usage)
	case in.rest != "" && !cmd.more:
		return "", errors.New(usage + "; put a name that holds a space in double quotes")
	}
	return cmd.run(c, in)
}

func (c *Console) help(input) (string, error) {
	var rows [][]string
	for _, cmd := range commands() {
		rows = append(rows, []string{cmd.synopsis(), cmd.about})
	}
	return describe.Table(rows), nil
}
