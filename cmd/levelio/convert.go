package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/allformats"
)

func init() { commands = append(commands, convertCommand) }

func convertCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert [flags] IN OUT",
		Short: "Write a level or a templates file in another format",
		Long: `Convert writes a level or a templates file afresh, as UTF-8, in the format of OUT's
extension or of --to. An OUT that ends in .gz is compressed, and - is standard output.

Whatever that format can't hold is reported. With --strict, nothing is then written.
Instances stay instances, and their prefabs are not converted.`,
		Example: "  levelio convert yard.xml yard.yaml\n  levelio convert --to mapjson yard.xml yard.json\n  levelio convert forest.tmx forest.xml.gz",
		Args:    cobra.ExactArgs(2),
	}
	to := cmd.Flags().String("to", "", "write `FORMAT`: "+strings.Join(convertTargets(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("to", cobra.FixedCompletions(convertTargets(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		format, err := convertFormat(*to, args[1])
		if err != nil {
			return err
		}
		return a.convert(args[0], args[1], format)
	}
	return a.loading(cmd)
}

// convertTargets returns the names of the formats that can be written.
func convertTargets() []string {
	var list []string
	for _, f := range level.Formats() {
		if _, ok := f.(level.Encoder); ok {
			list = append(list, f.Name())
		}
	}
	return list
}

func convertFormat(to, out string) (level.Format, error) {
	targets := convertTargets()
	choices := "the formats that can be written are " + strings.Join(targets, ", ")
	format := level.FormatFor(to)
	switch {
	case to == "":
		if format = level.FormatFor("./" + out); format == nil { // so that a file can't pass for a format's name
			return nil, usageError("the name %q doesn't say which format to write, so give --to; %s", out, choices)
		}
	case format == nil:
		if format = level.FormatFor("." + to); format == nil {
			return nil, usageError("unknown format %q; %s%s", to, choices, diag.DidYouMean(to, slices.Values(targets)))
		}
	}
	if !slices.Contains(targets, format.Name()) {
		return nil, usageError("%s files are only read or edited, never made afresh; %s", format.Name(), choices)
	}
	return format, nil
}

func (a *app) convert(in, out string, format level.Format) error {
	lvl, problems, err := a.convertOpen(in, format)
	if err != nil {
		return err
	}
	if _, writable := lvl.Format().(level.Encoder); !writable && convertSameFile(in, out) {
		return fmt.Errorf("%s is a %s file, which convert never writes over; give OUT another name", in, lvl.Format().Name())
	}
	var text strings.Builder
	dropped, err := lvl.Export(&text, format)
	if err != nil {
		return err
	}
	collector, seen := report.Collector{Strict: a.strict}, map[string]bool{}
	for _, d := range slices.Concat(problems, dropped) {
		// Load and export both report a repeated attribute, and a templates file is read twice.
		if !seen[d.String()] {
			seen[d.String()] = true
			collector.Add(d)
		}
	}
	if a.report(collector.List()); collector.List().Err() != nil {
		return errors.New("nothing is written, since --strict allows no loss and no warning")
	}
	if out == "-" {
		_, err = io.WriteString(a.out, text.String())
		return err
	}
	raw, err := textfile.Form{}.Gzipped(gamefs.Gzipped(out)).Encode(text.String())
	if err != nil {
		return err
	}
	return atomicfile.Write(out, raw)
}

// convertOpen loads a file and returns what is wrong with it. The elements of a
// templates file or a class file are no game objects, and aren't judged as such.
func (a *app) convertOpen(path string, to level.Format) (*level.Level, diag.List, error) {
	options, err := a.options()
	if err != nil {
		return nil, nil, err
	}
	options.Strict = false
	lvl, err := game.OpenLevel(path, options)
	if err != nil {
		return nil, nil, err
	}
	switch root := names.Fold(lvl.Root().Properties().Class().Name()); {
	case root == "classes" && to != level.XML():
		return nil, nil, fmt.Errorf("%s is a class file, and those are read only as XML", path)
	case root == "templates" && (to.Name() == "csv" || to.Name() == "mapjson"):
		return nil, nil, fmt.Errorf("%s is a templates file, and those are read only as XML, JSON or YAML", path)
	case root == "classes", root == "templates":
		return lvl, slices.DeleteFunc(lvl.Diagnostics(), func(d diag.Diagnostic) bool {
			return d.Code == diag.UnknownClass || d.Code == diag.UnknownProperty || d.Code == diag.UnknownTemplate
		}), nil
	case a.strict:
		options.Strict = true
		if lvl, err = level.Open(path, options); err != nil {
			return nil, nil, err
		}
	}
	return lvl, lvl.Diagnostics(), nil
}

func convertSameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
