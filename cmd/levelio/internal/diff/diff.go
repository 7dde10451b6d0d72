// Package diff compares two versions of a game's data by their objects and effective values. A
// difference in layout, comments or file format is no difference to it.
package diff

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/level"
)

// Result is the outcome of a comparison.
type Result struct {
	// Changes has those of classes and templates, and then those of levels.
	Changes []*Change
	// Problems has the errors of the files that could not be compared.
	Problems diag.List
	// Unread has the files of two folders that differ, and that no format reads.
	Unread []Unread
}

// side is one version of a level.
type side struct {
	path  string
	setup *game.Setup
	// content, if not empty, is a file that stands in for path.
	content string
}

type pair struct {
	before, after      side
	classes, templates *definitions
}

type comparer struct {
	project *game.Project
	strict  bool
	pairs   []pair
	// files has the files that only one side has.
	files []*Change
	// others has the paths, before and after, of the files that are not the game's data.
	others      [][2]string
	definitions []*definitions
	byFiles     map[string]*definitions
	problems    diag.List
	// reachedOnly leaves out the edits of templates and classes that change no object.
	reachedOnly bool
}

// Paths compares two folders or two files. As for diff, a file and a folder mean
// the file of that name in the folder, and the null device means no file. With
// strict set, a warning keeps a level from being compared.
func Paths(p *game.Project, before, after string, strict bool) Result {
	c := comparer{project: p, strict: strict, byFiles: map[string]*definitions{}}
	switch {
	case isFolder(before) && isFolder(after):
		c.folders(before, after)
	case isFolder(before):
		c.twoFiles(filepath.Join(before, filepath.Base(after)), after, "")
	case isFolder(after):
		c.twoFiles(before, filepath.Join(after, filepath.Base(before)), "")
	default:
		c.twoFiles(before, after, "")
	}
	return c.run()
}

// Versions compares two files as versions of the one at path, which is below the
// working folder. Both get the classes, templates and prefabs of that place.
func Versions(p *game.Project, path, before, after string, strict bool) Result {
	c := comparer{project: p, strict: strict, byFiles: map[string]*definitions{}}
	c.twoFiles(before, after, path)
	return c.run()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// scan returns the files at and below a path that can be read, and the paths of
// the files and folders that can't.
func (c *comparer) scan(path string) (files []game.File, failed []string) {
	files, problems := c.project.Scan(path)
	files = slices.DeleteFunc(files, func(f game.File) bool {
		file, err := os.Open(f.Path)
		if err == nil {
			_ = file.Close()
		}
		problems = append(problems, game.Problems(f.Path, err)...)
		return err != nil
	})
	for _, d := range problems {
		failed = append(failed, d.Pos.File)
	}
	c.problems = append(c.problems, problems...)
	return files, failed
}

// readable is [comparer.scan] without the failures.
func (c *comparer) readable(path string) []game.File {
	files, _ := c.scan(path)
	return files
}

// isWithin reports whether a relative path is one of some paths, or below one.
func isWithin(name string, paths map[string]bool) bool {
	for !paths[name] && name != filepath.Dir(name) {
		name = filepath.Dir(name)
	}
	return paths[name]
}

func (c *comparer) only(kind Kind, path string) {
	c.files = append(c.files, &Change{Kind: kind, Subject: File, Place: Place{File: path}})
}

func (c *comparer) folders(before, after string) {
	versions := map[string][2]game.File{}
	unknown := map[string]bool{} // what one side may or may not have
	for i, folder := range []string{before, after} {
		files, failed := c.scan(folder)
		for _, path := range failed {
			name, _ := filepath.Rel(folder, path)
			unknown[name] = true
		}
		for _, f := range files {
			name, _ := filepath.Rel(folder, f.Path)
			both := versions[name]
			both[i] = f
			versions[name] = both
		}
	}
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		a, b := versions[name][0], versions[name][1]
		role := max(a.Role, b.Role) // a file that is damaged beyond recognition is still compared
		a.Role, b.Role = role, role
		switch {
		case (a.Path == "" || b.Path == "") && isWithin(name, unknown):
		case role == game.Unrelated, role == game.Script:
			c.others = append(c.others, [2]string{a.Path, b.Path})
		case a.Path == "":
			c.only(Added, b.Path)
		case b.Path == "":
			c.only(Removed, a.Path)
		case role == game.Level:
			c.add(side{path: a.Path, setup: c.project.SetupOf(a)}, side{path: b.Path, setup: c.project.SetupOf(b)})
		default:
			c.compareSetups(c.project.SetupOf(a), c.project.SetupOf(b))
		}
	}
}

func (c *comparer) twoFiles(before, after, at string) {
	absent := func(path string) bool { return path == os.DevNull || path == "/dev/null" }
	if absent(before) || absent(after) {
		if !absent(after) && len(c.readable(after)) > 0 {
			c.only(Added, cmp.Or(at, after))
		} else if !absent(before) && len(c.readable(before)) > 0 {
			c.only(Removed, cmp.Or(at, before))
		}
		return
	}
	found := slices.Concat(c.readable(before), c.readable(after))
	if len(found) < 2 {
		return
	}
	a, b := found[0], found[1]
	switch role := max(a.Role, b.Role); {
	case role == game.Templates, role == game.Classes:
		a.Role, b.Role = role, role
		c.definitionFiles(a, b, at)
	case at != "":
		s := c.project.SetupOf(game.File{Path: at})
		c.add(side{at, s, a.Path}, side{at, s, b.Path})
	default:
		c.reachedOnly = true
		c.add(side{path: a.Path, setup: c.project.SetupOf(a)}, side{path: b.Path, setup: c.project.SetupOf(b)})
	}
}

