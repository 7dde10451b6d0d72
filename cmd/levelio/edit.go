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

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector"
	"github.com/propbag/propbag/level/watch"
)

func init() { commands = append(commands, editCommand) }

func editCommand(a *app) *cobra.Command {
	var (
		address string
		options = inspector.Options{Patience: 5 * time.Second} // only a long reload keeps a request waiting
	)
	cmd := &cobra.Command{
		Use:   "edit [flags] FILE",
		Short: "Edit a level in a web browser",
		Long: `Edit serves the inspector for a level, and prints the URL to open in a browser.
The URL holds a secret token. Files that change on disk are reloaded, and nothing
is written until you save. Stop it with Ctrl-C. Unsaved edits are kept in the
user's cache folder, and come back at the next start.`,
		Example: "  levelio edit yard.xml\n  levelio edit --mount MOD=. --size-unit 0.1 --corner main.xml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(options.SizeUnit > 0) || math.IsInf(options.SizeUnit, 0) {
				return usageError("--size-unit takes a number above 0")
			}
			return a.withLevel(args[0], func(lvl *level.Level) error { return a.editServe(cmd.Context(), lvl, address, options) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&address, "listen", "", "listen at `HOST:PORT` or :PORT (default: a free port on loopback)")
	flags.StringArrayVar(&options.Hosts, "host", nil, "also answer to the host `NAME`; repeatable")
	flags.Float64Var(&options.SizeUnit, "size-unit", 1, "draw a size of 1 as `N` units of position")
	flags.BoolVar(&options.Corner, "corner", false, "draw a position as a box's corner, not its centre")
	return a.loading(cmd)
}

func (a *app) editServe(ctx context.Context, lvl *level.Level, address string, options inspector.Options) (err error) {
	watcher, err := watch.New(lvl)
	if err != nil {
		return err
	}
	options.ReloadError = watcher.Err
	options.Notify = a.editSay
	in := inspector.New(lvl, options)
	defer func() { err = errors.Join(err, in.Close(), watcher.Close()) }()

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
	a.editSay("open that URL to edit " + lvl.Name() + "; Ctrl-C stops")

	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	var warned time.Time
	for {
		select {
		case <-in.Ready():
			in.Poll()
		case <-ticker.C:
			in.Poll()
			a.editReload(watcher)
		case <-ctx.Done():
			return nil
		case received := <-interrupts:
			if !lvl.Blueprint().Unsaved() {
				return nil
			}
			unkept := in.KeepEdits()
			if unkept == nil {
				a.editSay("the unsaved edits are kept, and come back when you next edit this level")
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

func (a *app) editReload(watcher *watch.Watcher) {
	_, err := watcher.Poll()
	if list, ok := errors.AsType[diag.List](err); ok {
		a.sources = nil // they are as the files were
		a.report(list)
	} else if err != nil {
		a.complain(err)
	}
}
