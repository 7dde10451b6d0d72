package main

import (
	"slices"
	"strings"
	"testing"
)

func TestHelpListsEveryCommandInOneGroup(t *testing.T) {
	root := new(app).root()
	tightenBuiltins(root)
	var grouped []string
	for _, group := range groups {
		grouped = append(grouped, group.commands...)
	}
	slices.Sort(grouped)
	if all := subcommandNames(root); !slices.Equal(grouped, all) {
		t.Errorf("the groups have %q, but the commands are %q", grouped, all)
	}

	help := levelio(t, "--help").out
	for _, group := range groups {
		_, section, _ := strings.Cut(help, "\n"+group.title+"\n")
		section, _, _ = strings.Cut(section, "\n\n")
		var listed []string
		for line := range strings.Lines(section) {
			listed = append(listed, strings.Fields(line)[0])
		}
		if !slices.Equal(listed, group.commands) {
			t.Errorf("the help lists %q under %q, want %q", listed, group.title, group.commands)
		}
	}
}
