package inspector

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector/internal/journal"
)

const (
	leastRest = 250 * time.Millisecond // between two writes of the journal
	// keeperRestFactor is that rest in a large level, in times that it took to encode the edits.
	keeperRestFactor = 5
)

var errNoJournal = errors.New("there is no journal")

// keeper encodes the unsaved edits soon after each change. That shows whether a save could,
// and gives the journal its content. Only the journal's write leaves the game's goroutine.
type keeper struct {
	level *level.Level
	// folder is where journals are, unless noFolder says why there is none.
	folder   string
	noFolder error
	// wake asks for a call of tick.
	wake func()

	journal *journal.Journal
	// holds is true if the journal was last given edits.
	holds bool
	// paths has the files that a save would write, the level's own last. Edited has those with edits.
	paths, edited []string

	behind          bool
	undo, redo      int
	rested, checked time.Time
	alarm           *time.Timer
	writing         chan error
	encodeErr       error
	writeErr        error
}

func newKeeper(lvl *level.Level, folder string, wake func()) *keeper {
	k := &keeper{level: lvl, wake: wake}
	k.folder, k.noFolder = journalFolder(folder)
	return k
}

// journalFolder returns the folder that [Options.Journal] stands for, or why there is none.
func journalFolder(option string) (string, error) {
	switch folder := cmp.Or(option, os.Getenv("PROPBAG_JOURNAL")); folder {
	case "off":
		return "", errNoJournal
	case "":
		cache, err := os.UserCacheDir()
		return filepath.Join(cache, "propbag", "journal"), err
	default:
		return folder, nil
	}
}

// start returns the path of the level's file, or "" if it gets no journal.
func (k *keeper) start() string {
	k.undo, k.redo = k.level.Blueprint().History()
	k.encode()
	if k.noFolder != nil || len(k.paths) == 0 || !filepath.IsAbs(k.paths[len(k.paths)-1]) {
		return ""
	}
	path := k.paths[len(k.paths)-1]
	k.journal = journal.New(k.folder, path)
	return path
}

// tick is cheap unless there is something to write.
func (k *keeper) tick() {
	k.noticeOthers()
	if len(k.writing) > 0 {
		k.await()
	}
	if !k.behind || k.writing != nil {
		return
	}
	if rest := time.Until(k.rested); rest <= 0 {
		k.write()
	} else if k.alarm == nil {
		k.alarm = time.AfterFunc(rest, k.wake)
	}
}

// noticeOthers finds the edits and saves that didn't come through the inspector.
func (k *keeper) noticeOthers() {
	blueprint := k.level.Blueprint()
	if undo, redo := blueprint.History(); undo != k.undo || redo != k.redo {
		k.undo, k.redo, k.behind = undo, redo, true
	}
	if (k.holds || k.encodeErr != nil) && time.Now().After(k.checked) {
		began := time.Now()
		k.behind = k.behind || k.writeErr != nil || !blueprint.Unsaved()
		k.checked = began.Add(max(time.Second, restFactor*time.Since(began)))
	}
}

// encode returns the drafts, or nil if they have no edits or can't be made.
func (k *keeper) encode() []fileset.Draft {
	var drafts []fileset.Draft
	drafts, k.encodeErr = private.Level(k.level).Drafts()
	if k.encodeErr != nil {
		return nil
	}
	k.paths, k.edited = nil, nil
	for _, d := range drafts {
		k.paths = append(k.paths, d.Path)
		if d.Edited != d.Base {
			k.edited = append(k.edited, d.Path)
		}
	}
	if len(k.edited) == 0 {
		return nil
	}
	return drafts
}

func (k *keeper) write() {
	began := time.Now()
	drafts := k.encode()
	k.behind, k.alarm = false, nil
	k.rested = time.Now().Add(max(leastRest, keeperRestFactor*time.Since(began)))
	if k.journal == nil || k.encodeErr != nil {
		return // the journal stays at the last edit that could be saved
	}
	j, done := k.journal, make(chan error, 1)
	k.holds, k.writing = drafts != nil, done
	go func() {
		done <- j.Write(drafts)
		k.wake()
	}()
}

func (k *keeper) await() {
	if k.writing != nil {
		k.writeErr = <-k.writing
		k.writing = nil
	}
}

// flush brings the journal up to date, or says why the edits are not in one.
func (k *keeper) flush() error {
	k.await()
	k.write()
	k.await()
	if k.journal == nil {
		return cmp.Or(k.noFolder, errNoJournal)
	}
	return cmp.Or(k.encodeErr, k.writeErr)
}

// state says whether the journal has all edits: "kept", "behind", or "" if it won't.
func (k *keeper) state() string {
	switch {
	case k.journal == nil || k.encodeErr != nil || k.writeErr != nil:
		return ""
	case k.behind || k.writing != nil:
		return "behind"
	}
	return "kept"
}

// fault returns why a journal that was wanted isn't written.
func (k *keeper) fault() error {
	if errors.Is(k.noFolder, errNoJournal) {
		return nil
	}
	return cmp.Or(k.noFolder, k.writeErr)
}

func (k *keeper) close() error {
	if k.journal == nil {
		return nil
	}
	k.noticeOthers()
	if k.holds || k.behind {
		_ = k.flush() // a fault of the write is returned below
	}
	k.await()
	err := errors.Join(k.writeErr, k.journal.Close())
	k.journal = nil
	if err != nil {
		return fmt.Errorf("journal the unsaved edits: %w", err)
	}
	return nil
}
