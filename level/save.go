package level

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/atomicfile"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/reload"
	"github.com/propbag/propbag/internal/save"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/internal/tree"
)

// ErrChanged refuses to overwrite a file that someone else has changed since it
// was loaded or saved, mostly as a [ConflictError]. If the file was moved or deleted,
// the error is fs.ErrNotExist too, and [Blueprint.Overwrite] can write it again.
var ErrChanged = atomicfile.ErrChanged

var errNoPath = errors.New("the level was not opened from a path on disk; use SaveAs or WriteTo")

// WriteTo writes the current state as a level file, in the format, encoding and
// compression that it was read in. What has not changed keeps its bytes. It
// refuses a change that belongs in another of the level's files.
func (l *Level) WriteTo(w io.Writer) (int64, error) {
	revision, err := l.reviseCurrent()
	if err != nil {
		return 0, err
	}
	return l.writeTo(w, revision)
}

func (l *Level) writeTo(w io.Writer, revision source.Revision) (int64, error) {
	if err := l.refuseChangedParts(revision); err != nil {
		return 0, err
	}
	encoded, err := l.loader.Main().Encode(revision)
	if err != nil {
		return 0, err
	}
	return encoded.WriteTo(w)
}

// Save replaces the file of a level from [Open] with the current state,
// atomically. It does not commit. A file that a value was pushed into is saved too,
// and if one file can't be written, none is.
//
// If someone else has changed a file, Save first takes that in as [Level.Reload] does,
// hooks and all. It fails with [ErrChanged] rather than lose their work.
func (l *Level) Save() error {
	if err := l.sync(); err != nil {
		return err
	}
	return l.save(tree.Current, nil)
}

