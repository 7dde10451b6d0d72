package main

import (
	"bufio"
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/cmd/levelio/internal/infer"
)

func init() { commands = append(commands, inferCommand) }

func inferCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "infer [flags] PATH...",
		Short: "Print a class file for existing levels",
		Long: `Infer learns classes, properties, kinds and likely enums from levels and their
templates. It reports a rare name beside a common near-twin, or a stray value, as
a suspected typo and does not learn it. It reads no class file. Levels don't show
defaults, so review those.`,
		Example: "  levelio infer assets > assets/classes.xml",
		Args:    cobra.MinimumNArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print the classes and the suspected typos as JSON")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		p, err := a.checkProject()
		if err != nil {
			return err
		}
		r := infer.Run(p, args)
		r.Problems = a.checkStrictly(r.Problems)
		if !*asJSON {
			a.checkPrint(r.Problems, false)
		}
		if r.Levels == 0 && (!*asJSON || len(r.Problems) == 0) {
			return errors.New("found no level to learn from")
		}
		err = a.buffered(func(w *bufio.Writer) error {
			if *asJSON {
				fmt.Fprintf(w, `{"classes":%s,"problems":%s}`+"\n", inferJSON(r.Classes), checkJSON(r.Problems))
				return nil
			}
			return classdef.Write(w, r.Classes...)
		})
		if err == nil && r.Problems.Err() != nil {
			return exitError{code: exitFailure}
		}
		return err
	}
	return a.loading(cmd)
}

func inferJSON(classes []*classdef.Class) string {
	type property struct {
		Name    string     `json:"name"`
		Type    string     `json:"type"`
		Default string     `json:"default"`
		Choices []string   `json:"choices,omitempty"`
		Members []property `json:"members,omitempty"`
	}
	type class struct {
		Name       string     `json:"name"`
		Properties []property `json:"properties"`
	}
	var describe func(iter.Seq[*classdef.Property]) []property
	describe = func(properties iter.Seq[*classdef.Property]) []property {
		described := []property{}
		for p := range properties {
			one := property{Name: p.Name(), Type: p.Kind().String(), Default: p.Default(), Choices: p.Choices()}
			if p.Of() != nil {
				one.Members = describe(p.Of().Members())
			}
			described = append(described, one)
		}
		return described
	}
	list := make([]class, len(classes))
	for i, c := range classes {
		list[i] = class{c.Name(), describe(c.Properties())}
	}
	return toJSON(list)
}
