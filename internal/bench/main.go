// Bench measures propbag and its peers in turn, and prints the medians as
// Markdown tables.
//
//	go run ./internal/bench
//	go run ./internal/bench -only '^load$' -cpuprofile cpu.prof
//	go tool pprof -tagfocus side=propbag cpu.prof
//
// A run stops if the sides of a comparison compute different values. A missed
// target is only reported.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"
)

type config struct {
	objects, rounds int
	folder          string
	only            string
}

// leastObjects leaves every class and layer some objects.
const leastObjects = 1000

func main() {
	var c config
	flag.IntVar(&c.objects, "objects", 100_000, "generate a level of `N` objects; the other sizes follow from it")
	flag.IntVar(&c.rounds, "rounds", 7, "report the median of `N` rounds")
	flag.StringVar(&c.folder, "dir", "", "take level.xml, classes.xml and templates.xml of the same classes from `FOLDER`")
	flag.StringVar(&c.only, "only", "", "run the measures that match `REGEXP`: "+strings.Join(measureNames(), ", "))
	profile := flag.String("cpuprofile", "", "write a CPU profile to `FILE`, with timed code tagged by side")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := profiled(*profile, func() error { return run(c, os.Stdout) }); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func profiled(path string, f func() error) error {
	if path == "" {
		return f()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = f()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}

type measure struct {
	name string
	run  func(*bench)
}

// section is a heading of the manual, with the measures whose rows stand below it.
type section struct {
	title    string
	measures []measure
}

var sections = []section{
	{"Loading and memory", []measure{
		{"load", measureLoad}, {"hooks", measureHooks}, {"heap", measureHeap}, {"million", measureMillion},
		{"reload", measureReload}, {"instances", measureInstances}, {"get", measureGet},
	}},
	{"Reading", []measure{{"read", measureReads}}},
	{"Saving and resetting", []measure{{"save", measureSave}, {"reset", measureReset}, {"slots", measureSaveGames}}},
	{"Bound fields", []measure{{"bound", measureBoundFields}, {"encode", measureEncode}, {"spawn", measureSpawn}}},
	{"Replication", []measure{{"tick", measureTick}, {"clients", measureClients}}},
	{"Other formats", []measure{{"json", measureJSON}, {"yaml", measureYAML}, {"maps", measureMaps}}},
	{"The tool", []measure{{"merge", measureMerge}, {"tool", measureTool}}},
	{"At ten times the size", []measure{
		{"changes", measureChanges}, {"siblings", measureSiblings}, {"namesakes", measureNamesakes}, {"wide", measureWideClass},
	}},
	{"In a long game", []measure{{"long", measureLongGame}}},
}

func measureNames() (names []string) {
	for _, s := range sections {
		for _, m := range s.measures {
			names = append(names, m.name)
		}
	}
	return names
}

func run(c config, out io.Writer) (err error) {
	only, err := regexp.Compile(c.only)
	switch {
	case err != nil:
		return fmt.Errorf("-only: %w", err)
	case !slices.ContainsFunc(measureNames(), only.MatchString):
		return fmt.Errorf("-only %q matches none of %s", c.only, strings.Join(measureNames(), ", "))
	case c.rounds < 1 || c.objects < leastObjects:
		return fmt.Errorf("it takes at least 1 round and %d objects", leastObjects)
	}
	work, err := os.MkdirTemp("", "propbag-bench")
	if err != nil {
		return err
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.error
		default:
			defer panic(r)
		}
		err = errors.Join(err, os.RemoveAll(work))
	}()
	b := &bench{config: c, work: work, report: report{out: out}}
	b.prepare()
	for _, s := range sections {
		for _, m := range s.measures {
			if only.MatchString(m.name) {
				b.enter(s.title)
				m.run(b)
			}
		}
	}
	b.finish()
	return nil
}

// failure unwinds a measure to run, which keeps error handling out of timed loops.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
