package main

import (
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/gen"
	"github.com/propbag/propbag/internal/atomicfile"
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
	out := cmd.Flags().String("out", "", "write to `FILE` (default: standard output)")
	check := cmd.Flags().Bool("check", false, "write nothing, and fail if the --out file is stale")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *pkg == "" {
			*pkg = os.Getenv("GOPACKAGE")
		}
		switch {
		case *pkg == "":
			return usageError("gen needs --package NAME")
		case !token.IsIdentifier(*pkg) || *pkg == "_":
			return usageError("%q is no name for a Go package", *pkg)
		case *check && *out == "":
			return usageError("--check needs --out FILE")
		}
		code, err := a.genCode(*pkg, args[0])
		if err != nil {
			return err
		}
		if *out == "" {
			_, err = a.out.Write(code)
			return err
		}
		return genUpdate(*out, string(code), *check)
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

// genUpdate leaves a file alone that is up to date but for its line ends, which
// git may have changed.
func genUpdate(path, code string, checkOnly bool) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch old := strings.TrimPrefix(strings.ReplaceAll(string(data), "\r\n", "\n"), "\ufeff"); {
	case old == code:
		return nil
	case checkOnly && err != nil:
		return fmt.Errorf("%s is missing; run the command without --check", path)
	case strings.TrimSpace(old) != "" && !strings.Contains("\n"+old, "\n"+gen.Marker):
		return fmt.Errorf("%s was not written by levelio gen, and is left as it is", path)
	case checkOnly:
		return fmt.Errorf("%s is stale; run the command without --check", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, code)
}
