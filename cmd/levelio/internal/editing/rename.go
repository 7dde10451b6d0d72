package editing

import (
	"path/filepath"

	"github.com/propbag/propbag/cmd/levelio/internal/rename"
	"github.com/propbag/propbag/cmd/levelio/internal/rewrite"
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/define"
	"github.com/propbag/propbag/internal/game"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/workshop"
	"github.com/propbag/propbag/level"
)

// renamer plans what "levelio rename" would write, if the unsaved edits were on disk.
type renamer struct{ tool *workshop.Tool }

func (r renamer) plan(asked define.Rename, unsaved map[string]string) ([]define.Change, diag.List, error) {
	request := rename.Request{Of: rename.Subject(asked.Of), Class: asked.Class, Old: asked.Old, New: asked.New}
	return r.changes(request, unsaved, rename.Prepare)
}

func (r renamer) planObject(file, address, name string, unsaved map[string]string) ([]define.Change, error) {
	prepare := func(p *game.Project, paths []string, request rename.Request) rewrite.Plan {
		return rename.PrepareObject(p, file, paths, request)
	}
	changes, _, err := r.changes(rename.Request{Of: rename.Object, Old: address, New: name}, unsaved, prepare)
	return changes, err
}

func (r renamer) keepAims(reclassed []define.Change, levels []string, unsaved map[string]string) ([]define.Change, error) {
	var files []rewrite.File
	for _, c := range reclassed {
		files = append(files, rewrite.File{Path: c.Path, Old: c.Before, New: c.After})
	}
	changes, _, err := r.changesOf(rename.PrepareAims(r.project(unsaved), levels, files))
	return changes, err
}

type preparer func(p *game.Project, paths []string, request rename.Request) rewrite.Plan

func (r renamer) changes(request rename.Request, unsaved map[string]string, prepare preparer) ([]define.Change, diag.List, error) {
	if err := request.Check(); err != nil {
		return nil, nil, err
	}
	project := r.project(unsaved)
	return r.changesOf(prepare(project, []string{r.scope(project.Options)}, request))
}

func (r renamer) project(unsaved map[string]string) *game.Project {
	options := r.tool.Options
	options.FS, options.Shared = gamefs.Unsaved(unsaved), nil
	return &game.Project{Options: options}
}

func (r renamer) changesOf(plan rewrite.Plan) ([]define.Change, diag.List, error) {
	if errs := game.Errors(plan.Problems); len(errs) > 0 {
		return nil, nil, errs
	}
	var changes []define.Change
	for _, f := range plan.Files {
		path, err := filepath.Abs(f.Path)
		if err == nil {
			err = r.tool.Admit(path)
		}
		if err != nil {
			return nil, nil, err
		}
		changes = append(changes, define.Change{Path: path, Before: f.Old, After: f.New})
	}
	return changes, plan.Problems, nil
}

// scope returns the folder that has every level which can see the classes and templates of the tool's.
func (r renamer) scope(options level.Options) string {
	folder := r.tool.Folder
	classFile, templateFiles := level.Companions(filepath.Join(folder, "level.xml"), options)
	for _, companion := range append(templateFiles, classFile) {
		if wider := commonFolder(folder, companion); companion != "" && workshop.Within(r.tool.Root, wider) {
			folder = wider
		}
	}
	return folder
}
