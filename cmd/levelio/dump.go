package main

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

func init() { commands = append(commands, dumpCommand, treeCommand) }

func dumpCommand(a *app) *cobra.Command {
	return a.listing(&cobra.Command{
		Use:     "dump [flags] FILE",
		Short:   "Print each object's effective values as a line of JSON",
		Example: "  levelio dump yard.xml | jq -r 'select(.class == \"crate\") | .path'",
	}, dump)
}

func treeCommand(a *app) *cobra.Command {
	return a.listing(&cobra.Command{
		Use:     "tree [flags] FILE",
		Short:   "Show the objects and what they override",
		Example: "  levelio tree yard.xml\n  levelio tree --mount MOD=. main.xml",
	}, func(w *bufio.Writer, lvl *level.Level) { tree(w, lvl, lvl.Root(), "", "") })
}

func (a *app) listing(cmd *cobra.Command, list func(*bufio.Writer, *level.Level)) *cobra.Command {
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return a.withLevel(args[0], func(lvl *level.Level) error {
			return a.buffered(func(w *bufio.Writer) error {
				list(w, lvl)
				return nil
			})
		})
	}
	return a.loading(cmd)
}

func dump(w *bufio.Writer, lvl *level.Level) {
	for o := range lvl.All() {
		fmt.Fprintf(w, `{"path":%s,"class":%s,"properties":{`, jsonString(lvl.Path(o)), jsonString(o.Properties().Class().Name()))
		comma := ""
		for v := range bag.List(o) {
			_, _ = w.WriteString(comma + jsonString(v.Name) + ":" + jsonString(v.Text)) // Flush reports
			comma = ","
		}
		fmt.Fprint(w, "}")
		if text := lvl.Text(o); text != "" {
			fmt.Fprint(w, `,"text":`+jsonString(text))
		}
		fmt.Fprintln(w, "}")
	}
}

func jsonString(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return toJSON(text)
	}
	return `"` + text + `"`
}

func tree(w *bufio.Writer, lvl *level.Level, o level.Object, branch, indent string) {
	line := o.Properties().Class().Name()
	for v := range bag.List(o) {
		if v.Name == "name" {
			line += " " + report.Quote(v.Text)
		} else if v.Layer >= bag.Prefab {
			line += " " + v.Name + "=" + report.Quote(v.Text)
		}
	}
	if text := lvl.Text(o); text != "" {
		line += " text: " + report.Quote(text)
	}
	fmt.Fprintln(w, branch+diag.Printable(line))
	children := slices.Collect(lvl.Children(o))
	for i, child := range children {
		if i < len(children)-1 {
			tree(w, lvl, child, indent+"├─ ", indent+"│  ")
		} else {
			tree(w, lvl, child, indent+"└─ ", indent+"   ")
		}
	}
}
