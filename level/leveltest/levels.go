package leveltest

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/textfile"
	"github.com/propbag/propbag/level"
)

// CheckLevels loads every level in fsys as the game would, and fails the test
// with each warning and error: of the load, of what the hooks read, and of
// [level.Level.Check]. It also fails if it finds no level.
//
// A template's key that no class has, and an exported field that can't be bound,
// are logged and fail no test. "levelio check" fails on such a key.
//
// Every file with the extension of a registered format counts, so that a damaged
// level is never passed over, except class files, templates, and files and
// folders that start with a dot. A prefab is checked as a part of the levels that
// include it. Skip has [path.Match] patterns for other files and folders, by path
// or by base name.
//
// What it finds in a Tiled world or an LDtk file is logged and fails no test, since
// a game may keep such files without loading them. Set Options.Format to hold them
// to the same standard. What it finds in a tileset that a map uses is logged too.
func CheckLevels(t T, fsys fs.FS, options level.Options, skip ...string) {
	t.Helper()
	if options.Logger == nil {
		options.Logger = zap.NewNop()
	}
	options.Strict = false // it would stop before the hooks, and make a prefab look unused
	files, err := levelFiles(fsys, skip)
	if err != nil {
		t.Errorf("%v", err)
		return
	} else if len(files) == 0 {
		t.Errorf("found no level")
	}
	isAdvisory := func(name string) bool {
		return options.Format == nil && slices.Contains(advisoryExtensions, strings.ToLower(path.Ext(name)))
	}
	problems, included := map[string]diag.List{}, map[string]bool{}
	tilesets := map[string]bool{}
	for _, name := range files {
		lvl, err := level.Load(fsys, name, options)
		if err != nil {
			var failure report.Collector
			failure.AddError(name, err)
			problems[name] = failure.List()
			continue
		}
		problems[name] = slices.Concat(lvl.Diagnostics(), lvl.Check())
		tilesets[name] = isTileset(lvl)
		for _, part := range lvl.Files() {
			included[part] = included[part] || part != name && !isAdvisory(name)
		}
	}
	said := map[string]bool{}
	for _, name := range files {
		for _, d := range problems[name] {
			switch text := d.String(); {
			case included[name] && !tilesets[name] || said[text]:
			case d.Severity < diag.Warning:
				if isIgnoredData(d) {
					said[text] = true
					t.Logf("%s", text)
				}
			case isAdvisory(name):
				t.Logf("%s", text)
			case included[name]:
				said[text] = true
				t.Logf("%s", text)
			default:
				said[text] = true
				t.Errorf("%s", text)
			}
		}
	}
}

// isTileset reports whether a level is one of Tiled's tilesets. A map that uses it makes no objects
// of its tiles, and so doesn't check them as a level does its prefabs.
func isTileset(lvl *level.Level) bool {
	_, err := bag.Explain(lvl.Root(), "tilecount") // its class may be the designer's own
	return err == nil && slices.Contains([]string{"tmx", "tmj"}, lvl.Format().Name())
}

// isIgnoredData reports whether a note says that the game passes over a value or a field.
func isIgnoredData(d diag.Diagnostic) bool {
	return d.Code == diag.UnknownProperty || d.Code == diag.BadDeclaration
}

var advisoryExtensions = []string{".world", ".ldtk", ".ldtkl"}

func levelFiles(fsys fs.FS, skip []string) (files []string, err error) {
	for _, pattern := range skip {
		if _, err := path.Match(pattern, ""); errors.Is(err, path.ErrBadPattern) {
			return nil, fmt.Errorf("skip %q: %w", pattern, err)
		}
	}
	err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		skipped := strings.HasPrefix(entry.Name(), ".") || slices.ContainsFunc(skip, func(pattern string) bool {
			byPath, _ := path.Match(pattern, name)
			byBase, _ := path.Match(pattern, entry.Name())
			return byPath || byBase
		})
		switch {
		case skipped && entry.IsDir():
			return fs.SkipDir
		case !skipped && !entry.IsDir() && level.FormatFor("./"+name) != nil && !isDefinitions(fsys, name):
			files = append(files, name)
		}
		return nil
	})
	return files, err
}

// isDefinitions reports whether a file holds classes or templates. Of a file
// that can't be read, the load will say why.
func isDefinitions(fsys fs.FS, name string) bool {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return false
	}
	format := level.DetectFormat(name, data)
	text, err := textfile.Decode(name, string(data), textfile.DefaultLimit)
	if format == nil || err != nil {
		return false
	}
	doc, err := format.Decode(&level.Source{Name: name, Text: text.Text})
	return err == nil && doc.Root != nil && (names.Alike(doc.Root.Class, "classes") || names.Alike(doc.Root.Class, "templates"))
}
