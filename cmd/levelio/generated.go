package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/internal/atomicfile"
)

// generatedFile is the output of a command that writes a whole file, such as gen.
type generatedFile struct {
	// marker starts a line of each file that the command has written.
	command, marker string

	path      string
	checkOnly bool
}

func (g *generatedFile) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&g.path, "out", "", "write to `FILE` (default: standard output)")
	cmd.Flags().BoolVar(&g.checkOnly, "check", false, "write nothing, and fail if the --out file is stale")
}

func (g *generatedFile) checkFlags() error {
	if g.checkOnly && g.path == "" {
		return usageError("--check needs --out FILE")
	}
	return nil
}

// update leaves a file alone that is up to date but for its line ends, which
// git may have changed.
func (g *generatedFile) update(text string) error {
	if info, err := os.Stat(g.path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", g.path)
	}
	data, err := os.ReadFile(g.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch old := strings.TrimPrefix(strings.ReplaceAll(string(data), "\r\n", "\n"), "\ufeff"); {
	case old == text:
		return nil
	case g.checkOnly && err != nil:
		return fmt.Errorf("%s is missing; run the command without --check", g.path)
	case strings.TrimSpace(old) != "" && !strings.Contains("\n"+old, "\n"+g.marker):
		return fmt.Errorf("%s was not written by levelio %s, and is left as it is", g.path, g.command)
	case g.checkOnly:
		return fmt.Errorf("%s is stale; run the command without --check", g.path)
	}
	if err := os.MkdirAll(filepath.Dir(g.path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(g.path, text)
}
