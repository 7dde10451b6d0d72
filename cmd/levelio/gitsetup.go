package main

import (
	"bufio"
	"fmt"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/gitsetup"
	"github.com/propbag/propbag/diag"
)

func init() { commands = append(commands, gitSetupCommand) }

func gitSetupCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "git-setup [flags] [PATH...]",
		Short: "Make git merge and compare levels with levelio",
		Long: `Git-setup adds the merge and diff drivers to the repository's configuration, and
lines to .gitattributes for the levels, templates and classes that it finds: in the
whole repository, or at and below the paths. It keeps all that is there, and can be
run again. Commit .gitattributes. Git never shares drivers, so run it in each clone.`,
		Example: "  levelio git-setup\n  levelio git-setup --dry-run assets",
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would be done, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		project, err := a.checkProject()
		if err != nil {
			return err
		}
		plan, err := gitsetup.NewPlan(cmd.Context(), project, paths)
		if err != nil {
			return err
		}
		if _, err := exec.LookPath("levelio"); err != nil {
			plan.Notes = append(plan.Notes, "levelio is not in PATH, where git will look for it")
		}
		for _, note := range plan.Notes {
			_, _ = fmt.Fprintln(a.err, "note: "+diag.Printable(note))
		}
		if !*dryRun {
			if err := plan.Apply(cmd.Context()); err != nil {
				return err
			}
		}
		return a.buffered(func(w *bufio.Writer) error {
			printGitSetup(w, plan, *dryRun)
			return nil
		})
	}
	return a.loading(cmd)
}

func printGitSetup(w *bufio.Writer, plan *gitsetup.Plan, dryRun bool) {
	set, added := "set in git's configuration:", "added to .gitattributes:"
	if dryRun {
		set, added = "would set in git's configuration:", "would add to .gitattributes:"
	}
	if len(plan.Settings) > 0 {
		fmt.Fprintln(w, set)
	}
	for _, s := range plan.Settings {
		fmt.Fprintf(w, "  %s = %s\n", s.Key, s.Value)
	}
	if len(plan.Lines) > 0 {
		fmt.Fprintln(w, added)
	}
	for _, line := range plan.Lines {
		fmt.Fprintf(w, "  %s\n", diag.Printable(line))
	}
	if len(plan.Settings)+len(plan.Lines) == 0 {
		fmt.Fprintln(w, "nothing to change")
	}
}
