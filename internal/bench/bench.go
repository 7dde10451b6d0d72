package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
)

const (
	levelFile     = "level.xml"
	classFile     = "classes.xml"
	templatesFile = "templates.xml"
)

// bench is one run. Every side reads its files from disk, and each measure
// drops its data, so that none runs beside another's heap.
type bench struct {
	config
	report
	work  string // a temporary folder
	scene string // the folder of the main level, below work
}

func (b *bench) prepare() {
	if b.folder == "" {
		b.scene = b.generated(b.objects)
	} else {
		files := map[string]string{}
		for _, name := range []string{levelFile, classFile, templatesFile} {
			files[name] = string(must(os.ReadFile(filepath.Join(b.folder, name))))
		}
		b.scene = b.folderOf(files)
	}
	lvl := load(b.scene)
	if warnings := lvl.Diagnostics(); len(warnings) > 0 {
		check(fmt.Errorf("the level must load without warnings: %v", warnings[0]))
	}
	if b.objects = count(lvl); b.objects < leastObjects {
		check(fmt.Errorf("the level has %d objects, and needs at least %d", b.objects, leastObjects))
	}
	size := must(os.Stat(filepath.Join(b.scene, levelFile))).Size()
	b.printf("%s. The level has %s objects of %.1f bytes each. Medians of %d rounds.\n",
		hardware(), grouped(b.objects), float64(size)/float64(b.objects), b.rounds)
}

// folderOf writes files into a new folder.
func (b *bench) folderOf(files map[string]string) string {
	folder := must(os.MkdirTemp(b.work, ""))
	for name, text := range files {
		check(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	return folder
}

// withLevel returns a folder that has the mix's classes and templates, and a level.
func (b *bench) withLevel(text string) string {
	return b.folderOf(map[string]string{levelFile: text, classFile: classesText(), templatesFile: templatesText()})
}

func (b *bench) generated(objects int) string { return b.withLevel(levelText(objects)) }

func load(folder string) *level.Level { return loadAs(folder, new(level.Registry)) }

func loadAs(folder string, types *level.Registry) *level.Level {
	return must(level.Load(os.DirFS(folder), levelFile, level.Options{Logger: zap.NewNop(), Registry: types}))
}

func count(lvl *level.Level) (n int) {
	for range lvl.All() {
		n++
	}
	return n
}

func objectsOf(lvl *level.Level) []level.Object { return slices.Collect(lvl.All()) }

// spread returns up to n items, evenly apart.
func spread[T any](items []T, n int) []T {
	some := make([]T, min(n, len(items)))
	for i := range some {
		some[i] = items[i*len(items)/len(some)]
	}
	return some
}
