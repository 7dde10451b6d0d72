package main

import (
	"slices"

	"github.com/spf13/cobra"
)

// groups are the sections of "levelio --help", in order.
var groups = []struct {
	title    string
	commands []string
}{
	{"Look at levels:", []string{"diff", "dump", "explain", "get", "tree"}},
	{"Change levels:", []string{"console", "convert", "edit", "rename", "run", "set", "unset"}},
	{"Find mistakes:", []string{"check", "schema", "vet"}},
	{"Work with git:", []string{"git-setup", "merge", "stamp"}},
	{"Make and use class files:", []string{"gen", "infer", "tiled-types"}},
	{"Get help:", []string{"completion", "help"}},
}

// groupCommands sorts the root's commands, cobra's own included, into the [groups].
func groupCommands(root *cobra.Command) {
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range root.Commands() {
			if slices.Contains(group.commands, cmd.Name()) {
				cmd.GroupID = group.title
			}
		}
	}
}
