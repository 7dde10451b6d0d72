// Levelio reads, checks and edits a game's levels, templates and classes without
// starting the game. Run "levelio help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/diag"
)

func main() {
	runAsVetTool(os.Args[1:])
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// app is one run of the tool.
type app struct {
	in       io.Reader
	out, err io.Writer
	loadFlags
	sources sources
}

// commands has a constructor from each command's file.
var commands []func(*app) *cobra.Command

// exitError ends the tool with a code. With a nil cause all has been said.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprintf("exit %d: %v", e.code, e.cause) }

const (
	exitFailure = 1
	exitUsage   = 2
)

func usageError(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// withExitCode gives an error a code, unless it has one.
func withExitCode(err error, code int) error {
	if _, coded := errors.AsType[exitError](err); err == nil || coded {
		return err
	}
	return exitError{code, err}
}

func run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	a := &app{in: in, out: out, err: errOut}
	root := a.root()
	tightenBuiltins(root)
	groupCommands(root)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	exit, ours := errors.AsType[exitError](err)
	if !ours { // cobra's own complaints are about the command line
		exit = exitError{exitUsage, err}
	}
	if list, ok := errors.AsType[diag.List](exit.cause); ok {
		a.report(list)
	} else if exit.cause != nil {
		a.complain(exit.cause)
	}
	if !ours {
		_, _ = fmt.Fprintf(errOut, "Usage: %s\nSee '%s --help'.\n", cmd.UseLine(), cmd.CommandPath())
	}
	return exit.code
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "levelio",
		Short: "Read, check and edit a game's levels",
		Long: `Levelio reads, checks and edits a game's levels without starting the game.

An ADDRESS names a property of an object:
  crate1.density                    by the object's name
  left/lamp.color                   by a name below another
  /level/group[1]/crate[2].density  by class and place, as "levelio dump" prints
  '"door.old".open'                 quoted, if the name holds any of . / [ ] "

Flags come before the first argument. The exit code is 0 for success, 1 for a
failure and 2 for wrong usage.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.in)
	root.SetOut(a.out)
	root.SetErr(a.err)
	for _, command := range commands {
		root.AddCommand(prepare(command(a)))
	}
	return root
}

// prepare gives a command the conventions that all share.
func prepare(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().SetInterspersed(false)
	cmd.DisableFlagsInUseLine = true
	if do := cmd.RunE; do != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			return withExitCode(do(cmd, args), exitFailure)
		}
	}
	for _, sub := range cmd.Commands() {
		prepare(sub)
	}
	return cmd
}
