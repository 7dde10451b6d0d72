package main

// What check shares with infer, diff and rename.

import (
	"fmt"
	"io"
	"time"

	"github.com/propbag/propbag/cmd/levelio/internal/check"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
)

// checkProject returns a project that loads as the flags say. Its loads are never
// strict, since a strict load stops short of what the commands need.
func (a *app) checkProject() (*game.Project, error) {
	options, err := a.options()
	options.Strict = false
	p := &game.Project{Options: options}
	if isTerminal(a.err) {
		p.Progress = checkProgress(a.err, time.Now)
	}
	return p, err
}

// checkProgress counts files on one line once work has gone on for a while, and
// wipes the line when a pass over them ends.
func checkProgress(w io.Writer, now func() time.Time) func(done, total int) {
	next, shown := now().Add(500*time.Millisecond), 0
	return func(done, total int) {
		switch {
		case done == total && shown > 0:
			_, _ = fmt.Fprintf(w, "\r%*s\r", shown, "")
			shown = 0
		case done < total && now().After(next):
			shown, _ = fmt.Fprintf(w, "\r%d of %d files", done, total)
			next = now().Add(100 * time.Millisecond)
		}
	}
}

// checkPrint prints problems to standard error: all of them, or their repeats grouped.
func (a *app) checkPrint(list diag.List, all bool) {
	printer := a.printer(a.err)
	if !all {
		_ = check.Print(a.err, printer, list) // there is nowhere left to say that stderr failed
		return
	}
	for _, d := range list {
		_ = printer.Print(a.err, d)
	}
}

// checkStrictly makes warnings errors, if --strict says so.
func (a *app) checkStrictly(list diag.List) diag.List {
	for i := range list {
		if a.strict && list[i].Severity == diag.Warning {
			list[i].Severity = diag.Error
		}
	}
	return list
}

func checkJSON(list diag.List) string {
	type problem struct {
		File     string    `json:"file"`
		Line     int       `json:"line"`
		Column   int       `json:"column"`
		Severity string    `json:"severity"`
		Code     diag.Code `json:"code"`
		Message  string    `json:"message"`
		Class    string    `json:"class,omitempty"`
		Property string    `json:"property,omitempty"`
	}
	problems := make([]problem, len(list))
	for i, d := range list {
		problems[i] = problem{d.Pos.File, d.Pos.Line, d.Pos.Column, d.Severity.String(), d.Code, d.Message, d.Class, d.Property}
	}
	return toJSON(problems)
}

func checkCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
