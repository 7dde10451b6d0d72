package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/unitchecker"
	"golang.org/x/tools/go/packages"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/level/vet"
)

func init() { commands = append(commands, vetCommand) }

func vetCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vet [flags] [PACKAGES]",
		Short: "Find typos in a game's Go code",
		Long: `Vet reads Go packages, by default ./..., and runs none of their code. It reports
a constant property name that the object's class lacks, a getter of the wrong
kind, a wrong prop tag, and a constant class or template name that the game's
files don't have. It needs the go command, and exits with 1 if it finds any.`,
		Example: "  levelio vet\n  levelio vet --assets data ./game\n  go vet -vettool=$(which levelio) ./...",
	}
	assets := cmd.Flags().String("assets", "", "take the game's files from `DIR` (default: the nearest in the package's module)")
	tags := cmd.Flags().String("tags", "", "build with the `TAGS`, apart by commas")
	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		if info, err := os.Stat(cmp.Or(*assets, ".")); err != nil {
			return usageError("--assets: %v", err)
		} else if !info.IsDir() {
			return usageError("--assets: %s is no folder", *assets)
		}
		if err := vet.Analyzer.Flags.Set("assets", *assets); err != nil {
			return err
		}
		loaded, err := vetLoad(cmd.Context(), patterns, *tags)
		if err != nil {
			return err
		}
		findings, err := vetFindings(slices.DeleteFunc(slices.Clone(loaded), isUncompiled))
		if err != nil {
			return err
		}
		reported := a.vetReport(findings)
		return cmp.Or(compileError(loaded), reported)
	}
	return cmd
}

// runAsVetTool doesn't return if it is "go vet -vettool" that has started the tool.
func runAsVetTool(args []string) {
	isQuery := len(args) == 1 && (args[0] == "-V=full" || args[0] == "-flags")
	isPackage := len(args) > 0 && strings.HasSuffix(args[len(args)-1], "vet.cfg") && (len(args) == 1 || strings.HasPrefix(args[0], "-"))
	if isQuery || isPackage {
		unitchecker.Main(vet.Analyzer)
	}
}

func vetFindings(loaded []*packages.Package) (diag.List, error) {
	graph, err := checker.Analyze([]*analysis.Analyzer{vet.Analyzer}, loaded, nil)
	if err != nil {
		return nil, err
	}
	var findings diag.List
	for _, root := range graph.Roots {
		if root.Err != nil {
			return nil, root.Err
		}
		for _, d := range root.Diagnostics {
			at := root.Package.Fset.Position(d.Pos)
			pos := diag.Position{File: game.NameLike(".", at.Filename), Line: at.Line, Column: at.Column}
			findings = append(findings, diag.Diagnostic{Pos: pos, Message: d.Message})
		}
	}
	slices.SortFunc(findings, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
	return slices.Compact(findings), nil // two patterns may give one package
}

func (a *app) vetReport(findings diag.List) error {
	err := a.buffered(func(w *bufio.Writer) error {
		for _, d := range findings {
			fmt.Fprintln(w, diag.Printable(d.Pos.String()+": "+d.Message))
		}
		return nil
	})
	if len(findings) > 0 {
		return exitError{exitFailure, err}
	}
	return err
}
