package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/diag"
)

// tightenBuiltins makes cobra's own commands refuse what they don't know. Left alone,
// they answer it with their help, and succeed.
func tightenBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, path []string) error { return findTopic(root, path) }
		case "completion":
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = refuseShell
		}
	}
}

func findTopic(cmd *cobra.Command, path []string) error {
	for _, name := range path {
		known := subcommandNames(cmd)
		i := slices.Index(known, name)
		if i < 0 {
			return usageError("%s has no command %q%s", cmd.CommandPath(), name, diag.DidYouMean(name, slices.Values(known)))
		}
		cmd = cmd.Commands()[i]
	}
	return nil
}

// refuseShell runs only where the argument is none of the shells, which are subcommands.
func refuseShell(completion *cobra.Command, args []string) error {
	if len(args) == 0 {
		return completion.Help()
	}
	shells := subcommandNames(completion)
	hint := diag.DidYouMean(args[0], slices.Values(shells))
	return usageError("unknown shell %q; the shells are %s%s", args[0], strings.Join(shells, ", "), hint)
}

func subcommandNames(cmd *cobra.Command) []string {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return names
}
