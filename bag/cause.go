package bag

import "github.com/propbag/propbag/internal/store"

// Cause is why a [Hook] runs. Zero means that it is not running.
type Cause uint8

// The causes.
const (
	// ByLoad is the first run for an object of a file, at a load or when a reload brings it,
	// and the run of [Attach].
	ByLoad = Cause(store.ByLoad)
	// BySpawn is for an object that play or an edit has added, or that undo or redo has brought back.
	BySpawn = Cause(store.BySpawn)
	// ByChange follows a set, a batch, an edit, undo, redo, or an update from a client.
	ByChange = Cause(store.ByChange)
	// ByReset follows a reset. After a restore it is for an object that the save game doesn't
	// know, such as one that a patch has added.
	ByReset = Cause(store.ByReset)
	// ByRestore says that the values are the outcome of earlier play, and are to be taken as they
	// are: from a save game or a server's update, or after the object has travelled or streamed in.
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

// Why returns, inside an object's [Hook], why that runs.
func Why(o Object) Cause { return Cause(recordOf(o).Why()) }
