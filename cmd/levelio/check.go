package main

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/check"
	"github.com/propbag/propbag/diag"
)

func init() { commands = append(commands, checkCommand) }

type checkFlags struct {
	check.Options
	json, all, verbose bool
}

func checkCommand(a *app) *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [flags] PATH...",
		Short: "Report every problem in files and folders",
		Long: `Check finds unknown names, bad values, dangling references, missing templates and
prefabs, former names, and wrong addresses in Lua scripts. In a folder, files are
told by their content. The exit code is 1 if there is an error, or with --strict
a warning.`,
		Example: "  levelio check assets\n  levelio check --strict --unused --mount MOD=. .",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.check(args, flags) },
	}
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the report as JSON")
	cmd.Flags().BoolVar(&flags.all, "all", false, "print every repeat of a problem")
	cmd.Flags().BoolVar(&flags.verbose, "verbose", false, "name the files that are passed over")
	cmd.Flags().BoolVar(&flags.Unused, "unused", false, "report templates that nothing uses")
	cmd.Flags().BoolVar(&flags.Redundant, "redundant", false, "report overrides that only repeat the inherited value")
	return a.loading(cmd)
}

func (a *app) check(paths []string, flags checkFlags) error {
	p, err := a.checkProject()
	if err != nil {
		return err
	}
	flags.Strict = a.strict
	r := check.Run(p, paths, flags.Options)
	errs, warnings, notes := r.Count(diag.Error), r.Count(diag.Warning), r.Count(diag.Note)
	err = a.buffered(func(w *bufio.Writer) error {
		if flags.json {
			fmt.Fprintf(w, `{"checked":%d,"errors":%d,"warnings":%d,"notes":%d,"problems":%s,"skipped":%s}`+"\n",
				r.Checked, errs, warnings, notes, checkJSON(r.Problems), toJSON(append([]string{}, r.Skipped...)))
			return nil
		}
		a.checkPrint(r.Problems, flags.all)
		for i := 0; flags.verbose && i < len(r.Skipped); i++ {
			fmt.Fprintln(w, "passed over", diag.Printable(r.Skipped[i]))
		}
		fmt.Fprintf(w, "%s checked", checkCount(r.Checked, "file"))
		if len(r.Skipped) > 0 {
			fmt.Fprintf(w, ", %d passed over", len(r.Skipped))
		}
		if len(r.Problems) == 0 {
			fmt.Fprintln(w, ": no problems")
		} else {
			fmt.Fprintf(w, ": %s, %s, %s\n", checkCount(errs, "error"), checkCount(warnings, "warning"), checkCount(notes, "note"))
		}
		return nil
	})
	if err == nil && errs > 0 {
		return exitError{code: exitFailure}
	}
	return err
}
