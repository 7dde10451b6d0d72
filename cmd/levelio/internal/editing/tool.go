// Package editing builds the [workshop.Tool] that "levelio edit" gives to the inspector. Through it
// the inspector lists a game's files and renames across them, without importing the tool's
// packages.
package editing

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/watch"
)

// NewTool returns the game in the folder at a path, or else around the level that was loaded from it.
// The caller sets Report.
func NewTool(path string, first *level.Level, options level.Options) (*workshop.Tool, error) {
	tool := &workshop.Tool{Options: options, First: first}
	if err := locate(tool, path); err != nil {
		return nil, err
	}
	// Each file is named as the user has named the first: from the working folder, or absolutely.
	s := &surveyor{tool: tool, spell: func(file string) string { return game.NameLike(path, file) }}
	tool.Survey, tool.LastSurvey, tool.IsLevel = s.survey, s.last, s.isLevel
	tool.Rename, tool.RenameObject = renamer{tool}.plan, renamer{tool}.planObject
	tool.KeepAims = renamer{tool}.keepAims
	tool.Open = func(file string) (*level.Level, error) { return game.OpenLevel(s.spell(file), options) }
	tool.Watch = func(lvl *level.Level) (workshop.Watcher, error) { return watch.New(lvl) }
	return tool, nil
}

// locate sets the tool's folder and root. The root is the one of the options, or the repository.
// Without either it is the folder, or the one above it that has the classes or the templates.
func locate(tool *workshop.Tool, path string) error {
	file, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if tool.First == nil {
		file = filepath.Join(file, "level.xml")
	}
	files, err := gamefs.Disk(file, tool.Options.Root)
	if err != nil {
		return err
	}
	tool.Folder = filepath.Dir(file)
	classFile, templateFiles := level.Companions(file, level.Options{Root: tool.Options.Root})
	home := tool.Folder
	for _, companion := range append(templateFiles, classFile) {
		if companion != "" {
			home = commonFolder(home, companion)
		}
	}
	if tool.First != nil {
		home = withPrefabs(home, tool.First, files.Root())
		tool.Folder = home
	}
	tool.Root = cmp.Or(files.Root(), home)
	if tool.Admit(tool.Folder) == nil {
		return nil
	} else if tool.First == nil {
		return fmt.Errorf("%s is outside the game's root, %s", diag.Printable(path), diag.Printable(tool.Root))
	}
	tool.Folder = tool.Root
	return nil
}

// withPrefabs widens a folder until it holds a level's prefabs, but not beyond the root. Where there
// is none, the working folder is the limit.
func withPrefabs(folder string, lvl *level.Level, root string) string {
	if root == "" {
		root, _ = os.Getwd() // without one, the folder stays
	}
	for _, path := range workshop.PrefabsOf(lvl) {
		if wider := commonFolder(folder, path); workshop.Within(root, wider) {
			folder = wider
		}
	}
	return folder
}

// commonFolder returns the folder, or the nearest one above it, that holds a file.
func commonFolder(folder, file string) string {
	for !workshop.Within(folder, file) && filepath.Dir(folder) != folder {
		folder = filepath.Dir(folder)
	}
	return folder
}
