package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/describe"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/script"
)

func init() { commands = append(commands, runCommand) }

func runCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] FILE SCRIPT",
		Short: "Run a Lua script on a level",
		Long: `Run runs a Lua 5.1 script, or with - for SCRIPT standard input, on a level:

  print(mgGet("crate1.density"))         -- always a string
  mgSet("crate1.friction", "0.25")
  for _, crate in ipairs(level.list("crate")) do
    crate.density = crate.density * 2    -- typed values
  end

The file changes only with --write, and never after an error. The script can reach
no files, programs or modules, and has a deadline and a limit on its memory.`,
		Example: "  levelio run yard.xml report.lua\n  levelio run --write yard.xml heavier.lua",
		Args:    cobra.ExactArgs(2),
	}
	write := cmd.Flags().Bool("write", false, "save what the script changed")
	timeout := cmd.Flags().Duration("timeout", 10*time.Second, "stop the script after this `TIME`; 0 for never")
	memory := cmd.Flags().Int("memory", 256, "stop the script when its values take more than `MIB` mebibytes")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options := script.Options{Output: a.out, Logger: zap.NewNop(), Timeout: *timeout, MemoryLimit: int64(*memory) << 20}
		if *memory < 1 || *memory > 1<<20 {
			return usageError("--memory takes a number of mebibytes from 1 to 1048576")
		}
		if *timeout < 0 {
			return usageError("--timeout can't be negative")
		} else if *timeout == 0 {
			options.Timeout = -1
		}
		if isTerminal(a.out) {
			options.Output = runPrintable{a.out}
		}
		name, source, err := a.runSource(args[1])
		if err != nil {
			return err
		}
		return a.withLevel(args[0], func(lvl *level.Level) error {
			changed := false
			defer lvl.OnChange(func(level.Change) { changed = true })()
			state := script.New(lvl, options)
			err := state.Run(cmd.Context(), name, []byte(source))
			a.report(state.Diagnostics())
			switch {
			case err != nil:
				return err
			case a.strict && slices.ContainsFunc(slices.Concat(state.Diagnostics(), lvl.Diagnostics(), lvl.Check()), consoleWarns):
				a.report(slices.DeleteFunc(lvl.Check(), func(d diag.Diagnostic) bool { return slices.Contains(lvl.Diagnostics(), d) }))
				return errors.New("--strict allows no warning, and nothing is written")
			case *write:
				return lvl.Save()
			case changed:
				_, _ = fmt.Fprintln(a.err, "levelio: the script's changes were not saved; --write saves them")
			}
			return nil
		})
	}
	return a.loading(cmd)
}

func (a *app) runSource(path string) (name, source string, err error) {
	const largest = 16 << 20
	name, in := "<stdin>", a.in
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return "", "", err
		}
		defer func() { _ = f.Close() }()
		name, in = path, f
	}
	source, err = textfile.ReadAll(name, in, 0, largest)
	return name, source, err
}

// runPrintable keeps what a script prints from steering a terminal.
type runPrintable struct{ terminal io.Writer }

func (w runPrintable) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.terminal, describe.Lines(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
