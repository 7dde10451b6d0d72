package game

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// brokenLink returns an error if a path is a symbolic link that can't be followed.
func brokenLink(path string) diag.List {
	target, err := os.Readlink(path)
	if err != nil {
		return nil //nolint:nilerr // it is no link
	}
	if _, err = os.Stat(path); err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	message := fmt.Sprintf("cannot follow the symbolic link to %s: %v", report.Quote(target), err)
	return diag.List{{Pos: diag.Position{File: path}, Severity: diag.Error, Code: diag.Unreadable, Message: message}}
}

// OutOfReach returns an error if a broken link or a closed folder keeps a load from
// telling whether a file is there. A load takes such a file for missing.
func OutOfReach(path string) diag.List {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		switch _, err := os.Lstat(path); {
		case err == nil:
			return brokenLink(path)
		case errors.Is(err, fs.ErrPermission):
			return Problems(path, err)
		}
	}
	return nil
}

// BrokenCompanions returns an error for each broken link that a load of a level passes
// over in its search for the class file, and for the templates file.
func BrokenCompanions(path string, options level.Options) (ofClasses, ofTemplates diag.List) {
	disk, err := gamefs.Disk(path, options.Root)
	if err != nil {
		return nil, nil //nolint:nilerr // the load will report it
	}
	search := func(found string, fits func(stem, extension string) bool) (problems diag.List) {
		for _, folder := range disk.Searched(disk.Clean(path), found) {
			entries, _ := os.ReadDir(folder) // a load doesn't mind a folder that it can't list
			for _, e := range entries {
				if e.Type()&fs.ModeSymlink != 0 && fits(splitName(e.Name())) {
					problems = append(problems, brokenLink(NameLike(path, filepath.Join(folder, e.Name())))...)
				}
			}
		}
		return problems
	}
	classFile, templateFiles := level.Companions(path, options)
	if options.Classes == nil && options.ClassFile == "" {
		ofClasses = search(classFile, func(stem, extension string) bool { return stem == "classes" && extension == ".xml" })
	}
	if options.Templates == nil && len(options.TemplateFiles) == 0 {
		found := ""
		if len(templateFiles) > 0 {
			found = templateFiles[0]
		}
		ofTemplates = search(found, func(stem, extension string) bool { return stem == "templates" && level.FormatFor(extension) != nil })
	}
	return ofClasses, ofTemplates
}

// OpenLevel is [level.Open], but refuses a broken link in the place of a class or templates file.
func OpenLevel(path string, options level.Options) (*level.Level, error) {
	ofClasses, ofTemplates := BrokenCompanions(path, options)
	if err := slices.Concat(ofClasses, ofTemplates).Err(); err != nil {
		return nil, err
	}
	return level.Open(path, options)
}
