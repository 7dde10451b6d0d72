package inspector

import (
	"errors"
	"time"

	"github.com/propbag/propbag/level"
)

// reloads knows why the level's changed files have not been taken in. Both the game and the
// inspector try that, and the later try counts.
type reloads struct {
	level *level.Level
	// ofGame is [Options.ReloadError].
	ofGame func() error

	// own is the outcome of the inspector's last try. It is the later one if ownIsLater, which
	// lasts while the game's error reads as gameSaid.
	own        error
	ownIsLater bool
	gameSaid   string
	// rested is when a try that has failed may be repeated.
	rested time.Time
}

// try takes in the level's files.
func (r *reloads) try() {
	began := time.Now()
	_, err := r.level.Reload()
	r.note(err)
	r.rested = began.Add(max(time.Second, restFactor*time.Since(began)))
}

// retry repeats a failed try now and then, since nothing tells that its cause is mended.
func (r *reloads) retry() {
	if r.own != nil && time.Now().After(r.rested) {
		r.try()
	}
}

func (r *reloads) note(err error) {
	r.own, r.ownIsLater, r.gameSaid = err, true, messageOf(r.ofGame())
}

// follow notices that the game has tried since.
func (r *reloads) follow() {
	if r.ownIsLater && (r.own == nil && r.gameSaid == "" || r.gameSaid != messageOf(r.ofGame())) {
		r.own, r.ownIsLater = nil, false
	}
}

// trouble is why the last try failed, less a conflict whose edits are gone.
func (r *reloads) trouble() error {
	r.follow()
	err := r.own
	if !r.ownIsLater {
		err = r.ofGame()
	}
	if errors.Is(err, level.ErrUnsaved) && !r.level.Blueprint().Unsaved() {
		return nil
	}
	return err
}
