package game

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/templates"
)

// Setup is the classes and templates that some levels share. There is one for
// each combination of files, so that setups can be compared with ==.
type Setup struct {
	ClassFile     string
	TemplateFiles []string
	// Classes and Templates are empty where their files are broken.
	Classes                        []*classdef.Class
	Templates                      *templates.Set
	ClassesBroken, TemplatesBroken bool
	Problems                       diag.List

	classes names.Index[*classdef.Class]
}

// Class returns the declared class that a name stands for, or nil.
func (s *Setup) Class(name string) *classdef.Class {
	c, _ := s.classes.Get(name)
	return c
}

// Files returns the class file, if there is one, and the templates files.
func (s *Setup) Files() []File {
	var files []File
	if s.ClassFile != "" {
		files = append(files, File{Path: s.ClassFile, Role: Classes})
	}
	for _, path := range s.TemplateFiles {
		files = append(files, File{Path: path, Role: Templates})
	}
	return files
}

// SetupOf returns the setup of a level. That of a class or templates file has
// the file itself, though it may be one that no level uses.
func (p *Project) SetupOf(f File) *Setup {
	s := once(&p.byFolder, filepath.Dir(f.Path), func() *Setup {
		classFile, templateFiles := level.Companions(f.Path, p.Options)
		for i, path := range templateFiles {
			templateFiles[i] = NameLike(f.Path, path)
		}
		ofClasses, ofTemplates := BrokenCompanions(f.Path, p.Options)
		return p.withBrokenLinks(p.setup(NameLike(f.Path, classFile), templateFiles), ofClasses, ofTemplates)
	})
	is := func(g File) bool { return Identity(g.Path) == Identity(f.Path) }
	switch {
	case f.Role != Classes && f.Role != Templates, slices.ContainsFunc(s.Files(), is):
		return s
	case f.Role == Classes:
		return p.setup(f.Path, nil)
	}
	return p.setup(s.ClassFile, []string{f.Path})
}

// withBrokenLinks returns a setup whose classes or templates are broken if the search
// for them has met a broken link.
func (p *Project) withBrokenLinks(s *Setup, ofClasses, ofTemplates diag.List) *Setup {
	links := slices.Concat(ofClasses, ofTemplates)
	if len(links) == 0 {
		return s
	}
	classFile, templateFiles := s.ClassFile, s.TemplateFiles
	if len(ofClasses) > 0 {
		classFile = ""
	}
	if len(ofTemplates) > 0 {
		templateFiles = nil
	}
	return once(&p.byFiles, fmt.Sprintf("%q %q %q", classFile, templateFiles, []diag.Diagnostic(links)), func() *Setup {
		broken := *p.setup(classFile, templateFiles)
		broken.ClassesBroken = broken.ClassesBroken || len(ofClasses) > 0
		broken.TemplatesBroken = broken.TemplatesBroken || len(ofTemplates) > 0
		broken.Problems = slices.Concat(broken.Problems, links)
		return &broken
	})
}

// Swapped returns a setup with another file in the place of one of its own, or
// nil if it doesn't have that one.
func (p *Project) Swapped(s *Setup, own, other string) *Setup {
	is := func(path string) bool { return path != "" && Identity(path) == Identity(own) }
	if is(s.ClassFile) {
		return p.setup(other, s.TemplateFiles)
	}
	if i := slices.IndexFunc(s.TemplateFiles, is); i >= 0 {
		return p.setup(s.ClassFile, slices.Replace(slices.Clone(s.TemplateFiles), i, i+1, other))
	}
	return nil
}

// NameLike spells an absolute path as a load of another file would: from the
// working folder, if that file's path is.
func NameLike(other, path string) string {
	if here, err := os.Getwd(); err == nil && path != "" && !filepath.IsAbs(other) {
		if relative, err := filepath.Rel(here, path); err == nil {
			return relative
		}
	}
	return path
}

func once(cache *sync.Map, key string, load func() *Setup) *Setup {
	stored, _ := cache.LoadOrStore(key, sync.OnceValue(load))
	get, _ := stored.(func() *Setup)
	return get()
}

// noClasses and noTemplates keep a load from looking for files.
var (
	noClasses         = []*classdef.Class{}
	noTemplates, _, _ = templates.New()
)

