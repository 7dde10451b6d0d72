package main

import (
	"bufio"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/rename"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/describe"
)

func init() { commands = append(commands, renameCommand) }

type renameFlags struct{ dryRun, json, merge bool }

func renameCommand(a *app) *cobra.Command {
	var flags renameFlags
	cmd := &cobra.Command{
		Use:   "rename property|class|template [flags] OLD NEW PATH...",
		Short: "Rename a property, class or template in every file",
		Long: `Rename rewrites levels, prefab overrides, templates, the class file and Tiled's
files, changing only those names' bytes. Every file is checked before any is
written, and a collision is refused. If a rename is interrupted, run it again
to finish.`,
		Example: "  levelio rename property body.density weight assets\n  levelio rename class --dry-run crate box assets\n  levelio rename template rubber latex assets",
		RunE: func(*cobra.Command, []string) error {
			return usageError("say what to rename: property, class or template")
		},
	}
	for _, sub := range []struct {
		of                  rename.Subject
		old, short, example string
	}{
		{rename.Property, "CLASS.OLD", "Rename a property of a class and of those derived from it", "body.density weight"},
		{rename.Class, "OLD", "Rename a class, also in paths and in \"extends\"", "crate box"},
		{rename.Template, "OLD", "Rename a template, also in \"extends\"", "rubber latex"},
	} {
		one := &cobra.Command{
			Use:     fmt.Sprintf("%s [flags] %s NEW PATH...", sub.of, sub.old),
			Short:   sub.short,
			Example: fmt.Sprintf("  levelio rename %s --dry-run %s assets", sub.of, sub.example),
			Args:    cobra.MinimumNArgs(3),
			RunE:    func(_ *cobra.Command, args []string) error { return a.rename(sub.of, args, flags) },
		}
		cmd.AddCommand(a.loading(one))
	}
	// Persistent, so that they may also stand before the word that says what to rename.
	cmd.PersistentFlags().BoolVar(&flags.dryRun, "dry-run", false, "show the diff, and write nothing")
	cmd.PersistentFlags().BoolVar(&flags.json, "json", false, "print the outcome as JSON")
	cmd.PersistentFlags().BoolVar(&flags.merge, "merge", false, "allow a file to have both names, on different objects")
	return cmd
}

func (a *app) rename(of rename.Subject, args []string, flags renameFlags) error {
	r := rename.Request{Of: of, Old: args[0], New: args[1], Merge: flags.merge}
	if of == rename.Property {
		var dotted bool
		if r.Class, r.Old, dotted = strings.Cut(args[0], "."); !dotted || r.Class == "" {
			return usageError("give the property as CLASS.OLD, not %q", args[0])
		}
		if strings.HasPrefix(r.New, r.Class+".") && !strings.HasPrefix(r.Old, r.Class+".") {
			return usageError("give the new name without its class")
		}
	}
	if err := r.Check(); err != nil {
		return usageError("%v", err)
	}
	p, err := a.checkProject()
	if err != nil {
		return err
	}
	plan := rename.Prepare(p, args[2:], r)
	if plan.Problems = a.checkStrictly(plan.Problems); !flags.json {
		a.checkPrint(plan.Problems, false)
	}
	var failure error
	if plan.Problems.Err() != nil {
		plan.Files, failure = nil, errors.New("nothing is written")
	} else if !flags.dryRun {
		written, err := plan.Write()
		if err != nil && written == 0 {
			failure = fmt.Errorf("%w\nnothing is written", err)
		} else if err != nil {
			failure = fmt.Errorf("%w\n%d of %d files are written; run the same rename again to finish", err, written, len(plan.Files))
		}
		plan.Files = plan.Files[:written]
	}
	return errors.Join(failure, a.buffered(func(w *bufio.Writer) error {
		if flags.json {
			renameJSON(w, plan, flags.dryRun)
		} else if failure == nil {
			a.renameReport(w, plan, flags.dryRun)
		}
		return nil
	}))
}

func renameDiff(f rename.Rewrite) string {
	name := strings.TrimPrefix(filepath.ToSlash(f.Path), "/")
	return udiff.Unified("a/"+name, "b/"+name, f.Before, f.After)
}

func (a *app) renameReport(w *bufio.Writer, plan rename.Plan, dryRun bool) {
	if len(plan.Files) == 0 && !dryRun {
		fmt.Fprintln(w, "nothing to do: the files have the new name already")
	}
	for _, f := range plan.Files {
		switch {
		case !dryRun:
			fmt.Fprintf(w, "%s: %s\n", diag.Printable(f.Path), checkCount(f.Changes, "change"))
		case isTerminal(a.out):
			fmt.Fprint(w, describe.Lines(strings.ReplaceAll(renameDiff(f), "\r\n", "\n")))
		default:
			fmt.Fprint(w, renameDiff(f))
		}
	}
}

func renameJSON(w *bufio.Writer, plan rename.Plan, dryRun bool) {
	type file struct {
		File    string `json:"file"`
		Changes int    `json:"changes"`
		Diff    string `json:"diff,omitempty"`
	}
	files := make([]file, len(plan.Files))
	for i, f := range plan.Files {
		if files[i] = (file{File: f.Path, Changes: f.Changes}); dryRun {
			files[i].Diff = renameDiff(f)
		}
	}
	fmt.Fprintf(w, `{"files":%s,"problems":%s}`+"\n", toJSON(files), checkJSON(plan.Problems))
}
