package main

import (
	"bufio"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
)

func init() { commands = append(commands, getCommand, explainCommand) }

func getCommand(a *app) *cobra.Command {
	return a.loading(&cobra.Command{
		Use:               "get [flags] FILE ADDRESS",
		Short:             "Print a property's effective text",
		Example:           "  levelio get yard.xml crate1.density\n  levelio get yard.xml '/level/group[1]/crate[2].pos'",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeAddress,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withLevel(args[0], func(lvl *level.Level) error {
				_, v, err := lookup(lvl, args[1])
				if err != nil {
					return err
				}
				if isTerminal(a.out) {
					v.Text = printableLines(v.Text)
				}
				_, err = fmt.Fprintln(a.out, v.Text)
				return err
			})
		},
	})
}

// lookup finds a property, and has the level warn if its value is bad.
func lookup(lvl *level.Level, at string) (level.Object, bag.Value, error) {
	object, property, err := level.SplitAddress(at)
	if err != nil {
		return nil, bag.Value{}, err
	}
	o, err := lvl.Find(object)
	if err != nil {
		return nil, bag.Value{}, err
	}
	v, err := bag.Lookup(o, property)
	if err == nil {
		o.Properties().String(v.Name)
	}
	return o, v, err
}

func explainCommand(a *app) *cobra.Command {
	return a.loading(&cobra.Command{
		Use:               "explain [flags] FILE ADDRESS",
		Short:             "Show each layer's value of a property, and which wins",
		Example:           "  levelio explain yard.xml crate1.friction",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeAddress,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withLevel(args[0], func(lvl *level.Level) error {
				o, v, err := lookup(lvl, args[1])
				if err != nil {
					return err
				}
				origins, err := bag.Explain(o, v.Name)
				if err != nil {
					return err
				}
				return a.buffered(func(w *bufio.Writer) error { return explain(w, lvl.Path(o), v, origins) })
			})
		},
	})
}

func explain(w *bufio.Writer, path string, v bag.Value, origins []bag.Origin) error {
	about := ""
	for _, note := range []string{v.Kind.String(), v.Flags.String()} {
		if note != "" {
			about += " (" + note + ")"
		}
	}
	fmt.Fprintf(w, "%s = %q%s\n", diag.Printable(path+"."+v.Name), v.Text, about)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, o := range origins {
		mark, layer, text := " ", o.Layer.String(), fmt.Sprintf("%q", o.Text)
		if o.Wins {
			mark = "*"
		}
		if o.Unset {
			text = "unset"
		}
		if o.Source != "" && o.Source != o.Pos.File {
			layer += " " + o.Source
		}
		_, _ = fmt.Fprintf(table, "%s %s\t%s\t%s\n", mark, diag.Printable(layer), text, diag.Printable(o.Pos.String())) // Flush reports
	}
	return table.Flush()
}
