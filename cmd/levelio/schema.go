package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/schema"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/templates"
)

func init() { commands = append(commands, schemaCommand) }

func schemaCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema [flags] [PATH]",
		Short: "Write an XML Schema of a game, for text editors",
		Long: `Schema writes an XSD of the classes and templates of the game in PATH, by default
the working folder. With it a text editor completes names, shows docs and marks
typos in levels, prefabs and templates files. A file names it on its root:

  <level xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:noNamespaceSchemaLocation="game.xsd">

It replaces only a file that it wrote itself.`,
		Example: "  levelio schema --out assets/game.xsd assets\n  levelio schema --out assets/game.xsd --check assets",
		Args:    cobra.MaximumNArgs(1),
	}
	out := generatedFile{command: "schema", marker: "<!-- " + schema.Marker}
	out.addFlags(cmd)
	a.definitionFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := out.checkFlags(); err != nil {
			return err
		}
		text, err := a.schemaOf(append(args, ".")[0])
		if err != nil {
			return err
		}
		if out.path == "" {
			_, err = io.WriteString(a.out, text)
			return err
		}
		return out.update(text)
	}
	return cmd
}

func (a *app) schemaOf(path string) (string, error) {
	setups, err := a.schemaSetups(path)
	if err != nil {
		return "", err
	}
	var (
		classFiles []string
		own        *game.Setup
		all        []*templates.Template
	)
	for _, s := range setups {
		if s.Problems.Err() != nil {
			return "", withGoClassHint(s.Problems)
		}
		if s.ClassFile != "" && !slices.ContainsFunc(classFiles, func(f string) bool { return game.Identity(f) == game.Identity(s.ClassFile) }) {
			classFiles, own = append(classFiles, s.ClassFile), s
		}
		for t := range s.Templates.All() {
			if !slices.ContainsFunc(all, func(known *templates.Template) bool { return known.Name() == t.Name() }) {
				all = append(all, t)
			}
		}
	}
	switch {
	case own == nil:
		return "", fmt.Errorf("%s has no classes.xml; \"levelio infer\" writes one from the levels", path)
	case len(classFiles) > 1:
		return "", errors.New("a schema is of one class file; give --classes, or a folder or a level that uses one of " + strings.Join(classFiles, ", "))
	}
	return schema.Write(own.Classes, all)
}

// withGoClassHint says what to do about a class file that extends a class of Go.
func withGoClassHint(problems diag.List) diag.List {
	problems = game.Errors(problems)
	if i := slices.IndexFunc(problems, func(d diag.Diagnostic) bool { return d.Code == diag.UnknownClass }); i >= 0 {
		const hint = "if Go declares that class, the class file needs it too; leveltest.CheckClasses writes it there"
		problems = append(problems, diag.Diagnostic{Pos: diag.Position{File: problems[i].Pos.File}, Severity: diag.Note, Code: diag.UnknownClass, Message: hint})
	}
	return problems
}

// schemaSetups returns the classes and templates that count at a path, and below it.
func (a *app) schemaSetups(path string) ([]*game.Setup, error) {
	p, err := a.checkProject()
	if err != nil {
		return nil, err
	}
	files, problems := p.Scan(path)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() && len(files) == 0 {
		files = []game.File{{Path: filepath.Join(path, "level.xml"), Role: game.Level}} // the first that will be there
	}
	var setups []*game.Setup
	for _, f := range files {
		isData := f.Role == game.Level || f.Role == game.Templates || f.Role == game.Classes && a.classes == ""
		if isData && !slices.Contains(setups, p.SetupOf(f)) {
			setups = append(setups, p.SetupOf(f))
		}
	}
	return setups, nil
}
