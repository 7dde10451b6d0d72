package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/level"
)

// loadFlags are the flags of every command that loads a level.
type loadFlags struct {
	classes   string
	templates []string
	mounts    []string
	overlays  []string
	gameRoot  string
	strict    bool
}

// definitionFlags adds those load flags that name the class and templates files.
func (a *app) definitionFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&a.classes, "classes", "", "read classes from `FILE` (default: the nearest classes.xml)")
	flags.StringArrayVar(&a.templates, "templates", nil, "read templates from `FILE`; repeatable (default: the nearest templates.xml)")
}

// loading adds the load flags to a command.
func (a *app) loading(cmd *cobra.Command) *cobra.Command {
	flags := cmd.Flags()
	a.definitionFlags(cmd)
	flags.StringArrayVar(&a.mounts, "mount", nil, "find prefabs under PREFIX/ in DIR, given as `PREFIX=DIR`; repeatable")
	flags.StringArrayVar(&a.overlays, "overlay", nil, "apply the overlay in `DIR`, which mirrors the game's root; repeatable, and the later wins")
	flags.StringVar(&a.gameRoot, "root", "", "take `DIR` as the game's root (default: the repository)")
	flags.BoolVar(&a.strict, "strict", false, "check every value, and make each warning an error")
	return cmd
}

// options returns what the load flags ask for. Diagnostics are not logged; the
// tool prints them itself.
func (a *app) options() (level.Options, error) {
	options := level.Options{
		Logger: zap.NewNop(), Registry: new(level.Registry), Strict: a.strict,
		ClassFile: a.classes, TemplateFiles: a.templates, Mounts: map[string]string{},
		Overlays: a.overlays, Root: a.gameRoot,
	}
	for _, folder := range append(slices.Clone(a.overlays), cmp.Or(a.gameRoot, ".")) {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return options, usageError("--overlay and --root take a folder, and %q is none", folder)
		}
	}
	for _, mount := range a.mounts {
		prefix, folder, _ := strings.Cut(mount, "=")
		if prefix == "" || folder == "" {
			return options, usageError("--mount takes PREFIX=DIR, not %q", mount)
		}
		options.Mounts[prefix] = folder
	}
	return options, nil
}

// withLevel opens a level, calls use, and prints the diagnostics of both.
func (a *app) withLevel(path string, use func(*level.Level) error) error {
	options, err := a.options()
	if err != nil {
		return err
	}
	lvl, err := game.OpenLevel(path, options)
	if err != nil {
		return err
	}
	loaded := lvl.Diagnostics()
	a.report(loaded)
	err = use(lvl)
	shown := map[diag.Diagnostic]bool{}
	for _, d := range loaded {
		d.Pos.Line, d.Pos.Column = 0, 0 // a save may move it
		shown[d] = true
	}
	a.report(slices.DeleteFunc(lvl.Diagnostics(), func(d diag.Diagnostic) bool {
		d.Pos.Line, d.Pos.Column = 0, 0
		// A refused Set both warns and fails, and once is enough.
		return shown[d] || err != nil && d.Message == err.Error()
	}))
	return err
}
