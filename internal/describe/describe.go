// Package describe formats a level's contents as text, for the tool and the console.
package describe

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
)

// Lines is [diag.Printable] that keeps line ends and tabs.
func Lines(text string) string {
	var b strings.Builder
	for {
		i := strings.IndexAny(text, "\n\t")
		if i < 0 {
			return b.String() + diag.Printable(text)
		}
		b.WriteString(diag.Printable(text[:i]) + text[i:i+1])
		text = text[i+1:]
	}
}

// Table returns rows of cells as aligned, printable lines.
func Table(rows [][]string) string {
	var aligned, out strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			if i > 0 {
				_, _ = fmt.Fprint(w, "\t") // a Builder never fails
			}
			_, _ = fmt.Fprint(w, diag.Printable(cell))
		}
		_, _ = fmt.Fprintln(w)
	}
	_ = w.Flush()
	for line := range strings.Lines(aligned.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return out.String()
}

// Explanation returns a value of the object at a path, and under it each layer,
// with a star on the one that wins.
func Explanation(path string, v bag.Value, origins []bag.Origin) string {
	head := fmt.Sprintf("%s = %q", diag.Printable(path+"."+v.Name), v.Text)
	for _, note := range []string{v.Kind.String(), v.Flags.String()} {
		if note != "" {
			head += " (" + note + ")"
		}
	}
	var rows [][]string
	for _, o := range origins {
		mark, layer, text := "  ", o.Layer.String(), fmt.Sprintf("%q", o.Text)
		if o.Wins {
			mark = "* "
		}
		if o.Unset {
			text = "unset"
		}
		if o.Source != "" && o.Source != o.Pos.File {
			layer += " " + o.Source
		}
		rows = append(rows, []string{mark + layer, text, o.Pos.String()})
	}
	return head + "\n" + Table(rows)
}
