package level

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/reload"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/textfile"
)

// takeIn reloads some changed files, merged with their unsaved edits, and keeps all others as
// the blueprint has them. Refusal is what a conflict is to [errors.Is].
func (l *Level) takeIn(stale []*fileset.File, refusal error) error {
	r, err := l.carryMerged(stale, refusal)
	if err == nil {
		err = l.reloadAll(r)
		if err != nil && slices.ContainsFunc(stale, l.unsaved) {
			err = l.blame(stale, r, fmt.Errorf("%w, and the two don't load together: %w", refusal, err))
		}
	}
	if err == nil && len(stale) > 0 {
		l.blueprint.merger.forget()
	}
	return err
}

// carryMerged is [Level.carry], with the unsaved edits of the changed files merged into them.
func (l *Level) carryMerged(stale []*fileset.File, refusal error) (reloading, error) {
	r, err := l.carry(stale)
	if err != nil {
		return r, err
	}
	var open []Conflict
	for _, f := range stale {
		if !l.unsaved(f) {
			continue
		}
		conflicts, err := l.mergeEdits(f, r)
		if errors.Is(err, fs.ErrNotExist) {
			return r, fmt.Errorf("%w: %w", refusal, err)
		} else if err != nil {
			return r, l.blame(stale, r, fmt.Errorf("%w: %w", refusal, err))
		}
		open = append(open, conflicts...)
	}
	if len(open) > 0 {
		return r, &ConflictError{Conflicts: open, refusal: refusal}
	}
	return r, nil
}

// blame returns why some changed files don't load even without the edits, or else an error of the merge.
func (l *Level) blame(stale []*fileset.File, r reloading, ofMerge error) error {
	given := maps.Clone(r.given)
	for _, f := range stale {
		delete(given, f.Path)
	}
	if err := l.newScene(given, true).load(); err != nil {
		return err
	}
	return ofMerge
}

// mergeEdits gives a reload a changed file with its unsaved edits, or returns the open conflicts.
func (l *Level) mergeEdits(f *fileset.File, r reloading) ([]Conflict, error) {
	if l.loader.Files().HasMoved(f) {
		return nil, fmt.Errorf("an overlay has come to replace %s, or no longer does", diag.Printable(l.fs.Display(f.Path)))
	}
	var v versions
	var errs [3]error
	v.base, errs[0] = f.Saved()
	v.disk, errs[1] = l.loader.Files().Peek(f.Stored)
	v.edited, errs[2] = f.Bytes(l.blueprintOf(f))
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	onDisk, err := textfile.Decode(f.Name, v.disk, l.options.Limits.Bytes)
	if err != nil {
		return nil, err
	}
	outcome, err := l.mergeSettled(f, v)
	if err != nil || len(outcome.open) > 0 {
		return outcome.open, err
	}
	origin := fileset.Origin{OnDisk: v.disk}
	if outcome.raw != v.disk {
		origin.Saved = onDisk
	}
	r.given[f.Path], r.origins[f.Path] = outcome.raw, origin
	return nil, nil
}

// isUnsavedAddition reports whether an object's id may be one that only this level knows of. If
// the file has come to use that id too, the merge gives the object another.
func (l *Level) isUnsavedAddition(n *node) bool {
	return !n.Is(store.InFile|store.Inner) || l.unsavedAdditions[n]
}

// carryAdditions tells a fresh scene which of the objects that it has read are not on disk yet.
func (l *Level) carryAdditions(plan *reload.Plan, fresh *scene) {
	for old, partner := range plan.Partners() {
		if l.isUnsavedAddition(old) {
			fresh.unsavedAdditions[partner] = true
		}
	}
}

// settledMerge is the bytes of a merge, or the conflicts that stand in its way.
type settledMerge struct {
	raw  string
	open []Conflict
	// hadConflicts is true if there were any, settled or not.
	hadConflicts bool
}

// mergeSettled merges a file's versions by the user's choices.
//
// The file on disk is the merge's own side, since it is out in the world: it keeps its bytes
// and its ids. To the user it is theirs, so the sides of each conflict are swapped.
func (l *Level) mergeSettled(f *fileset.File, v versions) (settledMerge, error) {
	m := &l.blueprint.merger
	m.mu.Lock()
	defer m.mu.Unlock()
	digest := v.digest()
	if last := m.last[f.Path]; last.merged == nil || last.versions != digest {
		merged, err := l.mergeVersions(f, v.base, v.disk, v.edited)
		if err != nil {
			return settledMerge{}, err
		}
		if m.last == nil {
			m.last = map[string]lastMerge{}
		}
		m.last[f.Path] = lastMerge{digest, merged}
	}
	merged := m.last[f.Path].merged
	outcome := settledMerge{hadConflicts: len(merged.Conflicts) > 0}
	if outcome.hadConflicts && len(merged.Notes) > 0 && !l.loadsWith(f, v.disk) {
		return outcome, errors.New("the file doesn't load") // whose lines may conflict with anything
	}
	ownPlay := l.conflictsWithSavedPlay(f, v, merged)
	for i, c := range merged.Conflicts {
		shown := c.swapped()
		side := m.sideOf(shown, digest)
		switch {
		case side == Ours, ownPlay[keyOf(c)]:
			merged.Conflicts[i].Choice = Theirs
		case side == Theirs:
			merged.Conflicts[i].Choice = Ours
		default:
			outcome.open = append(outcome.open, shown)
		}
	}
	if len(outcome.open) > 0 {
		return outcome, nil
	}
	raw, err := merged.Bytes()
	outcome.raw = string(raw)
	return outcome, err
}

// conflictsWithSavedPlay returns those of a merge's conflicts in which the file's side is only
// the play that this level has saved. An edit that was made since wins them.
func (l *Level) conflictsWithSavedPlay(f *fileset.File, v versions, merged *Merged) map[conflictKey]bool {
	if len(merged.Conflicts) == 0 || v.base == f.OnDisk() || l.savedPlay == nil {
		return nil
	}
	own, err := l.mergeVersions(f, v.base, f.OnDisk(), v.edited)
	if err != nil {
		return nil
	}
	keys := map[conflictKey]bool{}
	for _, c := range own.Conflicts {
		keys[keyOf(c)] = c.isOfValue
	}
	return keys
}

// loadsWith reports whether the level would load with other bytes in one file.
func (l *Level) loadsWith(f *fileset.File, raw string) bool {
	r, err := l.carry(nil)
	if err != nil {
		return false
	}
	r.given[f.Path] = raw
	return l.newScene(r.given, true).load() == nil
}

func (l *Level) mergeVersions(f *fileset.File, base, ours, theirs string) (*Merged, error) {
	var format Format
	if f.Path == l.path {
		format = l.Format()
	}
	return mergeFile(f.Name, base, ours, theirs, format, l.loader.GameClass, l.options.Limits)
}

// mergePreferring returns ours with those of their changes that don't conflict with it.
func (l *Level) mergePreferring(f *fileset.File, base, ours, theirs string) (string, error) {
	if base == ours {
		return theirs, nil
	}
	merged, err := l.mergeVersions(f, base, ours, theirs)
	if err != nil {
		return "", err
	}
	for i := range merged.Conflicts {
		merged.Conflicts[i].Choice = Ours
	}
	raw, err := merged.Bytes()
	return string(raw), err
}

// mergeText returns a file's text with the changes that lead from one earlier text to another,
// which win a conflict.
func (l *Level) mergeText(f *fileset.File, from, to string) (string, error) {
	if f.Text == from {
		return to, nil
	}
	return l.mergePreferring(f, from, to, f.Text)
}
