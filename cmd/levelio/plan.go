package main

import (
	"bufio"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/describe"
)

// planOutput says how a command that rewrites files reports.
type planOutput struct {
	dryRun, json bool
	// unit is what the command counts, and idle why it may have nothing to do.
	command, unit, idle string
	// afterwards is what is left for the user to do. Each is shown, however alike they are.
	afterwards diag.List
}

// carryOut writes a plan's files, unless it has errors or this is a dry run, and reports.
func (a *app) carryOut(plan rewrite.Plan, o planOutput) error {
	plan.Problems = a.checkStrictly(plan.Problems)
	if !o.json {
		a.checkPrint(plan.Problems, false)
	}
	var failure error
	if plan.Problems.Err() != nil {
		plan.Files, failure = nil, errors.New("nothing is written")
	} else if !o.dryRun {
		written, err := plan.Write()
		if err != nil && written == 0 {
			failure = fmt.Errorf("%w\nnothing is written", err)
		} else if err != nil {
			failure = fmt.Errorf("%w\n%d of %d files are written; run the same %s again to finish", err, written, len(plan.Files), o.command)
		}
		plan.Files = plan.Files[:written]
	}
	if failure == nil && o.json {
		plan.Problems = append(plan.Problems, o.afterwards...)
	} else if failure == nil {
		defer a.checkPrint(o.afterwards, true)
	}
	return errors.Join(failure, a.buffered(func(w *bufio.Writer) error {
		if o.json {
			planJSON(w, plan, o.dryRun)
		} else if failure == nil {
			a.planReport(w, plan, o)
		}
		return nil
	}))
}

func planDiff(f rewrite.File) string {
	name := strings.TrimPrefix(filepath.ToSlash(f.Path), "/")
	return udiff.Unified("a/"+name, "b/"+name, f.Before, f.After)
}

func (a *app) planReport(w *bufio.Writer, plan rewrite.Plan, o planOutput) {
	if len(plan.Files) == 0 && !o.dryRun {
		fmt.Fprintln(w, "nothing to do:", o.idle)
	}
	for _, f := range plan.Files {
		switch {
		case !o.dryRun:
			fmt.Fprintf(w, "%s: %s\n", diag.Printable(f.Path), checkCount(f.Changes, o.unit))
		case isTerminal(a.out):
			fmt.Fprint(w, describe.Lines(strings.ReplaceAll(planDiff(f), "\r\n", "\n")))
		default:
			fmt.Fprint(w, planDiff(f))
		}
	}
}

func planJSON(w *bufio.Writer, plan rewrite.Plan, dryRun bool) {
	type file struct {
		File    string `json:"file"`
		Changes int    `json:"changes"`
		Diff    string `json:"diff,omitempty"`
	}
	files := make([]file, len(plan.Files))
	for i, f := range plan.Files {
		files[i] = file{File: f.Path, Changes: f.Changes}
		if dryRun {
			files[i].Diff = planDiff(f)
		}
	}
	fmt.Fprintf(w, `{"files":%s,"problems":%s}`+"\n", toJSON(files), checkJSON(plan.Problems))
}
