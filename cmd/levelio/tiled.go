package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/level/tiled"
)

func init() { commands = append(commands, tiledTypesCommand) }

func tiledTypesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "tiled-types CLASSES [OUT]",
		Short: "Export a class file as custom types for the Tiled map editor",
		Long: `Write the classes of a class file as custom types for the Tiled map editor,
to OUT or to standard output. In Tiled, import the result with the Custom Types
Editor.`,
		Example: "  levelio tiled-types classes.xml propertytypes.json",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 2 && !strings.EqualFold(filepath.Ext(args[1]), ".json") {
				return usageError("OUT must end in .json; Tiled imports that file into its project")
			}
			data, err := os.ReadFile(args[0])
			if err != nil {
				return err
			}
			classes, warnings, err := classdef.Read(args[0], data)
			if err != nil {
				return err
			}
			a.report(warnings)
			if len(args) == 1 {
				return tiled.WriteTypes(a.out, classes...)
			}
			var text strings.Builder
			if err := tiled.WriteTypes(&text, classes...); err != nil {
				return err
			}
			return atomicfile.Write(args[1], text.String())
		},
	}
}
