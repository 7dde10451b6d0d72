package main

import (
	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/stamp"
)

func init() { commands = append(commands, stampCommand) }

func stampCommand(a *app) *cobra.Command {
	output := planOutput{command: "stamp", unit: "uid", idle: "no object lacks a uid, but for any that were passed over"}
	cmd := &cobra.Command{
		Use:   "stamp [flags] PATH...",
		Short: "Give each object a uid, by which it is known whatever else changes",
		Long: `Stamp gives each object that lacks one a short random uid, in the levels and
prefabs at and below the paths, and changes no other byte. Save games, overrides
and references then find the object however it is moved, tuned or renamed.
Every file is checked before any is written.`,
		Example: "  levelio stamp assets\n  levelio stamp --dry-run assets/yard.xml",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			p, err := a.checkProject()
			if err != nil {
				return err
			}
			p.SetOverlaysAside()
			return a.carryOut(stamp.Prepare(p, paths), output)
		},
	}
	cmd.Flags().BoolVar(&output.dryRun, "dry-run", false, "show the diff, and write nothing")
	cmd.Flags().BoolVar(&output.json, "json", false, "print the outcome as JSON")
	return a.loading(cmd)
}
