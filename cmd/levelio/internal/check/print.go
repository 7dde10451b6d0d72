package check

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
)

const (
	// mostQuoted is how many groups of one code show their source line.
	mostQuoted = 5
	// mostPlaces is how many of a group's further places are named.
	mostPlaces = 2
)

// group is the repeats of one problem.
type group diag.List

var quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// subject is equal for the repeats of a problem: one message, any values of a
// property that are wrong in one way, or any prefabs that one missing mount explains.
func subject(d diag.Diagnostic) diag.Diagnostic {
	key := diag.Diagnostic{Severity: d.Severity, Code: d.Code, Message: d.Message}
	if _, hint, hinted := strings.Cut(d.Message, " is missing; "); hinted && d.Code == diag.MissingFile {
		key.Message = hint
	}
	if d.Code == diag.BadValue && d.Property != "" && !strings.Contains(d.Message, "did you mean") {
		key.Property, key.Message = d.Property, quotation.ReplaceAllString(d.Message, "")
	}
	if d.Code == diag.Syntax || d.Code == diag.Unreadable || d.Code == diag.Encoding && d.Severity == diag.Error {
		key.Pos = d.Pos // each broken file is named
	}
	return key
}

func groups(list diag.List) []group {
	var all []group
	index := map[diag.Diagnostic]int{}
	for _, d := range list {
		i, seen := index[subject(d)]
		if !seen {
			i, index[subject(d)], all = len(all), len(all), append(all, nil)
		}
		all[i] = append(all[i], d)
	}
	// The gravest come last, where a terminal leaves them in view.
	slices.SortStableFunc(all, func(a, b group) int {
		return cmp.Or(cmp.Compare(a[0].Severity, b[0].Severity), cmp.Compare(a[0].Code, b[0].Code))
	})
	return all
}

// Print writes problems for a person: each once, with a count of its repeats.
func Print(out io.Writer, printer diag.Printer, list diag.List) error {
	w := bufio.NewWriter(out)
	quoted := map[diag.Code]int{}
	for _, g := range groups(list) {
		first, p := g[0], printer
		if quoted[first.Code]++; quoted[first.Code] > mostQuoted && first.Code != diag.Syntax {
			p.Line = nil
			if len(g) > 1 {
				first.Message += " (and " + g.repeats() + ")"
			}
			g = g[:1]
		}
		if err := p.Print(w, first); err != nil {
			return err
		}
		if len(g) > 1 {
			fmt.Fprintf(w, "    and %s: %s\n", g.repeats(), diag.Printable(g.places()))
		}
	}
	return w.Flush()
}

func (g group) repeats() string {
	files, more := map[string]bool{}, "more"
	for _, d := range g[1:] {
		if files[d.Pos.File] = true; d.Message != g[0].Message {
			more = "more like it"
		}
	}
	if len(files) == 1 {
		return fmt.Sprintf("%d %s", len(g)-1, more)
	}
	return fmt.Sprintf("%d %s in %d files", len(g)-1, more, len(files))
}

func (g group) places() string {
	var places []string
	for i, d := range g[1:] {
		switch {
		case i == mostPlaces:
			return strings.Join(places, ", ") + ", ..."
		case d.Pos.File == g[0].Pos.File && g[i].Pos.File == d.Pos.File && d.Pos.Line > 0:
			places = append(places, fmt.Sprintf("%d:%d", d.Pos.Line, d.Pos.Column))
		case filepath.Dir(d.Pos.File) == filepath.Dir(g[0].Pos.File):
			d.Pos.File = filepath.Base(d.Pos.File)
			fallthrough
		default:
			places = append(places, d.Pos.String())
		}
	}
	return strings.Join(places, ", ")
}
