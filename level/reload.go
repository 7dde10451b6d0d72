package level

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/reload"
	"github.com/propbag/propbag/internal/store"
)

// ErrUnsaved refuses a reload that would drop unsaved edits. [Level.Revert] drops
// them, and [Blueprint.Overwrite] keeps them.
var ErrUnsaved = errors.New("the file was changed by someone else, and has unsaved edits here")

// Files returns the paths of the files that the level is made of, and of those
// that it has looked for in vain. For a level from [Open] they are absolute.
func (l *Level) Files() []string {
	paths := l.sought().Paths
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Search is a folder in which a level has looked for a file by its name, as for
// templates.xml or a grid's legend.
type Search struct {
	Folder string
	// Pattern is for [path.Match], and fits a name in any letter case.
	Pattern string
}

// Searches returns where the arrival of a file may be a reason to reload. A watcher
// follows these and [Level.Files].
func (l *Level) Searches() []Search {
	var list []Search
	for _, s := range l.sought().Searches {
		list = append(list, Search(s))
	}
	slices.SortFunc(list, func(a, b Search) int {
		return cmp.Or(cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Pattern, b.Pattern))
	})
	return slices.Compact(list)
}

// Reload takes in changes to the level's files, and reports whether there were
// any. It is all or nothing: after an error the level is as it was.
//
// Objects keep their identity and their play state, and hooks run for exactly
// those whose effective values changed. Unsaved edits stay, unless their own file
// changed, which is [ErrUnsaved]. The undo history is cleared, unless only the
// templates of an XML level changed and the load is not strict.
//
// The level's catalogues are reloaded first, each all or nothing by itself.
func (l *Level) Reload() (bool, error) { return l.withCatalogues(l.reloadOwn) }

func (l *Level) reloadOwn() (bool, error) {
	if l.blueprint.editing {
		return false, errEditing
	}
	files := l.loader.Files()
	isStale := l.staleFiles()
	var stale, unchanged []*fileset.File
	for _, f := range files.All() {
		switch {
		case !isStale[f]:
			unchanged = append(unchanged, f)
		case l.unsaved(f):
			return false, fmt.Errorf("%s: %w", diag.Printable(f.Name), ErrUnsaved)
		default:
			stale = append(stale, f)
		}
	}
	sameFiles := !l.rewired && !files.Outdated()
	var err error
	switch {
	case sameFiles && len(stale) == 0:
		return false, nil
	case sameFiles && l.needsOnlyTemplates(stale):
		err = l.reloadTemplates(stale)
	default:
		err = l.reloadAll(unchanged)
	}
	return err == nil, err
}

// Revert is like [Level.Reload], but drops unsaved edits and the undo history.
func (l *Level) Revert() error {
	_, err := l.withCatalogues(func() (bool, error) { return true, l.reloadAll(nil) })
	return err
}

// needsOnlyTemplates reports whether it is enough to read some changed files as templates.
// It isn't if values must be checked, or for a [Format], which may look at templates.
func (l *Level) needsOnlyTemplates(stale []*fileset.File) bool {
	holdsMore := func(f *fileset.File) bool { return !l.loader.HoldsOnlyTemplates(f) }
	isDecoded := func(f *fileset.File) bool { return adapterOf(f) != nil && holdsMore(f) }
	return !l.options.Strict && !slices.ContainsFunc(stale, holdsMore) && !slices.ContainsFunc(l.loader.Files().All(), isDecoded)
}

// reloadTemplates changes shapes in place, and so costs little however large the level is.
func (l *Level) reloadTemplates(stale []*fileset.File) error {
	known := l.loader.Warnings()
	useTemplates, err := l.loader.RereadTemplates(stale)
	if err != nil {
		return err
	}
	pushesIntoStale := func(s history.Step) bool {
		push, isPush := s.(pushStep)
		return isPush && slices.Contains(stale, push.file)
	}
	if l.blueprint.history.Has(pushesIntoStale) {
		l.blueprint.history.Clear()
	}
	b := l.tree.Batch()
	b.Reshape(nil, useTemplates)
	l.reviewWarnings(known)
	l.publish(b, store.ByReload)
	return nil
}

// carried is a file that a reload takes from memory, as the blueprint has it.
type carried struct {
	*fileset.File
	unsaved bool
}

// reloadAll loads the level again. It takes the kept files as the blueprint has them,
// and reads all others.
func (l *Level) reloadAll(kept []*fileset.File) error {
	given, carriedFiles, err := l.carry(kept)
	if err != nil {
		return err
	}
	_ = l.sync() // a field that has no text keeps its value unless its property changes
	savedPlay := l.savedPlay
	if slices.Contains(kept, l.loader.Main()) {
		savedPlay = nil // the blueprint is what will be read, and that has none
	}
	fresh := l.newScene(given, true)
	if err = fresh.load(); err == nil {
		fresh, carriedFiles, err = l.reconcile(fresh, given, carriedFiles)
	}
	var plan *reload.Plan
	if err == nil {
		plan, err = l.planReload(fresh, savedPlay, carriedFiles)
	}
	if err != nil {
		l.failedReload = fresh.loader.Files().Sought()
		return err
	}

	known := l.loader.Warnings()
	l.log(plan.LostPlay())
	outcome := plan.CarryOut(l.heard())
	l.scene = fresh
	l.failedReload = fileset.Sought{}
	if savedPlay != nil {
		l.savedPlay = nil // it is part of the blueprint now
	}
	l.blueprint.history.Clear()
	l.tree.Succeed(l.observer(fresh))
	l.reviewWarnings(known)
	l.announce(outcome.Left, outcome.Came, outcome.Changed, store.ByReload)
	l.audience.report(Moved, outcome.Moved)
	return nil
}

// carry returns the bytes of files as the blueprint has them, by path.
func (l *Level) carry(files []*fileset.File) (map[string]string, []carried, error) {
	given := map[string]string{}
	if l.inMemory {
		given[l.path] = l.loader.Main().OnDisk()
	}
	var list []carried
	for _, f := range files {
		blueprint := l.blueprintOf(f)
		given[f.Path] = f.Loaded()
		if f.Changes(blueprint) {
			encoded, err := f.Encode(blueprint)
			if err != nil {
				return nil, nil, err
			}
			given[f.Path] = encoded.String()
		}
		list = append(list, carried{f, f.Unsaved(blueprint)})
	}
	return given, list, nil
}

// planReload is the last step of a reload that can fail. It changes only the fresh scene.
func (l *Level) planReload(fresh *scene, savedPlay *reload.SavedPlay, carriedFiles []carried) (*reload.Plan, error) {
	plan, err := reload.NewPlan(l.loader, savedPlay, fresh.loader)
	if err != nil {
		return nil, err
	}
	for _, old := range carriedFiles {
		if again := fresh.loader.Files().Get(old.Path); again != nil {
			again.Succeed(old.File, old.unsaved)
		} else if old.unsaved {
			return nil, fmt.Errorf("%s is no longer used, but has unsaved edits: %w", diag.Printable(old.Name), ErrUnsaved)
		}
	}
	return plan, nil
}

// reviewWarnings follows a reload. It logs the warnings about files that weren't known
// before, and forgets those of reads that have been mended.
func (l *Level) reviewWarnings(known diag.List) {
	type gist struct{ file, message string }
	isKnown := map[gist]bool{}
	for _, d := range known {
		isKnown[gist{d.Pos.File, d.Message}] = true
	}
	l.log(slices.DeleteFunc(l.loader.Warnings(), func(d diag.Diagnostic) bool { return isKnown[gist{d.Pos.File, d.Message}] }))
	l.warnings.FollowReload()
}