// SaveAs atomically writes the current state to any path: in the format of its
// extension, or else the level's own. It refuses a format that would lose
// something; see [Level.Export]. [Level.Save] keeps its path.
//
// A file that is edited and not made afresh, as Tiled's and LDtk's are, keeps its
// kind and its relative paths. So SaveAs refuses another of that format's extensions,
// and another folder. For a level that is not from [Open], it refuses a folder from
// which the files that the format has read are not found.
func (l *Level) SaveAs(path string) error {
	if l.fs.OnDisk() && sameFile(path, l.path) {
		return l.Save()
	}
	for _, f := range l.writable() {
		if f != l.loader.Main() && !f.IsPart() && l.unsaved(f) {
			return fmt.Errorf("save %s first: it has values that were pushed out of the level", diag.Printable(f.Name))
		}
	}
	var out strings.Builder
	format, own := FormatFor(gamefs.Extension(path)), l.Format()
	if format == nil || slices.Contains(own.Extensions(), gamefs.Extension(path)) {
		if err := l.refuseMisplacedCopy(path); err != nil {
			return err
		}
		if _, err := l.WriteTo(&out); err != nil {
			return err
		}
	} else if dropped, err := l.Export(&out, format); err != nil {
		return err
	} else if err := refuseLoss(dropped); err != nil {
		return err
	}
	return atomicfile.Write(path, out.String())
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// revise returns the level's own file as a state has it. StandIns has records to write
// in place of some objects' own.
func (l *Level) revise(state tree.State, standIns map[*node]*store.Record) source.Revision {
	revision := save.Revise(save.Level{
		Tree: l.tree, State: state, Document: l.loader.Main().Document(), Aimed: l.loader.Aimed(), Copies: l.copies, StandIns: standIns,
		Parameters:     l.loader.Parameters(),
		PrefabsChanged: slices.ContainsFunc(l.loader.Files().All(), (*fileset.File).HasPushes),
	})
	if revised, ok := revision.(*revisedElements); ok && revised.from.rewriter != nil {
		l.giveTargets(revised, state)
	}
	return revision
}

// reviseCurrent returns the level's own file as the current state has it. It only reads, unless
// the level has bound fields, transient objects or streamed-out objects.
func (l *Level) reviseCurrent() (source.Revision, error) {
	if err := l.tree.SyncFields(); err != nil {
		return nil, err
	}
	defer l.tree.ShowAsSaved()()
	return l.revise(tree.Current, l.standIns()), nil
}

// respelled returns copies of the objects whose references would give other objects in a
// file of the current state, with texts that give the right ones.
func (l *Level) respelled() map[*node]*store.Record {
	respelled, resolver := map[*node]*store.Record{}, l.loader.Refs()
	for _, outdated := range slices.Concat(resolver.PlayedTrails(l.loader.Tables()), l.pins.Outdated(resolver), l.pins.ToTransient(l.tree)) {
		n := outdated.From
		if respelled[n] == nil {
			respelled[n] = n.Rec.Copy()
		}
		respelled[n].Put(outdated.Slot, store.Given(outdated.Text))
	}
	return respelled
}

// blueprintOf returns any of the level's files as the blueprint has it.
func (l *Level) blueprintOf(f *fileset.File) source.Revision {
	if f == l.loader.Main() {
		return l.revise(tree.Blueprint, nil)
	}
	if f.IsPart() {
		return partOf(l.revise(tree.Blueprint, nil), f)
	}
	return f.Pushed()
}

func (l *Level) unsaved(f *fileset.File) bool { return f.Unsaved(l.blueprintOf(f)) }

// writable returns the files that a save may write. The level's own is last, since it
// relies on what was pushed into the others.
func (l *Level) writable() []*fileset.File {
	main := l.loader.Main()
	others := slices.DeleteFunc(l.loader.Files().All(), func(f *fileset.File) bool { return f == main || !f.Touched() })
	return append(others, main)
}

// mostSaveTries bounds how often a save merges again because someone else was quicker.
const mostSaveTries = 20

// save writes a state. Seen has the conflicts that may be overwritten, by path.
func (l *Level) save(state tree.State, seen map[string]FileChange) error {
	if !l.fs.OnDisk() {
		return errNoPath
	} else if l.blueprint.editing {
		return errEditing
	}
	var settled map[string]string
	for try := 1; ; try++ {
		undo := l.tree.ShowAsSaved() // not around a reload, which runs the game's code
		writes := l.writesOf(state, seen, settled)
		err := fileset.Save(writes)
		undo()
		if err == nil {
			break
		}
		if !errors.Is(err, ErrChanged) || try == mostSaveTries || len(settled) > 0 {
			return err
		}
		stale := l.inTheWay(writes, seen)
		if len(stale) == 0 {
			return err
		}
		if settled, err = l.takeInForSave(state, writes, stale); err != nil {
			return err
		}
	}
	l.blueprint.merger.forget()
	clear(l.unsavedAdditions)
	l.warnings.FollowSave()
	l.savedPlay = nil
	if state == tree.Current {
		defer l.tree.ShowAsSaved()()
		l.savedPlay = reload.PlaySoFar(l.tree, l.written)
	}
	return nil
}

// writesOf returns what saves a state. Settled has bytes to write in place of some files' own.
func (l *Level) writesOf(state tree.State, seen map[string]FileChange, settled map[string]string) []fileset.Write {
	var current source.Revision
	if state == tree.Current {
		current = l.revise(state, l.standIns())
	}
	var writes []fileset.Write
	for _, f := range l.writable() {
		blueprint := l.blueprintOf(f)
		w := fileset.Write{File: f, Revision: blueprint, Blueprint: blueprint, Replaces: f.OnDisk(), Creates: f.IsUnwritten(), Merged: settled[f.Path]}
		if c, overwrites := seen[f.Path]; overwrites {
			w.Replaces, w.Creates = c.raw, c.Missing
		}
		switch {
		case current == nil:
		case f == l.loader.Main():
			w.Revision = current
		case f.IsPart():
			w.Revision = partOf(current, f)
		}
		writes = append(writes, w)
	}
	return writes
}
