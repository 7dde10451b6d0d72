package main

import (
	"errors"
	"go/token"
	"os"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/gen"
	"github.com/propbag/propbag/internal/textfile"
)

func init() { commands = append(commands, genCommand) }

func genCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen [flags] CLASSES",
		Short: "Generate Go types from a class file",
		Long: `Gen writes Go for a class file: a type for each class with typed accessors, a
Register function, and a Sink interface with a do-nothing NopSink.

It replaces only a file that it wrote itself.`,
		Example: `  levelio gen --package game --out game/classes_gen.go assets/classes.xml
  levelio gen --package game --out game/classes_gen.go --check assets/classes.xml
  //go:generate levelio gen --out classes_gen.go ../assets/classes.xml`,
		Args: cobra.ExactArgs(1),
	}
	pkg := cmd.Flags().String("package", "", "put the code in package `NAME` (default: $GOPACKAGE, which go generate sets)")
	out := generatedFile{command: "gen", marker: gen.Marker}
	out.addFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *pkg == "" {
			*pkg = os.Getenv("GOPACKAGE")
		}
		switch {
		case *pkg == "":
			return usageError("gen needs --package NAME")
		case !token.IsIdentifier(*pkg) || *pkg == "_":
			return usageError("%q is no name for a Go package", *pkg)
		}
		if err := out.checkFlags(); err != nil {
			return err
		}
		code, err := a.genCode(*pkg, args[0])
		if err != nil {
			return err
		}
		if out.path == "" {
			_, err = a.out.Write(code)
			return err
		}
		return out.update(string(code))
	}
	return cmd
}

func (a *app) genCode(pkg, path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	raw, err := textfile.ReadAll(path, f, 0, textfile.DefaultLimit)
	if err := errors.Join(err, f.Close()); err != nil {
		return nil, err
	}
	code, warnings, err := gen.Generate(pkg, path, []byte(raw))
	for _, d := range warnings { // all of them, since no other command gives these notes
		err = errors.Join(err, a.printer(a.err).Print(a.err, d))
	}
	return code, err
}
