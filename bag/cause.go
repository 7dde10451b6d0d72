package bag

import "github.com/propbag/propbag/internal/store"

// Cause is why a [Hook] runs. Zero means that it is not running.
type Cause uint8

// The causes.
const (
	// ByLoad is the first run for an object from a file, at a load or when a reload adds it. It
	// is also the cause of the run that [Attach] makes.
	ByLoad = Cause(store.ByLoad)
	// BySpawn is for an object that play or an edit has added, or that undo or redo has brought back.
	BySpawn = Cause(store.BySpawn)
	// ByChange follows a set, a batch, an edit, undo, redo, or an update from a client.
	ByChange = Cause(store.ByChange)
	// ByReset follows a reset. When a save game is restored, it is the cause for an object that
	// the save game doesn't know, such as one that was added to the level since.
	ByReset = Cause(store.ByReset)
	// ByRestore means that the values come from earlier play, so the hook should keep them and
	// not set the object up afresh. It follows a save game, a server's update, a move from
	// another level, and streaming in.
	ByRestore = Cause(store.ByRestore)
	// ByReload follows a reload that has changed the object's values, or may have changed an
	// element's text that the hook has read.
	ByReload = Cause(store.ByReload)
)

var causeNames = [...]string{
	ByLoad: "load", BySpawn: "spawn", ByChange: "change", ByReset: "reset", ByRestore: "restore", ByReload: "reload",
}

// String returns "load", "spawn", "change", "reset", "restore", "reload" or "none".
func (c Cause) String() string {
	if c == 0 || int(c) >= len(causeNames) {
		return "none"
	}
	return causeNames[c]
}

// Why returns why an object's [Hook] is running. Outside the hook it returns zero.
func Why(o Object) Cause { return Cause(recordOf(o).Why()) }
