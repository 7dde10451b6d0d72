package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
)

func init() { commands = append(commands, setCommand, unsetCommand) }

func setCommand(a *app) *cobra.Command {
	return a.editing(&cobra.Command{
		Use:     "set [flags] FILE ADDRESS VALUE",
		Short:   "Set a property, changing only that value's bytes",
		Example: "  levelio set yard.xml crate1.density 2.5\n  levelio set --all yard.xml /level/group/crate.template steel",
		Args:    cobra.ExactArgs(3),
	}, func(e *level.Edit, o level.Object, property string, args []string) error {
		return e.Set(o, property, args[2])
	})
}

func unsetCommand(a *app) *cobra.Command {
	return a.editing(&cobra.Command{
		Use:     "unset [flags] FILE ADDRESS",
		Short:   "Remove an override, so that the prefab, template or class answers",
		Example: "  levelio unset yard.xml crate1.friction",
		Args:    cobra.ExactArgs(2),
	}, func(e *level.Edit, o level.Object, property string, _ []string) error { return e.Unset(o, property) })
}

type change func(e *level.Edit, o level.Object, property string, args []string) error

// editing makes a command that changes the property at an address, and saves.
func (a *app) editing(cmd *cobra.Command, do change) *cobra.Command {
	all := cmd.Flags().Bool("all", false, "change every object that the address fits")
	cmd.ValidArgsFunction = a.completeAddress
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return a.withLevel(args[0], func(lvl *level.Level) error {
			object, property, err := level.SplitAddress(args[1])
			if err != nil {
				return err
			}
			objects, err := targets(lvl, object, *all)
			if err != nil {
				return err
			}
			for i, o := range objects {
				objects[i] = holderOf(lvl, o, property)
			}
			if cmd.Name() == "unset" {
				objects = having(objects, property)
			}
			err = lvl.Blueprint().Edit("", func(e *level.Edit) error {
				for _, o := range objects {
					if err := do(e, o, property, args); err != nil {
						return err
					}
				}
				return nil
			})
			if err != nil {
				return err
			}
			return a.save(lvl)
		})
	}
	return a.loading(cmd)
}

func targets(lvl *level.Level, at string, all bool) ([]level.Object, error) {
	if all {
		return lvl.FindAll(at)
	}
	o, err := lvl.Find(at)
	if errors.Is(err, level.ErrAmbiguous) {
		err = fmt.Errorf("%w; pick one, or give --all", err)
	}
	return []level.Object{o}, err
}

// holderOf returns the object that has a property of o. That is o, unless o is a template in a
// templates file and has the key on its <properties>.
func holderOf(lvl *level.Level, o level.Object, property string) level.Object {
	is := func(o level.Object, class string) bool { return names.Alike(o.Properties().Class().Name(), class) }
	isOwn := names.Alike(property, "name") || names.Alike(property, "extends")
	if isOwn || !is(lvl.Root(), "templates") || !is(o, "template") {
		return o
	}
	holder := o
	for child := range lvl.Children(o) {
		if _, err := bag.Lookup(child, property); err == nil && is(child, "properties") {
			holder = child
		}
	}
	return holder
}

// having returns the objects that have a property. If none has, it returns
// them all, and the first will say so.
func having(objects []level.Object, property string) []level.Object {
	some := slices.DeleteFunc(slices.Clone(objects), func(o level.Object) bool {
		_, err := bag.Lookup(o, property)
		return err != nil
	})
	if len(some) == 0 {
		return objects
	}
	return some
}

// save writes a level's blueprint, unless --strict finds fault with it.
func (a *app) save(lvl *level.Level) error {
	warns := func(d diag.Diagnostic) bool { return d.Severity >= diag.Warning }
	if a.strict {
		found := slices.DeleteFunc(lvl.Check(), func(d diag.Diagnostic) bool { return !warns(d) })
		if a.report(found); len(found) > 0 || slices.ContainsFunc(lvl.Diagnostics(), warns) {
			return errors.New("nothing is written, since --strict allows no warning")
		}
	}
	return lvl.Blueprint().Save()
}
