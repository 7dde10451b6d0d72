package level

import (
	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/replica"
	"github.com/propbag/propbag/internal/store"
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
func (l *Level) Update(as Role, since Version) ([]byte, Version, error) {
	_ = l.sync() // a value that has no text is left out, and has been warned of
	update, next, err := l.replication.Update(l.forDeltas(), replica.Role(as.String()), replica.Version(since))
	return update, Version(next), err
}

// Errors of [Level.Apply] that errors.Is finds.
var (
	// ErrAuthority is an update with a change that its sender may not make.
	ErrAuthority = replica.ErrAuthority
	// ErrGap is a server's update that doesn't follow on from the last one that
	// was applied. The server should send one from version zero.
	ErrGap = replica.ErrGap
)

// Apply takes in an update. From is the sender's role, as the game's transport
// knows it. An update that is damaged, too new, for another level, or that
// oversteps the sender's authority is an error and changes nothing. What doesn't
// fit this copy's blueprint is skipped, and returned as warnings.
//
// A server's updates may repeat and overlap, and one that is out of date does
// nothing. A client's must be applied in order.
func (l *Level) Apply(update []byte, from Role) (diag.List, error) {
	if len(update) == 0 {
		return nil, nil
	} else if l.blueprint.editing {
		return nil, errEditing
	}
	apply, err := l.replication.Accept(l.forDeltas(), update, replica.Role(from.String()))
	if apply == nil {
		return nil, err
	}
	_ = l.sync() // so that what the game has assigned counts as this copy's own change
	b := l.tree.Batch()
	skipped := apply(b)
	if from == Server {
		l.publish(b, store.ByRestore) // the server's hooks have done their work on these values
	} else {
		l.publish(b, store.ByChange)
	}
	return skipped, nil
}
