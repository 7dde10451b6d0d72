package level

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/replica"
)

// Role is the part that one copy of a level plays in replication.
type Role uint8

// The roles.
const (
	Client Role = iota // has authority over properties flagged classdef.ClientAuthority
	Server             // has authority over all that is replicated, and relays the clients' changes
)

// String returns "client" or "server".
func (r Role) String() string {
	if r == Server {
		return "server"
	}
	return "client"
}

// Version is a point in the history of one copy of a level. Zero is the start.
type Version uint64

// Update encodes what has changed since a version, for [Level.Apply] on another
// copy of the same blueprint. It returns the version to give next time, and no
// bytes if there is nothing to send.
//
// A server sends replicated properties, names and templates, removals, and
// spawned objects with the values that they have then. After a reset, or from
// version zero, it sends all that differs from the blueprint. A client sends the
// properties that it has authority over and has changed itself.
//
// [Level.Broadcast] and [Level.Reply] keep the versions for you, and resend what is lost.
func (l *Level) Update(as Role, since Version) ([]byte, Version, error) {
	update, next, err := l.replication.Update(l.forUpdates(), replica.Role(as.String()), replica.Version(since))
	return update, Version(next), err
}

// Errors of [Level.Apply] that errors.Is finds.
var (
	// ErrAuthority is an update with a change that its sender may not make.
	ErrAuthority = replica.ErrAuthority
	// ErrGap is a server's update that doesn't follow on from the last one that
	// was applied. The server should send one from version zero, as [Level.Broadcast] will.
	ErrGap = replica.ErrGap
	// ErrFilesDiffer is a binary update from a copy of the level whose files give it other
	// objects than this one has. If the update holds the server's whole state, the message names
	// the files that differ.
	ErrFilesDiffer = replica.ErrFilesDiffer
)

// Apply takes in an update, binary or XML. From is the sender's role, as the game's
// transport knows it. An update that is damaged, too new, for another level, or that
// oversteps the sender's authority is an error and changes nothing. What doesn't
// fit this copy's blueprint is skipped, and returned as warnings. So is the name of
// each file that differs from the server's.
//
// A server's updates may repeat and overlap, and one that is out of date does
// nothing. A client's must be applied in order, or else with [Level.ApplyFrom].
func (l *Level) Apply(update []byte, from Role) (diag.List, error) { return l.apply(update, from, nil) }

func (l *Level) apply(update []byte, from Role, peer *replica.Peer) (diag.List, error) {
	if len(update) == 0 {
		return nil, nil
	} else if l.blueprint.editing {
		return nil, errEditing
	}
	return l.replication.Apply(l.forUpdates(), update, replica.Role(from.String()), peer)
}

// replication is a level's log, and what spares a tick all allocations.
type replication struct {
	replica.Log
	// level is the last result of [Level.forUpdates], and madeAt the blueprint's revision then.
	level  *replica.Level
	madeAt int
	peers  []*replica.Peer
}

// forUpdates returns the level as replication sees it. It precedes each update and each Apply.
func (l *Level) forUpdates() *replica.Level {
	if !l.options.BinaryUpdates && l.audience.hasListeners() {
		_ = l.sync() // for they are promised news of fields that are not replicated too
	}
	r := &l.replication
	if r.level == nil || r.level.Tree != l.tree || r.level.Path != l.path || r.madeAt != l.tree.BlueprintRevision() {
		r.madeAt = l.tree.BlueprintRevision()
		r.level = &replica.Level{
			Level: l.forDeltas(), Pins: &l.pins, Binary: l.options.BinaryUpdates,
			Respell: l.respellPins, BlueprintOf: l.blueprintOf, Publish: l.publish,
			SyncAll: func() { _ = l.sync() }, // a value that has no text is left out, and has been warned of
		}
	}
	r.level.HasListeners = l.audience.hasListeners()
	return r.level
}
