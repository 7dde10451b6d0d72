package vet

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.uber.org/zap"
	"golang.org/x/tools/go/analysis"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
	_ "github.com/propbag/propbag/level/allformats" // a game's files may have any
)

// gameFiles is what a game's files add to its Go code. They are read when first needed.
type gameFiles struct {
	known   *knowledge
	project *game.Project
	// err says why the folder that the user named can't be read.
	err error

	list       func() []game.File
	classFiles func() *classFiles
	templates  func() templateFiles
	// inLevels has, by class, the properties that the levels' formats give objects.
	inLevels func() map[string][]property
}

// templateFiles is what all of a game's templates files have.
type templateFiles struct {
	names []string
	exist bool
	// problems says why files are broken.
	problems diag.List
}

func newGameFiles(pass *analysis.Pass, known *knowledge) *gameFiles {
	// Empty classes stand in for Go's, which a class file may extend without repeating them.
	registry := new(level.Registry)
	for _, name := range known.classNames() {
		if _, err := classdef.New(nil, name, nil); err == nil {
			level.RegisterIn(registry, func() *bag.Bag { return emptyObject(name) })
		}
	}
	g := &gameFiles{known: known, project: &game.Project{Options: level.Options{Logger: zap.NewNop(), Registry: registry}}}
	g.list = sync.OnceValue(func() []game.File { return g.find(pass) })
	g.classFiles = sync.OnceValue(func() *classFiles { return readClassFiles(game.Having(game.Classes, g.list()), known.classNames()) })
	g.templates, g.inLevels = sync.OnceValue(g.readTemplates), sync.OnceValue(g.readLevels)
	return g
}

func emptyObject(class string) *bag.Bag {
	b := new(bag.Bag)
	b.Init(class, nil)
	return b
}

// find returns the files below the nearest folder that has classes or templates.
func (g *gameFiles) find(pass *analysis.Pass) []game.File {
	if assets := pass.Analyzer.Flags.Lookup(assetsFlag).Value.String(); assets != "" {
		files, problems := g.project.Scan(assets)
		if len(files) == 0 && len(problems) > 0 {
			g.err = fmt.Errorf("the game's files: %w", problems)
			if !filepath.IsAbs(assets) {
				g.err = fmt.Errorf("%w; give an absolute path, since go vet works in each package's folder", g.err)
			}
		}
		return files
	}
	folder := folderOf(pass)
	top, inModule := game.ModuleFolder(folder)
	for ; ; folder = filepath.Dir(folder) {
		files, _ := g.project.Scan(folder) // "levelio check" reports what can't be read
		files = slices.DeleteFunc(files, func(f game.File) bool { return isTestData(strings.TrimPrefix(f.Path, folder)) })
		if folder == top || !inModule || slices.ContainsFunc(files, isDefinitions) {
			return files
		}
	}
}

// folderOf returns the package's folder. It heeds //line comments, since cgo's files stand elsewhere.
func folderOf(pass *analysis.Pass) string {
	return filepath.Dir(pass.Fset.Position(pass.Files[0].Package).Filename)
}

func isDefinitions(f game.File) bool { return f.Role == game.Classes || f.Role == game.Templates }

func isTestData(path string) bool { return strings.Contains(filepath.ToSlash(path), "/testdata/") }

func (g *gameFiles) readTemplates() (t templateFiles) {
	for _, f := range game.Having(game.Templates, g.list()) {
		s := g.project.SetupOf(f)
		t.names, t.exist = slices.AppendSeq(t.names, s.Templates.Names()), true
		if s.TemplatesBroken {
			ofClasses := func(d diag.Diagnostic) bool { return game.Identity(d.Pos.File) == game.Identity(s.ClassFile) }
			t.problems = append(t.problems, slices.DeleteFunc(game.Errors(s.Problems), ofClasses)...)
		}
	}
	return t
}

func (g *gameFiles) readLevels() map[string][]property {
	byClass := map[string][]property{}
	for _, f := range game.Having(game.Level, g.list()) {
		if lvl, err := g.project.Open(f.Path, g.project.SetupOf(f)); err == nil {
			addFormatsOwn(byClass, lvl)
		}
	}
	return byClass
}

// addFormatsOwn adds the classes and properties that a level has without anybody declaring them.
func addFormatsOwn(byClass map[string][]property, lvl *level.Level) {
	add := func(class string, properties []property) { byClass[class] = append(byClass[class], properties...) }
	for _, class := range lvl.Classes() {
		add(class.Name(), nil)
	}
	seen := map[*classdef.Class]bool{}
	for o := range lvl.All() {
		class := o.Properties().Class()
		if seen[class] {
			continue
		}
		seen[class] = true
		classes, properties := private.Level(lvl).Builtins(o)
		for _, name := range classes {
			add(name, nil)
		}
		for _, name := range properties {
			add(class.Name(), []property{{Name: name}})
		}
	}
}

func (g *gameFiles) declaredClasses() []string { return g.classFiles().names() }

func (g *gameFiles) classesOfLevels() (list []string) {
	for name := range g.inLevels() {
		list = append(list, name)
	}
	return list
}

// subclasses returns the classes of the files that an object may be of, since a class without a
// Go type has that of its nearest ancestor.
func (g *gameFiles) subclasses(cl *class) []*classdef.Class {
	return slices.DeleteFunc(slices.Clone(g.classFiles().classes), func(class *classdef.Class) bool {
		return !slices.ContainsFunc(cl.derived, class.Is)
	})
}

func (g *gameFiles) ofSubclasses(cl *class) (list []property) {
	for _, class := range g.subclasses(cl) {
		list = append(list, describe(class.Properties())...)
	}
	return list
}

// ofFormats returns what a format such as Tiled's gives the objects of a class.
func (g *gameFiles) ofFormats(cl *class) (list []property) {
	family := slices.Clone(cl.family)
	for _, class := range g.subclasses(cl) {
		family = append(family, class.Name())
	}
	for _, name := range family {
		list = append(list, g.inLevels()[name]...)
	}
	return list
}

// classNamed returns a class of the class files, with what it inherits from Go, or nil.
func (g *gameFiles) classNamed(name string) (found *class) {
	for _, declared := range g.classFiles().classes {
		if !names.Alike(declared.Name(), name) {
			continue
		}
		if found == nil {
			found = &class{name: declared.Name(), properties: slices.Clone(identity)}
		}
		found.add(declaration{Class: declared.Name(), Properties: describe(declared.Properties())})
		for parent := declared.Parent(); parent != nil; parent = parent.Parent() {
			found.isPartial = found.isPartial || slices.Contains(g.classFiles().foreign, parent.Name())
			if inGo := g.known.classNamed(parent.Name()); inGo != nil {
				found.add(declaration{Properties: inGo.properties, IsPartial: inGo.isPartial})
			}
		}
	}
	return found
}
