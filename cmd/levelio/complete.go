package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/address"
	"github.com/propbag/propbag/level"
)

// completeAddress completes FILE, ADDRESS, and a VALUE that has choices.
func (a *app) completeAddress(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	options, err := a.options()
	var lvl *level.Level
	if err == nil {
		lvl, err = level.Open(args[0], options)
	}
	var offers []string
	directive := cobra.ShellCompDirectiveNoFileComp
	switch object, _, dotted := cutProperty(typed); {
	case err != nil:
	case len(args) == 2 && cmd.Name() == "set":
		offers = valuesAt(lvl, args[1])
	case len(args) > 1:
	case dotted:
		if o, err := lvl.Find(object); err == nil {
			for v := range bag.List(o) {
				offers = append(offers, object+"."+v.Name)
			}
		}
	default:
		offers, directive = objectAddresses(lvl, typed), directive|cobra.ShellCompDirectiveNoSpace
	}
	var fits []string
	seen := map[string]bool{}
	for _, offer := range offers {
		if strings.HasPrefix(offer, typed) && diag.Printable(offer) == offer && !seen[offer] {
			fits, seen[offer] = append(fits, offer), true
		}
	}
	return fits, directive
}

// cutProperty parts an address whose property may be unfinished.
func cutProperty(typed string) (object, property string, dotted bool) {
	object, property, err := level.SplitAddress(typed + "x")
	return object, strings.TrimSuffix(property, "x"), err == nil
}

func objectAddresses(lvl *level.Level, typed string) []string {
	var offers []string
	for o := range lvl.All() {
		if name := o.Properties().String("name"); strings.HasPrefix(typed, "/") {
			offers = append(offers, lvl.Path(o)+".")
		} else if name != "" {
			offers = append(offers, address.Step{Text: name}.String()+".")
		}
	}
	return offers
}

func valuesAt(lvl *level.Level, at string) []string {
	_, v, err := lookup(lvl, at)
	switch {
	case err != nil:
		return nil
	case v.Name == "template":
		var offers []string
		for name := range lvl.Templates().Names() {
			offers = append(offers, name)
		}
		return offers
	case v.Kind == classdef.Bool:
		return []string{"true", "false"}
	case v.Property != nil:
		return v.Property.Choices()
	}
	return nil
}