// definitionFiles compares two class files or two templates files, and loads the
// levels that use either of them with each.
func (c *comparer) definitionFiles(a, b game.File, at string) {
	for _, own := range []string{at, b.Path, a.Path} {
		if own == "" || len(c.pairs) > 0 || c.project.Swapped(c.project.SetupOf(game.File{Path: own}), own, own) == nil {
			continue
		}
		files, _ := c.project.Scan(filepath.Dir(own))
		for _, f := range game.Having(game.Level, files) {
			if s := c.project.SetupOf(f); c.project.Swapped(s, own, own) != nil {
				c.add(side{path: f.Path, setup: c.project.Swapped(s, own, a.Path)}, side{path: f.Path, setup: c.project.Swapped(s, own, b.Path)})
			}
		}
	}
	if len(c.pairs) == 0 {
		s := c.project.SetupOf(b)
		c.compareSetups(c.project.Swapped(s, b.Path, a.Path), s)
	}
	for _, d := range c.definitions {
		for _, change := range d.changes {
			change.File = cmp.Or(at, change.File)
		}
	}
}

func (c *comparer) add(before, after side) {
	if classes, templates := c.compareSetups(before.setup, after.setup); classes != nil {
		c.pairs = append(c.pairs, pair{before, after, classes, templates})
	}
}

// compareSetups returns nil if either is broken, which would make every object seem changed.
func (c *comparer) compareSetups(a, b *game.Setup) (classes, templates *definitions) {
	if a.ClassesBroken || b.ClassesBroken || a.TemplatesBroken || b.TemplatesBroken {
		c.problems = game.Errors(slices.Concat(c.problems, a.Problems, b.Problems))
		return nil, nil
	}
	once := func(key string, compare func() *definitions) *definitions {
		if c.byFiles[key] == nil {
			c.byFiles[key] = compare()
			c.definitions = append(c.definitions, c.byFiles[key])
		}
		return c.byFiles[key]
	}
	classes = once(fmt.Sprintf("%q %q", a.ClassFile, b.ClassFile), func() *definitions { return compareClasses(a, b) })
	return classes, once(fmt.Sprintf("%q %q", a.TemplateFiles, b.TemplateFiles), func() *definitions { return compareTemplates(a, b, classes) })
}

// open refuses a level with a prefab that is out of reach, whose objects would seem removed.
func (c *comparer) open(s side) (*level.Level, error) {
	lvl, err := c.load(s)
	if err != nil {
		return nil, err
	}
	var problems diag.List
	for _, path := range lvl.Files() {
		if filepath.IsAbs(path) {
			path = game.NameLike(s.path, path)
		}
		problems = append(problems, game.OutOfReach(path)...)
	}
	return lvl, problems.Err()
}

func (c *comparer) load(s side) (*level.Level, error) {
	options := c.project.OptionsFor(s.setup)
	options.Strict = c.strict
	if s.content == "" {
		return level.Open(s.path, options)
	}
	f, err := os.Open(s.content)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	options.FS, options.Mounts = os.DirFS("."), maps.Clone(options.Mounts)
	for prefix, folder := range options.Mounts {
		options.Mounts[prefix] = game.NameLike(".", folder)
	}
	return level.Read(s.path, f, options)
}

func (c *comparer) run() Result {
	var ofLevels []*Change
	diffs, covered := map[pair]levelDiff{}, map[string]bool{}
	game.Each(c.project, c.pairs, func(p pair) levelDiff {
		var levels [2]*level.Level
		var problems [2]diag.List
		sides := [2]side{p.before, p.after}
		game.AtOnce(len(sides), func(i int) {
			lvl, err := c.open(sides[i])
			levels[i], problems[i] = lvl, game.Problems(sides[i].path, err)
		})
		if all := slices.Concat(problems[:]...); len(all) > 0 {
			return levelDiff{problems: all}
		}
		return compareLevels(p, levels[0], levels[1])
	}, func(p pair, d levelDiff) {
		diffs[p], c.problems = d, append(c.problems, d.problems...)
		for _, path := range d.covered {
			covered[path] = true
		}
	})
	for _, p := range c.pairs {
		if path, err := filepath.Abs(p.after.path); err == nil && covered[path] {
			continue
		}
		ofLevels = append(ofLevels, diffs[p].changes...)
		for _, r := range diffs[p].reached {
			r.cause.Reaches = append(r.cause.Reaches, r.object)
		}
	}
	changes := []*Change{}
	for _, d := range c.definitions {
		for _, change := range d.changes {
			if c.reachedOnly {
				change.Values = slices.DeleteFunc(change.Values, func(v *Value) bool { return len(v.Reaches) == 0 })
			}
			if !c.reachedOnly || len(change.Values) > 0 || change.Kind == Renamed {
				changes = append(changes, change)
			}
		}
	}
	return Result{append(append(changes, ofLevels...), c.files...), game.Errors(c.problems), c.unread(c.others)}
}
