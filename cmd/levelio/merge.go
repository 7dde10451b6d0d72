package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/level"
)

func init() { commands = append(commands, mergeCommand) }

// The exit codes of a merge driver.
const (
	mergeConflicts = 1
	mergeTrouble   = 2
)

type mergeFlags struct {
	name         string
	ours, theirs bool
	markerSize   int
}

func mergeCommand(a *app) *cobra.Command {
	var flags mergeFlags
	cmd := &cobra.Command{
		Use:   "merge [flags] BASE OURS THEIRS",
		Short: "Join two people's changes to a file",
		Long: `Merge writes over OURS what it would be with the changes from BASE to THEIRS. It
merges levels, templates and classes, value by value and cell by cell. A conflict
gets git's markers, and a line on standard error. The exit code is 0 for a clean
merge, 1 for conflicts and 2 for trouble, which leaves OURS as it was.

"levelio git-setup" makes git call it.`,
		Example: "  levelio merge base.xml yard.xml theirs.xml\n  levelio merge --theirs --name maps/cave.tmx BASE OURS THEIRS",
		Args:    cobra.ExactArgs(3),
		RunE: func(_ *cobra.Command, args []string) error {
			open, err := a.merge(args[0], args[1], args[2], flags)
			switch {
			case err != nil:
				return withExitCode(err, mergeTrouble)
			case open > 0:
				return exitError{code: mergeConflicts}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&flags.name, "name", "", "take the format, and the place of the class file, from `PATH` (default: OURS)")
	cmd.Flags().BoolVar(&flags.ours, "ours", false, "settle each conflict our way")
	cmd.Flags().BoolVar(&flags.theirs, "theirs", false, "settle each conflict their way")
	cmd.Flags().IntVar(&flags.markerSize, "marker-size", 7, "make conflict markers `N` characters long")
	cmd.MarkFlagsMutuallyExclusive("ours", "theirs")
	return a.loading(cmd)
}

// merge returns the number of conflicts that it has left open.
func (a *app) merge(basePath, oursPath, theirsPath string, flags mergeFlags) (open int, err error) {
	const longestMarker = 1000
	if flags.markerSize < 1 || flags.markerSize > longestMarker {
		return 0, usageError("--marker-size takes a number from 1 to %d, not %d", longestMarker, flags.markerSize)
	}
	project, err := a.checkProject()
	if err != nil {
		return 0, err
	}
	var versions [3]string
	for i, path := range [...]string{basePath, oursPath, theirsPath} {
		if versions[i], err = readVersion(path); err != nil {
			return 0, err
		}
	}
	name := cmp.Or(flags.name, oursPath)
	// A class file that is broken, perhaps by this very merge in git, is as good as none.
	options := project.OptionsFor(project.SetupOf(game.File{Path: name}))
	merged, err := level.Merge(name, []byte(versions[0]), []byte(versions[1]), []byte(versions[2]), options)
	if err != nil {
		return 0, err
	}
	merged.MarkerSize = flags.markerSize
	for i := range merged.Conflicts {
		merged.Conflicts[i].Choice = flags.choice()
	}
	result, err := merged.Bytes()
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	if string(result) != versions[1] {
		if err := atomicfile.Replace(oursPath, versions[1], string(result)); err != nil {
			return 0, err
		}
	}
	return a.reportMerge(merged), nil
}

func (f mergeFlags) choice() level.Side {
	switch {
	case f.ours:
		return level.Ours
	case f.theirs:
		return level.Theirs
	}
	return level.Unsettled
}

func readVersion(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return textfile.ReadAll(path, file, 0, new(level.Source).Limits().Bytes)
}

// reportMerge prints the notes and conflicts, and counts the conflicts that are open.
func (a *app) reportMerge(merged *level.Merged) (open int) {
	for _, note := range merged.Notes {
		_ = diag.Printer{}.Print(a.err, note) // there is nowhere left to say that stderr failed
	}
	outcomes := map[level.Side]string{level.Unsettled: "conflict", level.Ours: "kept ours", level.Theirs: "took theirs"}
	for _, c := range merged.Conflicts {
		_, _ = fmt.Fprintf(a.err, "%s: %v\n", outcomes[c.Choice], c)
		if c.Choice == level.Unsettled {
			open++
		}
	}
	return open
}
