package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/propbag/propbag/cmd/levelio/internal/editing"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/bridge"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector"
)

func init() { commands = append(commands, editCommand) }

func editCommand(a *app) *cobra.Command {
	var (
		address string
		options = inspector.Options{Patience: 5 * time.Second} // only a long reload keeps a request waiting
	)
	cmd := &cobra.Command{
		Use:   "edit [flags] [FOLDER | FILE]",
		Short: "Edit a game's levels in a web browser",
		Long: `Edit serves the inspector, and prints the URL to open in a browser. For a folder,
by default the working one, the page lists the game's levels and prefabs, or offers
to start a game. For a file it starts at that level.

The URL holds a secret token. Files that change on disk are reloaded, and no edit
is written until you save. Stop it with Ctrl-C. Unsaved edits are kept in the
user's cache folder, and come back at the next start.`,
		Example: "  levelio edit\n  levelio edit yard.xml\n  levelio edit --mount MOD=. --size-unit 0.1 --corner main.xml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(options.SizeUnit > 0) || math.IsInf(options.SizeUnit, 0) {
				return usageError("--size-unit takes a number above 0")
			}
			path := append(args, ".")[0]
			serve := func(first *level.Level) error { return a.editServe(cmd.Context(), path, first, address, options) }
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				return serve(nil)
			}
			return a.withLevel(path, serve)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&address, "listen", "", "listen at `HOST:PORT` or :PORT (default: a free port on loopback)")
	flags.StringArrayVar(&options.Hosts, "host", nil, "also answer to the host `NAME`; repeatable")
	flags.Float64Var(&options.SizeUnit, "size-unit", 1, "draw a size of 1 as `N` units of position")
	flags.BoolVar(&options.Corner, "corner", false, "draw a position as a box's corner, not its centre")
	return a.loading(cmd)
}

// editServe serves the game in the folder at a path, or around the level that was loaded from it.
func (a *app) editServe(ctx context.Context, path string, first *level.Level, address string, options inspector.Options) (err error) {
	loading, err := a.options()
	if err != nil {
		return err
	}
	tool, err := editing.NewTool(path, first, loading)
	if err != nil {
		return err
	}
	tool.Report, options.Notify = a.editReport, a.editSay
	newInspector, _ := bridge.NewGameInspector.(func(*workshop.Tool, inspector.Options) (*inspector.Inspector, error))
	in, err := newInspector(tool, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.Close()) }()

	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(interrupts)
	url, err := in.Listen(address)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(a.out, url); err != nil {
		return err
	}
	subject := "the game in " + tool.Folder
	if first != nil {
		subject = first.Name()
	}
	a.editSay("open that URL to edit " + subject + "; Ctrl-C stops")

	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	var warned time.Time
	for {
		select {
		case <-in.Ready():
			in.Poll()
		case <-ticker.C:
			in.Poll()
		case <-ctx.Done():
			return nil
		case received := <-interrupts:
			if !tool.Unsaved() {
				return nil
			}
			unkept := in.WriteJournal()
			if unkept == nil {
				a.editSay("the unsaved edits are kept, and come back when you next edit this game")
				return nil
			} else if received != os.Interrupt || time.Since(warned) < 10*time.Second {
				return errors.New("the unsaved edits are dropped")
			}
			warned = time.Now()
			a.complain(fmt.Errorf("the unsaved edits can't be kept (%w); save them in the page, or press Ctrl-C again to drop them", unkept))
		}
	}
}

func (a *app) editSay(message string) {
	_, _ = fmt.Fprintln(a.err, "levelio:", diag.Printable(message))
}

func (a *app) editReport(err error) {
	if list, ok := errors.AsType[diag.List](err); ok {
		a.sources = nil // they are as the files were
		a.report(list)
	} else {
		a.complain(err)
	}
}
