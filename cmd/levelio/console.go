package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/console"
)

func init() { commands = append(commands, consoleCommand) }

func consoleCommand(a *app) *cobra.Command {
	return a.loading(&cobra.Command{
		Use:   "console [flags] FILE",
		Short: "Look at and edit a level, one typed command at a time",
		Long: `Console reads commands such as "set crate1.density 2"; "help" lists them.
Nothing is written until "save".

On a terminal, Tab completes and the arrow keys recall earlier lines. From a pipe
every line is run; once one has failed, nothing more is saved and the exit code is 1.`,
		Example: "  levelio console yard.xml\n  printf 'set crate1.density 2\\nsave\\n' | levelio console yard.xml",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			options, err := a.options()
			if err != nil {
				return err
			}
			lvl, err := game.OpenLevel(args[0], options)
			if err != nil {
				return err
			}
			a.report(lvl.Diagnostics())
			s := &consoleSession{app: a, level: lvl, console: console.New(lvl)}
			s.console.BeforeSave = s.beforeSave
			if in, ok := a.in.(*os.File); ok && isTerminal(in) {
				return s.converse(in)
			}
			return s.readPipe()
		},
	})
}

type consoleSession struct {
	*app
	level   *level.Level
	console *console.Console
	// failed is the first line of a pipe that failed, or 0.
	failed int
}

func (s *consoleSession) beforeSave() error {
	if s.failed > 0 {
		return fmt.Errorf("nothing is written, since line %d failed", s.failed)
	}
	if s.strict && slices.ContainsFunc(slices.Concat(s.level.Diagnostics(), s.level.Check()), consoleWarns) {
		return errors.New("nothing is written, since --strict allows no warning")
	}
	return nil
}

func consoleWarns(d diag.Diagnostic) bool { return d.Severity >= diag.Warning }

func consoleQuits(line string) bool {
	line = strings.ToLower(strings.TrimSpace(line))
	return line == "quit" || line == "exit"
}

// exec runs a line and prints all that comes of it. The error is the output's.
func (s *consoleSession) exec(line string, at diag.Position) (ok bool, _ error) {
	text, problems, err := s.console.Exec(line)
	s.sources = nil // the command may have changed a file
	if list, placed := errors.AsType[diag.List](err); placed {
		problems = append(problems, list...)
	} else if err != nil {
		problems = append(problems, diag.Diagnostic{Pos: at, Severity: diag.Error, Message: errors.Unwrap(err).Error()})
	}
	s.report(problems)
	if strings.EqualFold(strings.TrimSpace(line), "help") {
		text += "\n\"quit\" leaves the console.\n"
	}
	_, writeErr := io.WriteString(s.out, text)
	return err == nil, writeErr
}

// leave says so if edits are lost.
func (s *consoleSession) leave() {
	if s.level.Blueprint().Unsaved() {
		s.report(diag.List{{Pos: diag.Position{File: s.level.Name()}, Severity: diag.Warning, Message: `unsaved edits were dropped; "save" writes them`}})
	}
}

func (s *consoleSession) readPipe() error {
	const longestLine = 16 << 20
	defer s.leave()
	lines := bufio.NewScanner(transform.NewReader(s.in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestLine)
	lines.Split(consoleLines())
	at := diag.Position{File: "<stdin>", Line: 1}
	for ; lines.Scan() && !consoleQuits(lines.Text()); at.Line++ {
		if ok, err := s.exec(lines.Text(), at); err != nil {
			return err
		} else if !ok && s.failed == 0 {
			s.failed = at.Line
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return diag.List{{Pos: at, Severity: diag.Error, Code: diag.Limit, Message: fmt.Sprintf("the line is longer than %d MiB", longestLine>>20)}}
	case err == nil && s.failed > 0:
		return exitError{code: exitFailure}
	default:
		return err
	}
}

// consoleLines splits at LF, CR LF or CR, without waiting to see what follows a CR.
func consoleLines() bufio.SplitFunc {
	afterCR, searched := false, 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && bytes.HasPrefix(data, []byte("\n")) {
			start = 1
		}
		from := max(start, searched)
		if i := bytes.IndexAny(data[from:], "\r\n"); i >= 0 {
			afterCR, searched = data[from+i] == '\r', 0
			return from + i + 1, data[start : from+i], nil
		}
		if searched = len(data); atEOF && len(data) > start {
			searched = 0
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	}
}
