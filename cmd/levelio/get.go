package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/describe"
	"github.com/propbag/propbag/internal/game"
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
				if v.Property != nil && v.Property.Of() != nil {
					return fmt.Errorf("%s holds records; get one of its parts, or dump the object", diag.Printable(v.Name))
				}
				if isTerminal(a.out) {
					v.Text = describe.Lines(v.Text)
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
	o = holderOf(lvl, o, property)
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
				nameOverlays(lvl, origins)
				_, err = fmt.Fprint(a.out, describe.Explanation(lvl.Path(o), v, origins))
				return err
			})
		},
	})
}

// nameOverlays adds to each layer's source the overlay that has its file.
func nameOverlays(lvl *level.Level, origins []bag.Origin) {
	for i, o := range origins {
		overlay := game.HostOf(lvl).Loader().OverlayOf(o.Pos)
		if overlay == "" {
			continue
		}
		if o.Source == o.Pos.File {
			o.Source = ""
		}
		origins[i].Source = strings.TrimSpace(o.Source + " (overlay " + overlay + ")")
	}
}
