package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/rename"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gocode"
	"github.com/propbag/propbag/internal/report"
)

func init() { commands = append(commands, renameCommand) }

type renameFlags struct{ dryRun, json, merge, forget bool }

func renameCommand(a *app) *cobra.Command {
	var flags renameFlags
	cmd := &cobra.Command{
		Use:   "rename property|class|template|object [flags] OLD NEW PATH...",
		Short: "Rename a property, class, template or object in every file",
		Long: `Rename rewrites levels, prefab overrides, templates, the class file and Tiled's
files, changing only those names' bytes and what must follow them. Every file is
checked before any is written, and a change of meaning is refused.
If a rename is interrupted, run it again to finish.`,
		Example: "  levelio rename property body.density weight assets\n  levelio rename class --dry-run crate box assets\n  levelio rename template rubber latex assets\n  levelio rename object assets/tower.xml lamp beacon assets",
		RunE: func(*cobra.Command, []string) error {
			return usageError("say what to rename: property, class, template or object")
		},
	}
	for _, sub := range []struct {
		of                  rename.Subject
		old, short, example string
	}{
		{rename.Property, "CLASS.OLD", "Rename a property of a class and of those derived from it", "body.density weight"},
		{rename.Class, "OLD", "Rename a class, also in paths and in \"extends\"", "crate box"},
		{rename.Template, "OLD", "Rename a template, also in \"extends\"", "rubber latex"},
	} {
		one := &cobra.Command{
			Use:     fmt.Sprintf("%s [flags] %s NEW PATH...", sub.of, sub.old),
			Short:   sub.short,
			Example: fmt.Sprintf("  levelio rename %s --dry-run %s assets", sub.of, sub.example),
			Args:    cobra.MinimumNArgs(3),
			RunE:    func(_ *cobra.Command, args []string) error { return a.rename(sub.of, args, flags) },
		}
		cmd.AddCommand(a.loading(one))
	}
	cmd.AddCommand(a.loading(renameObjectCommand(a, &flags)))
	// Persistent, so that they may also stand before the word that says what to rename.
	cmd.PersistentFlags().BoolVar(&flags.dryRun, "dry-run", false, "show the diff, and write nothing")
	cmd.PersistentFlags().BoolVar(&flags.json, "json", false, "print the outcome as JSON")
	cmd.PersistentFlags().BoolVar(&flags.merge, "merge", false, "allow a file to have both names, and the higher layer of an object to win")
	return cmd
}

func renameObjectCommand(a *app, flags *renameFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "object [flags] FILE ADDRESS NEW PATH...",
		Short: "Rename an object, also in the overrides and references of the levels that include it",
		Long: `Object renames the object at ADDRESS in FILE, and adds its old name to its
formerNames, by which old save games still find it. Overrides, removals and
references follow it, in FILE and in the levels at and below the paths.`,
		Example: "  levelio rename object --dry-run assets/tower.xml lamp beacon assets",
		Args:    cobra.MinimumNArgs(4),
		RunE: func(_ *cobra.Command, args []string) error {
			r := rename.Request{Of: rename.Object, Old: args[1], New: args[2], Forget: flags.forget}
			if err := r.Check(); err != nil {
				return usageError("%v", err)
			}
			p, err := a.checkProject()
			if err != nil {
				return err
			}
			p.SetOverlaysAside()
			return a.carryOut(rename.PrepareObject(p, args[0], args[3:], r), flags.outcome())
		},
	}
	cmd.Flags().BoolVar(&flags.forget, "forget", false, "don't keep the old name in formerNames; old save games may lose the object")
	return cmd
}

func (f renameFlags) outcome() planOutput {
	return planOutput{dryRun: f.dryRun, json: f.json, command: "rename", unit: "change", idle: "the files have the new name already"}
}

func (a *app) rename(of rename.Subject, args []string, flags renameFlags) error {
	r := rename.Request{Of: of, Old: args[0], New: args[1], Merge: flags.merge}
	if of == rename.Property {
		var dotted bool
		if r.Class, r.Old, dotted = strings.Cut(args[0], "."); !dotted || r.Class == "" {
			return usageError("give the property as CLASS.OLD, not %q", args[0])
		}
		if strings.HasPrefix(r.New, r.Class+".") && !strings.HasPrefix(r.Old, r.Class+".") {
			return usageError("give the new name without its class")
		}
	}
	if err := r.Check(); err != nil {
		return usageError("%v", err)
	}
	p, err := a.checkProject()
	if err != nil {
		return err
	}
	p.SetOverlaysAside()
	plan := rename.Prepare(p, args[2:], r)
	output := flags.outcome()
	if plan.Problems.Err() == nil {
		output.afterwards = leftInGo(args[2], r)
	}
	return a.carryOut(plan, output)
}

// leftInGo points to the Go lines that may mean what was renamed. They are notes, since they
// may as well mean something else of that name.
func leftInGo(path string, r rename.Request) (notes diag.List) {
	old, mentions, property := r.Old, gocode.NameMentions, ""
	if r.Of == rename.Property {
		mentions, property = gocode.PropertyMentions, old
	}
	for _, m := range mentions(path, old) {
		message := "Go code is not rewritten, and has " + report.Quote(old) + " here"
		if m.IsGenerated {
			message = "this generated file has " + report.Quote(old) + "; generate it again"
		}
		notes = append(notes, diag.Diagnostic{Pos: m.Pos, Severity: diag.Note, Code: diag.FormerName, Property: property, Message: message})
	}
	return notes
}