func (p *Project) setup(classFile string, templateFiles []string) *Setup {
	return once(&p.byFiles, classFile+"\x00"+strings.Join(templateFiles, "\x00"), func() *Setup {
		s := &Setup{ClassFile: classFile, TemplateFiles: templateFiles, Classes: noClasses, Templates: noTemplates}
		if classFile != "" {
			lvl := p.empty(level.Options{ClassFile: classFile, Templates: noTemplates}, s)
			if s.ClassesBroken = lvl == nil; lvl != nil {
				s.Classes = append(s.Classes, lvl.Classes()...)
			}
		}
		if len(templateFiles) > 0 {
			lvl := p.empty(level.Options{Classes: noClasses, TemplateFiles: templateFiles}, s)
			if s.TemplatesBroken = lvl == nil; lvl != nil {
				s.Templates = lvl.Templates()
			}
		}
		for _, c := range s.Classes {
			s.classes.Put(c.Name(), c)
		}
		return s
	})
}

// empty loads a level without objects, for the sake of the files that it brings.
func (p *Project) empty(options level.Options, s *Setup) *level.Level {
	options.Logger, options.Registry, options.FS = p.Options.Logger, p.Options.Registry, disk(append([]string{s.ClassFile}, s.TemplateFiles...))
	options.FS = p.unsaved().Over(options.FS)
	if options.ClassFile != "" {
		options.FS = onlyFile{options.FS, path.Clean(filepath.ToSlash(options.ClassFile))}
	}
	lvl, err := level.New(options)
	if err != nil {
		s.Problems = append(s.Problems, Problems("", err)...)
		return nil
	}
	s.Problems = append(s.Problems, lvl.Diagnostics()...)
	return lvl
}

// disk takes any path of the operating system, which os.DirFS does not. It lists
// the paths as they were given, since a level cleans \\server\share to /server/share.
type disk []string

func (d disk) Open(name string) (fs.File, error) {
	for _, given := range d {
		if path.Clean(filepath.ToSlash(given)) == name {
			return os.Open(given)
		}
	}
	return os.Open(name)
}

// onlyFile hides a class file's catalogues, whose faults are not its own.
type onlyFile struct {
	fs.FS
	name string
}

func (o onlyFile) Open(name string) (fs.File, error) {
	if name != path.Clean(strings.ReplaceAll(o.name, `\`, "/")) {
		return nil, fs.ErrNotExist
	}
	return o.FS.Open(name)
}

// OptionsFor returns the options of a load with a setup.
// Under overlays a level reads the files itself, and the setup is only the game's own.
func (p *Project) OptionsFor(s *Setup) level.Options {
	options := p.Options
	if len(options.Overlays) > 0 && !s.ClassesBroken && !s.TemplatesBroken {
		return options
	}
	options.ClassFile, options.TemplateFiles, options.Classes, options.Templates = "", nil, s.Classes, s.Templates
	return options
}

// Open loads a level with a setup, whose problems it does not repeat.
func (p *Project) Open(path string, s *Setup) (*level.Level, error) {
	return level.Open(path, p.OptionsFor(s))
}

// OpenAfresh is like [Project.Open], but the load reads the setup's files itself, so that
// [load.Host.LoadWith] can replace them.
func (p *Project) OpenAfresh(path string, s *Setup) (*level.Level, error) {
	options := p.OptionsFor(s)
	if s.ClassFile != "" {
		options.ClassFile, options.Classes = s.ClassFile, nil
	}
	if len(s.TemplateFiles) > 0 {
		options.TemplateFiles, options.Templates = s.TemplateFiles, nil
	}
	return level.Open(path, options)
}

// HostOf returns the inside of a level.
func HostOf(lvl *level.Level) load.Host {
	host, _ := RecordOf(lvl.Root()).Table().Host.(load.Host) // as every level's is
	return host
}

// Prefabs returns the files that objects have come into a level from.
func Prefabs(lvl *level.Level) []string {
	if len(lvl.Files()) < 2 {
		return nil
	}
	var files []string
	for o := range lvl.All() {
		if !names.Alike(o.Properties().Class().Name(), "instance") {
			continue
		}
		for child := range lvl.Children(o) {
			if info := lvl.Info(child); info.InPrefab {
				files = append(files, info.Pos.File)
			}
			break // a prefab's objects come first
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
