package level

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/tree"
)

// inTheWay returns the files that someone else has changed and that some writes would replace.
// It leaves out those that are gone, and those that the user has chosen to overwrite.
func (l *Level) inTheWay(writes []fileset.Write, seen map[string]FileChange) []*fileset.File {
	var stale []*fileset.File
	for _, w := range writes {
		f := w.File
		if _, overwrites := seen[f.Path]; overwrites || !l.loader.Files().Stale(f) {
			continue
		}
		if raw, err := f.Bytes(w.Revision); err == nil && raw == f.OnDisk() && f != l.loader.Main() {
			continue // a save leaves it alone, whoever has changed it
		}
		if _, err := l.loader.Files().Peek(f.Stored); !errors.Is(err, fs.ErrNotExist) {
			stale = append(stale, f)
		}
	}
	return slices.DeleteFunc(l.withSavedPlay(stale), func(f *fileset.File) bool { return seen[f.Path].Conflict })
}

// takeInForSave reloads the files that are in the way of some writes. Where a conflict with play
// has been settled, it returns the bytes to write, by path.
func (l *Level) takeInForSave(state tree.State, writes []fileset.Write, stale []*fileset.File) (map[string]string, error) {
	var open []Conflict
	settled := map[string]string{}
	for _, w := range writes {
		if state != tree.Current || !slices.Contains(stale, w.File) || w.Revision.Equal(w.Blueprint) {
			continue
		}
		outcome, err := l.mergePlay(w)
		if err != nil {
			return nil, refuseSave(stale, err)
		}
		open = append(open, outcome.open...)
		if outcome.hadConflicts {
			settled[w.File.Path] = outcome.raw
		}
	}
	if len(open) == 0 {
		return settled, refuseSave(stale, l.takeIn(stale, ErrChanged))
	}
	_, err := l.carryMerged(stale, ErrChanged)
	if ofEdits, ok := errors.AsType[*ConflictError](err); ok {
		listed := map[conflictKey]bool{}
		for _, c := range ofEdits.Conflicts {
			listed[keyOf(c)] = true
		}
		open = slices.Concat(ofEdits.Conflicts, slices.DeleteFunc(open, func(c Conflict) bool { return listed[keyOf(c)] }))
	}
	return nil, &ConflictError{Conflicts: open, refusal: ErrChanged}
}

// mergePlay merges a changed file with the current state. A reload alone would let play win
// over the file's values, and the save would then lose those.
func (l *Level) mergePlay(w fileset.Write) (settledMerge, error) {
	disk, err := l.loader.Files().Peek(w.File.Stored)
	if err != nil {
		return settledMerge{}, err
	}
	current, err := w.File.Bytes(w.Revision)
	if err != nil {
		return settledMerge{}, err
	}
	if !l.loadsWith(w.File, disk) {
		return settledMerge{}, nil // the reload will say why
	}
	return l.mergeSettled(w.File, versions{base: w.File.OnDisk(), disk: disk, edited: current})
}

// refuseSave makes any error about changed files an [ErrChanged].
func refuseSave(stale []*fileset.File, err error) error {
	if err == nil || errors.Is(err, ErrChanged) {
		return err
	}
	return fmt.Errorf("save %s: %w, and can't be taken in: %w", diag.Printable(stale[0].Name), ErrChanged, err)
}

// mergedForSave returns the bytes that a save of the blueprint would leave in a changed file, and
// false if it would refuse.
func (l *Level) mergedForSave(f *fileset.File, disk string) (string, bool) {
	r, err := l.carryMerged(l.withSavedPlay([]*fileset.File{f}), ErrChanged)
	if err != nil || l.newScene(r.given, true).load() != nil {
		return "", false
	}
	if raw, hasEdits := r.given[f.Path]; hasEdits {
		return raw, true
	}
	return disk, true
}
