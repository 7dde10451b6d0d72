package level

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/history"
	"github.com/propbag/propbag/internal/reload"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
)

// ErrUnsaved refuses a reload that would drop unsaved edits, mostly as a [ConflictError].
// [Level.Revert] drops them, and [Blueprint.Overwrite] keeps them.
var ErrUnsaved = errors.New("the file was changed by someone else, and has unsaved edits here")

// Files returns the paths of the files that the level is made of, and of those
// that it has looked for in vain. For a level from [Open] they are absolute.
func (l *Level) Files() []string {
	paths := l.sought().Paths
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Reload takes in changes to the level's files, and reports whether there were
// any. It is all or nothing: after an error the level is as it was.
//
// Objects keep their identity and their play state, and hooks run for exactly
// those whose effective values changed, or whose hooks have called [Level.Text].
// Unsaved edits stay unsaved, even in a file that the level no longer uses. They are
// merged with a change to their own file; if the two conflict, the error is a [ConflictError].
// Undo and redo go on, for every step whose objects are still there.
//
// The level's catalogues are reloaded first, each all or nothing by itself.
func (l *Level) Reload() (bool, error) { return l.withCatalogues(l.reloadOwn) }

func (l *Level) reloadOwn() (bool, error) {
	if l.blueprint.editing {
		return false, errEditing
	}
	stale := l.staleFiles()
	sameFiles := !l.rewired && !l.loader.Files().Outdated()
	var err error
	switch {
	case sameFiles && len(stale) == 0:
		return false, nil
	case sameFiles && l.needsOnlyTemplates(stale):
		err = l.reloadTemplates(stale)
	default:
		err = l.takeIn(stale, ErrUnsaved)
	}
	return err == nil, err
}

// Revert is like [Level.Reload], but drops unsaved edits and the undo history.
func (l *Level) Revert() error {
	_, err := l.withCatalogues(func() (bool, error) { return true, l.reloadAll(reloading{reverts: true}) })
	return err
}

// needsOnlyTemplates reports whether it is enough to read some changed files as templates.
// It isn't if values must be checked or were pushed there, or for a [Format], which may look at templates.
func (l *Level) needsOnlyTemplates(stale []*fileset.File) bool {
	holdsMore := func(f *fileset.File) bool { return !l.loader.HoldsOnlyTemplates(f) }
	isDecoded := func(f *fileset.File) bool { return adapterOf(f) != nil && holdsMore(f) }
	pushesIntoStale := func(s history.Step) bool {
		push, isPush := s.(*pushStep)
		return isPush && slices.Contains(stale, push.file)
	}
	hasPushes := slices.ContainsFunc(stale, l.unsaved) || l.blueprint.history.Has(pushesIntoStale)
	return !l.options.Strict && !hasPushes && !slices.ContainsFunc(stale, holdsMore) && !slices.ContainsFunc(l.loader.Files().All(), isDecoded)
}

// reloadTemplates changes shapes in place, and so costs little however large the level is.
func (l *Level) reloadTemplates(stale []*fileset.File) error {
	known := l.loader.Warnings()
	useTemplates, err := l.loader.RereadTemplates(stale)
	if err != nil {
		return err
	}
	b := l.tree.Batch()
	b.Reshape(nil, useTemplates)
	l.reviewWarnings(known)
	l.publish(b, store.ByReload)
	return nil
}

// reloading is what one reload takes from memory. It reads all other files.
type reloading struct {
	// given has bytes by path, and origins what those descend from.
	given   map[string]string
	origins map[string]fileset.Origin
	// keepsMain is true if the level's own file is the blueprint's, and has nobody else's changes.
	keepsMain bool
	// reverts drops the undo history.
	reverts bool
	// rewrites is true if an edit has changed the given bytes, and keepsObjects if that has left
	// each object in its place.
	rewrites, keepsObjects bool
	// returning has the hidden objects that were put into the given bytes.
	returning map[*node]bool
}

// carry returns a reload that takes all files but some as the blueprint has them.
func (l *Level) carry(except []*fileset.File) (reloading, error) {
	r := reloading{given: map[string]string{}, origins: map[string]fileset.Origin{}, keepsMain: !slices.Contains(except, l.loader.Main())}
	for _, f := range l.loader.Files().All() {
		if slices.Contains(except, f) {
			continue
		}
		blueprint, origin := l.blueprintOf(f), fileset.Origin{OnDisk: f.OnDisk(), Unwritten: f.IsUnwritten()}
		raw, err := f.Bytes(blueprint)
		if err == nil && f.Unsaved(blueprint) {
			origin.Saved, err = l.savedText(f)
		}
		if err != nil {
			return r, err
		}
		r.given[f.Path], r.origins[f.Path] = raw, origin
	}
	return r, nil
}

// savedText returns a file without its unsaved edits.
func (l *Level) savedText(f *fileset.File) (*textfile.File, error) {
	raw, err := f.Saved()
	if err != nil {
		return nil, err
	}
	return textfile.Decode(f.Name, raw, l.options.Limits.Bytes)
}

// reloadAll loads the level again.
func (l *Level) reloadAll(r reloading) error {
	if l.inMemory && r.reverts {
		r.given = map[string]string{l.path: l.loader.Main().OnDisk()}
	}
	_ = l.sync() // a field that has no text keeps its value unless its property changes
	fresh := l.newScene(r.given, true)
	err := fresh.load()
	if err == nil {
		fresh, err = l.reconcile(fresh, r)
	}
	var plan *reload.Plan
	if err == nil {
		plan, err = l.planReload(fresh, r)
	}
	if err != nil {
		if r.returning == nil {
			l.failedReload = fresh.loader.Files().Sought()
		}
		return err
	}

	known := l.loader.Warnings()
	l.log(plan.LostPlay())
	if r.reverts {
		l.blueprint.history.Clear()
	}
	l.carryHistory(plan, fresh, r)
	if l.needsElements() && r.origins[l.path].Saved != nil {
		l.carryAdditions(plan, fresh)
	}
	outcome := plan.CarryOut(l.heard())
	l.scene = fresh
	if r.returning == nil {
		l.failedReload = fileset.Sought{}
	}
	if !r.keepsMain {
		l.savedPlay = nil // it is part of the blueprint now
	}
	if r.reverts {
		l.blueprint.merger.forget()
	}
	l.tree.Succeed(l.observer(fresh))
	l.reviewWarnings(known)
	l.announceReload(outcome)
	l.audience.report(Moved, outcome.Moved)
	return nil
}

// planReload is the last step of a reload that can fail. It changes only the fresh scene.
func (l *Level) planReload(fresh *scene, r reloading) (*reload.Plan, error) {
	config := reload.Config{KeepsObjects: r.keepsObjects}
	if !r.keepsMain { // or else the blueprint is what was read, and that has no play
		config.Saved = l.savedPlay
	}
	if !r.reverts {
		config.Hidden = l.hiddenFor(fresh, r.returning)
	}
	if !r.keepsMain && l.needsElements() && r.origins[l.path].Saved != nil {
		config.Renumbered = l.isUnsavedAddition
	}
	files := fresh.loader.Files()
	files.Give(r.given) // a spawned or hidden instance may be all that uses a prefab
	plan, err := reload.NewPlan(l.loader, fresh.loader, config)
	if err == nil {
		err = l.carryOrigins(files, r.origins)
	}
	files.DropGiven()
	if err != nil {
		return nil, err
	}
	if r.returning != nil && plan.LosesObjects() {
		return nil, errors.New("the level's objects can't be told apart with it")
	}
	return plan, nil
}

// carryOrigins tells the files that were given to a fresh set what they descend from. One that
// the level no longer uses is kept as a text if it has unsaved edits, so that a save writes them.
func (l *Level) carryOrigins(files *fileset.Set, origins map[string]fileset.Origin) error {
	for _, path := range slices.Sorted(maps.Keys(origins)) {
		f, origin := files.Get(path), origins[path]
		if f == nil && origin.Saved != nil {
			var err error
			if f, err = l.keepUnused(files, path); err != nil {
				return err
			}
		}
		if f != nil {
			f.Succeed(origin)
		}
	}
	return nil
}

func (l *Level) keepUnused(files *fileset.Set, path string) (*fileset.File, error) {
	f, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	stored := path
	if old := l.loader.Files().Get(path); old != nil {
		stored = old.Stored
	}
	if f.Stored != stored {
		return nil, fmt.Errorf("%s has unsaved edits, but an overlay has come to replace it, or no longer does", diag.Printable(l.fs.Display(path)))
	}
	f.AllowRewrites()
	return f, nil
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
