package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// usages has a line for a command, for each of its flags, and for those of its subcommands.
func usages(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	add := func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s %s", cmd.CommandPath(), f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s -%s is --%s", cmd.CommandPath(), f.Shorthand, f.Name))
		}
	}
	cmd.LocalFlags().VisitAll(add)
	cmd.InheritedFlags().VisitAll(add)
	for _, sub := range cmd.Commands() {
		lines = append(lines, usages(sub)...)
	}
	return lines
}

// Each list is what usages gave in a release. Never change one.
func TestCommandsAndFlagsOfEveryReleaseRemain(t *testing.T) {
	lists, err := filepath.Glob("testdata/stored/flags-*.txt")
	if err != nil || len(lists) == 0 {
		t.Fatalf("found %d lists: %v", len(lists), err)
	}
	today := usages(new(app).root())
	for _, list := range lists {
		for line := range strings.Lines(readFile(t, list)) {
			if usage := strings.TrimSpace(line); !slices.Contains(today, usage) {
				t.Errorf("%s has %q, which is gone", list, usage)
			}
		}
	}
}
