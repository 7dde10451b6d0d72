// Bounce is a small game without graphics: cannons shoot crates, which fall, bounce
// and slide by their properties. The inspector's view shows them move.
//
//	go run ./examples/bounce
//
// Open the address that it prints. Tune a value there,
// or type a command such as "set /arena.gravity 2", "reset" or "savegame". Or
// change any file in data/, and the running game takes it in.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
)

func main() {
	folder := "data"
	if _, err := os.Stat(folder); err != nil {
		folder = "examples/bounce/data"
	}
	data := flag.String("data", folder, "the `folder` that holds arena.xml and rules.lua")
	save := flag.String("save", "bounce.save", "the save game's `file`")
	listen := flag.String("listen", "", "the inspector's `address` (default: a free port on loopback)")
	flag.Parse()
	if err := play(*data, *save, *listen); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func play(data, save, listen string) error {
	g, err := newGame(data, save, os.Stdout)
	if err != nil {
		return err
	}
	url, err := g.inspector.Listen(listen)
	if err != nil {
		return errors.Join(err, g.close())
	}
	fmt.Printf("Open %s, or type \"help\".\n", url)

	lines := make(chan string)
	go func() {
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			lines <- in.Text()
		}
	}()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	g.run(ctx, lines)
	switch {
	case !g.level.Blueprint().Unsaved():
	case g.inspector.WriteJournal() == nil:
		g.say("the unsaved edits are kept, and come back at the next start")
	default:
		g.say("unsaved edits were dropped")
	}
	return g.close()
}
