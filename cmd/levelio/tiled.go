package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/level/tiled"
	"github.com/propbag/propbag/templates"
)

func init() { commands = append(commands, tiledTypesCommand) }

func tiledTypesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tiled-types [flags] CLASSES [OUT]",
		Short: "Export a class file as custom types for the Tiled map editor",
		Long: `Write the classes of a class file as custom types for the Tiled map editor,
to OUT or to standard output. In Tiled, import the result with the Custom Types
Editor. If the game has templates, each class gets a property "template" that
offers them in a menu.`,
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
			set, err := a.templatesBeside(args[0])
			if err != nil {
				return err
			}
			if len(args) == 1 {
				return tiled.WriteTypesWithTemplates(a.out, set, classes...)
			}
			var text strings.Builder
			if err := tiled.WriteTypesWithTemplates(&text, set, classes...); err != nil {
				return err
			}
			return atomicfile.Write(args[1], text.String())
		},
	}
	cmd.Flags().StringArrayVar(&a.templates, "templates", nil, "read templates from `FILE`; repeatable (default: the nearest templates.xml)")
	return cmd
}

// templatesBeside returns the templates that a level would have in a file's place.
func (a *app) templatesBeside(path string) (*templates.Set, error) {
	project, err := a.checkProject()
	if err != nil {
		return nil, err
	}
	project.Options.Classes = []*classdef.Class{} // which keeps it from reading any
	setup := project.SetupOf(game.File{Path: path})
	if setup.TemplatesBroken {
		return nil, setup.Problems
	}
	a.report(setup.Problems)
	return setup.Templates, nil
}
