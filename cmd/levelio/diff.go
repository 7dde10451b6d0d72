package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/check"
	"github.com/propbag/propbag/cmd/levelio/internal/diff"
	"github.com/propbag/propbag/diag"
)

func init() { commands = append(commands, diffCommand) }

// The exit codes of diff(1).
const (
	diffDiffers = 1
	diffTrouble = 2
)

type diffFlags struct{ json, all, git bool }

func diffCommand(a *app) *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff [flags] A B",
		Short: "Compare two files or folders by effective value",
		Long: `Diff lists the objects that were added (+), removed (-), moved (>) and changed (~),
what was renamed (=), and the objects that an edit of a template or class reaches.
Layout, comments and the spelling of numbers make no difference. The exit code is
0 for no difference, 1 for some and 2 for trouble.`,
		Example: "  levelio diff old/yard.xml yard.xml\n  levelio diff old assets\n  git config diff.level.command 'levelio diff --git'",
		Args: func(cmd *cobra.Command, args []string) error {
			if flags.git && (len(args) == 1 || len(args) == 7 || len(args) == 9) {
				return nil
			} else if flags.git {
				return fmt.Errorf("--git takes the 7 arguments that git gives a diff driver, not %d", len(args))
			}
			return cobra.ExactArgs(2)(cmd, args)
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.diff(args, flags) },
	}
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the differences as JSON")
	cmd.Flags().BoolVar(&flags.all, "all", false, "name every object that an edit of a template or class reaches")
	cmd.Flags().BoolVar(&flags.git, "git", false, "act as a diff driver of git: take its arguments, and exit with 0")
	return a.loading(cmd)
}

func (a *app) diff(args []string, flags diffFlags) error {
	p, err := a.checkProject()
	if err != nil {
		return err
	}
	var r diff.Result
	printer := a.printer(a.err)
	switch {
	case !flags.git:
		r = diff.Paths(p, args[0], args[1], a.strict)
	case len(args) == 1:
		r.Problems = diag.List{{Pos: diag.Position{File: args[0]}, Severity: diag.Note, Message: "the file is unmerged"}}
	default:
		path := args[0]
		if len(args) == 9 { // a rename
			path = args[7]
		}
		r = diff.Versions(p, path, args[1], args[4], a.strict)
		printer.Line = nil // the lines at that path are of one version only
	}
	err = a.buffered(func(w *bufio.Writer) error {
		if flags.json {
			fmt.Fprintf(w, `{"changes":%s,"problems":%s,"unread":%s}`+"\n",
				toJSON(append([]*diff.Change{}, r.Changes...)), checkJSON(r.Problems), toJSON(append([]diff.Unread{}, r.Unread...)))
			return nil
		}
		diff.Print(w, r.Changes, flags.all)
		return cmp.Or(w.Flush(), printUnread(a.err, printer, r.Unread), check.Print(a.err, printer, r.Problems))
	})
	switch {
	case err == nil && flags.git: // any other code would keep git from showing the remaining files
	case err != nil, len(r.Problems) > 0:
		return exitError{diffTrouble, err}
	case len(r.Changes) > 0, slices.ContainsFunc(r.Unread, diff.Unread.MayBeData):
		return exitError{code: diffDiffers}
	}
	return nil
}

func printUnread(w io.Writer, printer diag.Printer, files []diff.Unread) error {
	for _, u := range files {
		message := fmt.Sprintf("%s, but not compared: it is no level, templates file or class file", u.Kind)
		if err := printer.Print(w, diag.Diagnostic{Pos: diag.Position{File: u.File}, Severity: diag.Note, Message: message}); err != nil {
			return err
		}
	}
	return nil
}
